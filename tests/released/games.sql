BEGIN TRANSACTION;
CREATE TABLE fingerprints (
        fingerprint BLOB PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
    ) WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES(X'9566F0E384421338139CBD9C0CF6B1A7',1);
INSERT INTO "fingerprints" VALUES(X'75BD7C6DCB852B9D0C41D9A3E81E9A76',2);
INSERT INTO "fingerprints" VALUES(X'8679E2479636465171B3759B054EC1C7',3);
INSERT INTO "fingerprints" VALUES(X'527FC162A29FB0302F8DC17DDDDDEFF9',4);
INSERT INTO "fingerprints" VALUES(X'58990E0EF4FC7748B8E1BAF00FE6925C',5);
INSERT INTO "fingerprints" VALUES(X'705330A8637EAB8783E1DCEEC6DA4569',5);
INSERT INTO "fingerprints" VALUES(X'CF96607DF74F7EF86089BCD4E7DD0692',6);
INSERT INTO "fingerprints" VALUES(X'C8CF5CF20E838C3E2C268C1B34119B40',7);
INSERT INTO "fingerprints" VALUES(X'FFDC1D07F01AFB7EF67216984C7F7FC3',8);
INSERT INTO "fingerprints" VALUES(X'1A7A6E404F6625F063F22B22D2B53275',9);
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,         -- local, fics or server: where it was played; or UNPLAYED
        words TEXT NOT NULL,        -- what a search looks through: see `search_words`
        event TEXT NOT NULL DEFAULT '',
        length INTEGER NOT NULL DEFAULT 0,  -- plies in the main line
        white TEXT NOT NULL,
        black TEXT NOT NULL,
        started TEXT NOT NULL,      -- ISO 8601, local time with its offset; if imported, as known
        touched INTEGER NOT NULL,   -- orders games by last change, whatever the system clock does
        score TEXT NOT NULL,        -- 1-0, 0-1, 1/2-1/2 or *
        unfinished INTEGER NOT NULL,
        result TEXT,                -- JSON of Result
        terms TEXT,                 -- JSON of Terms; NULL if imported
        seating TEXT,               -- JSON: what its host needs to seat the players again
        white_left REAL,
        black_left REAL
    );
INSERT INTO "games" VALUES(1,'local','white black 2027-01-02 local','',4,'White','Black','2027-01-02T12:55:39+00:00',3,'0-1',0,'{"ending": "checkmate", "winner": false, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": null, "answers": {}}',3.02999941340000077615e+02,302.99996747);
INSERT INTO "games" VALUES(2,'local','player builtin (level 2) 2027-01-02 local','',2,'Player','builtin (level 2)','2027-01-02T12:55:39+00:00',5,'*',1,NULL,'{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 5400.0, "increment": 30.0, "delay": 0.0, "moves": 40}, {"seconds": 1800.0, "increment": 0.0, "delay": 5.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 5400.0, "increment": 30.0, "delay": 0.0, "moves": 40}, {"seconds": 1800.0, "increment": 0.0, "delay": 5.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": {"engine": "builtin", "folder": "", "name": "builtin", "level": 2, "ponder": false, "options": {}, "limits": {"depth": 0, "nodes": 0, "seconds": 0.0}}, "answers": {}}',5399.952822215,5429.997741594);
INSERT INTO "games" VALUES(3,'local','white black 2027-01-02 local','',3,'White','Black','2027-01-02T12:55:39+00:00',7,'*',1,NULL,'{"fen": "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1", "chess960": true, "white_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": null, "answers": {}}',9e999,9e999);
INSERT INTO "games" VALUES(4,'fics','guestabcd ada 2027-01-02 fics','',3,'GuestABCD','Ada','2027-01-02T12:55:39+00:00',10,'1-0',0,'{"ending": "resignation", "winner": true, "culprit": false, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"server": "freechess.org:5000", "handle": "Ada"}',302.999958632,2.99999950296999941187e+02);
INSERT INTO "games" VALUES(5,'local','white black 2027-01-02 local','',3,'White','Black','2027-01-02T12:55:39+00:00',13,'1/2-1/2',0,'{"ending": "agreement", "winner": null, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": null, "answers": {}}',9e999,9e999);
INSERT INTO "games" VALUES(6,'local','white black 2027-01-02 local','',2,'White','Black','2027-01-02T12:55:39+00:00',16,'*',1,'{"ending": "adjourned", "winner": null, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 300.0, "increment": 3.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": null, "answers": {}}',2.99999952230999952004e+02,300.0);
INSERT INTO "games" VALUES(7,'analysis','? ? ? ?   ','',3,'?','?','',17,'*',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(8,'imported','muller, zoe sorensen, bo club night ?   2024-03-09','Club night',7,'Müller, Zoë','Sørensen, Bo','2024-03-09',18,'1-0',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(9,'imported','? ? ending ?   ','Ending',2,'?','?','',18,'*',0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE plies (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        move TEXT NOT NULL,
        spent REAL NOT NULL,
        clock REAL NOT NULL,
        book INTEGER NOT NULL,
        score INTEGER,
        depth INTEGER,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
INSERT INTO "plies" VALUES(1,0,'f2f3',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,1,'e7e5',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,2,'g2g4',5.86599999223835766315e-05,3.02999941340000077615e+02,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,3,'d8h4',3.25299999985873e-05,302.99996747,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,0,'e2e4',0.0,5400.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,1,'f7f6',2.25840600000992708373e-03,5429.997741594,0,-27,1);
INSERT INTO "plies" VALUES(3,0,'f1g1',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(3,1,'f8g8',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(3,2,'c2c4',3.03669999084377195686e-05,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(4,0,'d2d4',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(4,1,'d7d5',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(4,2,'c2c4',4.13679999837768264114e-05,302.999958632,0,NULL,NULL);
INSERT INTO "plies" VALUES(5,0,'e2e4',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(5,1,'e7e5',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(5,2,'g1f3',2.20710001030965941026e-05,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(6,0,'c2c4',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(6,1,'c7c5',0.0,300.0,0,NULL,NULL);
CREATE TABLE texts (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        pgn TEXT NOT NULL
    );
INSERT INTO "texts" VALUES(5,'[Event "Casual game"]
[Site "?"]
[Date "2027.01.02"]
[Round "-"]
[White "White"]
[Black "Black"]
[Result "1/2-1/2"]
[Termination "normal"]
[Time "12:55:39"]
[TimeControl "-"]

1. e4 e5 {Solid.} (1... c5 $1) 2. Nf3 {Draw by agreement} 1/2-1/2

');
INSERT INTO "texts" VALUES(7,'[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "?"]
[Black "?"]
[Result "*"]

1. b3 {An idea.} e5 (1... d5) 2. Bb2 *

');
INSERT INTO "texts" VALUES(8,'[Event "Club night"]
[Site "?"]
[Date "2024.03.09"]
[Round "?"]
[White "Müller, Zoë"]
[Black "Sørensen, Bo"]
[Result "1-0"]

1. e4 e5 2. Bc4 {Eyeing f7.} 2... Nc6 (2... Nf6 3. d3) 3. Qh5 Nf6 $4 4. Qxf7#
1-0

');
INSERT INTO "texts" VALUES(9,'[Event "Ending"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "?"]
[Black "?"]
[Result "*"]
[FEN "8/8/8/4k3/8/8/4P3/4K3 b - - 0 60"]
[SetUp "1"]

60... Ke4 61. Kd2 *

');
CREATE INDEX games_by_touch ON games (touched DESC, id, kind, unfinished, score, words);
CREATE INDEX unfinished_games ON games (kind, touched) WHERE unfinished;
CREATE INDEX played_games ON games (touched) WHERE kind NOT IN ('imported', 'analysis');
CREATE INDEX fingerprints_by_game ON fingerprints (game);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',9);
COMMIT;
PRAGMA user_version = 1;

BEGIN TRANSACTION;
CREATE TABLE fingerprints (
        fingerprint BLOB PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
    ) WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES(X'84843A153D415A8A215BEA14DCF7F0ED',1);
INSERT INTO "fingerprints" VALUES(X'5384C2A9EF8A510ED6C505E7967EF3FE',2);
INSERT INTO "fingerprints" VALUES(X'E8FC15FA626028B9368C1FB92DC3724C',3);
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
INSERT INTO "games" VALUES(1,'local','player builtin (level 2) 2027-01-02 local','',4,'Player','builtin (level 2)','2027-01-02T09:54:28+00:00',3,'*',1,'{"ending": "adjourned", "winner": null, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 5400.0, "increment": 30.0, "delay": 0.0, "moves": 40}, {"seconds": 1800.0, "increment": 0.0, "delay": 5.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 5400.0, "increment": 30.0, "delay": 0.0, "moves": 40}, {"seconds": 1800.0, "increment": 0.0, "delay": 5.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": {"engine": "builtin", "folder": "", "name": "builtin", "level": 2, "ponder": false, "options": {}, "limits": {"depth": 0, "nodes": 0, "seconds": 0.0}}, "answers": {}}',5.42999969633099954097e+03,5459.996045649);
INSERT INTO "games" VALUES(2,'local','white black 2027-01-02 local','',4,'White','Black','2027-01-02T09:54:28+00:00',6,'0-1',0,'{"ending": "checkmate", "winner": false, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": Infinity, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"white": null, "black": null, "answers": {}}',9e999,9e999);
INSERT INTO "games" VALUES(3,'imported','muller ? ? ?   ','',2,'Müller','?','',7,'1-0',0,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "plies" VALUES(1,0,'e2e4',0.0,5400.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,1,'d7d6',2.06016599986469373106e-03,5429.997939834,0,-15,1);
INSERT INTO "plies" VALUES(1,2,'g1f3',7.39590004741330631077e-05,5.42999992604099952601e+03,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,3,'c7c6',1.89418500031024450436e-03,5459.996045649,0,-46,1);
INSERT INTO "plies" VALUES(2,0,'f2f3',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,1,'e7e5',0.0,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,2,'g2g4',7.43489999877056106925e-05,9e999,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,3,'d8h4',7.348700000875396654e-05,9e999,0,NULL,NULL);
CREATE TABLE texts (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        pgn TEXT NOT NULL
    );
INSERT INTO "texts" VALUES(3,'[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "Müller"]
[Black "?"]
[Result "1-0"]

1. d4 {solid} d5 (1... Nf6) 1-0

');
CREATE INDEX games_by_touch ON games (touched DESC, id, kind, unfinished, score, words);
CREATE INDEX unfinished_games ON games (kind, touched) WHERE unfinished;
CREATE INDEX played_games ON games (touched) WHERE kind NOT IN ('imported', 'analysis');
CREATE INDEX fingerprints_by_game ON fingerprints (game);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',3);
COMMIT;
PRAGMA user_version = 1;

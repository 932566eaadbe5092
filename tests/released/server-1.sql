BEGIN TRANSACTION;
CREATE TABLE accounts (
        handle TEXT PRIMARY KEY COLLATE NOCASE,
        password TEXT NOT NULL      -- salted and hashed
    );
INSERT INTO "accounts" VALUES('Ann','scrypt$16384$2fcde84e1239f4b1790b5a64c7bb01ba$bdbd3b3aafd73bacccb439365a8e253b4a72a7cbcf4bcfada7fb339959945c649ea59d17e5407b4fc87f48099d9d35059c0c2610a2cbdf12a95b6673737a3d0a');
INSERT INTO "accounts" VALUES('Bob','scrypt$16384$b7c7213d67b3fbd122f5fba0d740fbf3$39de9aa0fce404d9ca90f41ada070040cdd3194ff8da84c9aa0ebeab60038d045ba645630dbad2c7cfa1ec6e9a1ac95f91a7c57e84943e792122936a04219c92');
CREATE TABLE fingerprints (
        fingerprint BLOB PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
    ) WITHOUT ROWID;
CREATE TABLE fixtures (
        tournament TEXT NOT NULL COLLATE NOCASE REFERENCES tournaments ON DELETE CASCADE,
        round INTEGER NOT NULL,
        white TEXT NOT NULL,
        black TEXT,                 -- NULL for a bye
        game INTEGER,
        score TEXT,                 -- 1-0, 0-1, 1/2-1/2, or 0-0 if neither came
        UNIQUE (tournament, round, white)
    );
INSERT INTO "fixtures" VALUES('Cup',1,'Ann','Dan',3,NULL);
INSERT INTO "fixtures" VALUES('Cup',1,'Cleo','Bob',4,'1-0');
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
INSERT INTO "games" VALUES(1,'server','ann bob 2027-01-02 server','',3,'Ann','Bob','2027-01-02T12:47:47+00:00',2,'*',1,'{"ending": "adjourned", "winner": null, "culprit": null, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 300.0, "increment": 0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 300.0, "increment": 0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"keys": ["account", "account"]}',2.99999757495000039866e+02,2.9999942421000014292e+02);
INSERT INTO "games" VALUES(2,'server','eve finn 2027-01-02 server','',2,'Eve','Finn','2027-01-02T12:47:48+00:00',7,'*',1,'{"ending": "adjourned", "winner": null, "culprit": null, "detail": "by server shutdown", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 300, "increment": 3, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 300, "increment": 3, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"keys": [null, null]}',299.992361263,300.0);
INSERT INTO "games" VALUES(3,'server','ann dan 2027-01-02 server','',2,'Ann','Dan','2027-01-02T12:47:48+00:00',8,'*',1,'{"ending": "adjourned", "winner": null, "culprit": null, "detail": "by server shutdown", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 1800.0, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 1800.0, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"tournament": "Cup"}',1799.997214797,1799.999775479);
INSERT INTO "games" VALUES(4,'server','cleo bob 2027-01-02 server','',2,'Cleo','Bob','2027-01-02T12:47:48+00:00',6,'1-0',0,'{"ending": "resignation", "winner": true, "culprit": false, "detail": "", "overrun": 0.0}','{"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "white_clock": {"stages": [{"seconds": 1800.0, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}, "black_clock": {"stages": [{"seconds": 1800.0, "increment": 0.0, "delay": 0.0, "moves": 0}], "per_move": false, "margin": 0.0, "first_increment": false}}','{"tournament": "Cup"}',1.79999826343300014736e+03,1.7999997713599998405e+03);
CREATE TABLE lobby (version INTEGER NOT NULL);
INSERT INTO "lobby" VALUES(1);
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
INSERT INTO "plies" VALUES(1,0,'d2d4',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,1,'d7d5',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(1,2,'c2c4',2.42504999960146960802e-04,2.99999757495000039866e+02,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,0,'g1f3',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(2,1,'g8f6',0.0,300.0,0,NULL,NULL);
INSERT INTO "plies" VALUES(3,0,'e2e4',5.73244999941380228847e-04,1799.999426755,0,NULL,NULL);
INSERT INTO "plies" VALUES(3,1,'e7e5',2.24521000063759856857e-04,1799.999775479,0,NULL,NULL);
INSERT INTO "plies" VALUES(4,0,'e2e4',1.50303899999926215969e-03,1799.998496961,0,NULL,NULL);
INSERT INTO "plies" VALUES(4,1,'e7e5',2.28640000159430201165e-04,1.7999997713599998405e+03,0,NULL,NULL);
CREATE TABLE texts (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        pgn TEXT NOT NULL
    );
CREATE TABLE tournaments (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        plan TEXT NOT NULL,         -- JSON of Plan
        stage TEXT NOT NULL,
        entrants TEXT NOT NULL      -- JSON of each Entrant
    );
INSERT INTO "tournaments" VALUES('Later','{"organiser": "Gus", "system": "roundrobin", "clock": "5", "rounds": 0, "players": 0, "bots": false}','open','[]');
INSERT INTO "tournaments" VALUES('Cup','{"organiser": "Ann", "system": "roundrobin", "clock": "30", "rounds": 0, "players": 0, "bots": false}','running','[{"handle": "Ann", "name": "Ann", "key": "account", "computer": false, "withdrawn": false}, {"handle": "Bob", "name": "Bob", "key": "account", "computer": false, "withdrawn": false}, {"handle": "Cleo", "name": "Cleo", "key": null, "computer": false, "withdrawn": false}, {"handle": "Dan", "name": "Dan", "key": null, "computer": false, "withdrawn": false}]');
CREATE INDEX games_by_touch ON games (touched DESC, id, kind, unfinished, score, words);
CREATE INDEX unfinished_games ON games (kind, touched) WHERE unfinished;
CREATE INDEX played_games ON games (touched) WHERE kind NOT IN ('imported', 'analysis');
CREATE INDEX fingerprints_by_game ON fingerprints (game);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',4);
COMMIT;
PRAGMA user_version = 1;

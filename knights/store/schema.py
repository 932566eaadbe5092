"""The tables of games, as the migrations that make them."""

from knights.store.migrations import Migration, Schema

UNPLAYED = IMPORTED, ANALYSIS = "imported", "analysis"  # Kinds that are only a text.
PLAYED = f"kind NOT IN {UNPLAYED}"  # Word for word the condition of the index `played_games`.
NEXT_TOUCH = "(SELECT coalesce(max(touched), 0) + 1 FROM games)"
UNLISTED = -1  # The `touched` of a game of which a repair found the text, but not the row.

_FIRST_TABLES = (
    """CREATE TABLE games (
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
    )""",
    # It holds all that a search reads, in the order of the results.
    "CREATE INDEX games_by_touch ON games (touched DESC, id, kind, unfinished, score, words)",
    "CREATE INDEX unfinished_games ON games (kind, touched) WHERE unfinished",
    # Play never has to look through a large import.
    "CREATE INDEX played_games ON games (touched) WHERE kind NOT IN ('imported', 'analysis')",
    """CREATE TABLE plies (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        move TEXT NOT NULL,
        spent REAL NOT NULL,
        clock REAL NOT NULL,
        book INTEGER NOT NULL,
        score INTEGER,
        depth INTEGER,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID""",
    # An imported game, or a played one with its annotations.
    """CREATE TABLE texts (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        pgn TEXT NOT NULL
    )""",
    # Each form that a game has had, so that importing any of them again adds nothing.
    """CREATE TABLE fingerprints (
        fingerprint BLOB PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
    ) WITHOUT ROWID""",
    "CREATE INDEX fingerprints_by_game ON fingerprints (game)",
)
_VARIANTS_AND_ADDED_TIME = Migration(
    tables=(
        "ALTER TABLE games ADD COLUMN white_added REAL NOT NULL DEFAULT 0",
        "ALTER TABLE games ADD COLUMN black_added REAL NOT NULL DEFAULT 0",
        "ALTER TABLE plies ADD COLUMN added REAL NOT NULL DEFAULT 0",
    ),
    # As text, because SQLite's JSON functions refuse an untimed game's `Infinity`.
    rows=(
        f"""UPDATE games SET terms = replace(
            replace(terms, '"chess960": true', '"variant": "chess960"'),
            '"chess960": false', '"variant": "standard"'
        ) WHERE {PLAYED}""",
    ),
)
# No statement here reads a game, so a large file opens at once. The indexer does the rest.
_INDEX_AND_COLLECTIONS = (
    "ALTER TABLE games ADD COLUMN white_elo INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE games ADD COLUMN black_elo INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE games ADD COLUMN eco TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE games ADD COLUMN opening TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE games ADD COLUMN time_control TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE games ADD COLUMN variant TEXT NOT NULL DEFAULT ''",
    """CREATE TABLE collected (
        name TEXT NOT NULL,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        PRIMARY KEY (name, game)
    ) WITHOUT ROWID""",
    "CREATE INDEX collected_by_game ON collected (game)",
    # The games that are still to be checked and indexed, and where in a file each stood.
    "CREATE TABLE backlog (game INTEGER PRIMARY KEY, source TEXT, number INTEGER, line INTEGER)",
    "INSERT INTO backlog (game) SELECT id FROM games",
    # The position index: see segments.py.
    "CREATE TABLE recent (game INTEGER PRIMARY KEY, facts BLOB, visits BLOB)",
    "CREATE TABLE segments (id INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, facts BLOB NOT NULL)",
    "CREATE TABLE buckets (id INTEGER PRIMARY KEY, visits BLOB NOT NULL)",
    """CREATE TABLE totals (
        key INTEGER, turn INTEGER, segment INTEGER, moves BLOB NOT NULL,
        PRIMARY KEY (key, turn, segment)
    ) WITHOUT ROWID""",
    "CREATE TABLE indexed_names (key INTEGER PRIMARY KEY, name TEXT NOT NULL, words TEXT NOT NULL)",
    # Whoever writes a game, in the same transaction the index stops counting its old form.
    """CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
        INSERT INTO backlog (game) VALUES (new.id);
    END""",
    """CREATE TRIGGER game_changed AFTER UPDATE OF length, score, white, black ON games
    WHEN NOT EXISTS (SELECT 1 FROM backlog WHERE game = new.id) BEGIN
        INSERT INTO backlog (game) VALUES (new.id);
        REPLACE INTO recent (game) VALUES (new.id);
    END""",
    """CREATE TRIGGER game_deleted AFTER DELETE ON games BEGIN
        DELETE FROM backlog WHERE game = old.id;
        REPLACE INTO recent (game) VALUES (old.id);
    END""",
)
# These fit on a file's first page, and hold all but what can be worked out again or collected.
CORE = Schema((Migration(_FIRST_TABLES), _VARIANTS_AND_ADDED_TIME))
GAMES = Schema((*CORE.migrations, Migration(_INDEX_AND_COLLECTIONS)))

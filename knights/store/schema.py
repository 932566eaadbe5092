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
GAMES = Schema((Migration(_FIRST_TABLES), _VARIANTS_AND_ADDED_TIME))

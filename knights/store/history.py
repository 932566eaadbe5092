"""Lists the games that somebody played, without replaying any."""

from contextlib import suppress

from knights.store.played import game_from
from knights.store.schema import PLAYED
from knights.store.store import Store, StoredGame

# The plus keeps SQLite from reading every game in order, where there are indexes of names.
_GAMES_OF = f"""SELECT id, white, black, started, 0 AS length, terms, unfinished, result, seating,
        white_left, black_left, white_added, black_added
    FROM games WHERE {PLAYED} AND kind = ?1 AND (white = ?2 COLLATE NOCASE
        OR black = ?2 COLLATE NOCASE) ORDER BY +touched DESC LIMIT ?3"""


def games_of(store: Store, kind: str, name: str, most: int) -> list[StoredGame]:
    """Without their moves, and the one that changed last first. Damaged rows are left out."""
    with store.failing_as("read"):
        rows = store.database.execute(_GAMES_OF, (kind, name, most)).fetchall()
    found = []
    for row in rows:
        with suppress(ValueError):
            game, seating = game_from(row, ())
            heading = row["id"], kind, row["white"], row["black"], row["started"]
            found.append(StoredGame(*heading, game, row["white_left"], row["black_left"], seating))
    return found

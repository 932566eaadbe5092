"""The server's games as PGN. Each function opens the store for itself, so it can use a thread."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from knights.lobby.endings import ruling
from knights.pgn.played import stored_text
from knights.pgn.write import game_text
from knights.store import StoredGame
from knights.store.server import fixture_scores, game_ids, open_for_reading
from knights.tournament.tournament import VOID, Fixture


def tournament_pgn(path: Path, fixtures: list[Fixture]) -> Iterator[str]:
    """The games that have a score, walkovers included."""
    with closing(open_for_reading(path)) as store:
        for fixture in fixtures:
            if not (fixture.black and fixture.score):
                continue
            tags = {"Event": fixture.tournament, "Round": str(fixture.round)}
            stored = store.load(fixture.game) if fixture.game else None
            if stored and (stored.game.result or stored.game.plies):
                yield _text(stored, tags, fixture.score)
                continue
            if fixture.score == VOID:
                continue
            tags |= {"White": fixture.white, "Black": fixture.black, "Termination": "abandoned"}
            tags["Result"] = "*" if fixture.score == "0-0" else fixture.score
            yield game_text(tags, [], [f"{fixture.score} by forfeit"])


def server_pgn(path: Path) -> Iterator[str]:
    """Every game, finished or not, oldest first."""
    with closing(open_for_reading(path)) as store:
        scores = fixture_scores(store)
        for number in game_ids(store):
            stored = store.load(number)
            kind = "Rated game" if "rated" in stored.seating else "Casual game"
            yield _text(
                stored, {"Event": stored.seating.get("tournament", kind)}, scores.get(number)
            )


def _text(stored: StoredGame, tags: dict[str, str], score: str | None) -> str:
    """With the result that counts. A director may have corrected it, or a restart have left the
    game without one, to be decided by a player's absence.
    """
    if score and not (stored.game.result and stored.game.result.score == score):
        stored.game.result = ruling(score)
    return stored_text(stored, tags)

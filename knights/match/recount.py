"""Counts a match again from its PGN file."""

from pathlib import Path

from knights.match.manifest import manifest_path, read_manifest
from knights.match.read_pgn import History, read_history
from knights.match.stats.sprt import Sprt
from knights.match.stats.tally import Tally
from knights.pgn.split import read_games
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _

MAX_PLAYERS = 1000


def recount(
    path: Path, first: str | None = None, sprt: Sprt | None = None, encoding: str | None = None
) -> tuple[Tally, Sprt | None, int]:
    """The tally, the test that applies to it, and the number of games without a result.

    A Knights match's manifest, if it lies beside the file, gives the engines' order and the test.
    """
    history = read_history(read_games(path, encoding))
    _check(path, history)
    order = [first] if first else []
    if first and first not in history.names:
        raise UsageError(
            _("{name!r} does not play in {path}. Found: {names}").format(
                name=first, path=path, names=", ".join(history.names[:20])
            )
        )
    if manifest_path(path).exists():
        manifest = read_manifest(manifest_path(path))
        if set(manifest.names) >= set(history.names):
            order += manifest.names
            sprt = sprt or (manifest.sprt if order[0] == manifest.names[0] else None)
    history.put_first(order)
    if sprt and len(history.names) != 2:
        raise UsageError(
            _("An SPRT is for two engines, and {path} has {count}.").format(
                path=path, count=len(history.names)
            )
        )
    tally = Tally(history.names)
    for played in history.games:
        tally.add(played)
    if not sprt:  # A test keeps to whole pairs, and so to the verdict that its match reached.
        tally.stop_waiting()
    return tally, sprt, history.unfinished


def _check(path: Path, history: History) -> None:
    if not history.games:
        raise KnightsError(_("{path} holds no finished games.").format(path=path))
    if len(history.names) > MAX_PLAYERS:
        raise KnightsError(
            _("{path} has more players than the limit of {limit:,}.").format(
                path=path, limit=MAX_PLAYERS
            )
        )
    for played in history.games:
        if played.fixture.white == played.fixture.black:
            name = history.names[played.fixture.white]
            raise KnightsError(
                _(
                    "In {path}, White and Black are both named {name!r}, so their results "
                    "cannot be told apart. Give each engine a name of its own."
                ).format(path=path, name=name)
            )

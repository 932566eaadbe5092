"""Looks through finished games for breaches of protocol that cost no game, such as an illegal line.

A further kind of breach is one more function in `CHECKS`.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import chess

from knights.game import Game, Ply
from knights.match.fixture import ScheduledGame
from knights.text.language import _

# Trying a move costs about as much as playing one, so quick games are only sampled. A worker may
# try this many moves at first, and earns more as it plays: about half a percent of its time.
_FIRST_ALLOWANCE = 200
_MOVES_PER_SECOND = 500

_LINE = re.compile(r"(?:\s*+(?:[a-h][1-8][a-h][1-8][a-z]?|[A-Z]@[a-h][1-8])\b)*+")

Check = Callable[[chess.Board, Ply], str | None]  # Given the position before the ply.


@dataclass(frozen=True, slots=True)
class Breach:
    entrant: int
    kind: str  # A key of `CHECKS`. A match warns once for each engine and kind.
    text: str


def illegal_line(position: chess.Board, ply: Ply) -> str | None:
    board, line = position.copy(stack=False), _line(ply)
    for move in line:
        try:
            board.push_uci(move)
        except ValueError:
            return _("{move} is illegal in its line {line}, from the position {fen}").format(
                move=move, line=" ".join(line), fen=position.fen()
            )
    return None


CHECKS: dict[str, Check] = {"illegal line": illegal_line}


class ConductWatch:
    """One worker's. `watched` are the entrants that speak UCI: XBoard's lines are free text."""

    def __init__(self, watched: Collection[int]) -> None:
        self._checks = {entrant: dict(CHECKS) for entrant in watched}
        self._allowance: float = _FIRST_ALLOWANCE

    def breaches(self, fixture: ScheduledGame, game: Game, seconds: float) -> tuple[Breach, ...]:
        """Those of a kind that this engine has not shown before."""
        self._allowance += seconds * _MOVES_PER_SECOND
        players = (fixture.black, fixture.white)  # By colour.
        if self._allowance <= 0 or not any(map(self._checks.get, players)):
            return ()
        return tuple(self._replay(players, game))

    def _replay(self, players: tuple[int, int], game: Game) -> Iterator[Breach]:
        board = game.terms.board()
        for ply in game.plies:
            entrant = players[ply.color]
            checks = self._checks.get(entrant, {})
            for kind, check in list(checks.items()):
                if not ply.book and (text := check(board, ply)):
                    del checks[kind]
                    yield Breach(entrant, kind, text)
            self._allowance -= 2 + len(_line(ply))
            board.push(ply.move)


def _line(ply: Ply) -> list[str]:
    """The engine's expected moves, up to any other field that follows them."""
    found = _LINE.match(ply.thought.variation) if ply.thought else None
    return found[0].split() if found else []

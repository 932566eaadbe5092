"""What was played in a position, by whichever order of moves a game's main line reached it."""

from typing import NamedTuple

import chess

from knights.game.position_keys import NO_MOVE, coded_move, position_key
from knights.library.indexer import index_batch, with_texts
from knights.library.library import Library
from knights.store.backlog import Indexed, Waiting
from knights.store.positions import PositionIndex, Scope

__all__ = ["Exploration", "Explorer", "MoveCount", "Scope"]


class MoveCount(NamedTuple):
    """A game without a result is among `games` alone."""

    move: chess.Move
    san: str
    games: int
    white: int
    draws: int
    black: int
    rating: int | None  # The average of those who played it.

    def score(self, color: chess.Color) -> float | None:
        """From 0 to 1, over the games with a result."""
        decided = self.white + self.draws + self.black
        won = self.white if color else self.black
        return (won + self.draws / 2) / decided if decided else None


class Exploration(NamedTuple):
    """A game counts once, with the move that it played when it first reached the position."""

    games: int  # With those that ended here.
    white: int
    draws: int
    black: int
    moves: list[MoveCount]  # The most played first.
    ids: list[int]  # Of the games, the last stored first.
    players: list[str]  # The names that the scope's player stands for.
    unindexed: int  # Games that wait for the indexer, and are not counted yet.


class Explorer:
    """For people, ask it through `protocols.exploring`, which obeys the engine guard."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._index = PositionIndex(library.store, self._replay)

    def explore(self, board: chess.Board, scope: Scope, limit: int) -> Exploration:
        """`limit` is the most games to name."""
        reached = self._index.reached(position_key(board), board.turn, scope, limit)
        moves = []
        for code, each in reached.moves.items():
            move = coded_move(code)
            if code != NO_MOVE and (not move or board.is_legal(move)):  # Two keys may be equal.
                rating = round(each.ratings / each.rated) if each.rated else None
                counts = each.games, each.white, each.draws, each.black
                moves.append(MoveCount(move, board.san(move), *counts, rating))
        moves.sort(key=lambda count: (-count.games, count.san))
        outcomes = reached.moves.values()
        return Exploration(
            sum(each.games for each in outcomes),
            sum(each.white for each in outcomes),
            sum(each.draws for each in outcomes),
            sum(each.black for each in outcomes),
            moves,
            reached.ids,
            reached.players,
            reached.unindexed,
        )

    def _replay(self, games: list[Waiting]) -> list[Indexed]:
        return index_batch(with_texts(self._library, games), named=False)

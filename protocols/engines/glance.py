"""A look at a position without an engine. It runs on the event loop, so it is short."""

import random
from contextlib import suppress

import chess

from knights.game.thought import Thought, mate_score

_NODES_PER_PLY = 500


def glance(
    board: chess.Board, depth: int = 1, error: int = 0, chance: random.Random | None = None
) -> tuple[chess.Move, Thought]:
    """The best move at `depth` plies and the captures after them, each misjudged by about `error`.

    The thought has the move's score without the error. The position needs a legal move.
    """
    from knights.builtin.levels import Level
    from knights.builtin.search import MATE, MATING, Stopped
    from knights.builtin.variants import search_for

    def look_up() -> None:
        if search.nodes > _NODES_PER_PLY * depth:
            raise Stopped

    search = search_for(board, Level(depth, error), chance or random.Random(), look_up)
    with suppress(Stopped):
        list(search.deepen(depth))
    reached, score, moves = search.best
    if abs(score) > MATING:
        distance = (MATE - abs(score) + 1) // 2
        score = mate_score(distance if score > 0 else -distance)
    return moves[0], Thought(score, reached, search.nodes, moves[0].uci())

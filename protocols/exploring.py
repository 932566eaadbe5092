"""The way to the explorer, which counts as help just as an engine does."""

import chess

from knights.library.explorer import Exploration, Explorer, Scope
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.guard import GUARD

EVERY_GAME = Scope()


def explore(
    explorer: Explorer, board: chess.Board, scope: Scope = EVERY_GAME, limit: int = 200
) -> Exploration:
    if GUARD.refusal:
        raise KnightsError(_("The explorer is off while you are playing online"))
    if GUARD.refusal_for(board):
        raise KnightsError(_("The explorer is off for positions of your unfinished online games"))
    return explorer.explore(board, scope, limit)

"""From a rating to a network and a temperature, and from their guess to a move."""

import random

import chess
import numpy as np

from knights.builtin.evaluation import VALUES
from knights.builtin.maia.network import Network

# Ratings on Knights' scale, and the temperature at which the nearest network plays so.
_RATINGS = (250, 500, 750, 1000, 1250, 1450)
_TEMPERATURES = (2.4, 1.7, 1.25, 0.95, 0.6, 0.1)
_WINNING_LEAD = 400


def temperature_for(rating: int) -> float:
    return float(np.interp(rating, _RATINGS, _TEMPERATURES))


def human_move(
    network: Network, board: chess.Board, temperature: float, chance: random.Random
) -> chess.Move | None:
    """None where a search must finish the game: the networks alone let won endings slip."""
    winning = _material(board, board.turn) - _material(board, not board.turn) >= _WINNING_LEAD
    defenders = board.occupied_co[not board.turn] & ~board.kings
    if winning and (not defenders or board.halfmove_clock >= 20):
        return None
    chances = network.chances(board, temperature)
    move = chance.choices(list(chances), list(chances.values()))[0]
    if not winning:
        return move
    board.push(move)
    lets_it_slip = board.is_stalemate() or board.is_repetition(2)
    board.pop()
    return None if lets_it_slip else move


def _material(board: chess.Board, color: chess.Color) -> int:
    kinds = range(chess.PAWN, chess.KING)
    return sum(VALUES[kind] * board.pieces_mask(kind, color).bit_count() for kind in kinds)

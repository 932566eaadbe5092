"""Plays the variants. The usual search's short cuts, such as passing a move, are wrong in them."""

import random
from collections.abc import Callable, Iterator

import chess
from chess import Board, Color, Move
from chess.variant import (
    AntichessBoard,
    AtomicBoard,
    CrazyhouseBoard,
    HordeBoard,
    KingOfTheHillBoard,
    RacingKingsBoard,
    ThreeCheckBoard,
)

from knights.builtin.evaluation import VALUES
from knights.builtin.levels import Level
from knights.builtin.search import MATE, MATING, Line, Search
from knights.game.rules import final_result

_LONGEST_EXCHANGE = 4  # Plies past the search's depth.
_NODES_BETWEEN_LOOKS = 8
_NODES_FOR_ONE_PLY = 128
_MIDDLE = 0x00003C3C3C3C0000  # c3 to f6
_FOR_CHECKS_LEFT = (0, 550, 200, 0)


class VariantSearch:
    """Plain alpha-beta, with the members of `Search`."""

    def __init__(
        self, board: Board, level: Level, chance: random.Random, look_up: Callable[[], None]
    ) -> None:
        self.nodes = 0
        self._finished_a_ply = False
        self._board = board.copy(stack=16)
        self._level = level
        self._look_up = look_up
        self._worth = _WORTH.get(type(board), _usual)
        moves = list(board.legal_moves)
        chance.shuffle(moves)
        self.choices = [(move, round(chance.gauss(0, level.error))) for move in self._sorted(moves)]
        self.best = Line(0, self._evaluate(), [self.choices[0][0]])

    @property
    def ready(self) -> bool:
        return self._finished_a_ply or self.nodes >= _NODES_FOR_ONE_PLY

    def deepen(self, depth_limit: int) -> Iterator[Line]:
        for depth in range(1, min(depth_limit, self._level.depth) + 1):
            self._search_root(depth)
            self._finished_a_ply = True
            yield self.best
            if abs(self.best.score) > MATING:
                return

    def _search_root(self, depth: int) -> None:
        board, leading = self._board, -2 * MATE
        for index, (move, error) in enumerate(list(self.choices)):
            needed = leading if abs(leading) > MATING else leading - error
            board.push(move)
            repeats = board.is_repetition(2)
            score = 0 if repeats else -self._search(depth - 1, -2 * MATE, -needed, 1)
            board.pop()
            if score > needed:
                leading = score if abs(score) > MATING else score + error
                self.best = Line(depth, score, [move])
                self.choices.insert(0, self.choices.pop(index))

    def _search(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        self.nodes += 1
        if not self.nodes % _NODES_BETWEEN_LOOKS:
            self._look_up()
        board = self._board
        first = next(board.generate_legal_moves(), None)
        if first is None:
            winner = final_result(board).winner
            return 0 if winner is None else MATE - ply if winner == board.turn else ply - MATE
        if depth <= -_LONGEST_EXCHANGE * self._level.sees_recaptures:
            return self._evaluate()
        if depth > 0 or board.is_check() or (board.captures_compulsory and board.is_capture(first)):
            best, moves = -2 * MATE, list(board.generate_legal_moves())
        else:
            best = self._evaluate()
            moves = [] if best >= beta else list(board.generate_legal_captures())
        for move in self._sorted(moves):
            board.push(move)
            best = max(best, -self._search(depth - 1, -beta, -max(alpha, best), ply + 1))
            board.pop()
            if best >= beta:
                break
        return best

    def _sorted(self, moves: list[Move]) -> list[Move]:
        """The richest capture first, by the cheapest piece; drops last."""
        at = self._board.piece_type_at

        def promise(move: Move) -> int:
            if move.drop:
                return -1
            taken = at(move.to_square)
            return 8 * taken - (at(move.from_square) or 0) if taken else 0

        return sorted(moves, key=promise, reverse=True)

    def _evaluate(self) -> int:
        board = self._board
        return self._worth(board, board.turn) - self._worth(board, not board.turn)


def search_for(
    board: Board, level: Level, chance: random.Random, look_up: Callable[[], None]
) -> Search | VariantSearch:
    return (Search if type(board) is Board else VariantSearch)(board, level, chance, look_up)


def _material(board: Board, color: Color) -> int:
    return sum(VALUES[kind] * board.pieces_mask(kind, color).bit_count() for kind in range(1, 6))


def _usual(board: Board, color: Color) -> int:
    """What one side has: material, pawns and minor pieces in the middle, and developed ones."""
    own, minors = board.occupied_co[color], board.knights | board.bishops
    central = (own & (board.pawns | minors) & _MIDDLE).bit_count()
    at_home = (own & minors & chess.BB_BACKRANKS).bit_count()
    return _material(board, color) + 12 * (central - at_home)


def _siege(board: Board, color: Color) -> int:
    """How many squares beside the enemy king this side attacks."""
    king = board.king(not color)
    beside = chess.scan_forward(chess.BB_KING_ATTACKS[king]) if king is not None else ()
    return sum(bool(board.attackers_mask(color, square)) for square in beside)


def _crazyhouse(board: Board, color: Color) -> int:
    assert isinstance(board, CrazyhouseBoard)
    in_hand = sum(VALUES[kind] * board.pockets[color].count(kind) for kind in range(1, 6))
    return _usual(board, color) + in_hand + 25 * _siege(board, color)


def _atomic(board: Board, color: Color) -> int:
    return _usual(board, color) + 60 * _siege(board, color)


def _antichess(board: Board, color: Color) -> int:
    """Fewer pieces are nearer the goal, but a side with little choice of move can be fed."""
    pieces = board.occupied_co[color]
    reach = sum(board.attacks_mask(square).bit_count() for square in chess.scan_forward(pieces))
    return 3 * reach - 40 * pieces.bit_count()


def _three_check(board: Board, color: Color) -> int:
    assert isinstance(board, ThreeCheckBoard)
    checks = _FOR_CHECKS_LEFT[min(board.remaining_checks[color], 3)]
    return _usual(board, color) + checks + 15 * _siege(board, color)


def _king_of_the_hill(board: Board, color: Color) -> int:
    king = board.king(color) or 0
    steps = min(chess.square_distance(king, top) for top in chess.scan_forward(chess.BB_CENTER))
    return _usual(board, color) + (0, 200, 40, 0)[steps]


def _horde(board: Board, color: Color) -> int:
    """Pawns are worth more as they near promotion, which is how a horde mates."""
    pawns = board.pieces_mask(chess.PAWN, color)
    ahead = pawns if color else chess.flip_vertical(pawns)
    advance = sum(rank * rank * (ahead & chess.BB_RANKS[rank]).bit_count() for rank in range(2, 7))
    return _usual(board, color) + advance


def _racing_kings(board: Board, color: Color) -> int:
    return _material(board, color) // 2 + 200 * chess.square_rank(board.king(color) or 0)


_WORTH: dict[type[Board], Callable[[Board, Color], int]] = {
    CrazyhouseBoard: _crazyhouse,
    AtomicBoard: _atomic,
    AntichessBoard: _antichess,
    ThreeCheckBoard: _three_check,
    KingOfTheHillBoard: _king_of_the_hill,
    HordeBoard: _horde,
    RacingKingsBoard: _racing_kings,
}

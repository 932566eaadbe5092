"""What a quiet position is worth, in centipawns for the side to move."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import TypeVar

import chess
from chess import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Bitboard, Color

VALUES = (0, 100, 320, 330, 510, 960, 0)  # By piece type.
_TEMPO = 10
_BISHOP_PAIR = 35
_PASSED = (0, 5, 10, 20, 40, 70, 115, 0)  # By rank.
_KING_AT_HOME = (20, 35, 15, -10, 0, 0, 40, 25)  # By file, on the back rank.
_MOST_KEPT = 10_000

_Key = TypeVar("_Key", bound=Hashable)


class _Memo(dict[_Key, int]):
    """A search meets the same few arrangements of each kind of piece again and again."""

    def __init__(self, compute: Callable[[_Key], int]) -> None:
        self._compute = compute

    def __missing__(self, key: _Key) -> int:
        if len(self) >= _MOST_KEPT:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Evaluation:
    """For one stage of the game, so that terms can be kept."""

    def __init__(self, ending: float) -> None:
        self._ending = ending  # 0 in the middlegame, 1 in an ending.
        self._white, self._black = (
            [_Memo(partial(self._placement, color, kind)) for kind in (KNIGHT, BISHOP, QUEEN)]
            for color in (WHITE, BLACK)
        )
        self._pawns = _Memo(self._pawn_balance)
        self._rooks = _Memo(self._rook_files)
        self._kings = _Memo(self._king_safety)

    def __call__(self, board: chess.Board) -> int:
        white, black = board.occupied_co[WHITE], board.occupied_co[BLACK]
        white_pawns, black_pawns = board.pawns & white, board.pawns & black
        score = self._pawns[white_pawns, black_pawns]
        knights, bishops, queens = self._white
        score += knights[board.knights & white] + bishops[board.bishops & white]
        score += queens[board.queens & white] + self._rooks[WHITE, board.rooks & white, white_pawns]
        score += self._kings[WHITE, board.kings & white, white_pawns]
        knights, bishops, queens = self._black
        score -= knights[board.knights & black] + bishops[board.bishops & black]
        score -= queens[board.queens & black] + self._rooks[BLACK, board.rooks & black, black_pawns]
        score -= self._kings[BLACK, board.kings & black, black_pawns]
        if not (white_pawns and black_pawns):
            score = _with_few_pawns(board, score)
        return _TEMPO + (score if board.turn else -score)

    def _placement(self, color: Color, kind: chess.PieceType, pieces: Bitboard) -> int:
        total = _BISHOP_PAIR if kind == BISHOP and pieces.bit_count() > 1 else 0
        for square in chess.scan_forward(_from_own_side(pieces, color)):
            total += VALUES[kind] + round(self._square_bonus(kind, square))
        return total

    def _square_bonus(self, kind: chess.PieceType, square: chess.Square) -> float:
        file, rank = chess.square_file(square), chess.square_rank(square)
        central, ending, opening = _centrality(square), self._ending, 1 - self._ending
        if kind == PAWN:
            claims_centre = (0, 0, 4, 12, 12, 0, 0, 0)[file] * (min(rank, 3) - 2)
            return opening * claims_centre + ending * (8 + 4 * rank)
        if kind == KNIGHT:
            return 9 * (central - 3) - (8 * opening if rank == 0 else 0)
        if kind == BISHOP:
            return 4 * (central - 2) - (15 * opening if rank == 0 else 0)
        if kind == ROOK:
            return (18 if rank == 6 else 0) + 3 * min(file, 7 - file) * opening
        if kind == QUEEN:
            return (1 + 3 * ending) * central - (10 * opening if rank > 1 else 0)
        return opening * (_KING_AT_HOME[file] - 25 * rank) + ending * 10 * (central - 3)

    def _pawn_balance(self, pawns: tuple[Bitboard, Bitboard]) -> int:
        white, black = pawns
        return self._pawn_worth(white, black) - self._pawn_worth(
            chess.flip_vertical(black), chess.flip_vertical(white)
        )

    def _pawn_worth(self, own: Bitboard, enemy: Bitboard) -> int:
        """For pawns that move up the board."""
        total = self._placement(WHITE, PAWN, own)
        for square in chess.scan_forward(own):
            file, rank = chess.BB_FILES[chess.square_file(square)], chess.square_rank(square)
            beside = chess.shift_left(file) | chess.shift_right(file)
            ahead = chess.BB_ALL << 8 * (rank + 1)
            if not own & beside:
                total -= 12
            if own & file & ahead:
                total -= 14
            elif not enemy & (file | beside) & ahead:
                total += round(_PASSED[rank] * (0.5 + 0.6 * self._ending))
        return total

    def _rook_files(self, key: tuple[Color, Bitboard, Bitboard]) -> int:
        color, rooks, pawns = key
        files = (chess.BB_FILES[chess.square_file(rook)] for rook in chess.scan_forward(rooks))
        return self._placement(color, ROOK, rooks) + sum(18 for file in files if not file & pawns)

    def _king_safety(self, key: tuple[Color, Bitboard, Bitboard]) -> int:
        color, king, pawns = key
        around = king | chess.shift_left(king) | chess.shift_right(king)
        near = _from_own_side(around, color) << 8
        pawns = _from_own_side(pawns, color)
        shelter = 12 * (pawns & near).bit_count() + 7 * (pawns & near << 8).bit_count()
        return self._placement(color, KING, king) + round(shelter * (1 - self._ending))


_evaluation_at = lru_cache(maxsize=1)(Evaluation)  # The next move's search meets the same terms.


def evaluation_for(root: chess.Board) -> Evaluation:
    """A search takes the stage of the game from its root."""
    minors = (root.knights | root.bishops).bit_count()
    force = minors + 2 * root.rooks.bit_count() + 4 * root.queens.bit_count()
    return _evaluation_at(min(1.0, max(0.0, (20 - force) / 14)))


def _with_few_pawns(board: chess.Board, score: int) -> int:
    """A lead that cannot mate is worth little; one that can should herd the king to the edge."""
    leader = score > 0
    own, other = board.occupied_co[leader], board.occupied_co[not leader]
    if not own & board.pawns:
        only_knights = not own & ~(board.knights | board.kings)
        if abs(score) < 430 or (only_knights and own.bit_count() < 4):
            return int(score / 8)
    if abs(score) < 430 or other & board.pawns:
        return score
    hunter, hunted = chess.msb(own & board.kings), chess.msb(other & board.kings)
    closeness = 14 - chess.square_manhattan_distance(hunter, hunted)
    bonus = 10 * closeness + 14 * (6 - _centrality(hunted))
    return score + (bonus if leader else -bonus)


def _centrality(square: chess.Square) -> int:
    """From 0 in a corner to 6 in the centre."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    return min(file, 7 - file) + min(rank, 7 - rank)


def _from_own_side(pieces: Bitboard, color: Color) -> Bitboard:
    return pieces if color == WHITE else chess.flip_vertical(pieces)

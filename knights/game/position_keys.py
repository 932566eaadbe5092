"""Positions and moves as numbers, for the position index. They are stored, so they never change.

A visit is one 64-bit number: a position's key in the upper 48 bits, and the move played there.
"""

import struct
from functools import lru_cache
from hashlib import shake_128

import chess
import chess.variant

MOVE_BITS = 16
NO_MOVE = 0x7FFF  # The game ended here.


def _numbers(name: str, count: int = 64) -> list[int]:
    digest = shake_128(name.encode()).digest(8 * count)
    return [number >> MOVE_BITS << MOVE_BITS for number in struct.unpack(f"<{count}Q", digest)]


# By colour, piece type and square.
PIECE_KEYS = [[_numbers(f"piece {color} {kind}") for kind in range(7)] for color in (0, 1)]
CASTLING_KEYS = _numbers("castling")  # By the rook's square.
EN_PASSANT_KEYS = _numbers("en passant")
[WHITE_KEY] = _numbers("white to move", 1)
_KEYS_BY_LETTER = {
    letter: PIECE_KEYS[letter.isupper()][chess.PIECE_SYMBOLS.index(letter.lower())]
    for letter in "pnbrqkPNBRQK"
}
_SPREAD = str.maketrans({"/": "", **{str(run): " " * run for run in range(1, 9)}})
_CORNERS = {"K": chess.H1, "Q": chess.A1, "k": chess.H8, "q": chess.A8}


def position_key(board: chess.Board) -> int:
    """Equal for positions that count as repeated, and different in each variant."""
    key = WHITE_KEY if board.turn else 0
    for color in chess.COLORS:
        for kind in chess.PIECE_TYPES:
            keys = PIECE_KEYS[color][kind]
            for square in chess.scan_reversed(board.pieces_mask(kind, color)):
                key ^= keys[square]
    for square in chess.scan_reversed(board.clean_castling_rights()):
        key ^= CASTLING_KEYS[square]
    if board.ep_square is not None and board.has_legal_en_passant():
        key ^= EN_PASSANT_KEYS[board.ep_square]
    if type(board) is chess.Board and not board.chess960:
        return key
    state = str(board.uci_variant)
    if isinstance(board, chess.variant.CrazyhouseBoard):
        state += f" {board.pockets[False]} {board.pockets[True]} {board.promoted}"
    elif isinstance(board, chess.variant.ThreeCheckBoard):
        state += f" {board.remaining_checks}"
    return key ^ _state_key(state)


def epd_key(epd: str) -> int:
    """The key of what `Board.epd` wrote in standard chess. Setting up a board is far slower."""
    men, turn, rights, passed = epd.split()
    key = WHITE_KEY if turn == "w" else 0
    for square, letter in enumerate(men.translate(_SPREAD)):
        if letter != " ":
            key ^= _KEYS_BY_LETTER[letter][square ^ 56]  # EPD begins on the eighth rank.
    for right in rights.strip("-"):
        key ^= CASTLING_KEYS[_CORNERS[right]]
    return key if passed == "-" else key ^ EN_PASSANT_KEYS[chess.parse_square(passed)]


def move_code(move: chess.Move) -> int:
    return move.from_square | move.to_square << 6 | (move.promotion or move.drop or 0) << 12


def coded_move(code: int) -> chess.Move:
    origin, target, piece = code & 63, code >> 6 & 63, code >> 12 or None
    if origin == target:
        return chess.Move(origin, target, drop=piece)
    return chess.Move(origin, target, piece)


def visits_of(board: chess.Board) -> list[int]:
    """One for each position on the way to `board`, and the last for `board` itself."""
    walker, visits = board.root(), []
    for move in board.move_stack:
        visits.append(position_key(walker) | move_code(move))
        walker.push(move)
    return [*visits, position_key(walker) | NO_MOVE]


@lru_cache(maxsize=256)
def _state_key(state: str) -> int:
    return _numbers(state, 1)[0]

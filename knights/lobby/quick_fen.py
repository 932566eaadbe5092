"""A position as text. It goes out with every move, for which python-chess's FEN is too slow."""

import re
from functools import cache
from operator import itemgetter

import chess

_LETTERS = bytes.maketrans(b"0123456789abcde", b"-pnbrqk??PNBRQK")  # By piece type, + 8 for White.
_RANKS = itemgetter(*(slice(start, start + 8) for start in range(56, -1, -8)))
_GAP = re.compile("-+")


def ranks_of(board: chess.Board) -> tuple[str, ...]:
    """The eighth first, with a dash for each empty square."""
    # Read as hexadecimal, a mask's binary digits give each square a digit of its own.
    digits = (
        int(f"{board.pawns | board.bishops | board.queens:b}", 16)
        | int(f"{board.knights | board.bishops | board.kings:b}", 16) << 1
        | int(f"{board.rooks | board.queens | board.kings:b}", 16) << 2
        | int(f"{board.occupied_co[chess.WHITE]:b}", 16) << 3
    )
    ranks: tuple[str, ...] = _RANKS((b"%064x" % digits).translate(_LETTERS)[::-1].decode())
    return ranks


def castling_of(board: chess.Board) -> str:
    return board.castling_xfen() if board.chess960 else _corners(board.clean_castling_rights())


def quick_fen(board: chess.Board) -> str:
    """As `board.fen(en_passant="fen")` for the pieces on the board."""
    placement = _GAP.sub(lambda gap: str(len(gap[0])), "/".join(ranks_of(board)))
    passant = "-" if board.ep_square is None else chess.SQUARE_NAMES[board.ep_square]
    return (
        f"{placement} {'w' if board.turn else 'b'} {castling_of(board)} {passant}"
        f" {board.halfmove_clock} {board.fullmove_number}"
    )


@cache
def _corners(rooks: chess.Bitboard) -> str:
    corners = zip("KQkq", (chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8), strict=True)
    return "".join(letter for letter, corner in corners if rooks & corner) or "-"

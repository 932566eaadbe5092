"""Reads a position written as FEN or EPD."""

import re

import chess

from knights.text.errors import UsageError

_WRAPPING = " \t\r\n\"'\ufeff"
_PLACEMENT = re.compile(r'\s*"?(?:[pnbrqkPNBRQK1-8]{1,8}/){7}')
_COUNTERS = re.compile(r"(\d{1,6})(?:\s+(\d{1,6}))?(?=[\s;]|\Z)")
_HALFMOVES = re.compile(r"\bhmvc\s+(\d{1,6})")
_MOVE_NUMBER = re.compile(r"\bfmvn\s+(\d{1,6})")


def looks_like_position(text: str) -> bool:
    return _PLACEMENT.match(text) is not None


def read_position(fen: str, chess960: bool = False) -> chess.Board:
    """The legal position that a user typed. Castling rights that only Chess960 has turn it on."""
    board = _board(fen.strip(_WRAPPING).split(), chess960)
    if not board.is_valid() and board.has_chess960_castling_rights():
        board.chess960 = True
    return _if_legal(board, fen.strip())


def parse_position(text: str, *, chess960: bool = False) -> chess.Board:
    """The legal position that a program wrote, less any rights that it cannot have."""
    fields = text.strip(_WRAPPING).split(maxsplit=4)
    operations = fields.pop() if len(fields) == 5 else ""
    board = _board(" ".join(fields).rstrip(";").split(), chess960)
    if counters := _COUNTERS.match(operations):
        board.halfmove_clock = int(counters[1])
        board.fullmove_number = max(1, int(counters[2] or 1))
    if halfmoves := _HALFMOVES.search(operations):
        board.halfmove_clock = int(halfmoves[1])
    if number := _MOVE_NUMBER.search(operations):
        board.fullmove_number = max(1, int(number[1]))
    if not chess960 and len(fields) > 2:
        board.chess960 = _means_chess960(board, fields[2])
    # Editors leave castling rights and en passant squares that the position cannot have.
    board.castling_rights = board.clean_castling_rights()
    if board.ep_square is not None and board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    return _if_legal(board, board.fen())


def _board(fields: list[str], chess960: bool) -> chess.Board:
    try:
        return chess.Board(" ".join(fields), chess960=chess960)
    except ValueError as error:
        raise UsageError(f"not a FEN: {str(error)[:200]}") from None


def _means_chess960(board: chess.Board, rights: str) -> bool:
    """`KQkq` may be stale, so it counts only if all four rights hold in Chess960."""
    if not board.has_chess960_castling_rights():
        return False
    if re.search("[A-Ha-h]", rights):
        return True
    shuffled = board.copy()
    shuffled.chess960 = True
    return shuffled.clean_castling_rights().bit_count() == 4


def _if_legal(board: chess.Board, written: str) -> chess.Board:
    if status := board.status():
        faults = ", ".join(str(fault.name).lower().replace("_", " ") for fault in status)
        raise UsageError(f"the position {written!r} is not legal: {faults}")
    return board

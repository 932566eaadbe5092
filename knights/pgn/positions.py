"""Reads a position written as FEN or EPD."""

import re

import chess

from knights.errors import KnightsError
from knights.game import read_position

_PLACEMENT = re.compile(r'\s*"?(?:[pnbrqkPNBRQK1-8]{1,8}/){7}')
_COUNTERS = re.compile(r"(\d{1,6})(?:\s+(\d{1,6}))?(?=[\s;]|\Z)")
_HALFMOVES = re.compile(r"\bhmvc\s+(\d{1,6})")
_MOVE_NUMBER = re.compile(r"\bfmvn\s+(\d{1,6})")


def looks_like_position(text: str) -> bool:
    return _PLACEMENT.match(text) is not None


def parse_position(text: str, *, chess960: bool = False) -> chess.Board:
    """A legal position, or KnightsError. Castling rights that only Chess960 has select it."""
    fields = text.strip().strip('"').split(maxsplit=4)
    operations = fields.pop() if len(fields) == 5 else ""
    try:
        board = chess.Board(" ".join(fields).rstrip(";"), chess960=chess960)
    except ValueError as error:
        raise KnightsError(f"the position cannot be read: {str(error)[:200]}") from None
    if counters := _COUNTERS.match(operations):
        board.halfmove_clock = int(counters[1])
        board.fullmove_number = max(1, int(counters[2] or 1))
    if halfmoves := _HALFMOVES.search(operations):
        board.halfmove_clock = int(halfmoves[1])
    if number := _MOVE_NUMBER.search(operations):
        board.fullmove_number = max(1, int(number[1]))
    if len(fields) > 2 and re.search("[A-Ha-h]", fields[2]):
        board.chess960 = chess960 or board.has_chess960_castling_rights()
    # Editors leave castling rights and en passant squares that the position cannot have.
    board.castling_rights = board.clean_castling_rights()
    if board.ep_square is not None and board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    return read_position(board.fen(), board.chess960)

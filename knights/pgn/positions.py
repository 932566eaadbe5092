"""Reads a position written as FEN or EPD."""

import re

import chess

from knights.game.variant import STANDARD, THREE_CHECK, Variant
from knights.pgn.results import DASH
from knights.text.errors import UsageError
from knights.text.language import N_, _

_WRAPPING = " \t\r\n\"'“”\ufeff"
_PLACEMENT = re.compile(r'\s*"?(?:[pnbrqkPNBRQK1-8~]{1,16}/){7}')
_CHECKS = re.compile(r"\s(\d\+\d|\+\d\+\d)(?=[\s;]|\Z)")  # Those left, or as Lichess has it, given.
_COUNTERS = re.compile(r"(\d{1,6})(?:\s+(\d{1,6}))?(?=[\s;]|\Z)")
_HALFMOVES = re.compile(r"\bhmvc\s+(\d{1,6})")
_MOVE_NUMBER = re.compile(r"\bfmvn\s+(\d{1,6})")
_UNREACHABLE = N_("no game can reach it")
_FAULTS = {
    chess.Status.EMPTY_BOARD: N_("the board is empty"),
    chess.Status.MISSING_KING: N_("a king is missing"),
    chess.Status.TOO_MANY_KINGS: N_("there are too many kings"),
    chess.Status.TOO_MUCH_MATERIAL: N_("there are too many pieces"),
    chess.Status.PAWNS_ON_BACKRANK: N_("a pawn is on the first or last rank"),
    chess.Status.OPPOSITE_CHECK: N_("the side that is not to move is in check"),
}


def looks_like_position(text: str) -> bool:
    return _PLACEMENT.match(text) is not None


def parse_position(text: str, variant: Variant = STANDARD) -> chess.Board:
    """The legal position, less any rights that it cannot have, or UsageError.

    Castling rights that only Chess960 can explain turn standard chess into it: see `variant_of`.
    """
    text = re.sub(DASH, "-", text.strip(_WRAPPING))
    checks = _CHECKS.search(text) if variant is THREE_CHECK else None
    fields = (text.replace(checks[0], "", 1) if checks else text).split(maxsplit=4)
    operations = fields.pop() if len(fields) == 5 else ""
    if checks:
        fields += ["0", "1", checks[1]] if checks[1][0] == "+" else [checks[1]]
    try:
        board = variant.board_class(" ".join(fields).rstrip(";"), chess960=variant.shuffled)
    except ValueError as error:
        raise UsageError(_("not a FEN: {cause}").format(cause=str(error)[:200])) from None
    if counters := _COUNTERS.match(operations):
        board.halfmove_clock = int(counters[1])
        board.fullmove_number = max(1, int(counters[2] or 1))
    if halfmoves := _HALFMOVES.search(operations):
        board.halfmove_clock = int(halfmoves[1])
    if number := _MOVE_NUMBER.search(operations):
        board.fullmove_number = max(1, int(number[1]))
    if variant == STANDARD and len(fields) > 2:
        board.chess960 = _means_chess960(board, fields[2])
    # Editors leave castling rights and en passant squares that the position cannot have.
    board.castling_rights = board.clean_castling_rights()
    if board.ep_square is not None and board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    if status := board.status():
        faults = ", ".join(dict.fromkeys(_(_FAULTS.get(fault, _UNREACHABLE)) for fault in status))
        message = _("the position {fen} is not legal: {faults}")
        raise UsageError(message.format(fen=repr(board.fen()), faults=faults))
    return board


def _means_chess960(board: chess.Board, rights: str) -> bool:
    """`KQkq` is often stale, so it counts only where standard chess is no likely explanation."""
    if not board.has_chess960_castling_rights():
        return False
    if re.search("[A-Ha-h]", rights):
        return True
    shuffled = board.copy()
    shuffled.chess960 = True
    rooks = shuffled.clean_castling_rights()
    castlers = rooks | board.kings
    if rooks.bit_count() != 4 or castlers != chess.flip_vertical(castlers):
        return False
    undeveloped = board.occupied & chess.BB_BACKRANKS == chess.BB_BACKRANKS
    return undeveloped or not (board.kings & chess.BB_FILE_E or rooks == chess.BB_CORNERS)

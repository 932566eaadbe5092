"""Writes style 12."""

from functools import lru_cache

import chess

from protocols.fics.wire.messages import Style12

_SQUARES = str.maketrans({"/": " ", **{str(gap): "-" * gap for gap in range(1, 9)}})
_VALUES = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9}


def board_line(board: Style12, milliseconds: bool) -> str:
    position, strength, number = _position(board.fen)
    unit = 1000 if milliseconds else 1
    return (
        f"<12> {position} {board.game} {board.white} {board.black} {board.relation.value}"
        f" {board.minutes} {board.increment} {strength}"
        f" {round(board.white_clock * unit)} {round(board.black_clock * unit)} {number}"
        f" {board.verbose or 'none'} ({duration(board.move_time, milliseconds)})"
        f" {board.san or 'none'} {board.flip:d} {board.ticking:d} {round(board.lag * 1000)}"
    )


def duration(seconds: float, milliseconds: bool) -> str:
    """`0:03` or `0:03.004`, with hours where there are any."""
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    minutes, whole = divmod(whole, 60)
    text = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{text}:{whole:02}.{thousandths:03}" if milliseconds else f"{text}:{whole:02}"


def material(placement: str) -> tuple[int, int]:
    """White's and Black's, from the first field of a FEN."""
    white = black = 0
    for letter, value in _VALUES.items():
        white += value * placement.count(letter.upper())
        black += value * placement.count(letter)
    return white, black


def verbose_move(move: chess.Move, san: str) -> str:
    """`P/e2-e4`, `P/a7-a8=Q` or `o-o`."""
    if san.startswith("O"):
        return san.rstrip("+#").lower()
    piece = san[0] if san[0].isupper() else "P"
    promotion = f"={chess.piece_symbol(move.promotion).upper()}" if move.promotion else ""
    origin, target = chess.SQUARE_NAMES[move.from_square], chess.SQUARE_NAMES[move.to_square]
    return f"{piece}/{origin}-{target}{promotion}"


@lru_cache(maxsize=4)  # A position is written for everyone at its table, one after another.
def _position(fen: str) -> tuple[str, str, str]:
    placement, turn, castling, passant, quiet, number = fen.split()
    pushed = -1 if passant == "-" else chess.FILE_NAMES.index(passant[0])
    rights = " ".join("1" if right in castling else "0" for right in "KQkq")
    position = f"{placement.translate(_SQUARES)} {turn.upper()} {pushed} {rights} {quiet}"
    white, black = material(placement)
    return position, f"{white} {black}", number

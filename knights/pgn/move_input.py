"""A move as a person types it."""

import re

import chess

from knights.text.errors import UsageError

_SHAPE = re.compile(
    r"([pnbrqk]?[a-h]?[1-8]?[-x ]?[a-h][1-8](=?[nbrq])?|[o0](-?[o0]){1,2})[+#!?]*", re.IGNORECASE
)


def read_move(board: chess.Board, text: str) -> chess.Move:
    """SAN or coordinates, in either case. A pawn that reaches the last rank must name its piece."""
    word = "".join(text.split()).rstrip("+#!?").lower()
    if re.fullmatch("[o0]-?[o0](-?[o0])?", word):
        spellings = ["O-O-O" if len(word.replace("-", "")) == 3 else "O-O"]
    else:
        # Only "b" can be a file or a piece, so the case that was typed goes first.
        spellings = [word, word.capitalize()]
        if text.strip()[:1].isupper():
            spellings.reverse()
    problem = "is not a move; write it like e4, Nf3, O-O or g1f3"
    for spelling in spellings:
        try:
            if move := board.parse_san(spelling):
                return move
        except chess.AmbiguousMoveError:
            raise UsageError(f"{text!r} is ambiguous: add the piece's file or rank") from None
        except chess.IllegalMoveError:
            problem = _why_illegal(board, spelling)
        except ValueError:
            continue
    raise UsageError(f"{text!r} {problem}")


def _why_illegal(board: chess.Board, spelling: str) -> str:
    try:
        board.parse_san(spelling + "q")
    except ValueError:
        return "is not legal here"
    return f"needs a piece, as in {spelling}=Q"


def looks_like_move(text: str) -> bool:
    """Whether `text` has the shape of a move in some position."""
    return bool(_SHAPE.fullmatch(text.strip()))

"""The one reader of moves: as people type them, as clients send them and as files spell them."""

import re
from enum import Enum
from functools import cache

import chess

from knights.text.errors import UsageError
from knights.text.language import N_, _

ENGLISH = "KQRBN"  # A language's letters for king, queen, rook, bishop and knight.
GERMAN = "KDTLS"

_SIGNS = str.maketrans("♔♕♖♗♘♚♛♜♝♞×:‐‑–—−", "KQRBNKQRBNxx-----", "♙♟\ufe0e\ufe0f")
_CASTLING = re.compile(r"[o0](?:-?[o0]){1,2}", re.IGNORECASE)
_COORDINATES = re.compile(r"([a-h][1-8])[-x]?([a-h][1-8])=?([nbrqk]?)")
_PAWN_LETTER = re.compile(r"\A[Pp]/?(?=[a-h])")
_PROMOTION = re.compile(r"(?<=[a-h][18])[=/(]?([^\W\d])\)?\Z")
_PAWN_CAPTURE = re.compile(r"([a-h])x?([a-h])[1-8]")


class MoveProblem(Enum):
    NOT_A_MOVE = N_("{text} is not a move; write it like e4, Nf3, O-O or g1f3")
    ILLEGAL = N_("{text} is not legal here")
    AMBIGUOUS = N_("{text} is ambiguous: add the piece's file or rank")
    NEEDS_PIECE = N_("{text} needs a piece, as in {move}=Q")


class MoveError(UsageError):
    """`problem` is for programs, and the message for people."""

    def __init__(self, problem: MoveProblem, text: str) -> None:
        super().__init__(_(problem.value).format(text=repr(text), move=text.strip().lower()))
        self.problem = problem


def read_move(
    board: chess.Board,
    text: str,
    *,
    letters: str = ENGLISH,
    promotion: chess.PieceType | None = None,
) -> chess.Move:
    """The legal move that was typed, in SAN or coordinates and in either case, or MoveError.

    English letters work beside `letters`, unless those need them: in Spanish, R is the king.
    Without `promotion`, a pawn that reaches the last rank must name its piece.
    """
    word = "".join(text.split()).rstrip("+#!?").translate(_SIGNS)
    problem = MoveProblem.NOT_A_MOVE
    for spelling in _cases(word, letters):
        found = _typed_move(board, standard_spelling(spelling, letters), promotion)
        if isinstance(found, chess.Move):
            return found
        if found in (MoveProblem.AMBIGUOUS, MoveProblem.NEEDS_PIECE):
            raise MoveError(found, text)
        if found is MoveProblem.ILLEGAL:
            problem = found
    raise MoveError(problem, text)


def looks_like_move(text: str, letters: str = ENGLISH) -> bool:
    """Whether `text` has the shape of a move in some position."""
    piece = f"[P{ENGLISH}{re.escape(letters)}]"
    shape = rf"({piece}?[a-h]?[1-8]?[-x@ ]?[a-h][1-8](=?{piece})?|{_CASTLING.pattern})[+#!?]*"
    return bool(re.fullmatch(shape, text.strip().translate(_SIGNS), re.IGNORECASE))


def standard_spelling(word: str, letters: str = ENGLISH) -> str:
    """The move as `find_move` reads it. Only a capital first letter is a piece."""
    word = _PAWN_LETTER.sub("", word.translate(_SIGNS))
    if _CASTLING.fullmatch(word):
        return "-".join("O" * len(word.replace("-", "")))
    return _PROMOTION.sub(lambda piece: f"={piece[1].upper()}", word).translate(_english(letters))


def find_move(board: chess.Board, san: str) -> chess.Move | MoveProblem:
    """A legal or null move, from its standard spelling."""
    try:
        return board.parse_san(san)
    except chess.AmbiguousMoveError:
        return MoveProblem.AMBIGUOUS
    except chess.IllegalMoveError:
        return _king_to_rook(board, san) or MoveProblem.ILLEGAL
    except ValueError:
        return MoveProblem.NOT_A_MOVE


def _king_to_rook(board: chess.Board, san: str) -> chess.Move | None:
    """Castling as Chess960's coordinates have it."""
    squares = _COORDINATES.fullmatch(san)
    try:
        return board.parse_uci("".join(squares.groups())) if squares else None
    except ValueError:
        return None


def _cases(word: str, letters: str) -> list[str]:
    """With the first letter as a file and as a piece; the likelier comes first."""
    as_file, as_piece = word.lower(), word.capitalize()
    if "@" in word:
        return [as_piece]
    if _COORDINATES.fullmatch(as_file) and word in (as_file, word.upper()):
        return [as_file]
    capture = _PAWN_CAPTURE.match(as_file)
    if (
        capture
        and abs(ord(capture[1]) - ord(capture[2])) == 1
        and as_piece[0] in set(letters) - {"B"}
    ):
        # A slip must not move another piece: in German, dxe5 is the pawn and Dxe5 the queen.
        return [as_piece if word[0].isupper() else as_file]
    return [as_piece, as_file] if word[:1].isupper() else [as_file, as_piece]


def _typed_move(
    board: chess.Board, san: str, promotion: chess.PieceType | None
) -> chess.Move | MoveProblem:
    found = find_move(board, san)
    if found is MoveProblem.ILLEGAL:
        promoted = find_move(board, f"{san}={chess.piece_symbol(promotion or chess.QUEEN)}")
        if isinstance(promoted, chess.Move):
            return promoted if promotion else MoveProblem.NEEDS_PIECE
    return found or MoveProblem.NOT_A_MOVE  # Nobody may pass.


@cache
def _english(letters: str) -> dict[int, int]:
    return str.maketrans(letters, ENGLISH)

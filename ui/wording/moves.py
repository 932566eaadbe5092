"""Moves and pieces as the user reads, hears and types them. PGN, FEN and wires stay English."""

import chess

from knights.game import Game, Ply
from knights.text.language import N_, _, pgettext

_ENGLISH_LETTERS = "KQRBNP"
_PIECES = {
    "P": N_("white pawn"), "N": N_("white knight"), "B": N_("white bishop"),
    "R": N_("white rook"), "Q": N_("white queen"), "K": N_("white king"),
    "p": N_("black pawn"), "n": N_("black knight"), "b": N_("black bishop"),
    "r": N_("black rook"), "q": N_("black queen"), "k": N_("black king"),
}  # fmt: skip
_CASTLINGS = {  # By colour.
    "O-O": (N_("Black castles kingside"), N_("White castles kingside")),
    "O-O-O": (N_("Black castles queenside"), N_("White castles queenside")),
}
_PROMOTIONS = {
    chess.QUEEN: N_("promotes to queen"),
    chess.ROOK: N_("promotes to rook"),
    chess.BISHOP: N_("promotes to bishop"),
    chess.KNIGHT: N_("promotes to knight"),
    chess.KING: N_("promotes to king"),
}
_CHECKS = {"+": N_("check"), "#": N_("checkmate")}


def piece_letters() -> str:
    """The pawn's comes last. Only diagrams have it, and no move."""
    return pgettext("the letters of king, queen, rook, bishop, knight and pawn", "KQRBNP")


def shown_move(san: str) -> str:
    """One move in SAN, or a numbered line of them, in the user's piece letters."""
    return san.translate(str.maketrans(_ENGLISH_LETTERS, piece_letters()))


def shown_letter(piece: chess.Piece) -> str:
    """Upper case for White, as in FEN."""
    letter = shown_move(piece.symbol().upper())
    return letter if piece.color else letter.lower()


def typed_piece(letter: str) -> chess.Piece | None:
    """Reads `shown_letter` back. An English letter counts unless the language needs it."""
    by_letter = dict(zip(_ENGLISH_LETTERS + piece_letters(), _ENGLISH_LETTERS * 2, strict=True))
    english = by_letter.get(letter.upper())
    if english is None:
        return None
    return chess.Piece.from_symbol(english if letter.isupper() else english.lower())


def read_typed_move(board: chess.Board, text: str) -> chess.Move:
    """Reads `shown_move` back. Raises `UsageError`."""
    from knights.pgn.move_input import read_move

    return read_move(board, text, letters=piece_letters()[:-1])


def is_typed_move(text: str) -> bool:
    """Whether `text` has the shape of a move in some position."""
    from knights.pgn.move_input import looks_like_move

    return looks_like_move(text, piece_letters()[:-1])


def last_move_numbered(game: Game) -> str:
    """As in "12... Nf6"."""
    from knights.pgn.write import move_number

    return f"{move_number(game.board.ply() - 1)} {shown_move(game.plies[-1].san)}"


def piece_in_words(piece: chess.Piece) -> str:
    return _(_PIECES[piece.symbol()])


def ply_in_words(ply: Ply) -> str:
    """For screen readers, as in "White knight g1 to f3, check"."""
    clauses = [_step_in_words(ply)]
    if ply.move.promotion:
        clauses.append(_(_PROMOTIONS[ply.move.promotion]))
    if ply.san[-1] in _CHECKS:
        clauses.append(_(_CHECKS[ply.san[-1]]))
    return ", ".join(clauses)


def _step_in_words(ply: Ply) -> str:
    san = ply.san.rstrip("+#")
    if san in _CASTLINGS:
        return _(_CASTLINGS[san][ply.color])
    kind = chess.Piece.from_symbol(san[0]).piece_type if san[0].isupper() else chess.PAWN
    piece = piece_in_words(chess.Piece(kind, ply.color))
    words = (
        _("{piece} {origin} takes {target}") if "x" in san else _("{piece} {origin} to {target}")
    )
    if ply.move.drop:
        words = _("{piece} dropped on {target}")
    return words.format(
        piece=piece[0].upper() + piece[1:],
        origin=chess.square_name(ply.move.from_square),
        target=chess.square_name(ply.move.to_square),
    )

"""Setting up a position in an XBoard engine that has `edit` but no `setboard`.

`edit` grants castling wherever king and rook are at home, and never en passant. So the engine gets
an earlier position, and lead-in moves that spend the unwanted rights and make the double step.
"""

from collections.abc import Iterator

import chess
from chess import BB_SQUARES, Bitboard, Board, Move

_LONGEST_LEAD_IN = 12
_MOST_TRIES = 300


def lead_in(board: Board) -> Board | None:
    """A board whose root is for `edit`, and whose moves lead to `board`. None if there is none."""
    start = board.copy(stack=False)
    moves = []  # The last one first.
    if board.ep_square is not None and board.has_legal_en_passant():
        ahead = -8 if board.turn else 8
        moves.append(Move(board.ep_square - ahead, board.ep_square + ahead))
        start = _before(start, moves[0])
    wanted = board.clean_castling_rights()
    unwanted = _granted(start) & ~wanted
    for _try, (root, earlier) in zip(
        range(_MOST_TRIES), _ways_back(start, wanted, unwanted, moves), strict=False
    ):
        if root is not None:
            root.castling_rights, root.ep_square = _granted(root), None
            for move in reversed(earlier):
                root.push(move)
            return root
    return None


def edit_commands(board: Board) -> list[str]:
    """They keep the engine's side to move."""
    commands = ["edit", "#"]
    for color in chess.COLORS:
        for square, piece in board.piece_map(mask=board.occupied_co[color]).items():
            commands.append(piece.symbol().upper() + chess.square_name(square))
        commands.append("c" if color else ".")
    return commands


def _ways_back(
    board: Board, wanted: Bitboard, unwanted: Bitboard, moves: list[Move]
) -> Iterator[tuple[Board | None, list[Move]]]:
    """One item for each position tried. It has a board once no unwanted right is left."""
    yield (None if unwanted else board), moves
    if not unwanted or len(moves) >= _LONGEST_LEAD_IN:
        return

    def promise(move: Move) -> tuple[bool, bool, bool]:
        spends = bool(_rights_of(board, move.to_square) & unwanted)
        frees_rook = bool(chess.BB_KING_ATTACKS[move.to_square] & unwanted)
        return spends, frees_rook, bool(BB_SQUARES[move.to_square] & chess.BB_BACKRANKS)

    for move in sorted(_last_moves(board), key=promise, reverse=True):
        rights = _rights_of(board, move.to_square)
        earlier = _before(board, move)
        if not rights & wanted and not earlier.was_into_check():
            yield from _ways_back(earlier, wanted, unwanted & ~rights, [*moves, move])


def _last_moves(board: Board) -> Iterator[Move]:
    """The moves, without a capture, that may have led here."""
    mover = not board.turn
    for square in chess.scan_forward(board.occupied_co[mover]):
        if board.pawns & BB_SQUARES[square]:
            origins = BB_SQUARES[square + (-8 if mover else 8)] & ~chess.BB_BACKRANKS
        else:
            origins = board.attacks_mask(square)
        for origin in chess.scan_forward(origins & ~board.occupied):
            yield Move(origin, square)


def _before(board: Board, move: Move) -> Board:
    earlier = board.copy(stack=False)
    earlier.set_piece_at(move.from_square, earlier.remove_piece_at(move.to_square))
    earlier.turn, earlier.ep_square = not board.turn, None
    return earlier


def _rights_of(board: Board, square: chess.Square) -> Bitboard:
    """The castling rights that depend on the piece at `square` never having moved."""
    if board.kings & BB_SQUARES[square]:
        return chess.BB_RANK_1 if board.color_at(square) else chess.BB_RANK_8
    return BB_SQUARES[square]


def _granted(board: Board) -> Bitboard:
    trial = board.copy(stack=False)
    trial.castling_rights = chess.BB_CORNERS
    return trial.clean_castling_rights()

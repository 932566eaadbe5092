"""Quick answers to the two questions that every ply asks python-chess.

Checking a move, naming it and looking for stalemate each run its move generator, which is most of
a match's time. For the common cases its attack tables settle the matter. Anything else, and every
"no", is left to the generator; a property test holds the two ways equal.

They serve standard chess and Chess960 alone: on a variant's board they would accept illegal moves.
A caller who knows that neither king is attacked says `quiet`, which saves most of the work.
"""

import chess
from chess import (
    BB_BACKRANKS,
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_KING_ATTACKS,
    BB_KNIGHT_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    BB_RAYS,
    BB_SQUARES,
    SQUARE_NAMES,
    Board,
    Move,
)

_AFTER_ONE_STEP = (chess.BB_RANK_6, chess.BB_RANK_3)  # By colour: a pawn may go on from here.
# What a piece on each square attacks on an empty board.
LINES = [BB_RANK_ATTACKS[square][0] | BB_FILE_ATTACKS[square][0] for square in chess.SQUARES]
DIAGONALS = [BB_DIAG_ATTACKS[square][0] for square in chess.SQUARES]
STARS = [lines | diagonals for lines, diagonals in zip(LINES, DIAGONALS, strict=True)]
_OFF_STARS = [chess.BB_ALL ^ star for star in STARS]
_REACH = {  # By a move's first letter. A pawn attacks only squares next to it.
    "N": BB_KNIGHT_ATTACKS, "B": DIAGONALS, "R": LINES, "Q": STARS,
    **dict.fromkeys(["K", *chess.FILE_NAMES], BB_KING_ATTACKS),
}  # fmt: skip


def push_if_legal(board: Board, move: Move, quiet: bool = False) -> str | None:
    """Play `move` and return its SAN, or return None and leave the board as it was."""
    if type(board) is Board and (san := _plain_move(board, move)):
        color, letter = board.turn, san[0]
        board.push(move)
        ours, theirs = board.occupied_co[color], board.occupied_co[not color]
        our_king = board.kings & ours
        their_king = board.kings ^ our_king
        # A move changes the attacks on a king only along a line through the square that it left.
        lines, king = BB_RAYS[move.from_square], our_king.bit_length() - 1
        doubtful = not quiet or letter == "K" or lines[king] & theirs
        if not (doubtful and board.attackers_mask(not color, king)):
            king = their_king.bit_length() - 1
            reach = _REACH[letter][move.to_square]
            doubtful = not quiet or reach & their_king or lines[king] & ours
            if doubtful and board.attackers_mask(color, king):
                return san + ("+" if can_move(board) else "#")
            return san
        board.pop()
    return board.san_and_push(move) if board.is_legal(move) else None


def can_move(board: Board, quiet: bool = False) -> bool:
    """Whether there is a legal move. Usually a piece that cannot be pinned has one, or the king."""
    if type(board) is Board:
        color = board.turn
        own = board.occupied_co[color]
        king = board.kings & own
        at = king.bit_length() - 1
        if quiet and (unpinned := own & _OFF_STARS[at] ^ king):
            pawns = unpinned & board.pawns
            ahead = pawns << 8 if color else pawns >> 8
            if ahead & board.occupied != ahead:
                return True
            pieces = unpinned ^ pawns
            if pieces and board.attacks_mask(pieces.bit_length() - 1) | own != own:
                return True
        others = board.occupied ^ king  # A king does not shield the square behind it.
        steps = BB_KING_ATTACKS[at] & ~own if king else 0
        while steps:
            square = steps.bit_length() - 1
            if not board.attackers_mask(not color, square, others):
                return True
            steps ^= BB_SQUARES[square]
    return any(board.generate_legal_moves())


def _plain_move(board: Board, move: Move) -> str | None:
    """The SAN, without its check mark, of a move that is legal unless it exposes the king.

    None leaves it open: castling, en passant, promotions and moves that SAN must tell apart.
    """
    color, origin, target = board.turn, move.from_square, move.to_square
    mover, goal, own = BB_SQUARES[origin], BB_SQUARES[target], board.occupied_co[color]
    king, occupied = board.kings & own, board.occupied
    if move.promotion or move.drop or goal & own or not king:
        return None
    if mover == king:
        letter, able = "K", BB_KING_ATTACKS[target] & king
    elif mover & board.pawns:
        return _pawn_move(board, origin, target) if mover & own else None
    elif mover & board.knights:
        letter, able = "N", BB_KNIGHT_ATTACKS[target] & board.knights
    elif mover & board.bishops:
        able = BB_DIAG_ATTACKS[target][BB_DIAG_MASKS[target] & occupied]
        letter, able = "B", able & board.bishops
    else:
        able = BB_RANK_ATTACKS[target][BB_RANK_MASKS[target] & occupied]
        able |= BB_FILE_ATTACKS[target][BB_FILE_MASKS[target] & occupied]
        if mover & board.rooks:
            letter, able = "R", able & board.rooks
        else:
            able |= BB_DIAG_ATTACKS[target][BB_DIAG_MASKS[target] & occupied]
            letter, able = "Q", able & board.queens
    if able & own != mover:
        return None
    return f"{letter}x{SQUARE_NAMES[target]}" if occupied & goal else letter + SQUARE_NAMES[target]


def _pawn_move(board: Board, origin: int, target: int) -> str | None:
    color, mover, goal = board.turn, BB_SQUARES[origin], BB_SQUARES[target]
    if goal & BB_BACKRANKS:
        return None
    if board.occupied & goal:
        reaches = bool(BB_PAWN_ATTACKS[color][origin] & goal)
        return f"{SQUARE_NAMES[origin][0]}x{SQUARE_NAMES[target]}" if reaches else None
    ahead = mover << 8 if color else mover >> 8
    passed = ahead & _AFTER_ONE_STEP[color] & ~board.occupied
    return SQUARE_NAMES[target] if goal in (ahead, passed << 8 if color else passed >> 8) else None

"""Replays a game of standard chess from SAN, several times as fast as a `Board` does.

It reads python-chess's attack tables and keeps no history. Whatever is illegal, ambiguous or oddly
spelled is left to python-chess; a property test holds the two ways equal.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import chess
from chess import (
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_KING_ATTACKS,
    BB_KNIGHT_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    BB_SQUARES,
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
)

from knights.game.position_keys import (
    CASTLING_KEYS,
    EN_PASSANT_KEYS,
    NO_MOVE,
    PIECE_KEYS,
    WHITE_KEY,
    position_key,
)
from knights.game.quick_rules import DIAGONALS, LINES, STARS

_SAN = re.compile(
    r"(?:([NBRQK])([a-h])?([1-8])?x?|([a-h])x)?([a-h][1-8])(?:=([NBRQ]))?[+#]?|(O-O(?:-O)?)[+#]?"
)
_UNREAD, _CASTLING = 0, 7  # Beside the piece types.
_START = chess.Board()
_START_KEY = position_key(_START)
_START_KINDS = [_START.piece_type_at(square) or 0 for square in chess.SQUARES]
_START_PIECES = [
    [0, *(_START.pieces_mask(kind, color) for kind in chess.PIECE_TYPES)] for color in (False, True)
]
_BETWEEN = [[chess.between(one, other) for other in chess.SQUARES] for one in chess.SQUARES]
_REACH = {  # On an empty board.
    KNIGHT: BB_KNIGHT_ATTACKS,
    BISHOP: DIAGONALS,
    ROOK: LINES,
    QUEEN: STARS,
    KING: BB_KING_ATTACKS,
}
_HOME_RANKS = (chess.BB_RANK_8, chess.BB_RANK_1)
_PAWN_RANKS = (chess.BB_RANK_7, chess.BB_RANK_2)


def quick_visits(sans: Iterable[str]) -> list[int] | None:
    """What `visits_of` gives after these moves from the usual start. None leaves it open."""
    kinds = _START_KINDS.copy()
    theirs, ours = _START_PIECES[0].copy(), _START_PIECES[1].copy()
    their_keys, our_keys = PIECE_KEYS
    occupied, rights, key = _START.occupied, _START.castling_rights, _START_KEY
    color, king, their_king = True, chess.E1, chess.E8
    passed = 0  # The square on which a pawn can be taken en passant.
    visits = []
    for san in sans:
        kind, target, origins, promotion = _read(san, color)
        goal, before, victim = BB_SQUARES[target], key, target
        if kind == _CASTLING:
            corner, beside = origins.bit_length() - 1, (king + target) // 2
            if not rights & origins or occupied & _BETWEEN[king][corner]:
                return None
            if any(_attacked(square, occupied, theirs, color) for square in (king, beside)):
                return None
            ours[ROOK] ^= origins | BB_SQUARES[beside]
            occupied ^= origins | BB_SQUARES[beside]
            kinds[corner], kinds[beside] = 0, ROOK
            key ^= our_keys[ROOK][corner] ^ our_keys[ROOK][beside]
            kind, origins = KING, ours[KING]
        elif kind == PAWN:
            if origins & BB_PAWN_ATTACKS[not color][target]:
                if passed and target == passed:
                    victim = target ^ 8
                elif not kinds[target]:
                    return None
            elif kinds[target]:
                return None
        origins &= ours[kind]
        taken = kinds[victim]
        if taken:
            gone = BB_SQUARES[victim]
            if not theirs[taken] & gone:
                return None
            theirs[taken] ^= gone
            occupied ^= gone
            kinds[victim] = 0
            key ^= their_keys[taken][victim]

        origin, between = -1, _BETWEEN[target]
        if kind == KING:
            king = target
        while origins:
            square = origins.bit_length() - 1
            mover = BB_SQUARES[square]
            origins ^= mover
            blocked = between[square] & occupied and kind != KING  # A king passes its own rook.
            if not (blocked or _attacked(king, occupied ^ mover | goal, theirs, color)):
                if origin >= 0:
                    return None
                origin = square
        if origin < 0:
            return None

        mover, placed = BB_SQUARES[origin], promotion or kind
        ours[kind] ^= mover
        ours[placed] |= goal
        occupied ^= mover | goal
        kinds[origin], kinds[target] = 0, placed
        key ^= our_keys[kind][origin] ^ our_keys[placed][target] ^ WHITE_KEY
        if rights and (lost := rights & (mover | goal | (kind == KING and _HOME_RANKS[color]))):
            rights ^= lost
            for corner in chess.scan_reversed(lost):
                key ^= CASTLING_KEYS[corner]
        if passed:
            key ^= EN_PASSANT_KEYS[passed]
            passed = 0
        if kind == PAWN and abs(target - origin) == 16:
            behind = target ^ 8
            if takers := theirs[PAWN] & BB_PAWN_ATTACKS[color][behind]:
                left, after = ours.copy(), occupied ^ goal | BB_SQUARES[behind]
                left[PAWN] ^= goal
                for square in chess.scan_reversed(takers):
                    if not _attacked(their_king, after ^ BB_SQUARES[square], left, not color):
                        passed = behind
                key ^= EN_PASSANT_KEYS[passed] if passed else 0
        visits.append(before | origin | target << 6 | promotion << 12)
        ours, theirs, color = theirs, ours, not color
        our_keys, their_keys = their_keys, our_keys
        king, their_king = their_king, king
    visits.append(key | NO_MOVE)
    return visits


def _attacked(square: int, occupied: int, by: list[int], color: bool) -> int:
    """Whether a king of `color` would be in check there. `by` has the enemy's pieces by type."""
    straight = LINES[square] & (by[ROOK] | by[QUEEN])
    slanting = DIAGONALS[square] & (by[BISHOP] | by[QUEEN])
    return (
        BB_KNIGHT_ATTACKS[square] & by[KNIGHT]
        or BB_PAWN_ATTACKS[color][square] & by[PAWN]
        or BB_KING_ATTACKS[square] & by[KING]
        or (slanting and BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied] & slanting)
        or (straight and BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied] & straight)
        or (straight and BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied] & straight)
    )


@lru_cache(maxsize=2**15)
def _read(san: str, color: bool) -> tuple[int, int, int, int]:
    """The piece type, its target, the squares that it may come from, and what it promotes to.

    For castling, the king's target and the rook's corner.
    """
    found = _SAN.fullmatch(san)
    if not found:
        return _UNREAD, 0, 0, 0
    letter, file, rank, pawn_file, name, promoted, castling = found.groups()
    if castling:
        target, corner = (chess.G1, chess.H1) if castling == "O-O" else (chess.C1, chess.A1)
        side = 0 if color else 56
        return _CASTLING, target + side, BB_SQUARES[corner + side], 0
    target = chess.parse_square(name)
    goal = BB_SQUARES[target]
    kind = chess.PIECE_SYMBOLS.index(letter.lower()) if letter else PAWN
    if bool(promoted) != (kind == PAWN and bool(goal & chess.BB_BACKRANKS)):
        return _UNREAD, 0, 0, 0
    if letter:
        origins = _REACH[kind][target]
    elif pawn_file:
        origins, file = BB_PAWN_ATTACKS[not color][target], pawn_file
    else:
        one, two = (goal >> 8, goal >> 16) if color else (goal << 8, goal << 16)
        origins = one & chess.BB_ALL | two & _PAWN_RANKS[color]
    if file:
        origins &= chess.BB_FILES[chess.FILE_NAMES.index(file)]
    if rank:
        origins &= chess.BB_RANKS[int(rank) - 1]
    return kind, target, origins, chess.PIECE_SYMBOLS.index(promoted.lower()) if promoted else 0

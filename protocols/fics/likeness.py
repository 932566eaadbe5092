"""Whether a record and a server's move list are of one game, which no server names for good.

The same two players often open alike, but not with the same time on every move.
"""

from dataclasses import dataclass
from itertools import takewhile

from knights.game import Game, Ply

_UNSEEN_PLIES = 2  # Our move, if it was on its way, and the reply.
_FREE_PLIES = 2  # The first move of each side takes no time.
_PREMOVE = 0.2  # Seconds. All moves this quick look alike.
_PROOF = 8  # Moves with the same whole seconds that no two games share by chance.
_MILLISECONDS_COUNT_AS = 4


@dataclass(frozen=True)
class Likeness:
    """How the beginning of a record compares with that of a listed game."""

    same_moves: int
    same_times: int  # The plies for which the times agree as well.
    evidence: int
    exact: bool  # Some of it is to the millisecond.
    taken_back: int  # Plies that only the record has.
    unseen: int  # Plies that only the list has.

    @property
    def proven(self) -> bool:
        return self.evidence >= _PROOF

    @property
    def whole(self) -> bool:
        """The list has all that the record has."""
        return not self.taken_back and self.same_times == self.same_moves

    @property
    def identical(self) -> bool:
        return self.whole and not self.unseen

    @property
    def near(self) -> bool:
        """The list goes no further than a game can while one of its players is away."""
        return self.unseen <= _UNSEEN_PLIES


def compare(record: Game, listed: Game) -> Likeness | None:
    """A record may start at a later position than the list. None if the list never has it."""
    start, board = record.terms.board(), listed.terms.board()
    skipped = start.ply() - board.ply()
    if record.terms.variant is not listed.terms.variant or not 0 <= skipped <= len(listed.plies):
        return None
    for ply in listed.plies[:skipped]:
        board.push(ply.move)
    if board.board_fen(promoted=False) != start.board_fen(promoted=False):
        return None
    ours, theirs = record.plies, listed.plies[skipped:]
    pairs = zip(ours, theirs, strict=False)
    moves = list(takewhile(lambda pair: pair[0].san == pair[1].san, pairs))
    free = min(max(_FREE_PLIES - skipped, 0), len(moves))
    timed = list(takewhile(lambda pair: _took_as_long(*pair), moves[free:]))
    evidence, shared = [_evidence(*pair) for pair in timed], len(moves)
    exact, rest = _MILLISECONDS_COUNT_AS in evidence, (len(ours) - shared, len(theirs) - shared)
    return Likeness(shared, free + len(timed), sum(evidence), exact, *rest)


def _took_as_long(one: Ply, other: Ply) -> bool:
    in_seconds = one.spent % 1 == 0 or other.spent % 1 == 0
    return abs(one.spent - other.spent) < (1 if in_seconds else 0.1)


def _evidence(one: Ply, other: Ply) -> int:
    if one.spent <= _PREMOVE:
        return 0
    exact = one.spent % 1 != 0 and abs(one.spent - other.spent) < 0.002
    return _MILLISECONDS_COUNT_AS if exact else 1

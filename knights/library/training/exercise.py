"""A position with its answers, and one attempt at it."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto

import chess
import msgspec

from knights.game.rules import final_result
from knights.game.variant import STANDARD, variant_named, variant_of
from knights.store.training import DeckKind, NewCard

_UNPLAYABLE = chess.Status.OPPOSITE_CHECK | chess.Status.MISSING_KING | chess.Status.TOO_MANY_KINGS


class Exercise(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """Moves are in UCI notation, with spaces between those of a line."""

    fen: str
    lead: str = ""  # The moves from `fen` to the question.
    lines: tuple[str, ...] = ()  # The solutions, with the replies. Without one, the engine decides.
    origin: str = ""  # It may give the solution away, so it is shown afterwards.
    avoid: tuple[str, ...] = ()
    variant: str = STANDARD.name

    @classmethod
    def at(
        cls,
        board: chess.Board,
        lines: Iterable[Sequence[chess.Move]],
        origin: str,
        avoid: Iterable[chess.Move] = (),
    ) -> "Exercise":
        """The question is `board`, with the moves on its stack as the lead."""
        return cls(
            board.root().fen(),
            _spelled(board.move_stack),
            tuple(map(_spelled, lines)),
            origin,
            tuple(move.uci() for move in avoid),
            variant_of(board).name,
        )

    def card(self, position: int, rating: int = 0, player: str = "") -> NewCard:
        return NewCard(position, msgspec.json.encode(self).decode(), rating, player)


class Feedback(Enum):
    GO_ON = auto()  # Right so far, and the reply has been played.
    SOLVED = auto()
    AS_GOOD = auto()  # Solved, by a move that the engine finds as good as the solution.
    WRONG = auto()
    AS_BEFORE = auto()  # The very move that was to be avoided.


class Attempt:
    """`on_graded` hears once whether it was solved: at the first failure, or at the end."""

    def __init__(
        self,
        exercise: Exercise,
        kind: DeckKind,
        on_graded: Callable[[bool], None] = lambda solved: None,
    ) -> None:
        """Raises `ValueError` if the position or a move is not legal."""
        self.exercise, self.kind = exercise, kind
        self.board = variant_named(exercise.variant).board(exercise.fen)
        if self.board.status() & _UNPLAYABLE:
            raise ValueError(exercise.fen)
        for word in exercise.lead.split():
            self.board.push_uci(word)
        if not any(self.board.legal_moves):
            raise ValueError(exercise.fen)
        self.color = self.board.turn
        self.lines = [self._read(line) for line in exercise.lines]  # What is left of each.
        self.avoid = [self.board.parse_uci(word) for word in exercise.avoid]
        self.failed = self.over = False
        self._on_graded = on_graded

    def play(self, move: chess.Move) -> Feedback | None:
        """None if only an engine can tell; `settle` then takes its answer."""
        move = self.board.parse_uci(move.uci())  # Castling has two spellings.
        if following := [line[1:] for line in self.lines if line[0] == move]:
            self.board.push(move)
            longest = max(following, key=len)
            if self.kind is not DeckKind.PUZZLES or len(longest) < 2:
                return self._finish(Feedback.SOLVED)
            self.board.push(longest[0])
            self.lines, self.avoid = [longest[1:]], []
            return Feedback.GO_ON
        if move in self.avoid:
            return self._fail(Feedback.AS_BEFORE)
        if self.kind is DeckKind.REPERTOIRE:
            return self._fail(Feedback.WRONG)
        after = self.after([move])
        if not any(after.legal_moves) and final_result(after).winner == self.color:
            self.board.push(move)
            return self._finish(Feedback.SOLVED)
        return None

    def settle(self, move: chess.Move, as_good: bool) -> Feedback:
        if not as_good:
            return self._fail(Feedback.WRONG)
        self.board.push(move)
        return self._finish(Feedback.AS_GOOD)

    def give_up(self) -> None:
        self._fail(Feedback.WRONG)
        self.over = True

    def after(self, moves: Iterable[chess.Move]) -> chess.Board:
        board = self.board.copy()
        for move in moves:
            board.push(move)
        return board

    def _read(self, line: str) -> list[chess.Move]:
        board = self.board.copy(stack=False)
        moves = [board.push_uci(word) for word in line.split()]
        if not (moves and all(moves)):
            raise ValueError(line)
        return moves

    def _fail(self, feedback: Feedback) -> Feedback:
        if not self.failed:
            self._on_graded(False)
            self.failed = True
        return feedback

    def _finish(self, feedback: Feedback) -> Feedback:
        self.over = True
        if not self.failed:
            self._on_graded(True)
        return feedback


def text_hash(text: str) -> int:
    """It fits SQLite's integers."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def position_hash(board: chess.Board) -> int:
    """The same however the position was reached."""
    return text_hash(f"{board.uci_variant} {board.epd()}")


def _spelled(moves: Iterable[chess.Move]) -> str:
    return " ".join(move.uci() for move in moves)

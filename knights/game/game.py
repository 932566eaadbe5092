"""One game's terms and moves, and what the rules of chess say about its position."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import chess
from chess import Color, Move

from knights.game.quick_rules import can_move, push_if_legal
from knights.game.result import Ending, Result
from knights.game.rules import final_result
from knights.game.thought import Thought
from knights.game.timecontrol import UNTIMED, TimeControl
from knights.game.variant import STANDARD, Variant, variant_of

_UCI = [[origin + target for target in chess.SQUARE_NAMES] for origin in chess.SQUARE_NAMES]


@dataclass(frozen=True, slots=True)
class Terms:
    fen: str = chess.STARTING_FEN
    variant: Variant = STANDARD
    white_clock: TimeControl = UNTIMED
    black_clock: TimeControl = UNTIMED

    @classmethod
    def of(
        cls, start: chess.Board, white: TimeControl = UNTIMED, black: TimeControl = UNTIMED
    ) -> "Terms":
        """A game from this position, by its board's rules."""
        return cls(start.fen(), variant_of(start), white, black)

    def control(self, color: Color) -> TimeControl:
        return self.white_clock if color else self.black_clock

    def board(self) -> chess.Board:
        return _start(self.variant, self.fen).copy()


@lru_cache(maxsize=4)  # A match plays each opening twice, and copying is far quicker than reading.
def _start(variant: Variant, fen: str) -> chess.Board:
    return variant.board(fen)


@dataclass(slots=True)
class Ply:
    move: Move
    san: str
    color: Color
    uci: str = ""
    spent: float = 0.0
    clock: float = math.inf  # The mover's time after the move, increment included.
    thought: Thought | None = None
    book: bool = False  # Played for the players before the clocks started.
    added: float = 0.0  # How much of `Game.added` the mover had been given by then.


class Game:
    """Only the Manager changes a game that is being played. Do not push or pop its board."""

    def __init__(self, terms: Terms | None = None, opening: Iterable[Move] = ()) -> None:
        self.terms = terms or Terms()
        self.board = self.terms.board()
        self._orthodox = self.terms.variant.orthodox
        self.plies: list[Ply] = []
        self.undone: list[Ply] = []  # The next ply to redo is last.
        self.result: Result | None = None
        self.id: int | None = None  # Its number in the store, once it is there.
        self.takebacks = 0  # While this stays the same, `plies` has only grown.
        self.added = [0.0, 0.0]  # Seconds given to each colour, which no takeback takes away.
        # White's and Black's time when the game was put aside, for the clock that takes it up.
        self.time_left: tuple[float, float] | None = None
        self._patterns = {_pattern(self.board): 1}
        self._pattern_count = 1  # Of the present position.
        self._quiet = False  # True only if the last move is known not to have given check.
        for move in opening:
            self.push(move).book = True

    def push(self, move: Move) -> Ply:
        """Raises `chess.IllegalMoveError`, and changes nothing, if the move is not legal."""
        board = self.board
        color = board.turn
        san = push_if_legal(board, move, self._quiet)
        if san is None:
            raise chess.IllegalMoveError(f"{move} is not legal in {board.fen()}")
        self._quiet = san[-1] not in "+#"
        move = board.move_stack[-1]  # Castling has two spellings; this is the board's.
        plain = not (move.promotion or move.drop)
        ply = Ply(move, san, color, _UCI[move.from_square][move.to_square] if plain else move.uci())
        ply.added = self.added[color]
        self.plies.append(ply)
        pattern = _pattern(board)
        self._pattern_count = self._patterns[pattern] = self._patterns.get(pattern, 0) + 1
        if self.undone and self.undone.pop().move != move:
            self.undone.clear()
        return ply

    def redo(self) -> Ply:
        ply = self.undone[-1]
        self.push(ply.move)
        self.plies[-1] = ply
        return ply

    def shed_history(self) -> None:
        """Halves a game's memory: after a capture or a pawn's move, no earlier position can recur.

        `board.move_stack` then starts here, so it is not for a game that an engine plays.
        """
        if self._orthodox and not self.board.halfmove_clock:
            self.board.clear_stack()
            self._patterns, self._pattern_count = {_pattern(self.board): 1}, 1

    def undo(self) -> None:
        if not self.board.move_stack:  # After `shed_history`.
            whole = Game(self.terms, (ply.move for ply in self.plies))
            self.board, self._patterns = whole.board, whole._patterns
        self._patterns[_pattern(self.board)] -= 1
        self.board.pop()
        self._pattern_count, self._quiet = self._patterns[_pattern(self.board)], False
        self.undone.append(self.plies.pop())
        self.takebacks += 1
        self.result = None

    def verdict(self, claim_draws: bool) -> Result | None:
        """The result by the rules. Unclaimed, draws come at fivefold repetition and 75 moves."""
        board = self.board
        if not can_move(board, self._quiet):
            return final_result(board)
        can_mate = self._orthodox and (board.pawns or board.rooks or board.queens)
        if not can_mate and board.is_insufficient_material():
            return Result(Ending.INSUFFICIENT_MATERIAL)
        return self._draw(3, 100) if claim_draws else self._draw(5, 150)

    def claim(self) -> Result | None:
        """The draw that a player may claim now."""
        return self._draw(3, 100)

    def _draw(self, repetitions: int, plies: int) -> Result | None:
        board = self.board
        if board.halfmove_clock >= plies and board.is_fifty_moves():  # Crazyhouse has no such rule.
            return Result(Ending.FIFTY_MOVES)
        if self._pattern_count < repetitions:
            return None
        if self._orthodox and board.halfmove_clock < 4 * (repetitions - 1):
            return None  # A position needs four reversible plies to recur.
        return Result(Ending.REPETITION) if board.is_repetition(repetitions) else None


def _pattern(board: chess.Board) -> int:
    """A position cannot have stood more often than this, which is far cheaper to count than
    `Board.is_repetition` is to ask."""
    return board.occupied + board.occupied_co[board.turn] + board.kings

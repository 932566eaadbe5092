"""The engine's side of the XBoard protocol."""

import os
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import chess

from knights.builtin.commands import Commands
from knights.builtin.levels import LEVELS, MAX_DEPTH
from knights.builtin.pace import Pace
from knights.builtin.search import MATE, MATING, Line, Search, Stopped
from knights.builtin.variants import VariantSearch, search_for
from knights.game.rules import final_result
from knights.game.variant import STANDARD, VARIANTS, Variant

_IGNORED = {
    "xboard", "accepted", "rejected", "random", "easy", "hard", "computer", "name", "rating",
    "ics", "otim", "?", ".", "hint", "bk",
}  # fmt: skip
_CANCELLING = {"force", "new", "quit", "result", "setboard", "undo", "remove"}


class XBoardSession:
    name = "Knights"
    variants: Sequence[Variant] = VARIANTS
    spins: Sequence[tuple[str, int, int, int]] = (("Level", 10, 1, 10),)  # Default, least, most.

    def __init__(self, commands: Commands, say: Callable[[str], None]) -> None:
        self._commands = commands
        self._say = say
        self.options = {name: default for name, default, _, _ in self.spins}
        self._pace = Pace()
        self._posting = False
        self.chance = random.Random()
        self._arrived = 0.0  # When the command in hand came.
        self._deadline = 0.0
        self._cancelled = False
        self._new("")

    @classmethod
    def serve(cls) -> None:
        """Run on standard input and output."""

        def say(line: str) -> None:
            os.write(1, f"{line}\n".encode())

        try:
            cls(Commands.from_standard_input(), say).run()
        except (BrokenPipeError, KeyboardInterrupt):
            raise SystemExit(1) from None

    def new_search(self, board: chess.Board, look_up: Callable[[], None]) -> Search | VariantSearch:
        return search_for(board, LEVELS[self.options["Level"]], self.chance, look_up)

    def run(self) -> None:
        handlers: dict[str, Callable[[str], None]] = {
            "protover": self._introduce,
            "ping": lambda number: self._say(f"pong {number}"),
            "new": self._new, "variant": self._variant, "setboard": self._setboard,
            "force": self._force, "result": self._force, "go": self._go, "usermove": self._usermove,
            "undo": lambda _: self._take_back(1), "remove": lambda _: self._take_back(2),
            "level": self._level_of_time, "st": self._st, "sd": self._sd, "time": self._time,
            "post": lambda _: self._post(True), "nopost": lambda _: self._post(False),
            "option": self._option, "draw": self._draw,
        }  # fmt: skip
        while (command := self._commands.wait()).name != "quit":
            name, argument, self._arrived = command
            try:
                if name in handlers:
                    handlers[name](argument)
                elif chess.SAN_REGEX.match(name) or name.startswith("O-O") or "@" in name:
                    self._usermove(name)
                elif name not in _IGNORED:
                    self._say(f"Error (unknown command): {name}")
            except (ValueError, KeyError):
                self._say(f"Error (bad argument): {name} {argument}")

    def _introduce(self, _: str) -> None:
        variants = ",".join(variant.xboard for variant in self.variants)
        options = " ".join('option="{} -spin {} {} {}"'.format(*spin) for spin in self.spins)
        self._say(
            f'feature myname="{self.name}" ping=1 setboard=1 usermove=1 draw=1 colors=0 analyze=0'
            f' sigint=0 sigterm=0 variants="{variants}" {options} fractions=1 done=1'
        )

    def _new(self, _: str) -> None:
        self._board: chess.Board | None = chess.Board()
        self._rules = STANDARD
        self._playing = True
        self._side = chess.BLACK
        self._depth = MAX_DEPTH
        self._draw_offered = False
        self._has_moved = False
        self._pace.left = self._pace.base

    def _variant(self, name: str) -> None:
        self._rules = {variant.xboard: variant for variant in self.variants}[name]
        self._board = self._rules.board()

    def _setboard(self, fen: str) -> None:
        self._board = None
        with suppress(ValueError):
            board = self._rules.board(fen)
            self._board = board if board.is_valid() else None
        if self._board is None:
            self._say("tellusererror Illegal position")

    def _force(self, _: str) -> None:
        self._playing = False

    def _go(self, _: str) -> None:
        if self._board is not None:
            self._playing, self._side = True, self._board.turn
            self._move(self._board)

    def _usermove(self, text: str) -> None:
        board, move = self._board, chess.Move.null()
        with suppress(ValueError):
            move = board.parse_xboard(text) if board else move
        if board is None or not move:
            self._say(f"Illegal move: {text}")
            return
        board.push(move)
        if self._playing and board.turn == self._side:
            self._move(board)

    def _take_back(self, plies: int) -> None:
        if self._board is None or len(self._board.move_stack) < plies:
            self._say("Error (no move to take back): undo")
            return
        for _ in range(plies):
            self._board.pop()

    def _level_of_time(self, argument: str) -> None:
        self._pace = Pace.from_level(argument)

    def _st(self, seconds: str) -> None:
        self._pace = Pace(per_move=float(seconds))

    def _sd(self, depth: str) -> None:
        self._depth = max(1, int(depth))

    def _time(self, centiseconds: str) -> None:
        self._pace.set_left(float(centiseconds) / 100)

    def _post(self, posting: bool) -> None:
        self._posting = posting

    def _option(self, setting: str) -> None:
        name, _, value = setting.partition("=")
        allowed = {spin: range(least, most + 1) for spin, _, least, most in self.spins}
        if int(value) not in allowed[name.strip()]:
            raise ValueError(value)
        self.options[name.strip()] = int(value)

    def _draw(self, _: str) -> None:
        # In force mode, before our first move, only the next `go` says which side is ours.
        self._draw_offered = not (self._playing or self._has_moved)
        if self._board is not None and not self._draw_offered:
            self._answer_draw(self._board)

    def _answer_draw(self, board: chess.Board) -> None:
        self._draw_offered = False
        score = _quick_score(board) * (1 if board.turn == self._side else -1)
        level_and_late = board.fullmove_number > 30 or board.occupied.bit_count() <= 10
        if score <= (25 if level_and_late else -100):
            self._say("offer draw")

    def _move(self, board: chess.Board) -> None:
        if not any(board.legal_moves):
            result = final_result(board)
            self._say(f"{result.score} {{{result.ending.capitalize()}}}")
            return
        if self._draw_offered:
            self._answer_draw(board)
        made = len(board.move_stack) // 2
        enough, most = self._pace.allowance(made, self._depth < MAX_DEPTH)
        self._deadline, self._cancelled = self._arrived + most, False

        def look_up() -> None:
            self._look_at_commands(board)
            # Even with no time left, one ply costs little and keeps the move from being absurd.
            if self._cancelled or (time.perf_counter() > self._deadline and search.ready):
                raise Stopped

        search = self.new_search(board, look_up)
        posted = None
        with suppress(Stopped):
            for posted in search.deepen(self._depth):
                self._post_line(board, posted, search.nodes)
                if time.perf_counter() > self._arrived + enough or len(search.choices) == 1:
                    break
        if self._cancelled:
            return
        if search.best is not posted:
            self._post_line(board, search.best, search.nodes)
        self._say(f"move {board.xboard(search.best.moves[0])}")
        board.push(search.best.moves[0])
        self._has_moved = True
        self._pace.spend(time.perf_counter() - self._arrived, made)

    def _look_at_commands(self, board: chess.Board) -> None:
        while command := self._commands.take(("?", "draw"), before=_CANCELLING):
            if command.name == "?":
                self._deadline = 0.0
            elif command.name == "draw":
                self._answer_draw(board)
            else:
                self._cancelled = True
                return

    def _post_line(self, board: chess.Board, line: Line, nodes: int) -> None:
        if self._posting:
            replay = board.copy(stack=False)
            sans = " ".join(replay.san_and_push(move) for move in line.moves)
            centiseconds = int((time.perf_counter() - self._arrived) * 100)
            self._say(f"{line.depth} {_wire_score(line.score)} {centiseconds} {nodes} {sans}")


def _wire_score(score: int) -> int:
    if abs(score) < MATING:
        return score
    moves = (MATE - abs(score) + 1) // 2
    return 100_000 + moves if score > 0 else -100_000 - moves


def _quick_score(board: chess.Board) -> int:
    """At full strength whatever the level, and within a few hundredths of a second."""
    if not any(board.legal_moves):
        winner = final_result(board).winner
        return 0 if winner is None else MATE if winner == board.turn else -MATE

    def look_up() -> None:
        if search.nodes > 2000:
            raise Stopped

    search = search_for(board, LEVELS[10], random.Random(), look_up)
    with suppress(Stopped):
        for _ in search.deepen(3):
            pass
    return search.best.score

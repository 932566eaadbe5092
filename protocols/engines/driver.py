"""What the XBoard and UCI drivers share. A driver is a state machine: lines in, text out."""

import typing
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import floor

from chess import Color, Move

from knights.game import Game
from knights.game.clock import Clock
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.game.timecontrol import LONGEST, UNTIMED
from knights.manager.timers import Alarm, Timers
from knights.protocol import Fault
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.options import EngineInfo, Option
from protocols.engines.spec import EngineSpec, Limits

# Fairy-Max and HoiChess finish a search before they read anything; a new process is quicker.
INTERRUPT_PATIENCE = 1.5
SLACK = 10.0  # Past a limit in seconds, before the engine counts as stalled.

# Plain numbers: looking up an enum member costs more than the rest of handling a line.
STARTING, PREPARING, IDLE, SEARCHING, PONDERING, INTERRUPTING = range(6)

coordinate_move = cache(Move.from_uci)


def ticks(seconds: float, per_second: int) -> int:
    """Never zero or less, on which Stockfish and Toga search for ever."""
    if seconds <= 0.0:
        return 1
    return floor((seconds if seconds < LONGEST else LONGEST) * per_second) or 1  # Beats `int`.


def safe_move_time(clock: Clock, color: Color) -> float:
    """What to ask for under a fixed time per move. Engines stop just after the time they get."""
    left = clock.left(color)
    reserve = min(left / 5, 0.5)  # Glaurung has been 0.35 s late.
    return left - max(reserve - clock.controls[color].margin, 0.0)


class Client:
    """Whom an engine works for. It hears nothing from a search that was interrupted."""

    def engine_started(self) -> None:
        """The search that could not begin at once has begun."""

    def engine_thought(self, thought: Thought) -> None:
        """Only if the job is `live`."""

    def engine_moved(self, move: Move, thought: Thought | None) -> None:
        """The move has not been checked against the rules."""

    def engine_heard_draw(self) -> None:
        """The opponent's draw offer has been delivered."""

    def engine_offers_draw(self) -> None:
        """This is also how it accepts or claims one."""

    def engine_resigns(self) -> None:
        """It has given up."""

    def engine_failed(self, fault: Fault) -> None:
        """Its process is gone. The next search starts another."""

    def engine_barred(self, fault: Fault) -> None:
        """The guard allows no engine help now. Any search has been dropped."""
        self.engine_failed(fault)

    def engine_left(self) -> None:
        """It was closed, or given another job."""


@dataclass(slots=True)
class Job:
    """One game, or one position to analyse. It outlives a restart of the engine."""

    client: Client
    game: Game
    clock: Clock | None
    limits: Limits
    live: bool = False  # Report thinking as it comes.
    lines: int = 1
    new_game: bool = True  # False lets a UCI engine keep what it has learned.
    wanted: bool = False  # A search has been asked for and has not begun.
    draw_offered: bool = False  # The opponent's offer waits to be delivered.


@dataclass(frozen=True, slots=True)
class Handling:
    """Where another match runner treats an engine otherwise. Times are seconds."""

    new_game_patience: float = 0.0  # Zero for the spec's `patience`.
    ping_patience: float = 0.0  # Unless zero, it must answer `isready` before each search.
    whole_move_time: bool = False  # A fixed time per move is told with nothing held back.
    takes_bounds: bool = False  # A bound takes the place of an exact score before it.


class Host(typing.Protocol):
    """What a driver needs from the owner of the process."""

    handling: Handling
    last_request: str

    @property
    def name(self) -> str: ...

    def ready(self) -> None: ...

    def restart(self) -> None: ...

    def fail(self, message: str, ending: Ending, detail: str = "") -> None: ...


class Driver(ABC):
    info: EngineInfo
    hears_draws = False
    reusable = True
    has_result = False  # It has been sent one, and should have time to read it.
    remark = ""  # Its last free text for the user.

    def __init__(
        self, spec: EngineSpec, send: Callable[[str], None], timers: Timers, host: Host
    ) -> None:
        self.phase = STARTING
        self.job: Job | None = None
        self.searched = False  # In the present job.
        self._spec = spec
        self._send = send
        self._now = timers.time
        self._host = host
        self._alarm = Alarm(timers, self._overdue)
        self._limits = Limits()
        self._timed = (False, False)  # By colour.
        self._prepared = False
        self._waited = 0.0
        self._move_text = ""  # Its last move, as it wrote it.

    @abstractmethod
    def start(self) -> None:
        """Begin the handshake."""

    @abstractmethod
    def feed(self, line: str) -> None:
        """Take one line from the engine."""

    @abstractmethod
    def _set_option(self, option: Option, value: str) -> str:
        """The command that sets it."""

    @abstractmethod
    def _prepare(self, job: Job) -> None:
        """Get an idle engine ready for a new job."""

    @abstractmethod
    def _search(self, job: Job) -> bool:
        """Move a step towards searching. True if the engine is now thinking."""

    @abstractmethod
    def _interrupt(self) -> None:
        """End any search, and drop what comes of it."""

    def assign(self, job: Job) -> None:
        """Take a job, once the last has been interrupted."""
        self.job = job
        self.searched = self._prepared = self.has_result = False
        self._advance()

    def search(self) -> bool:
        """True if the engine is thinking now; else its client will hear `engine_started`."""
        job = self.job
        assert job
        job.wanted = True
        return self._advance()

    def interrupt(self) -> None:
        if self.job:
            self.job.wanted = False
        self._interrupt()

    def ponder(self) -> None:  # noqa: B027
        """The engine's move was played, and it may think on the opponent's time."""

    def deliver_draw(self) -> None:  # noqa: B027
        """Pass on a waiting draw offer, if that disturbs no search."""

    def finish(self, result: Result) -> None:  # noqa: B027
        """Tell the engine how its game ended."""

    def reject_move(self) -> None:
        """Its last move was not legal."""
        move = ascii(self._move_text[:40])[1:-1].replace("\\\\", "\\")
        message = _("{name} made an illegal move: {move}")
        self._host.fail(message.format(name=self._host.name, move=move), Ending.ILLEGAL_MOVE, move)

    def retire(self) -> None:
        self.job = None
        self._alarm.cancel()

    def _advance(self) -> bool:
        job = self.job
        if not job:
            return False
        if not self._prepared and self.phase == IDLE:
            self._prepared = True
            self._limits = job.limits
            black, white = job.clock.controls if job.clock else (UNTIMED, UNTIMED)
            self._timed = (black.timed, white.timed)
            terms = job.game.terms
            start = None if self.info.takes_fen else terms.board()
            name = self._host.name
            if problem := self.info.problem_with(
                terms.variant, self._limits, name=name, start=start
            ):
                self._host.fail(problem, Ending.DISCONNECTION)
                return False
            self._prepare(job)
        if job.wanted and self.phase in (IDLE, PONDERING) and self._search(job):
            job.wanted = False
            self.searched = True
            self.phase = SEARCHING
            return True
        return False

    def _become_idle(self) -> None:
        self.phase = IDLE
        self._alarm.silence()
        job = self.job
        if job and self._advance():
            job.client.engine_started()

    def _wait(self, phase: int, seconds: float) -> None:
        self.phase, self._waited = phase, seconds
        self._alarm.set_in(seconds)

    def _finish_handshake(self, more: str = "") -> bool:
        try:
            settings = self.info.settings(self._spec)
        except KnightsError as error:
            self._host.fail(str(error), Ending.DISCONNECTION)
            return False
        if text := "".join(self._set_option(*setting) for setting in settings) + more:
            self._send(text)
        return True

    def _watch_unclocked_search(self) -> None:
        """With a clock, the flag is the deadline. Endless analysis has none."""
        limits = self._limits
        if limits.seconds:
            self._alarm.set_in(
                min(2 * limits.seconds + SLACK, limits.seconds + self._spec.deadline)
            )
        elif limits.depth or limits.nodes:
            self._alarm.set_in(self._spec.deadline)

    def _report_move(self, job: Job, text: str, move: Move | None, thought: Thought | None) -> None:
        self.phase = IDLE
        self._alarm.silence()
        self._move_text = text
        if move is None:
            try:
                move = job.game.board.parse_san(text)
            except ValueError:
                self.reject_move()
                return
        if thought and self._spec.white_scores:
            _turn_to_mover(job, thought)
        job.client.engine_moved(move, thought)

    def _report_thought(self, job: Job, thought: Thought) -> None:
        if self._spec.white_scores:
            _turn_to_mover(job, thought)
        job.client.engine_thought(thought)

    def _overdue(self) -> None:
        if self.phase == INTERRUPTING:
            self._host.restart()
        elif self.phase == SEARCHING:
            message = _("{name} did not move within its deadline")
            self._host.fail(message.format(name=self._host.name), Ending.STALL)
        else:
            message = _("{name} did not get ready within {seconds} s")
            seconds = f"{self._spec.patience if self.phase == STARTING else self._waited:g}"
            self._host.fail(message.format(name=self._host.name, seconds=seconds), Ending.STALL)


def _turn_to_mover(job: Job, thought: Thought) -> None:
    if not job.game.board.turn:
        thought.score = -thought.score

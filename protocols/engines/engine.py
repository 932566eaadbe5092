"""An engine that can be given one job after another: a process and a driver, restarted at need."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from knights.game.result import Ending
from knights.manager.timers import Alarm
from knights.protocol import Fault
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable, printable_lines
from protocols.engines.driver import STARTING, Driver, Handling, Job
from protocols.engines.guard import GUARD
from protocols.engines.options import EngineInfo
from protocols.engines.process import EngineProcess, ProcessEnd
from protocols.engines.spec import EngineSpec
from protocols.engines.uci import UciDriver
from protocols.engines.xboard import XBoardDriver
from protocols.loop import LoopTimers

DIALOGUE_KEPT = 40
_LONGEST_SHOWN = 1 << 16  # Enough for the `position` of the longest game.
_UCI_FIRST = 1.0  # How long an unknown engine has to answer `uci` before XBoard is tried as well.
_SPEAKS_XBOARD = re.compile(
    r"\bfeature .*=|^pong |(illegal|invalid|error|unknown|unrecogni).{0,60}\buci\b", re.IGNORECASE
)


class EngineError(KnightsError):
    def __init__(self, fault: Fault, engine: str = "") -> None:
        super().__init__(fault.message)
        self.fault = fault
        self.engine = engine  # Its name.

    def __reduce__(self) -> tuple[type["EngineError"], tuple[Fault, str]]:
        return EngineError, (self.fault, self.engine)


class Engine:
    """Make it on a running loop. It starts with its first job, or with `start`.

    It searches only while the guard allows engine help. An `independent` engine helps nobody, and
    is exempt: it plays on its own account online, as a house engine or in a match.
    """

    def __init__(self, spec: EngineSpec, *, independent: bool = False) -> None:
        self._independent = independent
        self.spec = spec  # Gains its dialect once that is known.
        self.info: EngineInfo | None = None
        self.tap: Callable[[str], None] | None = None  # Hears "> sent" and "< received" lines.
        self.error_tap: Callable[[str], None] | None = None  # Hears "! error output".
        self.heard: deque[str] | None = None  # Gains the lines that are received.
        self.handling = Handling()
        self.last_request = ""  # What began its last search in the present job.
        self.driver: Driver | None = None
        self._timers = LoopTimers()
        self._process: EngineProcess | None = None
        self._dying: set[asyncio.Future[None]] = set()
        self._job: Job | None = None
        self._used = False  # The present process has had an earlier job.
        self._dialogue: deque[str | list[str]] = deque(maxlen=DIALOGUE_KEPT)
        self._started: asyncio.Future[EngineInfo] | None = None
        self._probe = Alarm(self._timers, lambda: self._send("xboard\nprotover 2\nping 1\n"))

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def name(self) -> str:
        return self.spec.label

    async def start(self) -> EngineInfo:
        """Wait for the handshake and check the options. Raises `EngineError`."""
        if self.driver and self.driver.phase != STARTING:
            return self.driver.info
        started = self._started = self._started or asyncio.get_running_loop().create_future()
        if not self.driver:
            self._launch()
        return await asyncio.shield(started)

    def assign(self, job: Job) -> None:
        """Drop the present job for this one."""
        if self.driver and self.driver.searched:
            self._used = True
            if not (self.spec.reuse and self.driver.reusable):
                self._discard(politely=True)
        self.interrupt()
        self._change_job(job)
        if self.driver:
            self.driver.assign(job)
        else:
            self._launch()
        self.obey_guard()

    def search(self) -> bool:
        """Think about the job's position. If False, the client hears when it starts, or why not."""
        if not self._independent and self.obey_guard():
            return False
        if self.driver:
            return self.driver.search()
        assert self._job
        self._job.wanted = True
        self._launch()
        return False

    def ponder(self) -> None:
        if self.driver and not self.obey_guard():
            self.driver.ponder()

    def interrupt(self) -> None:
        if self.driver:
            self.driver.interrupt()

    def obey_guard(self) -> bool:
        """If it may not help now: stop, tell the client why, and return True."""
        if self._independent:
            return False
        refusal = GUARD.refusal_for(self._job.game.board) if self._job else GUARD.refusal
        if not refusal:
            return False
        self.interrupt()
        if self._job:
            self._job.client.engine_barred(Fault(_(refusal)))
        return True

    def reject_move(self) -> None:
        """Its last move was not legal."""
        if self.driver:
            self.driver.reject_move()

    def fault(self, message: str, ending: Ending, detail: str = "") -> Fault:
        """A report that adds the engine's last words, error output and dialogue to `message`."""
        errors = printable_lines(self._process.error_output) if self._process else ""
        if self.spec.dialect is None and ending is Ending.STALL:
            message = _(
                "{problem}: it answers neither UCI nor XBoard "
                "(for protocol 1, put xboard: before it)"
            ).format(problem=message)
        if self.driver and self.driver.remark:
            message = _("{problem} (its last message: {remark})").format(
                problem=message, remark=self.driver.remark[:200].strip()
            )
        lines = [printable(message)]
        if errors:
            lines += [_("Its last error output:"), *errors.split("\n")[-10:]]
        return Fault("\n".join(lines), ending, printable(detail), errors, self._recent_dialogue())

    def close(self) -> None:
        """End the process. A later job would start another."""
        self._change_job(None)
        self._discard(politely=True)
        started, self._started = self._started, None
        if started:
            started.cancel()

    async def closed(self) -> None:
        """`close`, and wait until nothing is left of it."""
        self.close()
        if self._dying:
            await asyncio.wait(self._dying)

    # What the driver asks.

    def ready(self) -> None:
        assert self.driver
        self._probe.cancel()
        self.info = self.driver.info
        self.info.name = printable(self.info.name)[:100].strip() or self.spec.label
        self.spec = replace(self.spec, dialect=self.info.dialect)
        started, self._started = self._started, None
        if started:
            started.set_result(self.info)

    def restart(self) -> None:
        self._discard(politely=bool(self.driver and self.driver.has_result))
        self._launch()

    def fail(self, message: str, ending: Ending, detail: str = "") -> None:
        if self._used and self.driver and not self.driver.searched:
            self.restart()  # Its last game broke it, and that should not cost it this one.
            return
        fault = self.fault(message, ending, detail)
        self._discard(politely=False)
        started, self._started = self._started, None
        if started:
            started.set_exception(EngineError(fault, self.name))
        if self._job:
            self._job.wanted = False
            self._job.client.engine_failed(fault)

    def _change_job(self, job: Job | None) -> None:
        last, self._job = self._job, job
        self.last_request = ""
        if job and not self._independent:
            GUARD.watch(self.obey_guard)
        else:
            GUARD.unwatch(self.obey_guard)
        if last:
            last.client.engine_left()

    def _launch(self) -> None:
        self._used = False
        self._dialogue.clear()
        try:
            on_errors = self._show_errors if self.error_tap else None
            self._process = EngineProcess(self.spec, self._receive, self._ended, on_errors)
        except OSError as error:
            message = _("{name} cannot start: {reason}")
            reason = error.strerror or error
            self.fail(message.format(name=self.name, reason=reason), Ending.DISCONNECTION)
            return
        kind = XBoardDriver if self.spec.dialect == "xboard" else UciDriver
        driver = self.driver = kind(self.spec, self._send, self._timers, self)
        if self.spec.greeting:
            self._send("\n".join(self.spec.greeting) + "\n")
        driver.start()
        driver.job = self._job
        if self.spec.dialect is None:
            self._probe.set_in(_UCI_FIRST)

    def _discard(self, politely: bool) -> None:
        driver, process = self.driver, self._process
        self.driver = self._process = None
        self._probe.cancel()
        if driver and process:
            driver.retire()
            self._dying.add(process.gone)
            process.gone.add_done_callback(self._dying.discard)
            if politely:
                process.stop()
            else:
                process.kill()

    def _send(self, text: str) -> None:
        if self._process:
            self._process.send(text)
            self._dialogue.append(text)
            if self.tap:
                self._show(text)

    def _receive(self, lines: list[str]) -> None:
        driver = self.driver
        self._dialogue.append(lines)
        if self.tap:
            self._show(lines)
        if self.heard is not None:
            self.heard += lines
        if self.spec.dialect is None and self._turns_out_xboard(lines):
            self._switch_to_xboard()
            return
        for line in lines:
            if driver is None or driver is not self.driver:
                break
            driver.feed(line)

    def _turns_out_xboard(self, lines: list[str]) -> bool:
        assert self.driver
        if self.driver.info.name or any(line.startswith(("id ", "uciok")) for line in lines):
            self._probe.cancel()
            self.spec = replace(self.spec, dialect="uci")
            return False
        return any(_SPEAKS_XBOARD.search(line[:200]) for line in lines)

    def _switch_to_xboard(self) -> None:
        self.spec = replace(self.spec, dialect="xboard")
        self.restart()

    def _ended(self, end: ProcessEnd, status: str) -> None:
        if self.spec.dialect is None:
            self._switch_to_xboard()  # HoiChess exits on a word that it does not know.
        else:
            detail = end.format(name="", status=status).strip()  # For PGN, so in English.
            self.fail(_(end).format(name=self.name, status=status), Ending.DISCONNECTION, detail)

    def _show(self, passage: str | list[str]) -> None:
        assert self.tap
        for line in _marked(passage):
            self.tap(line)

    def _show_errors(self, lines: list[str]) -> None:
        assert self.error_tap
        for line in lines:
            self.error_tap(f"! {printable(line[:_LONGEST_SHOWN])}")

    def _recent_dialogue(self) -> tuple[str, ...]:
        lines = [line for passage in self._dialogue for line in _marked(passage, DIALOGUE_KEPT)]
        return tuple(line[:4000] for line in lines[-DIALOGUE_KEPT:])


def _marked(passage: str | list[str], last: int = 0) -> list[str]:
    """Text that was sent, or lines that were received."""
    mark, lines = (">", passage.splitlines()) if isinstance(passage, str) else ("<", passage)
    return [f"{mark} {printable(line[:_LONGEST_SHOWN])}" for line in lines[-last:]]

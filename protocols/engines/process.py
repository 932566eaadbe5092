"""An engine's process: whole lines out of it, text into it, and no trace left behind."""

import asyncio
import os
import re
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from knights.text.language import N_
from protocols import system
from protocols.engines.spec import EngineSpec

LONGEST_LINE = 1 << 20
ERROR_OUTPUT_KEPT = 4096
_EXIT_PATIENCE = 0.5  # For a process to exit, once asked to or once its output has closed.
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class ProcessEnd(StrEnum):
    """Why a process stopped serving."""

    EXITED = N_("{name} ended with exit status {status}")
    KILLED = N_("{name} ended with signal {status}")
    CLOSED_INPUT = N_("{name} closed its input")
    CLOSED_OUTPUT = N_("{name} closed its output")
    ENDLESS_LINE = N_("{name} sent a line of more than 1 MB")


class EngineProcess:
    """Raises `OSError` if it cannot start.

    `on_end` hears once why it stopped, and any status, unless `stop` or `kill` came first.
    """

    def __init__(
        self,
        spec: EngineSpec,
        on_lines: Callable[[list[str]], None],
        on_end: Callable[[ProcessEnd, str], None],
        on_errors: Callable[[list[str]], None] | None = None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_lines = on_lines
        self._on_end = on_end
        self._on_errors = on_errors
        self._error_tail = b""  # A line of error output that has not ended yet.
        self._terminal = spec.terminal
        self._error_file = spec.error_file
        self._listening = True
        self._partial = b""
        self._unsent = b""
        self._errors = b""
        self._timer: asyncio.TimerHandle | None = None
        self.gone: asyncio.Future[None] = self._loop.create_future()
        folder = spec.working_folder
        if not spec.folder:
            folder.mkdir(parents=True, exist_ok=True)
        self._enclosure = system.Enclosure()
        try:
            wait = self._spawn(spec, str(folder))
        except OSError:
            self._enclosure.destroy()
            self._enclosure.wait()
            raise
        system.never_block(self._input)
        threading.Thread(target=self._await_exit, args=(wait,), daemon=True).start()

    @property
    def error_output(self) -> str:
        if not self._terminal:
            self._readers[0].read()  # The loop may have served its output first.
        return self._errors.decode(errors="backslashreplace").strip()

    def send(self, text: str) -> None:
        if not self._listening:
            return
        data = text.encode()
        if self._unsent:
            self._unsent += data
            return
        try:
            written = os.write(self._input, data)
        except BlockingIOError:
            written = 0
        except OSError:
            self._end_soon(ProcessEnd.CLOSED_INPUT)
            return
        if written < len(data):
            self._unsent = data[written:]
            self._loop.add_writer(self._input, self._send_rest)

    def stop(self) -> None:
        """Ask it to quit, and kill it shortly: Sjeng and GNU Chess outlive their input."""
        self.send("quit\n")
        self._listening = False
        self._end_soon(ProcessEnd.EXITED)

    def kill(self) -> None:
        self._listening = False
        self._enclosure.destroy()

    def _spawn(self, spec: EngineSpec, folder: str) -> Callable[[], int]:
        environment = system.environment_without_secrets() | {"PWD": folder}
        if spec.terminal:
            terminal = system.open_terminal(spec.command, folder, environment)
            self.pid: int = terminal.pid
            self._enclosure.add(self.pid)
            self._input: int = terminal.child_fd
            self._files = [terminal]
            self._readers = [system.PipeReader(terminal.child_fd, self._receive)]

            def wait() -> int:
                terminal.wait()
                return int(-terminal.signalstatus if terminal.signalstatus else terminal.exitstatus)

            return wait
        pipe = subprocess.PIPE
        child = self._enclosure.start(
            spec.command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe,
            bufsize=0,
        )  # fmt: skip
        assert child.stdin and child.stdout and child.stderr
        self.pid = child.pid
        self._input = child.stdin.fileno()
        self._files = [child.stdin, child.stdout, child.stderr]
        self._readers = [
            system.PipeReader(child.stderr.fileno(), self._receive_errors),
            system.PipeReader(child.stdout.fileno(), self._receive),
        ]
        return child.wait

    def _receive(self, data: bytes) -> None:
        if not self._listening:
            return
        if self._partial or data[-1:] != b"\n":
            if not data:
                self._end_soon(ProcessEnd.CLOSED_OUTPUT)
                return
            data, _, self._partial = (self._partial + data).rpartition(b"\n")
            if len(self._partial) > LONGEST_LINE:
                self._end(ProcessEnd.ENDLESS_LINE)
                return
        text = data.decode("utf-8", "backslashreplace")
        if self._terminal:
            text = _ESCAPES.sub("", text)
        self._on_lines(text.splitlines())

    def _receive_errors(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-ERROR_OUTPUT_KEPT:]
        if self._error_file:
            with open(self._error_file, "ab") as file:
                file.write(data)
        if self._on_errors:
            self._pass_on_errors(data)

    def _pass_on_errors(self, data: bytes) -> None:
        """No data means that nothing will end the last line."""
        assert self._on_errors
        whole, self._error_tail = self._error_tail + data, b""
        if data and len(whole) < LONGEST_LINE:
            whole, _, self._error_tail = whole.rpartition(b"\n")
        self._on_errors(whole.decode("utf-8", "backslashreplace").splitlines())

    def _send_rest(self) -> None:
        self._loop.remove_writer(self._input)
        try:
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""
            self._end_soon(ProcessEnd.CLOSED_INPUT)
        if self._unsent:
            self._loop.add_writer(self._input, self._send_rest)

    def _end_soon(self, problem: ProcessEnd) -> None:
        """An exit status says more than a closed pipe, so give it a moment to come."""
        if not self._timer and not self.gone.done():
            self._timer = self._loop.call_later(_EXIT_PATIENCE, self._end, problem)

    def _end(self, problem: ProcessEnd, status: str = "") -> None:
        unexpected = self._listening
        self.kill()
        if unexpected:
            self._on_end(problem, status)

    def _await_exit(self, wait: Callable[[], int]) -> None:
        """In a thread, since a child that it left behind can keep the pipes open."""
        status = wait()
        for reader in self._readers:
            reader.settle()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._exited, status)
            self._enclosure.wait()
            self._loop.call_soon_threadsafe(self._clean_up)

    def _exited(self, status: int) -> None:
        for reader in self._readers:
            reader.read()  # Its last words.
        if self._error_tail:
            self._pass_on_errors(b"")
        if status >= 0:
            self._end(ProcessEnd.EXITED, str(status))
        else:
            self._end(ProcessEnd.KILLED, f"{-status} ({signal.strsignal(-status)})")

    def _clean_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._unsent:
            self._loop.remove_writer(self._input)
        for reader in self._readers:
            reader.close()
        for file in self._files:
            file.close()
        self.gone.set_result(None)

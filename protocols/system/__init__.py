"""Every call that differs between operating systems."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

from protocols.system.enclosure import Enclosure as Enclosure
from protocols.system.enclosure import open_terminal as open_terminal
from protocols.system.pipes import PipeReader as PipeReader
from protocols.system.pipes import ThreadedReader as ThreadedReader
from protocols.system.pipes import never_block as never_block
from protocols.system.programs import environment_without_secrets as environment_without_secrets
from protocols.system.programs import exit_in_words as exit_in_words
from protocols.system.programs import is_runnable as is_runnable
from protocols.system.programs import join_command as join_command
from protocols.system.programs import program_file as program_file
from protocols.system.programs import split_command as split_command

T = TypeVar("T")

_FIRST_WINSOCK_ERROR = 10_000  # `os.strerror` knows none of them.
WINDOWS = sys.platform == "win32"
if sys.platform == "win32":
    TERMINATION = signal.SIGBREAK  # Ctrl-Break. Nothing sends SIGTERM there.
else:
    TERMINATION = signal.SIGTERM


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` on the fastest loop. Under Qt, qasync's loop is used instead."""
    if sys.platform == "win32":
        return asyncio.run(coroutine)
    import uvloop

    return uvloop.run(coroutine)


def on_interrupt(callback: Callable[[], object]) -> None:
    """Call `callback` on the running loop at Ctrl-C, `TERMINATION` or a closed terminal."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for number in (signal.SIGINT, TERMINATION):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                loop.add_signal_handler(number, callback)


def usable_cpus() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def pin(cpus: Iterable[int]) -> None:
    """Keep this process and its later children on these CPUs. Linux only."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cpus)


def allow_open_files(count: int) -> None:
    """Raise the limit on open files towards `count`, as far as the system lets us."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return WINDOWS or sys.platform == "darwin" or any(map(os.environ.get, names))


def cause_in_words(error: OSError) -> str:
    """The system's own: asyncio words a refused connection as "Connect call failed"."""
    if sys.platform == "win32":
        import ctypes

        if error.winerror or (error.errno or 0) >= _FIRST_WINSOCK_ERROR:
            return ctypes.FormatError(error.winerror or error.errno or 0).rstrip(".")
    return os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)

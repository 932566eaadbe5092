"""Every call that differs between operating systems."""

import asyncio
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

WINDOWS = sys.platform == "win32"
_CHUNK = 1 << 16
_SECRET_NAME = re.compile(
    r"PASSW(OR)?D|PASSPHRASE|SECRET|CREDENTIAL|COOKIE|TOKEN(?!I[SZ])|SSHPASS"
    r"|(API|ACCESS|PRIVATE)_?KEY|_(KEY|PASS|PWD|PAT|AUTH|JWT)$|^(BW|OP)_SESSION",
    re.IGNORECASE,
)
_ADDRESS_WITH_LOGIN = re.compile(r"://[^/@\s]+@")


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` on the fastest loop. Under Qt, qasync's loop is used instead."""
    if sys.platform == "win32":
        return asyncio.run(coroutine)
    import uvloop

    return uvloop.run(coroutine)


def on_interrupt(callback: Callable[[], object]) -> None:
    """Call `callback` on the running loop at Ctrl-C, SIGTERM or a closed terminal."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(callback))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                loop.add_signal_handler(number, callback)


def usable_cpus() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def pin(pid: int, cpu: int) -> None:
    """Keep a process (0 is this one) and its later children on one CPU. Linux only."""
    if sys.platform == "linux":
        os.sched_setaffinity(pid, {cpu})


def allow_open_files(count: int) -> None:
    """Raise the limit on open files towards `count`, as far as the system lets us."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def keep_alive(connection: socket.socket) -> None:
    """Notice a peer that has vanished: on Linux within about a minute, elsewhere in hours."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if sys.platform == "linux":
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 30)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 10)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, 3)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return WINDOWS or sys.platform == "darwin" or any(map(os.environ.get, names))


def split_command(line: str) -> list[str]:
    if WINDOWS:  # A backslash is no escape there.
        return [word.strip('"') for word in shlex.split(line, posix=False)]
    return shlex.split(line)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if WINDOWS else shlex.join(words)


def environment_without_secrets() -> dict[str, str]:
    """For another's program: no variable that is named like a password or token, or holds one."""
    return {
        name: value
        for name, value in os.environ.items()
        if not (_SECRET_NAME.search(name) or _ADDRESS_WITH_LOGIN.search(value))
    }


def exit_in_words(status: int) -> str:
    """In English, for a result in PGN."""
    if status >= 0:
        return f"exit status {status}"
    return f"signal {-status} ({signal.strsignal(-status)})"


class PolledReader:
    """Hands what arrives on a descriptor to `receive`, on the loop; `b""` is the end."""

    def __init__(self, descriptor: int, receive: Callable[[bytes], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._descriptor = descriptor
        self._receive = receive
        self._open = True
        os.set_blocking(descriptor, False)
        self._loop.add_reader(descriptor, self.read)

    def read(self) -> None:
        """Take what has arrived, without waiting."""
        if not self._open:
            return
        try:
            data = os.read(self._descriptor, _CHUNK)
        except BlockingIOError:
            return
        except OSError:  # A terminal ends with EIO.
            data = b""
        if not data:
            self.close()
        self._receive(data)

    def close(self) -> None:
        if self._open:
            self._open = False
            self._loop.remove_reader(self._descriptor)


class ThreadedReader:
    """The same for descriptors that a loop cannot poll: files, and pipes on Windows."""

    def __init__(self, descriptor: int, receive: Callable[[bytes], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._receive = receive
        self._open = True
        self._taken = threading.Semaphore(0)  # One chunk at a time, so a flood cannot pile up.
        threading.Thread(target=self._pump, args=(os.dup(descriptor),), daemon=True).start()

    def read(self) -> None:
        """The thread has already taken what has arrived."""

    def close(self) -> None:
        self._open = False
        self._taken.release()

    def _pump(self, descriptor: int) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            while self._open:
                try:
                    data = os.read(descriptor, _CHUNK)
                except OSError:
                    data = b""
                self._loop.call_soon_threadsafe(self._deliver, data)
                self._taken.acquire()
        os.close(descriptor)

    def _deliver(self, data: bytes) -> None:
        was_open = self._open
        self._open = was_open and bool(data)
        self._taken.release()
        if was_open:
            self._receive(data)


PipeReader: type[PolledReader | ThreadedReader] = ThreadedReader if WINDOWS else PolledReader


def never_block(descriptor: int) -> None:
    """Make writes return early. On Windows they wait, as its loop cannot poll a pipe."""
    if not WINDOWS:
        os.set_blocking(descriptor, False)


if sys.platform == "win32":
    import ctypes

    class Enclosure:
        """A job object, whose processes the system ends when its last handle closes."""

        def __init__(self) -> None:
            self._kernel = ctypes.WinDLL("kernel32")
            self._kernel.CreateJobObjectW.restype = ctypes.c_void_p
            self._kernel.OpenProcess.restype = ctypes.c_void_p
            self._job = ctypes.c_void_p(self._kernel.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, 64-bit
            limits[4] = 0x2000  # LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            self._kernel.SetInformationJobObject(self._job, 9, limits, ctypes.sizeof(limits))
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            self.popen_options: dict[str, Any] = {"creationflags": flags}

        def add(self, pid: int) -> None:
            process = ctypes.c_void_p(self._kernel.OpenProcess(0x0101, False, pid))
            self._kernel.AssignProcessToJobObject(self._job, process)
            self._kernel.CloseHandle(process)

        def destroy(self) -> None:
            if self._job:
                self._kernel.CloseHandle(self._job)
                self._job = ctypes.c_void_p()

        def wait(self) -> None:
            """The system ends the job's processes by itself."""

    def open_terminal(command: Sequence[str], folder: str, environment: dict[str, str]) -> Any:
        raise OSError("pty: is not available on Windows")

else:

    class Enclosure:
        """A process group that dies with Knights.

        Its leader is a shell that waits on a pipe from us. The pipe closes when we say so or when
        we die, by `kill -9` too, and the shell then kills the group.
        """

        _GUARD = (
            'trap "" HUP INT TERM; while read pid; do groups="$groups -$pid"; done; '
            "kill -9 $groups 0"
        )

        def __init__(self) -> None:
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", self._GUARD],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={"PATH": os.defpath},
                process_group=0,
            )
            self.popen_options: dict[str, Any] = {"process_group": self._guard.pid}

        def add(self, pid: int) -> None:
            """Also kill the group that `pid` may lead, as a program on a terminal does."""
            assert self._guard.stdin
            with suppress(BrokenPipeError):  # The program has already killed its whole group.
                self._guard.stdin.write(b"%d\n" % pid)

        def destroy(self) -> None:
            assert self._guard.stdin
            self._guard.stdin.close()

        def wait(self) -> None:
            self._guard.wait()

    def open_terminal(command: Sequence[str], folder: str, environment: dict[str, str]) -> Any:
        """A pexpect child on a raw terminal: a cooked one echoes, and cuts lines at 4 KB."""
        import tty

        import pexpect

        def make_raw() -> None:
            tty.setraw(0)

        try:
            child: Any = pexpect.spawn(
                command[0], list(command[1:]), cwd=folder, env=environment, preexec_fn=make_raw
            )
        except pexpect.ExceptionPexpect as error:
            raise OSError(str(error)) from error
        child.ptyproc.delayafterclose = 0
        return child

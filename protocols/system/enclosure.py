"""Child processes that end with Knights, and children on a terminal."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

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

"""Child processes that end with Knights, and children on a terminal."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    from protocols.system.job import JobObject

    Enclosure = JobObject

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

        def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
            """`Popen`, with the process inside."""
            process = subprocess.Popen(command, process_group=self._guard.pid, **options)
            self.add(process.pid)
            return process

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

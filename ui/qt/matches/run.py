"""A match that the window started. It is `knights match` in a process of its own, so that
drawing takes no time from its engines, and its games are as safe as on the command line."""

import asyncio
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from knights.match.live import LiveGame
from protocols import system

_PATIENCE = 5.0


class Announcement(msgspec.Struct):
    """What the page needs of any line of `--json`."""

    event: str
    number: int = 0
    text: str = ""
    fault: str = ""


class MatchRun:
    """A thread keeps reading, so that the match never waits for the window.

    `boards` is replaced and never changed, and so may be read at any time.
    """

    def __init__(self, arguments: Sequence[str]) -> None:
        self.boards: dict[int, LiveGame] = {}  # By number.
        self.most_boards = 0
        self.notices: deque[str] = deque(maxlen=20)
        self.has_begun = False
        self.stopping = False
        self._complaint: deque[str] = deque(maxlen=20)
        self._ended_in_order = False
        self._enclosure = system.Enclosure()
        self._process = self._enclosure.start(
            [sys.executable, "-P", "-m", "ui.cli", "match", "--json", "--boards", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def running(self) -> bool:
        return self._reader.is_alive()

    @property
    def failure(self) -> str:
        """Why it could not go on, once it is no longer running."""
        status = self._process.returncode
        if self.stopping or not status:
            return ""
        complaint = "\n".join(self._complaint).removeprefix("knights: ")
        return complaint or ("" if self._ended_in_order else system.exit_in_words(status))

    async def stop(self) -> None:
        self.stopping = True
        self._process.terminate()
        await asyncio.to_thread(self._reader.join, _PATIENCE)
        self._enclosure.destroy()
        await asyncio.to_thread(self._reader.join, _PATIENCE)

    def _read(self) -> None:
        with self._process:
            assert self._process.stdout
            for line in self._process.stdout:
                try:
                    self._hear(line)
                except msgspec.DecodeError:
                    self._complaint.append(line.decode(errors="replace").rstrip())
        self.boards = {}
        with suppress(OSError):
            self._enclosure.destroy()
        self._enclosure.wait()

    def _hear(self, line: bytes) -> None:
        said = msgspec.json.decode(line, type=Announcement)
        if said.event == "board":
            self.boards = self.boards | {said.number: msgspec.json.decode(line, type=LiveGame)}
            self.most_boards = max(self.most_boards, len(self.boards))
        elif said.event == "game":
            self.boards = {key: game for key, game in self.boards.items() if key != said.number}
        self.has_begun |= said.event == "start"
        self._ended_in_order |= said.event == "summary"
        if notice := said.text or said.fault:
            self.notices.append(notice)

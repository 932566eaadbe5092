"""What the parts of one login share: the site, who we are, and work in the background."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.lichess import wire
from protocols.online.events import LineKind, Listener
from protocols.online.web import Form, WebClient, WebTimeouts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LichessTimeouts:
    """Seconds."""

    web: WebTimeouts = field(default_factory=WebTimeouts)
    evidence: float = 2.0  # For a stream to show what a call did. Then the state is read anew.
    check_turn: float = 1.0  # After a stream has opened on the opponent's turn.
    first_retry: float = 0.25  # Of a game's stream. Its clock runs.
    longest_retry: float = 5.0
    list_again: float = 300.0  # No stream announces the moves of correspondence games.


class LichessLink:
    def __init__(
        self, web: WebClient, profile: wire.Profile, listener: Listener, timeouts: LichessTimeouts
    ) -> None:
        self.web = web
        self.profile = profile
        self.listener = listener
        self.timeouts = timeouts
        self.bot = profile.title == "BOT"
        self.api = "/api/bot" if self.bot else "/api/board"
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """It ends with the login. If it fails, the user hears why."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def post(self, endpoint: str, path: str, form: Form | None = None) -> None:
        async def send() -> None:
            await self.web.call("POST", endpoint, path, form)

        self.spawn(send())

    def report(self, error: BaseException) -> None:
        if isinstance(error, KnightsError):
            self.listener.on_line(str(error), LineKind.REFUSAL)
        else:
            log.error("Could not handle a message from Lichess", exc_info=error)
            words = _("A line from the server could not be handled: {error}")
            self.listener.on_notice(words.format(error=error))

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def ended(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.report(error)

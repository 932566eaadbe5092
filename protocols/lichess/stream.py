"""One game's stream, which is opened again whenever it drops or the state is in doubt."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus

from knights.text.language import _
from protocols.lichess import wire
from protocols.lichess.link import LichessLink
from protocols.online.errors import Dropped
from protocols.online.web import RateLimited, Rejected

_FINAL = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND)  # Others may be a proxy's, and pass.
_STEADY = 8  # Times the first retry's delay: a stream that lasted so long was no failure.


class GameStream:
    def __init__(
        self, link: LichessLink, game_id: str, receive: Callable[[wire.GameEvent], None]
    ) -> None:
        self._link = link
        self._id = game_id
        self._receive = receive
        self._waiting: list[asyncio.Future[None]] = []  # For the next `gameFull`.
        self._reading: asyncio.Timeout | None = None
        self._down = False  # The user has been told so.
        self._opened = 0.0

    async def follow(self) -> None:
        """Returns after the final state. Raises `Rejected` if the site will not show the game."""
        timeouts, delay, failures = self._link.timeouts, 0.0, 0
        try:
            while True:
                self._opened = 0.0
                try:
                    return await self._read()
                except TimeoutError:  # Our own, from `read_anew`.
                    continue
                except (Dropped, wire.Unreadable, Rejected) as error:
                    if isinstance(error, Rejected) and error.status in _FINAL:
                        raise
                    failures = 0 if self._opened else failures + 1
                    lasted = time.monotonic() - (self._opened or time.monotonic())
                    if lasted > _STEADY * timeouts.first_retry:
                        delay = 0.0
                    wait = error.seconds if isinstance(error, RateLimited) else delay
                    if failures > 1 or wait > timeouts.longest_retry:
                        self._tell_down(str(error))
                await asyncio.sleep(wait)
                delay = min(2 * delay or timeouts.first_retry, timeouts.longest_retry)
        finally:
            self._wake()

    async def read_anew(self) -> None:
        """Returns once a state has been shown that the server took after this call."""
        if self._reading and not self._reading.expired():
            self._reading.reschedule(0)
        self._waiting.append(asyncio.get_running_loop().create_future())
        await self._waiting[-1]

    async def _read(self) -> None:
        path = f"{self._link.api}/game/stream/{self._id}"
        try:
            async with (
                asyncio.timeout(None) as self._reading,
                self._link.web.stream("GET", "game stream", path) as lines,
            ):
                async for line in lines:
                    if self._reading.when() is not None:  # This may be older than that call.
                        raise TimeoutError
                    if (event := wire.game_event(line)) and self._deliver(event):
                        return
        finally:
            self._reading = None
        raise Dropped(_("{server} closed the connection").format(server=self._link.web.server))

    def _deliver(self, event: wire.GameEvent) -> bool:
        """True after the final state."""
        self._receive(event)
        if isinstance(event, wire.GameFull):
            self._opened = time.monotonic()
            self._wake()
            if self._down:
                self._down = False
                words = _("Game {id} is connected again.").format(id=self._id)
                self._link.listener.on_notice(words)
            return not event.state.live
        return isinstance(event, wire.GameState) and not event.live

    def _wake(self) -> None:
        for waiting in self._waiting:
            if not waiting.done():
                waiting.set_result(None)
        self._waiting.clear()

    def _tell_down(self, reason: str) -> None:
        if not self._down:
            self._down = True
            words = _("Game {id} has lost its connection, and its clock runs: {reason}")
            self._link.listener.on_notice(words.format(id=self._id, reason=reason))

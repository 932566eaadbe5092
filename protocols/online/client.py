"""A client of any service: it logs in, logs in again when the line drops, and logs out."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NoReturn, TypeVar

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.guard import GUARD
from protocols.online.errors import Dropped, NameInUse, Refused
from protocols.online.events import Listener, Status
from protocols.online.game import OnlineGame
from protocols.online.session import Capability, OnlineSession

S_co = TypeVar("S_co", bound=OnlineSession, covariant=True)
_GOODBYE_WAIT = 2.0


@dataclass(frozen=True)
class Timeouts:
    """Seconds."""

    login: float = 20.0
    silence: float = 30.0  # Then the service is asked for a sign of life, and has as long again.
    idle: float = 20 * 60.0  # Chess servers log out a player who sends nothing for an hour.
    first_retry: float = 1.0
    longest_retry: float = 60.0
    hurried_retry: float = 2.0  # The longest while a game waits for us,
    hurry: float = 5 * 60.0  # until the line has been down for this long.


class OnlineClient(ABC, Generic[S_co]):
    """`connect`, act through `session`, hear through `listener`, and `close`.

    Who logs in, and with what password or token, is for each service's constructor.
    """

    capabilities: Capability

    def __init__(self, server: str, listener: Listener, patience: Timeouts | None = None) -> None:
        self.server = server  # Its address, for people.
        self.status = Status.OFFLINE
        self._listener = listener
        self._patience = patience or Timeouts()
        self._session: S_co | None = None
        self._task: asyncio.Task[None] | None = None
        self._leaving = False

    @property
    def session(self) -> S_co:
        """The present login. After a dropped line there is a new one."""
        if self._session is None:
            raise KnightsError(_("not connected to {server}").format(server=self.server))
        return self._session

    @property
    def games(self) -> Sequence[OnlineGame]:
        """The session's, if there is one."""
        return self._session.games if self._session else ()

    def name_of(self, handle: str) -> str:
        return self._session.name_of(handle) if self._session else handle

    async def connect(self) -> None:
        """Returns once logged in. Raises `PasswordNeeded`, or another `KnightsError`."""
        self._leaving = False
        self._set_status(Status.CONNECTING)
        try:
            await self._acquire()
            await self._log_in()
            self._set_status(Status.ONLINE)
        except BaseException:
            await self._go_offline("")
            raise
        self._task = asyncio.ensure_future(self._stay_connected())

    async def closed(self) -> None:
        """Wait until the client is offline for good."""
        if self._task:
            await asyncio.wait([self._task])

    async def close(self, *, on_purpose: bool = True) -> None:
        """Log out, which may forfeit a game. Unless `on_purpose`, a game sees a dropped line."""
        if not self._task or self._task.done():
            return
        self._leaving = True
        if self._session:
            self._say_goodbye(on_purpose or not any(game.live for game in self._session.games))
            await asyncio.wait([self._task], timeout=_GOODBYE_WAIT)
        if self.status is not Status.OFFLINE:
            self._task.cancel()
        await self.closed()

    # For each service.

    @abstractmethod
    async def _acquire(self) -> None:
        """Open what outlasts a login, such as the store and an engine."""

    @abstractmethod
    async def _log_in(self) -> None:
        """Set `_session`, or raise `Dropped` or `Refused`."""

    @abstractmethod
    async def _follow(self) -> NoReturn:
        """Pass on the news until `Dropped` is raised, or `Refused` if the service meant it."""

    @abstractmethod
    def _say_goodbye(self, on_purpose: bool) -> None:
        """Have the service end `_follow`."""

    @abstractmethod
    def _hang_up(self) -> None:
        """Close the line and the session, if there is any."""

    @abstractmethod
    async def _release(self) -> None:
        """Close what `_acquire` opened."""

    def _game_waits(self) -> bool:
        """Whether the service gives us only a short time to come back to a game."""
        return False

    def _set_person_plays(self, plays: bool) -> None:
        """Engines are off from before a person's game is shown until it is known to have stopped.

        So they stay off while the line is down: pulling the cable must not buy an analysis.
        """
        if plays:
            GUARD.hold(self)
        else:
            GUARD.release(self)

    async def _stay_connected(self) -> None:
        reason = ""
        try:
            while True:
                try:
                    await self._follow()
                except Dropped as error:
                    self._end_session()
                    if self._leaving:
                        return
                    await self._reconnect(str(error), self._patience.first_retry)
        except Refused as error:
            reason = str(error)
        finally:
            await self._go_offline("" if self._leaving else reason)

    async def _reconnect(self, reason: str, delay: float) -> None:
        patience, clock = self._patience, asyncio.get_running_loop().time
        hurry_until = clock() + patience.hurry
        while True:
            if self._game_waits() and clock() < hurry_until:
                delay = min(delay, patience.hurried_retry)
            words = _("{reason}; trying again in {seconds} s")
            self._set_status(Status.RECONNECTING, words.format(reason=reason, seconds=f"{delay:g}"))
            await asyncio.sleep(delay)
            try:
                await self._log_in()
            except (Dropped, NameInUse) as error:
                reason, delay = str(error), min(2 * delay, patience.longest_retry)
            else:
                return self._set_status(Status.ONLINE)

    def _end_session(self) -> None:
        try:
            self._hang_up()  # Listeners hear what this ends, and may still ask for the session.
        finally:
            self._session = None

    async def _go_offline(self, reason: str) -> None:
        try:
            self._end_session()
            self._set_status(Status.OFFLINE, reason)
        finally:
            self._set_person_plays(False)
            await self._release()

    def _set_status(self, status: Status, reason: str = "") -> None:
        self.status = status
        self._listener.on_status(status, reason)


AnyClient = OnlineClient[OnlineSession]

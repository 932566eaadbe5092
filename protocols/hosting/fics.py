"""A client of a FICS server, without an interface: it logs in, seats players, and reconnects."""

import asyncio
import logging

from chess import Color

from knights.game import Game
from knights.manager import Manager
from knights.offers.policy import ENGINE_ONLINE
from knights.protocol import Fault, Observer, Protocol
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec
from protocols.fics.account import Account
from protocols.fics.connection import Connection, Dropped, Timeouts
from protocols.fics.events import Listener, Status
from protocols.fics.login import Refused
from protocols.fics.record import recorder
from protocols.fics.seat import FicsSeat
from protocols.fics.session import Session
from protocols.fics.wire import commands, login
from protocols.fics.wire.messages import Message
from protocols.local import LocalProtocol
from protocols.loop import RealTimers

ENGINE_RESTARTS = 2  # In one game.
_GOODBYE_WAIT = 2.0

log = logging.getLogger(__name__)


class FicsClient:
    """`connect`, act through `session`, hear through `listener`, and `close`.

    With `engine`, that engine plays our games. With `accept_all`, every playable challenge is
    accepted while no game is on.
    """

    def __init__(
        self,
        account: Account,
        listener: Listener,
        *,
        engine: EngineSpec | None = None,
        accept_all: bool = False,
        patience: Timeouts | None = None,
    ) -> None:
        self.account = account
        self.status = Status.OFFLINE
        self.engine = Engine(engine) if engine else None
        self._listener = listener
        self._accept_all = accept_all
        self._patience = patience or Timeouts()
        self._timers = RealTimers()
        self._store: Store | None = None
        self._session: Session | None = None
        self._connection: Connection | None = None
        self._task: asyncio.Task[None] | None = None
        self._leaving = False

    @property
    def session(self) -> Session:
        """The present login. After a dropped line there is a new one."""
        if self._session is None:
            raise KnightsError(f"not connected to {self.account.server}")
        return self._session

    async def connect(self) -> None:
        """Returns once logged in. Raises `PasswordNeeded`, or another `KnightsError`."""
        self._leaving = False
        self._set_status(Status.CONNECTING)
        try:
            self._store = Store()
            if self.engine:
                await self.engine.start()
            await self._log_in()
        except BaseException:
            await self._release("")
            raise
        self._task = asyncio.ensure_future(self._stay_connected())

    async def closed(self) -> None:
        """Wait until the client is offline for good."""
        if self._task:
            await asyncio.wait([self._task])

    async def close(self) -> None:
        """Log out. The server decides what becomes of a game in progress."""
        if not self._task or self._task.done():
            return
        self._leaving = True
        if self._session and self._connection:
            self._connection.send(commands.QUIT)
            await asyncio.wait([self._task], timeout=_GOODBYE_WAIT)
        if self.status is not Status.OFFLINE:
            self._task.cancel()
        await self.closed()

    async def _log_in(self) -> None:
        connection = self._connection = Connection(self.account, self._patience)
        await connection.open()
        start = connection.login.started
        assert start
        if self.engine and connection.login.on_freechess and not {"U", "C"} & set(start.titles):
            raise Refused(
                "freechess.org lets an engine play only as a guest or on a computer account, "
                f"marked (C), and {start.name} is neither. Leave out --user to log in as a guest."
            )
        self._session = Session(start, connection.send, self._timers, self._seat, self._listener)
        self._session.accept_all = self._accept_all
        if self.engine and self.engine.info:
            problem = self.engine.info.problem_with(True, self.engine.spec.limits)
            self._session.plays_chess960 = not problem
        self._session.start()
        self._set_status(Status.ONLINE)

    async def _stay_connected(self) -> None:
        reason = ""
        try:
            while (reason := await self._follow()) and not self._leaving:
                await self._reconnect(reason)
        except Refused as error:
            reason = str(error)
        finally:
            await self._release("" if self._leaving else reason)

    async def _follow(self) -> str:
        """Returns why the line dropped. Raises `Refused` if the server meant it."""
        assert self._connection
        session = self.session
        try:
            await self._connection.deliver(self._receive)
        except Dropped as error:
            self._hang_up()
            if isinstance(session.farewell, login.Ejected):
                raise Refused(f"{session.handle} has logged in from somewhere else") from None
            if session.farewell:
                raise Refused(session.farewell.text.strip("* ")) from None
            return str(error)

    async def _reconnect(self, reason: str) -> None:
        delay = self._patience.first_retry
        while True:
            self._set_status(Status.RECONNECTING, f"{reason}; trying again in {delay:g} s")
            await asyncio.sleep(delay)
            try:
                return await self._log_in()
            except Dropped as error:
                reason, delay = str(error), min(2 * delay, self._patience.longest_retry)

    def _receive(self, text: str, message: Message) -> None:
        try:
            self.session.receive(text, message)
        except Exception as error:  # Hanging up over one line would forfeit the game.
            log.exception("Could not handle a %s", type(message).__name__)
            self._listener.on_notice(f"A line from the server could not be handled: {error}")

    def _seat(self, game: Game, opponent: FicsSeat, color: Color) -> Manager:
        assert self._store
        handle = self.session.handle
        ours: Protocol = LocalProtocol(handle)
        if self.engine:
            ours = EngineSeat(self.engine, ENGINE_ONLINE, name=handle, live=True)
        white, black = (ours, opponent) if color else (opponent, ours)
        seating = {"server": self.account.server, "handle": handle}
        keeper = recorder(self._store, seating, game, white.name, black.name, self.session.guest)
        manager = Manager(game, white, black, self._timers, keeper=keeper, arbiter=opponent.mirror)
        if self.engine:
            manager.watch(_Restarter(opponent, self.engine))
        return manager

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        try:
            if self._session:  # Listeners hear what this ends, and may still ask for the session.
                self._session.close(lost=not self._leaving)
        finally:
            self._session = None

    async def _release(self, reason: str) -> None:
        self._hang_up()
        if self._store:
            self._store.close()
        self._set_status(Status.OFFLINE, reason)
        if self.engine:
            await self.engine.closed()

    def _set_status(self, status: Status, reason: str = "") -> None:
        self.status = status
        self._listener.on_status(status, reason)


class _Restarter(Observer):
    """The server's clock does not stop for a crashed engine, so it is started again at once."""

    def __init__(self, opponent: FicsSeat, engine: Engine) -> None:
        self._opponent = opponent
        self._engine = engine
        self._left = ENGINE_RESTARTS

    def on_fault(self, fault: Fault) -> None:
        if not self._engine.driver and self._left:
            self._left -= 1
            self._opponent.manager.timers.call_later(0, self._prompt)

    def _prompt(self) -> None:
        if (
            not self._engine.driver
            and self._opponent.manager.game.board.turn != self._opponent.color
        ):
            self._opponent.mirror.prompt()

"""A client of Lichess, without an interface: it logs in, and seats and stores its games."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from typing import NoReturn

from chess import Color

from knights.game import Game
from knights.manager import Manager
from knights.offers import Action
from knights.offers.policy import ENGINE_ONLINE
from knights.protocol import Protocol
from knights.store import Store
from knights.text.language import _
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec
from protocols.lichess import wire
from protocols.lichess.account import LichessAccount
from protocols.lichess.bot import ChallengeFilter
from protocols.lichess.follower import Keeper
from protocols.lichess.link import LichessLink, LichessTimeouts
from protocols.lichess.record import LichessRecords
from protocols.lichess.seat import LichessSeat
from protocols.lichess.session import LichessSession
from protocols.local import LocalProtocol
from protocols.loop import RealTimers
from protocols.online.client import OnlineClient, Timeouts
from protocols.online.errors import Dropped, PasswordNeeded, Refused
from protocols.online.events import Listener
from protocols.online.restarter import EngineRestarter
from protocols.online.session import Capability
from protocols.online.web import Rejected, WebClient

_GIVING_UP = (Action.RESIGN, Action.ABORT)
_STEADY = 20  # Times the first retry's delay. Lichess allows 30 event streams in 10 minutes.


class LichessClient(OnlineClient[LichessSession]):
    """With `engine`, a process of it plays each game, and takes the challenges that are `wanted`.

    Logging out resigns nothing: the clocks run on, and the next login takes the games up again.
    """

    capabilities = (
        Capability.MORE_TIME
        | Capability.CLAIMS
        | Capability.SEVERAL_GAMES
        | Capability.CORRESPONDENCE
    )

    def __init__(
        self,
        account: LichessAccount,
        listener: Listener,
        *,
        engine: EngineSpec | None = None,
        wanted: ChallengeFilter | None = None,
        patience: Timeouts | None = None,
        timeouts: LichessTimeouts | None = None,
    ) -> None:
        super().__init__(account.server, listener, patience)
        self.account = account
        self.wanted = wanted or ChallengeFilter()
        self._spec = engine
        self._timeouts = timeouts or LichessTimeouts()
        self._timers = RealTimers()
        self._idle: list[Engine] = []
        self._busy: dict[Manager, Engine] = {}
        self._held = AsyncExitStack()  # What lasts as long as the login.
        self._events = AsyncExitStack()
        self._lines: AsyncIterator[bytes] | None = None

    def seat(self, game: Game, opponent: LichessSeat, color: Color, keeper: Keeper) -> Manager:
        name = self.session.handle
        ours: Protocol = LocalProtocol(name)
        if self._spec:
            engine = self._idle.pop() if self._idle else Engine(self._spec, independent=True)
            ours = EngineSeat(engine, ENGINE_ONLINE, name=name)
        white, black = (ours, opponent) if color else (opponent, ours)
        manager = Manager(game, white, black, self._timers, keeper=keeper, arbiter=opponent.mirror)
        if isinstance(ours, EngineSeat):
            self._busy[manager] = ours.engine
            manager.watch(EngineRestarter(opponent, ours.engine))
        return manager

    def unseat(self, manager: Manager) -> None:
        if engine := self._busy.pop(manager, None):
            self._idle.append(engine)
            if not self._busy:  # A finished game is a cycle, and now no clock waits for this.
                asyncio.get_running_loop().call_soon(gc.collect)

    async def _finish_calls(self) -> None:
        """So that a resignation that is followed at once by logging out arrives, and is stored."""

        def waiting() -> bool:
            offers = (offer for game in self.games if game.live for offer in game.manager.offers)
            return any(offer.answered or offer.action in _GIVING_UP for offer in offers)

        await asyncio.sleep(0)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timeouts.evidence):
                if self._session:
                    await self._web.idle()
                while waiting():
                    await asyncio.sleep(0.01)

    async def close(self, *, on_purpose: bool = True) -> None:
        await self._finish_calls()
        await super().close(on_purpose=on_purpose)

    async def _acquire(self) -> None:
        if not self.account.token:
            raise PasswordNeeded(_("{server} needs a token").format(server=self.server))
        self._web = WebClient(self.account.url, self.account.token, self._timeouts.web)
        self._held.push_async_callback(self._web.aclose)
        # The site has a bot's games too, so its replies need not wait for the disk.
        self._store = Store(patience=0, durable=not self._spec)
        self._held.callback(self._store.close)
        if self._spec:
            self._store.expect_appending()
            self._idle.append(Engine(self._spec, independent=True))
            await self._idle[0].start()
            self._spec = self._idle[0].spec

    async def _log_in(self) -> None:
        first = self._session is None
        try:
            if first:
                body = await self._web.call("GET", "account", "/api/account")
                self._begin(wire.read(body, wire.Profile))
                await self._check_scope()
            await self.session.catch_up()
            stream = self._web.stream("GET", "events", "/api/stream/event")
            self._lines = await self._events.enter_async_context(stream)
        except Rejected as error:
            raise (Refused if first else Dropped)(str(error)) from None
        self.session.stream_opened()

    async def _check_scope(self) -> None:
        """With other scopes, the site would let games begin and then refuse every move."""
        token, needed = self.account.token, self.account.scopes[0]
        body = await self._web.call("POST", "token test", "/api/token/test", token)
        known = wire.read(body, dict[str, wire.TokenScopes | None]).get(token)
        if not known or needed not in known.scopes.split(","):
            words = _("The token needs the scope {scope}. Make one at {address}")
            raise Refused(words.format(scope=needed, address=self.account.token_page))

    def _begin(self, profile: wire.Profile) -> None:
        link = self._link = LichessLink(self._web, profile, self._listener, self._timeouts)
        if self._spec and not link.bot:
            words = _(
                "Lichess lets an engine play only on a BOT account, and {name} is not one. "
                "Knights never upgrades an account, because that cannot be undone."
            )
            raise Refused(words.format(name=profile.username))
        if link.bot and not self._spec:
            words = _("{name} is a BOT account, on which only an engine plays. Choose one.")
            raise Refused(words.format(name=profile.username))
        self._held.push_async_callback(link.ended)
        records = LichessRecords(self._store, self.account.url, profile.username, link.bot)
        session = LichessSession(link, records, self, self._tell_guard, self.wanted)
        if self._spec and (info := self._idle[0].info):
            limits = self._spec.limits
            session.variants = [v for v in session.variants if not info.problem_with(v, limits)]
        self._session = session
        link.spawn(session.keep_listing())

    async def _follow(self) -> NoReturn:
        """The games go on while the event stream is down, so a drop does not end the session."""
        delay = 0.0
        while True:
            opened = time.monotonic()
            try:
                async with self._events:
                    await self._read_events()
            except Dropped as error:
                first = self._patience.first_retry
                steady = time.monotonic() - opened > _STEADY * first
                delay = first if steady else min(2 * delay or first, self._patience.longest_retry)
                await self._reconnect(str(error), delay)

    async def _read_events(self) -> NoReturn:
        assert self._lines
        async for line in self._lines:
            try:
                if event := wire.account_event(line):
                    self.session.receive(event)
            except Exception as error:  # One line must not cost the games.
                self._link.report(error)
        raise Dropped(_("{server} closed the connection").format(server=self.server))

    def _tell_guard(self, clock_runs: bool) -> None:
        self._set_person_plays(clock_runs and not self._spec)

    def _say_goodbye(self, on_purpose: bool) -> None:
        assert self._task
        # Soon, since a task that is cancelled before its first step would not tidy up.
        asyncio.get_running_loop().call_soon(self._task.cancel)

    def _hang_up(self) -> None:
        if self._session:
            self._session.close()

    async def _release(self) -> None:
        await self._events.aclose()
        await self._held.aclose()
        engines, self._idle = self._idle, []
        await asyncio.gather(*(engine.closed() for engine in engines))

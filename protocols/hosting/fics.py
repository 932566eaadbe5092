"""A client of a FICS server, without an interface: it logs in, and seats and stores its games."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from chess import Color

from knights.game import Game
from knights.game.variant import VARIANTS
from knights.manager import Manager
from knights.offers.policy import ENGINE_ONLINE
from knights.protocol import Protocol
from knights.store import Store
from knights.text.language import _
from knights.tournament.tournament import Phase
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec
from protocols.fics.account import Account, update_saved_password
from protocols.fics.club import ClubMirror
from protocols.fics.connection import Connection
from protocols.fics.record import GameRecords
from protocols.fics.recovery import Recovery
from protocols.fics.rejoin import RejoinCodes
from protocols.fics.seat import FicsSeat
from protocols.fics.session import Session
from protocols.fics.wire import commands, login
from protocols.fics.wire.extensions import RejoinCode
from protocols.fics.wire.messages import Message
from protocols.local import LocalProtocol
from protocols.loop import RealTimers
from protocols.online.client import OnlineClient, Timeouts
from protocols.online.errors import Dropped, NameInUse, PasswordNeeded, Refused
from protocols.online.events import Listener
from protocols.online.restarter import EngineRestarter
from protocols.online.session import Capability

log = logging.getLogger(__name__)


class FicsClient(OnlineClient[Session]):
    """With `engine`, that engine plays our games. With `accept_all`, every playable challenge is
    accepted while no game is on. `own_room` is the server inside this program, whatever its port.
    """

    capabilities = ~(Capability.CLAIMS | Capability.SEVERAL_GAMES | Capability.CORRESPONDENCE)

    def __init__(
        self,
        account: Account,
        listener: Listener,
        *,
        engine: EngineSpec | None = None,
        accept_all: bool = False,
        patience: Timeouts | None = None,
        own_room: bool = False,
    ) -> None:
        super().__init__(account.server, listener, patience)
        self.account = account  # It follows `register` and `password`.
        self.engine = Engine(engine, independent=True) if engine else None
        self.on_message: Callable[[Message], None] | None = None  # For those who know the dialect.
        self.club = ClubMirror()  # Empty unless the server is a Knights server.
        self._accept_all = accept_all
        self._own_room = own_room
        self._timers = RealTimers()
        self._codes = RejoinCodes()
        self._store: Store | None = None
        self._connection: Connection | None = None

    async def _acquire(self) -> None:
        self._store = Store(patience=0)
        self._records = GameRecords(self._store, self.server, self._own_room, bool(self.engine))
        self._recovery = Recovery(self._records, self._timers, self._listener, self._tell_guard)
        if self.engine:
            await self.engine.start()

    async def _log_in(self) -> None:
        connection = await self._open()
        start = connection.login.started
        assert start
        self._records.key = connection.key
        if self.engine and connection.login.on_freechess and not {"U", "C"} & set(start.titles):
            words = _(
                "freechess.org lets an engine play only as a guest or on a computer account, "
                "marked (C), and {name} is neither. Leave out --user to log in as a guest."
            )
            raise Refused(words.format(name=start.name))
        playable = VARIANTS
        if self.engine and (info := self.engine.info):
            limits = self.engine.spec.limits
            playable = [v for v in VARIANTS if not info.problem_with(v, limits)]
        session = Session(
            start, connection.send, self._timers, self._seat, self._listener, self.club, playable
        )
        session.accept_all = self._accept_all
        self._session = session
        session.start()
        if self.account.name:
            connection.send(commands.shown_name(self.account.name))
        self._recovery.begin(session)

    async def _open(self) -> Connection:
        codes = self._codes
        connection = self._connection = Connection(self.account, codes, self._patience)
        try:
            await connection.open()
        except (PasswordNeeded, NameInUse):
            if not (codes.name and self.account.anonymous):
                raise
            codes.forget()  # The name that we were once assigned is somebody else's now.
            return await self._open()
        return connection

    async def _follow(self) -> NoReturn:
        assert self._connection
        session = self.session
        try:
            await self._connection.deliver(self._receive, self._in_tournament)
        except Dropped:
            if isinstance(session.farewell, login.Ejected):
                words = _("{name} has logged in from somewhere else")
                raise Refused(words.format(name=session.handle)) from None
            if session.farewell:
                raise Refused(session.farewell.text.strip("* ")) from None
            raise

    def _say_goodbye(self, on_purpose: bool) -> None:
        assert self._connection
        if on_purpose:
            self._connection.send(commands.QUIT)
        else:
            self._connection.finish()

    def _game_waits(self) -> bool:
        waits = bool(self._recovery.broken) or self._in_tournament()
        return waits and not self.account.on_freechess

    def _in_tournament(self) -> bool:
        """Its next round may start at any moment, and the clock with it."""
        tournament = self.club.own_tournament
        return bool(tournament and tournament.stage is not Phase.FINISHED)

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        if session := self._session:
            if session.game and session.game.live:
                self._recovery.broken = session.game
            self._recovery.stop()
            session.close(lost=not self._leaving)

    async def _release(self) -> None:
        self._codes.release()
        if self._store:
            self._store.close()
        if self.engine:
            await self.engine.closed()

    def _receive(self, text: str, message: Message) -> None:
        try:
            self._note_credentials(message)
            self.session.receive(text, message)
            self._recovery.hear(self.session, message)
            self._tell_guard()
            if self.on_message:
                self.on_message(message)
        except Exception as error:  # Hanging up over one line would forfeit the game.
            log.exception("Could not handle a %s", type(message).__name__)
            words = _("A line from the server could not be handled: {error}")
            self._listener.on_notice(words.format(error=error))

    def _tell_guard(self) -> None:
        playing = bool(self.session.opponent or self._recovery.broken)
        self._set_person_plays(playing and not self.engine)

    def _note_credentials(self, message: Message) -> None:
        session, before = self.session, self.account
        if isinstance(message, RejoinCode) and session.guest and message.name == session.handle:
            self._codes.keep(message.name, message.code, assigned=before.anonymous)
            self.account = replace(before, password="")  # It was a code, typed by hand.
        elif message in (login.Registered(session.handle), login.PasswordChanged()):
            typed, session.account_commands = session.account_commands, []
            if password := commands.new_password(typed, session.handle, before.password):
                self._codes.release()  # The host's other servers may still want the code.
                self.account = replace(before, user=session.handle, password=password)
                loop = asyncio.get_running_loop()
                loop.run_in_executor(None, update_saved_password, self.account)

    def _seat(self, game: Game, opponent: FicsSeat, color: Color, continued: bool) -> Manager:
        session = self.session
        self._tell_guard()
        ours: Protocol = LocalProtocol(session.handle)
        if self.engine:
            ours = EngineSeat(self.engine, ENGINE_ONLINE, name=session.handle, live=True)
        white, black = (ours, opponent) if color else (opponent, ours)
        names = white.name, black.name
        keeper = self._records.keeper(session.handle, game, names, continued, session.keeps_games)
        manager = Manager(game, white, black, self._timers, keeper=keeper, arbiter=opponent.mirror)
        if self.engine:
            manager.watch(EngineRestarter(opponent, self.engine))
        return manager

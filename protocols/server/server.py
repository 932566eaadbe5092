"""The server as a whole: its folder, its lobby, its house engines and its two doors."""

import asyncio
import contextvars
import logging
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from knights.files.folders import data_folder
from knights.files.replace import replacing
from knights.lobby.export import EXPORTS
from knights.lobby.lobby import Lobby
from knights.lobby.passwords import Attempts
from knights.lobby.reporter import standing_records
from knights.lobby.scoresheets import tournament_pgn
from knights.lobby.services import WaitLimits
from knights.store.server import Records, WriteLog
from knights.text.errors import KnightsError
from knights.text.language import _, in_english
from knights.tournament.tournament import Phase, Tournament
from protocols import system
from protocols.engines.engine import Engine
from protocols.engines.spec import EngineSpec
from protocols.loop import LoopTimers
from protocols.server.bots.session import BotSession
from protocols.server.connection import ClientConnection, ConnectionLimits, Door, Switchboard
from protocols.server.context import ServerContext
from protocols.server.fics.session import ServerSession
from protocols.server.house import HouseEngine
from protocols.server.keys import certified, own_key
from protocols.server.upkeep import checkpoint_forever
from protocols.system import cause_in_words

T = TypeVar("T")

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
DATABASE = "server.sqlite"
_SPARE_FILES = 256
_BACKLOG = 1024
_HANDSHAKE_SECONDS = 10.0


def usual_folder() -> Path:
    return data_folder() / "server"


@dataclass(frozen=True)
class ServerConfig:
    host: str = LOOPBACK
    port: int = 0  # 0 takes any that is free.
    bot_port: int | None = None  # None leaves the bot door shut.
    folder: Path = field(default_factory=usual_folder)
    engines: tuple[EngineSpec, ...] = ()
    certificate: Path | None = None  # With it, both doors speak nothing but TLS.
    key: Path | None = None
    limits: ConnectionLimits = field(default_factory=ConnectionLimits)
    patience: WaitLimits = field(default_factory=WaitLimits)
    key_folder: Path | None = None  # For the key that the server makes itself, if not `folder`.


class Server:
    """`async with Server(config) as server`, or `start` and `stop`.

    `report` gets the lines that its operator should see. Whatever the language of the program
    around it, all that it says to its players is English.
    """

    lobby: Lobby
    port: int
    bot_port: int | None = None
    fingerprint = ""  # Of its own key, which it has unless it was given a certificate.

    def __init__(self, config: ServerConfig, report: Callable[[str], None] = log.info) -> None:
        self.config = config
        self._report = report
        self._switchboard = Switchboard(config.limits)
        self._doors: list[asyncio.Server] = []
        self._work: set[asyncio.Future[Any]] = set()
        self._publishing = threading.Lock()
        self._resources = AsyncExitStack()
        self._operators_language = contextvars.copy_context()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.stop()

    async def start(self) -> None:
        try:
            await self._start()
        except BaseException:
            await self.stop()
            raise

    async def stop(self) -> None:
        """Adjourn the games, tell everyone, and let go of everything."""
        await self._resources.aclose()

    def pgn_path(self, tournament: Tournament) -> Path:
        return self.config.folder / "tournaments" / f"{tournament.name}.pgn"

    async def _start(self) -> None:
        config, resources = self.config, self._resources
        self._loop = asyncio.get_running_loop()
        tls = certified(config.certificate, config.key) if config.certificate else None
        system.allow_open_files(config.limits.connections + _SPARE_FILES)
        self._take_folder()
        if not tls:
            key = own_key(config.key_folder or config.folder)
            self._switchboard.upgrade, self.fingerprint = key.context, key.fingerprint
        records = Records(config.folder / DATABASE)
        resources.callback(records.store.close)
        upkeep = asyncio.ensure_future(checkpoint_forever(WriteLog(records.store)))
        resources.callback(upkeep.cancel)
        self._threads = resources.enter_context(ThreadPoolExecutor(2, "server"))
        engines = [Engine(spec, independent=True) for spec in config.engines]
        for engine in engines:
            resources.push_async_callback(engine.closed)
            await engine.start()
        timers = LoopTimers()
        with in_english():
            self.lobby = Lobby(records, timers, config.patience, self._report, self._publish)
            resources.push_async_callback(self._close_doors)
            for engine in engines:
                self.lobby.enter(HouseEngine(self.lobby, engine))
            for tournament in self.lobby.entries.all.values():
                if tournament.stage is Phase.FINISHED and not self.pgn_path(tournament).exists():
                    self._publish(tournament)
        context = ServerContext(
            self.lobby,
            config.limits,
            Attempts(timers.time),
            self._offload,
            self._loop.call_soon,
        )
        people, bots = config.limits.lines_per_second, config.limits.bot_lines_per_second
        self.port = await self._open(config.port, partial(ServerSession, context), people, tls)
        if config.bot_port is not None:
            self.bot_port = await self._open(
                config.bot_port, partial(BotSession, context), bots, tls
            )

    def _take_folder(self) -> None:
        folder = self.config.folder
        lock = FileLock(folder / "server.lock", blocking=False)
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)  # It holds the password hashes.
            lock.acquire()
        except Timeout:
            message = _(
                "another server is using {folder}; give this one its own folder with --data"
            )
            raise KnightsError(message.format(folder=folder)) from None
        except OSError as error:
            message = _("cannot keep the games in {folder}: {cause}")
            raise KnightsError(message.format(folder=folder, cause=error.strerror)) from error
        self._resources.callback(lock.release)

    async def _open(
        self, port: int, door: Door, lines_per_second: float, tls: ssl.SSLContext | None
    ) -> int:
        host = self.config.host
        try:
            with in_english():
                listener = await self._loop.create_server(
                    lambda: ClientConnection(self._switchboard, door, lines_per_second),
                    host,
                    port,
                    backlog=_BACKLOG,
                    ssl=tls,
                    ssl_handshake_timeout=_HANDSHAKE_SECONDS if tls else None,
                )
        except (OSError, UnicodeError) as error:
            if isinstance(error, OSError) and (error.errno or 0) > 0:
                cause = cause_in_words(error)
            else:
                cause = _("it is not an address of this machine")
            message = _("cannot listen on {host} port {port}: {cause}")
            raise KnightsError(message.format(host=host, port=port, cause=cause)) from error
        self._doors.append(listener)
        return int(listener.sockets[0].getsockname()[1])

    async def _close_doors(self) -> None:
        for listener in self._doors:
            listener.close()
        with in_english():
            self.lobby.close()
            await self._switchboard.close("The server is stopping.")
        if self._work:
            await asyncio.wait(self._work)

    def _offload(self, work: Callable[[], T], then: Callable[[Callable[[], T]], None]) -> None:
        future = self._loop.run_in_executor(self._threads, work)
        self._work.add(future)
        future.add_done_callback(self._work.discard)
        future.add_done_callback(lambda done: then(done.result))

    def _publish(self, tournament: Tournament) -> None:
        path = self.pgn_path(tournament)

        def write() -> None:
            with self._publishing:  # A correction must not be overtaken by the first version.
                write_files()

        def write_files() -> None:
            path.parent.mkdir(exist_ok=True)
            games = tournament_pgn(self.config.folder / DATABASE, tournament.fixtures)
            standings = standing_records(tournament)
            for suffix, export in EXPORTS.items():
                with replacing(path.with_suffix(suffix)) as file:
                    file.write(export(tournament.name, standings))
            with replacing(path) as file:
                file.writelines(game.encode() for game in games)

        def announce(outcome: Callable[[], None]) -> None:
            try:
                outcome()
                where = _("The games are in {path}").format(path=path)
            except (OSError, KnightsError) as error:
                message = _("Cannot write {path}: {cause}. The next start will try again.")
                where = message.format(path=path, cause=error)
            self._report("\n".join([*tournament.table(), where]))

        self._offload(write, lambda outcome: self._operators_language.run(announce, outcome))

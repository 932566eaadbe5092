"""FICS clients to script, and servers that say what a test tells them to."""

import asyncio
import socket
import time
from contextlib import asynccontextmanager, suppress

import chess
from keyring.backend import KeyringBackend

from knights.lobby import passwords
from knights.manager import Manager
from knights.protocol import Observer
from protocols.fics import timeseal
from protocols.fics.account import Account
from protocols.fics.session import Session
from protocols.fics.wire.login import SessionStart
from protocols.fics.wire.stream import Stream
from protocols.hosting.fics import FicsClient
from protocols.local import LocalProtocol
from protocols.online.client import Timeouts
from protocols.online.events import LineKind, Listener
from protocols.server.server import Server, ServerConfig
from tests.doubles.server import PASSWORD, Terminal
from tests.doubles.timers import FakeTimers

LOOPBACK = "127.0.0.1"
_ZONES = "Local", "Server"
EAGER = Timeouts(first_retry=0.01, longest_retry=0.05)


class Witness(Listener, Observer):
    """Notes all that a client and its games announce."""

    def __init__(self):
        self.games, self.left, self.offers, self.chats, self.lines = [], [], [], [], []
        self.statuses, self.notices, self.resumable, self.refusals, self.faults = [], [], [], [], []
        self.challenged, self.challenges_ended = [], []
        self.stopped, self.absences, self.errors = [], [], []

    @property
    def game(self):
        return self.games[-1]

    @property
    def manager(self):
        return self.game.manager

    @property
    def sans(self):
        return [ply.san for ply in self.manager.game.plies]

    @property
    def result(self):
        return self.manager.game.result

    def asked(self):
        """The offers that wait for our answer."""
        return [offer for offer in self.manager.offers if offer.asks_application]

    def play(self, san):
        self.manager.move(self.game.seat, self.manager.game.board.parse_san(san))

    def changed(self):
        pass

    def note(self, kept, item):
        kept.append(item)
        self.changed()

    def on_game(self, game):
        game.manager.watch(self)
        self.note(self.games, game)

    def on_game_left(self, game):
        self.note(self.left, game)

    def on_game_stopped(self, game, adjourned):
        self.note(self.stopped, adjourned)

    def on_absence(self, game, name, seconds):
        self.note(self.absences, (name, seconds))

    def on_status(self, status, reason):
        self.note(self.statuses, (status, reason))

    def on_challenge(self, challenge):
        self.note(self.challenged, challenge)

    def on_challenge_ended(self, challenge, state):
        self.note(self.challenges_ended, (challenge.name, state))

    def on_resumable(self, opponent):
        self.note(self.resumable, opponent)

    def on_chat(self, chat):
        self.note(self.chats, chat)

    def on_line(self, text, kind):
        if kind is LineKind.REFUSAL:
            self.errors.append(text)
        self.note(self.lines, text)

    def on_notice(self, text):
        self.note(self.notices, text)

    def on_offer(self, offer):
        self.note(self.offers, offer)

    def on_refusal(self, move, reason):
        self.note(self.refusals, reason)

    def on_fault(self, fault):
        self.note(self.faults, fault.message)

    def on_lobby(self, *_):
        self.changed()

    on_move = on_takeback = on_pause = on_offer_ended = on_end = on_clock = on_lobby


class Player(Witness):
    """A real client on a real socket."""

    def __init__(self, port, user="", password="", *, patience=EAGER, engine=None, **account):
        super().__init__()
        self._change = asyncio.Event()
        account = Account(LOOPBACK, port, user, password, **account)
        self.client = FicsClient(
            account, self, engine=engine, accept_all=engine is not None, patience=patience
        )

    async def __aenter__(self):
        await self.client.connect()
        return self

    async def __aexit__(self, *_):
        await self.client.close()

    @property
    def session(self):
        return self.client.session

    def changed(self):
        self._change.set()

    async def until(self, condition, seconds=30):
        """Returns the condition's value once it is true."""
        try:
            async with asyncio.timeout(seconds):
                while not (value := condition()):
                    self._change.clear()
                    await self._change.wait()
        except TimeoutError:
            raise AssertionError(f"waited in vain; the last lines: {self.lines[-8:]}") from None
        return value


class Desk(Witness):
    """A session without a socket: `hear` feeds it lines, and `sent` holds its commands."""

    def __init__(self, handle="Ann", pendinfo=True, seat=LocalProtocol, **options):
        super().__init__()
        self.sent, self.timers, self.stream, self._seat = [], FakeTimers(), Stream(), seat
        start = SessionStart(handle)
        self.session = Session(start, self.sent.append, self.timers, self._seating, self, **options)
        if pendinfo:
            self.hear("pendinfo set.")

    def feed(self, data):
        for line in self.stream.feed(data):
            self.session.receive(*line)

    def hear(self, *lines):
        self.feed(wire(*lines))

    def begin(self, category="blitz", start=None):
        """Ann has White against Bob in game 7."""
        self.hear(
            f"Creating: Ann (1500) Bob (1600) rated {category} 5 0",
            f"{{Game 7 (Ann vs. Bob) Creating rated {category} match.}}",
            board_line(start=start),
        )

    def _seating(self, game, opponent, color, continued):
        ours = self._seat(self.session.handle)
        seats = (ours, opponent) if color else (opponent, ours)
        return Manager(game, *seats, self.timers, arbiter=opponent.mirror)


def wire(*lines):
    return "".join(f"{line}\n\r" for line in lines).encode("latin-1") + b"fics% "


def board_line(
    sans="", *, game=7, names="Ann Bob", relation=None, clocks=(300, 300), start=None, minutes=5
):
    """The style-12 line after these moves, as White gets it from freechess.org."""
    board = chess.Board(start or chess.STARTING_FEN, chess960=start is not None)
    for san in sans.split():
        board.push_san(san)
    ranks = str(board).replace(" ", "").replace(".", "-").replace("\n", " ")
    rights = [
        int(has(color))
        for color in chess.COLORS
        for has in (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
    ]
    last = f"?/{board.peek()} (0:01.000) {sans.split()[-1]}" if sans else "none (0:00.000) none"
    if relation is None:
        relation = 1 if board.turn else -1
    return (
        f"<12> {ranks} {'W' if board.turn else 'B'} -1 {' '.join(map(str, rights))} 0 {game} "
        f"{names} {relation} {minutes} 0 39 39 {int(clocks[0] * 1000)} {int(clocks[1] * 1000)} "
        f"{board.fullmove_number} {last} 0 {int(len(board.move_stack) >= 2)} 0"
    )


def move_list(
    sans, *, game=7, names="Ann Bob", category="blitz", start_line=None, end="{Still in progress} *"
):
    white, black = names.split()
    halves = [f"{san:<7} (0:01.000)" for san in sans.split()]
    return [
        f"Movelist for game {game}:",
        f"{white} (1500) vs. {black} (1600) --- Sat Jan  2, 10:00 EST 2027",
        f"Rated {category} match, initial time: 5 minutes, increment: 0 seconds.",
        *([start_line] if start_line else []),
        f"Move  {white}      {black}",
        "----  -------   -------",
        *(f"{i // 2 + 1:3}.  {'   '.join(halves[i : i + 2])}" for i in range(0, len(halves), 2)),
        f"      {end}",
    ]


@asynccontextmanager
async def server_with_accounts(folder, monkeypatch, **setup):
    """`knights serve` on loopback, where Ann and Bob have `PASSWORD`."""
    monkeypatch.setattr(passwords, "SCRYPT_COST", 16)
    async with Server(ServerConfig(folder=folder / "server", **setup)) as server:
        for name in ("Ann", "Bob"):
            terminal = await Terminal.login(server.port, name)
            await terminal.ask(f"register {PASSWORD}")
            terminal.send("quit")
            await terminal.rest()
            terminal.drop()
        yield server


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def _date(minutes_ago=0):
    """Five hours behind, as on a server in another zone."""
    return time.strftime(
        "%a %b %d, %H:%M EST %Y", time.gmtime(time.time() - 60 * (minutes_ago + 300))
    )


class Caller:
    """The server's end of one connection."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.sealed = False

    def write(self, data):
        self.writer.write(data)

    def say(self, *lines):
        self.write(wire(*lines))

    async def line(self):
        async with asyncio.timeout(30):
            raw = (await self.reader.readuntil(b"\n"))[:-1]
        opened = timeseal.unseal(raw)
        self.sealed = opened is not None
        return (opened.text if opened else raw).decode("latin-1")

    async def expect(self, command):
        while await self.line() != command:
            pass

    async def tell_history(self, *games, of="Ann", stored=("Ann has no adjourned games.",)):
        """Answers until the line closes. A game is a move list, or one and its minutes of age."""
        dated = [each if isinstance(each, tuple) else (each, 0) for each in games]
        answers = {"$stored": stored, "$date": [f"{it} time - {_date()}" for it in _ZONES]}
        rows = answers[f"$history {of}"] = [f"History for {of}:"]
        for number, (lines, age) in enumerate(dated):
            white, _rating, _versus, black = lines[1].split()[:4]
            seat = f"W 1600 {black}" if white == of else f"B 1500 {white}"
            rows.append(f"{number:2}: - 1500 {seat:20} [ br  5   0] A00 Res {_date(age)}")
            answers[f"$smoves {of} {number}"] = lines[1:]
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                line = await self.line()
                if line in answers:
                    self.say(*answers[line])
                elif line.startswith("$history"):
                    self.say(f"There is no player matching the name {line.split()[1]}.")

    async def ask_name(self, banner="Welcome"):
        self.write(f"{banner}\n\rlogin: ".encode())
        name = await self.line()
        return await self.line() if name.startswith("TIMES") else name

    async def admit(self, name="Ann", banner="Welcome"):
        await self.ask_name(banner)
        self.say(f"**** Starting FICS session as {name} ****")


class ScriptedServer:
    def __init__(self):
        self.calls = asyncio.Queue()
        self._callers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._called, LOOPBACK, 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for caller in self._callers:
            caller.writer.transport.abort()

    async def call(self):
        async with asyncio.timeout(30):
            return await self.calls.get()

    async def welcome(self, player, name="Ann"):
        """Connect `player` and let it in."""
        connecting = asyncio.ensure_future(player.client.connect())
        caller = await self.call()
        await caller.admit(name)
        await connecting
        return caller

    def _called(self, reader, writer):
        self._callers.append(Caller(reader, writer))
        self.calls.put_nowait(self._callers[-1])


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


class Relay:
    """Stands between clients and a server on loopback, so that a test can break the line."""

    def __init__(self, port):
        self._target = port
        self._lines = []
        self._open = asyncio.Event()
        self._open.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._called, LOOPBACK, 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        self.mend()

    def cut(self, half_open=False):
        """Until `mend`, nobody gets through. If `half_open`, the server notices nothing."""
        self._open.clear()
        for near, far in self._lines:
            for end in (near,) if half_open else (near, far):
                end.transport.abort()

    def mend(self):
        self._open.set()

    async def _called(self, reader, writer):
        await self._open.wait()
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._target)
            self._lines.append((writer, far_writer))
            await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))

    async def _pass(self, reader, writer):
        while data := await reader.read(4096):
            if not writer.is_closing():
                writer.write(data)
        if self._open.is_set():
            writer.close()

"""Holds many games on a loopback server, then kills it and resumes them all.

    python -m benchmarks.server_load [--games 3000] [--seconds 60] [--plies 80]
                                     [--stuck] [--encrypted]
    python -m benchmarks.server_load --games 500 --peer PORT PID     # another FICS server

Each game makes one move a second, evenly spread. A move's time runs from the mover's write to the
opponent's read, so it includes this program's own delays.

All games begin within the first second. The first games' lengths are spread evenly up to `--plies`,
and each is followed at once by a game of that length. With `--plies 0` no game ends.
"""

import argparse
import asyncio
import gc
import itertools
import random
import re
import socket
import ssl
import string
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import cast

import chess
import psutil

from protocols import system
from protocols.fics import tls
from protocols.server.server import LOOPBACK

GOAL_SECONDS = 0.010
GOAL_MEGABYTES = 300
_SCRIPTS = 50
_BATCH = 100
_PEER_BATCH = 5  # Capablanca lets few connections wait.
_rejoin_codes: dict[str, str] = {}


class Client(asyncio.Protocol):
    encryption: ssl.SSLContext | None = None  # With it, each upgrades its line as Knights does.

    def __init__(self) -> None:
        self._tls: tls.TlsLayer | None = None
        self.name = ""
        self.on_board: Callable[[], None] | None = None
        self._text = b""
        self._wanted: tuple[bytes, asyncio.Future[bytes]] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._tls:
            data = self._tls.receive(data)
        if self.on_board:
            for _ in range(data.count(b"<12>")):
                self.on_board()
            if b"Challenge:" in data:
                self.send("accept")
            return
        self._text += data
        if self._wanted and self._wanted[0] in self._text:
            self._wanted[1].set_result(self._text)
            self._wanted, self._text = None, b""

    def send(self, *lines: str) -> None:
        (self._tls or self.transport).write("".join(f"{line}\n" for line in lines).encode())

    async def ask(self, *lines: str, until: str) -> bytes:
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._wanted = until.encode(), reply
        self.send(*lines)
        return await asyncio.wait_for(reply, 120)

    @classmethod
    async def login(cls, port: int, name: str) -> "Client":
        _, client = await asyncio.get_running_loop().create_connection(cls, LOOPBACK, port)
        if cls.encryption:
            await client.ask("", until="login: \n\rlogin: ")
            client.send(tls.START)
            client._tls = tls.TlsLayer(cls.encryption, client.transport.write, LOOPBACK)
        client.name = name
        code = _rejoin_codes.get(name, "")
        welcome = await client.ask(
            name, code, "set seek 0", "style 12", "iset ms 1", until="ms set"
        )
        _rejoin_codes[name] = "".join(re.findall(r"code is (\w+)", welcome.decode("latin-1")))
        return client


class Pair:
    """`scripts` are its games, each of which White resigns once it has been played out."""

    def __init__(
        self, white: Client, black: Client, scripts: Iterator[list[str]], delays: list[float]
    ) -> None:
        self.clients = (white, black)
        self.script = next(scripts)
        self.ended = 0
        self._scripts = scripts
        self.sent = 0
        self.announced = 0  # To either player.
        self._seen = [0, 0]
        self._sent_at = 0.0
        self._delays = delays
        white.on_board, black.on_board = lambda: self._see(0), lambda: self._see(1)

    def move(self) -> bool:
        """False if the last move has not arrived yet."""
        side = self.sent % 2
        if self._seen[side] < self.sent:
            return False
        self._sent_at = time.perf_counter()
        self.clients[side].send(self.script[self.sent])
        self.sent += 1
        return True

    def _see(self, side: int) -> None:
        self._seen[side] += 1
        if self._seen[side] > 0 and self._seen[side] % 2 == side:
            self._delays.append(time.perf_counter() - self._sent_at)
            if self._seen[side] == len(self.script):
                self._next_game()
        self.announced = max(*self._seen, 0)

    def _next_game(self) -> None:
        white, black = self.clients
        white.send("resign", f"match {black.name} 30 0 white")
        # A new game's first board is no move.
        self._seen = [seen - len(self.script) - 1 for seen in self._seen]
        self.script, self.sent = next(self._scripts), 0
        self.ended += 1


def handle(prefix: str, number: int) -> str:
    return prefix + "".join(string.ascii_lowercase[int(digit)] for digit in f"{number:05}")


def random_game(seed: int, plies: int) -> list[str]:
    chance, board, moves = random.Random(seed), chess.Board(), list[str]()
    while len(moves) < plies:
        move = chance.choice(list(board.legal_moves))
        moves.append(board.san_and_push(move))
        if board.is_game_over():
            board.reset()
            moves.clear()
    return moves


def games_of(number: int, pool: list[list[str]], plies: int) -> Iterator[list[str]]:
    """For the pair with that number."""
    first = pool[number % len(pool)]
    yield first[: 2 + 2 * (number % (plies // 2))] if plies else first
    yield from (pool[later % len(pool)] for later in itertools.count(number + 1))


async def launch(folder: Path, *options: str) -> tuple[asyncio.subprocess.Process, list[int]]:
    """The server's process and its ports."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "serve", "--port", "0", "--data", str(folder), *options),
        stdout=asyncio.subprocess.PIPE,
    )
    assert process.stdout
    greeting = await process.stdout.readuntil(b"Ctrl-C stops.\n")
    return process, [int(port) for port in re.findall(rb"127\.0\.0\.1:(\d+)", greeting)]


async def seat(port: int, numbers: Iterable[int]) -> list[tuple[Client, Client]]:
    """Two players in a room of their own, for each number."""

    async def pair(number: int) -> tuple[Client, Client]:
        white = await Client.login(port, handle("White", number))
        black = await Client.login(port, handle("Black", number))
        await white.ask(f"room r{number} 30 0", until="waiting")
        await black.ask(f"room r{number}", until="<12>")
        await white.ask("date", until="Server time")
        return white, black

    wanted, pairs = list(numbers), []
    for start in range(0, len(wanted), _BATCH):
        pairs += await asyncio.gather(*map(pair, wanted[start : start + _BATCH]))
    return pairs


async def _challenge(port: int, number: int) -> tuple[Client, Client]:
    """As `seat`, for a server without rooms."""
    white = await Client.login(port, handle("White", number))
    black = await Client.login(port, handle("Black", number))
    await white.ask(f"match {handle('Black', number)} 30 0 white", until="Issuing")
    await black.ask("accept", until="<12>")
    await white.ask("date", until="time")
    return white, black


async def _never_read(port: int, games: int) -> None:
    """Observes all the games it may, keeps asking for long replies, and reads nothing."""
    for attempt in range(1000):
        client = await Client.login(port, handle("Stuck", attempt))
        client.transport.pause_reading()
        raw = client.transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.send(*(f"observe {number + 1}" for number in range(min(games, 30))))
        while not client.transport.is_closing():
            client.send("moves", "help", "moves")
            await asyncio.sleep(0.03)
        print("The client that never reads was dropped, and connects again")


async def _play(pairs: list[Pair], seconds: float) -> int:
    """Returns how many moves had to be left out."""
    start, made, missed = time.perf_counter(), 0, 0
    while (elapsed := time.perf_counter() - start) < seconds:
        while made < elapsed * len(pairs):
            missed += not pairs[made % len(pairs)].move()
            made += 1
        await asyncio.sleep(0.001)
    return missed


async def _lost_moves(folder: Path, pairs: list[Pair]) -> int:
    process, (port,) = await launch(folder)
    try:
        lost = 0
        for pair, (white, _) in zip(pairs, await seat(port, range(len(pairs))), strict=True):
            listing = await white.ask("moves", until="Still in progress")
            kept = re.findall(r" (\S+) +\(\d+:\d\d\.\d+\)", listing.decode())
            announced = pair.script[: pair.announced]
            lost += len(announced) - sum(a == b for a, b in zip(announced, kept, strict=False))
        return lost
    finally:
        process.kill()
        await process.wait()


async def _hold(
    seated: list[tuple[Client, Client]], pid: int, seconds: int, plies: int
) -> tuple[list[Pair], bool]:
    """Plays, prints the figures, and says whether they meet the goal."""
    scripts = [random_game(seed, plies or seconds + 4) for seed in range(_SCRIPTS)]
    delays: list[float] = []
    pairs = [Pair(*two, games_of(n, scripts, plies), delays) for n, two in enumerate(seated)]
    server = psutil.Process(pid)
    server.cpu_percent()
    gc.disable()  # This program's pauses would count against the server.
    began = time.process_time()
    missed = await _play(pairs, seconds)
    own_share = (time.process_time() - began) / seconds
    megabytes, busy = server.memory_info().rss / 1e6, server.cpu_percent()
    delays.sort()
    median, p99, worst = (delays[int(share * (len(delays) - 1))] for share in (0.5, 0.99, 1))
    print(f"{len(pairs)} games, {len(delays)} moves relayed in {seconds} s, {missed} left out")
    print(f"median {median * 1e3:.2f} ms, 99% {p99 * 1e3:.2f} ms, worst {worst * 1e3:.1f} ms")
    print(f"{sum(pair.ended for pair in pairs)} games ended, each followed by a new one")
    print(f"this program: {own_share:.0%} of one core")
    each = f"{busy * seconds * 1e4 / len(delays):.0f} µs for each move"
    print(f"server: {megabytes:.0f} MB, {busy:.0f}% of one core, {each}", flush=True)
    for pair in pairs[:_BATCH]:  # So that the server is killed with moves on their way.
        pair.move()
    return pairs, p99 <= GOAL_SECONDS and megabytes < GOAL_MEGABYTES and not missed


async def measure(folder: Path, games: int, seconds: int, plies: int, stuck: bool) -> bool:
    system.allow_open_files(4 * games + 100)
    process, (port,) = await launch(folder)
    try:
        seated = await seat(port, range(games))
        nuisance = asyncio.ensure_future(_never_read(port, games)) if stuck else None
        pairs, met = await _hold(seated, process.pid, seconds, plies)
        if nuisance:
            nuisance.cancel()
    finally:
        process.kill()
        await process.wait()
    await asyncio.sleep(0.2)
    lost = await _lost_moves(folder, pairs)
    print(f"after kill -9: {lost} of {sum(pair.announced for pair in pairs)} announced moves lost")
    return met and not lost


async def measure_peer(port: int, pid: int, games: int, seconds: int, plies: int) -> None:
    system.allow_open_files(2 * games + 100)
    seated: list[tuple[Client, Client]] = []
    for start in range(0, games, _PEER_BATCH):
        numbers = range(start, min(start + _PEER_BATCH, games))
        seated += await asyncio.gather(*(_challenge(port, number) for number in numbers))
    await _hold(seated, pid, seconds, plies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--plies", type=int, default=80, help="in a game; 0 ends none")
    parser.add_argument("--stuck", action="store_true", help="add a client that never reads")
    parser.add_argument("--peer", type=int, nargs=2, metavar=("PORT", "PID"))
    parser.add_argument("--encrypted", action="store_true", help="clients use TLS, as Knights does")
    options = parser.parse_args()
    if options.encrypted:
        Client.encryption = tls.any_key_context()
    if options.plies < 0 or options.plies % 2:
        parser.error("--plies takes an even number")
    load = options.games, options.seconds, options.plies
    if options.peer:
        system.run(measure_peer(*options.peer, *load))
        return
    with tempfile.TemporaryDirectory() as folder:
        met = system.run(measure(Path(folder), *load, options.stuck))
    sys.exit(0 if met else "The goal was missed")


if __name__ == "__main__":
    main()

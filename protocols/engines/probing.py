"""A plain conversation with an engine, in which no driver makes up for its faults."""

import asyncio
import re
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

import chess

from knights.text.language import N_, _
from knights.text.printable import printable
from protocols.engines.process import EngineProcess, ProcessEnd
from protocols.engines.spec import EngineSpec

_LINES_KEPT = 2000


class Grade(StrEnum):
    PASSED = N_("ok")
    WARNING = N_("warning")  # Knights copes, but another program may not.
    FAILED = N_("failed")


@dataclass(frozen=True)
class CheckResult:
    title: str
    grade: Grade = Grade.PASSED
    problem: str = ""
    remedy: str = ""
    sent: tuple[str, ...] = ()  # The commands that showed it.


class ComplianceError(Exception):
    """What is wrong. Without a `remedy`, the check's usual one holds."""

    def __init__(self, problem: str, grade: Grade = Grade.FAILED, remedy: str = "") -> None:
        super().__init__(printable(problem))
        self.grade = grade
        self.remedy = remedy


class Interview:
    def __init__(self, spec: EngineSpec, patience: float) -> None:
        self.patience = patience  # Seconds for an answer that should come at once.
        self.sent: list[str] = []
        self.heard: deque[str] = deque(maxlen=_LINES_KEPT)  # In the last `expect`.
        self.ending = ""  # How the process ended, once it has.
        self._name = spec.label
        self._unread: deque[str] = deque(maxlen=_LINES_KEPT)
        self._news = asyncio.Event()
        self._process = EngineProcess(spec, self._receive, self._ended)

    def send(self, *commands: str) -> None:
        self.sent += commands
        self._process.send("".join(f"{command}\n" for command in commands))

    async def listen(self, pattern: str, seconds: float) -> re.Match[str] | None:
        """The next line that starts so. None if the time runs out, or the engine ends."""
        self.heard.clear()
        try:
            async with asyncio.timeout(seconds):
                while self._unread or not self.ending:
                    while self._unread:
                        self.heard.append(line := self._unread.popleft().strip())
                        if found := re.match(pattern, line):
                            return found
                    self._news.clear()
                    if not self.ending:
                        await self._news.wait()
        except TimeoutError:
            pass
        return None

    async def expect(self, pattern: str, word: str, seconds: float = 0.0) -> re.Match[str]:
        """As `listen`, but raises `ComplianceError`, which names the missing `word`."""
        seconds = seconds or self.patience
        if found := await self.listen(pattern, seconds):
            return found
        if self.ending:
            raise ComplianceError(f"{self.ending} {self._process.error_output[-200:]}".strip())
        problem = _("no `{word}` came within {seconds:g} s")
        raise ComplianceError(problem.format(word=word, seconds=seconds))

    async def expect_exit(self) -> None:
        await self.listen("(?!)", self.patience)
        if not self.ending:
            problem = _("it was still running after {seconds:g} s").format(seconds=self.patience)
            raise ComplianceError(problem, Grade.WARNING)

    async def close(self) -> None:
        self._process.kill()
        await self._process.gone

    def _receive(self, lines: list[str]) -> None:
        self._unread += lines
        self._news.set()

    def _ended(self, end: ProcessEnd, status: str) -> None:
        self.ending = _(end).format(name=self._name, status=status)
        self._news.set()


@dataclass(frozen=True)
class Puzzle:
    """A game whose next move an engine finds only if it has followed the moves."""

    moves: str
    fen: str = chess.STARTING_FEN

    def board(self) -> chess.Board:
        board = chess.Board(self.fen)
        for move in self.moves.split():
            board.push_uci(move)
        return board


OPENING = Puzzle("e2e4 e7e5 g1f3")
OUT_OF_BOOK = Puzzle("a2a3 h7h6 h2h3 a7a6 a1a2 h8h7 e2e4")
# An engine that lacks the rule which is tried answers these with an illegal move, or with none.
BY_FEN = Puzzle("", "7k/8/8/8/8/8/1r6/K5Q1 b - - 0 1")
CASTLED = Puzzle("e1g1 e8c8 f1f8", "r3k3/8/8/8/8/8/6PP/4K2R w Kq - 0 1")
EN_PASSANT = Puzzle("g2g4", "8/8/R7/7k/5p1P/7K/6P1/8 w - - 0 1")
PROMOTED = Puzzle("f7f8n", "8/5P1k/8/5K2/8/8/p7/6R1 w - - 0 1")
MATE_IN_TWO = Puzzle("", "k7/8/2K5/8/8/8/8/7R w - - 0 1")


def legal_move(board: chess.Board, text: str) -> chess.Move:
    try:
        if move := board.parse_san(text):
            return move
    except ValueError:
        pass
    problem = _("it played {move}, which is illegal in the position {fen}")
    raise ComplianceError(problem.format(move=text[:40], fen=board.fen()))

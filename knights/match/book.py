"""Opening books: EPD, FEN, PGN and Polyglot, told apart by their content."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

import chess

from knights.files.textfile import read_lines
from knights.match.cutechess.twister import twister
from knights.match.settings.config import MatchConfig
from knights.pgn.positions import looks_like_position, parse_position
from knights.pgn.replay import mainline
from knights.pgn.split import PgnError, RawGame, read_games
from knights.text.errors import KnightsError

T = TypeVar("T")

MAX_BOOK_BYTES = 2**30
# Before game one, the openings that the match will use are replayed, within these bounds.
# Replaying a million would take minutes.
FEWEST_CHECKED, MOST_CHECKED = 100, 2000
POLYGLOT_PLIES = 16
_RANDOM_LINES = 200_000  # Four plies lead to some 72,000 positions.

_REMARK = re.compile(r"\s*+(?:[#;%]|//|\x1a|\Z)")
_POSITION = re.compile(r'\s*+"?(?:[pnbrqkPNBRQK1-8]{1,8}+/){7}[pnbrqkPNBRQK1-8]{1,8}+\s++[wb]\b')


@dataclass(frozen=True, slots=True)
class Opening:
    fen: str = chess.STARTING_FEN
    moves: tuple[str, ...] = ()  # In UCI's notation.


class Book:
    """A match's openings, in the order of play. Past the last, they begin again."""

    def __init__(self, setup: MatchConfig, games: int | None = None) -> None:
        self.skipped: list[str] = []  # Why each faulty opening met during play was left out.
        self._keeps_repeats = setup.cutechess is not None
        self._openings: list[Opening] = []
        self._positions: set[bytes] = set()
        self._unread = _entries(setup)
        used = MOST_CHECKED if games is None else -(-games // 2)
        for entry in islice(self._unread, max(FEWEST_CHECKED, min(used, MOST_CHECKED))):
            self._add(entry())
        if not self._openings:
            raise KnightsError(f"{setup.openings.path} holds no openings.")

    def __getitem__(self, index: int) -> Opening:
        while len(self._openings) <= index and (entry := next(self._unread, None)):
            try:
                self._add(entry())
            except KnightsError as error:
                self.skipped.append(str(error))
        return self._openings[index % len(self._openings)]

    def _add(self, board: chess.Board) -> None:
        if not self._keeps_repeats:
            position = board.pack(ignore_counters=True)
            if position in self._positions:
                return
            self._positions.add(position)
        moves = tuple(move.uci() for move in board.move_stack)
        self._openings.append(Opening((board.root() if moves else board).fen(), moves))


def _entries(setup: MatchConfig) -> Iterator[Callable[[], chess.Board]]:
    """For each opening, a function that replays it or raises what is wrong with it."""
    plan, chess960 = setup.openings, setup.chess960
    seed = plan.seed or 0
    draws = twister(seed) if setup.cutechess else _draws(seed)

    def ordered(items: list[T], shuffled: bool = plan.shuffled) -> Iterator[T]:
        skipped = (plan.start - 1) % max(1, len(items))
        order = _shuffle(items, draws) if shuffled else iter(items)
        first = list(islice(order, skipped))
        yield from order
        yield from first

    path = Path(plan.path)
    if not plan.path:
        if not chess960:
            return _random_lines(draws) if setup.makes_openings else iter([chess.Board])
        numbers = ordered(list(range(960)), shuffled=True)
        return (partial(chess.Board.from_chess960_pos, number) for number in numbers)
    _check_file(path)
    if _is_polyglot(path):
        lines = _polyglot_lines(path, plan.plies or POLYGLOT_PLIES, random.Random(seed), chess960)
        return (board.copy for board in islice(lines, plan.start - 1, None))
    if any(map(looks_like_position, islice(read_lines(path), 100))):
        positions = ordered(_position_lines(path))
        return (partial(_position, path, *line, setup) for line in positions)
    games = ordered(list(read_games(path)))
    return (partial(_line_of_play, game, plan.plies, chess960) for game in games)


def _draws(seed: int) -> Iterator[int]:
    chance = random.Random(seed)
    while True:
        yield int(chance.random() * 2**53)  # The one method that Python promises never to change.


def _shuffle(items: list[T], draws: Iterator[int]) -> Iterator[T]:
    """Fisher-Yates from the front, so that only as much is shuffled as is used."""
    for index, draw in zip(range(len(items)), draws, strict=False):
        other = index + draw % (len(items) - index)
        items[index], items[other] = items[other], items[index]
        yield items[index]


def _random_lines(draws: Iterator[int]) -> Iterator[Callable[[], chess.Board]]:
    for _ in range(_RANDOM_LINES):
        board = chess.Board()
        for draw in islice(draws, 4):
            moves = list(board.legal_moves)
            board.push(moves[draw % len(moves)])
        if not board.is_checkmate():
            yield board.copy


def _check_file(path: Path) -> None:
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise KnightsError(f"The opening book {path} {cause}.")
    if path.stat().st_size > MAX_BOOK_BYTES:
        raise KnightsError(f"The opening book {path} is larger than the limit of 1 GiB.")


def _position_lines(path: Path) -> list[tuple[int, str]]:
    """Every line's shape is checked here; its legality when it is about to be used."""
    lines = []
    for number, line in enumerate(read_lines(path), 1):
        if _POSITION.match(line):
            lines.append((number, line))
        elif not _REMARK.match(line) and (lines or line.count("/") > 3):  # Else it is a title.
            raise KnightsError(f"{path}, line {number}: not a FEN or EPD position: {line[:90]}")
    return lines


def _position(path: Path, number: int, line: str, setup: MatchConfig) -> chess.Board:
    try:
        board = _playable(parse_position(line, chess960=setup.chess960), setup.chess960)
    except KnightsError as error:
        raise KnightsError(f"{path}, line {number}: {error}") from None
    if setup.cutechess:  # It reads only a line's first four fields.
        board.halfmove_clock, board.fullmove_number = 0, 1
    return board


def _line_of_play(game: RawGame, plies: int | None, chess960: bool) -> chess.Board:
    if chess960:
        game.tags["Variant"] = "Chess960"
    board = mainline(game, plies)
    try:
        return _playable(board, chess960)
    except KnightsError as error:
        raise PgnError(game, game.line, str(error)) from None


def _playable(board: chess.Board, chess960: bool) -> chess.Board:
    if board.chess960 and not chess960:
        raise KnightsError("this is a Chess960 opening, so the match needs --chess960")
    if not all(board.move_stack):
        raise KnightsError("the opening has a null move")
    if not any(board.generate_legal_moves()) or board.is_insufficient_material():
        raise KnightsError("the game is already over; --plies N shortens the lines of a PGN book")
    return board


def _is_polyglot(path: Path) -> bool:
    with path.open("rb") as file:
        has_zero_bytes = b"\0\0" in file.read(4096)
    if has_zero_bytes and path.stat().st_size % 16 == 0:
        import chess.polyglot

        with chess.polyglot.open_reader(path) as reader:
            if reader.get(chess.Board()):
                return True
    if has_zero_bytes and path.suffix.lower() == ".bin":
        raise KnightsError(
            f"{path} is not a whole Polyglot book with moves from the first position."
        )
    return False


def _polyglot_lines(
    path: Path, plies: int, chance: random.Random, chess960: bool
) -> Iterator[chess.Board]:
    """Every line of the book once, the likelier ones tending to come first."""
    import chess.polyglot

    spent: set[tuple[chess.Move, ...]] = set()
    with chess.polyglot.open_reader(path) as reader:
        while () not in spent:
            board = chess.Board(chess960=chess960)
            entries: Sequence[chess.polyglot.Entry] = []
            while len(board.move_stack) < plies:
                entries = list(reader.find_all(board))
                fresh = [each for each in entries if (*board.move_stack, each.move) not in spent]
                if not fresh:
                    break
                board.push(chance.choices(fresh, [each.weight for each in fresh])[0].move)
                entries = []
            spent.add(tuple(board.move_stack))
            if not entries and not board.is_game_over():
                yield board

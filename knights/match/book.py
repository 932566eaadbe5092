"""Opening books: EPD, FEN, PGN and Polyglot, told apart by their content."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import chess

from knights.files.archives import members
from knights.files.textfile import TextFile, read_lines
from knights.game.variant import STANDARD, Variant, find_variant, variant_of
from knights.match.settings.config import MatchConfig
from knights.pgn.positions import looks_like_position, parse_position
from knights.text.errors import KnightsError
from knights.text.language import _

if TYPE_CHECKING:  # The PGN reader is slow to import, and most books are EPD.
    from knights.pgn.split import RawGame

T = TypeVar("T")

MAX_BOOK_BYTES = 2**30
# Before game one, the openings that the match will use are replayed, within these bounds.
# Replaying a million would take minutes.
FEWEST_CHECKED, MOST_CHECKED = 100, 2000
POLYGLOT_PLIES = 16
_RANDOM_LINES = 200_000  # Four plies lead to some 72,000 positions.

_REMARK = re.compile(r"\s*+(?:[#;%]|//|\x1a|\Z)")
_FEN_COUNTERS = re.compile(r"\A(\s*+(?:\S++\s++){4}(?:\d\+\d\s++)?+)\d++(?!\+)(?:\s++\d++)?")
_RANK = r"[pnbrqkPNBRQK1-8~]{1,16}+"  # Crazyhouse marks a promoted piece with a tilde.
_POCKETS = r"(?:\[[a-zA-Z-]*+\]|/[a-zA-Z]*+)?"
_POSITION = re.compile(rf'\s*+"?(?:{_RANK}/){{7}}{_RANK}{_POCKETS}\s++[wb]\b')


class Opening(NamedTuple):
    fen: str = chess.STARTING_FEN
    moves: tuple[str, ...] = ()  # In UCI's notation.


class Book:
    """A match's openings, in the order of play. Past the last, they begin again."""

    def __init__(self, config: MatchConfig, games: int | None = None) -> None:
        self.skipped: list[str] = []  # Notices of openings that were left out.
        self._variant = config.variant
        self._problem: Callable[[chess.Board], str | None] | None = None
        self._has_left_out = False
        self._drops_repeats = config.conventions.drops_repeated_openings
        self._openings: list[Opening] = []
        self._positions: set[str] = set()
        self._unread = islice(_entries(config), config.conventions.openings_kept)
        used = MOST_CHECKED if games is None else -(-games // 2)
        for entry in islice(self._unread, max(FEWEST_CHECKED, min(used, MOST_CHECKED))):
            self._add(entry())
        if not self._openings:
            raise KnightsError(_("{path} holds no openings.").format(path=config.openings.path))

    def __getitem__(self, index: int) -> Opening:
        while len(self._openings) <= index and (entry := next(self._unread, None)):
            try:
                self._add(entry())
            except KnightsError as error:
                self.skipped.append(_("An opening is left out. {cause}").format(cause=error))
        if not self._openings:
            raise KnightsError(self.skipped[-1])
        return self._openings[index % len(self._openings)]

    def leave_out(self, problem: Callable[[chess.Board], str | None]) -> None:
        """Drop the openings whose first position has a `problem`, with one notice for all."""
        self._problem = problem
        self._openings = list(filter(self._suits_engines, self._openings))
        self[0]  # Raises now if none is left.

    def _suits_engines(self, opening: Opening) -> bool:
        problem = self._problem and self._problem(self._variant.board(opening.fen))
        if problem and not self._has_left_out:
            self._has_left_out = True
            notice = _("{problem}. Every such opening is left out.")
            self.skipped.append(notice.format(problem=problem))
        return not problem

    def _add(self, board: chess.Board) -> None:
        fen = board.fen()
        if self._drops_repeats:
            position = fen.rsplit(maxsplit=2)[0]  # Without the move counters.
            if position in self._positions:
                return
            self._positions.add(position)
        moves = tuple(move.uci() for move in board.move_stack)
        opening = Opening(board.root().fen() if moves else fen, moves)
        if self._suits_engines(opening):
            self._openings.append(opening)


def _entries(config: MatchConfig) -> Iterator[Callable[[], chess.Board]]:
    """For each opening, a function that replays it or raises what is wrong with it."""
    plan, variant = config.openings, config.variant
    seed = plan.seed or 0
    draws = config.conventions.draws(seed)

    def ordered(items: list[T], shuffled: bool = plan.shuffled) -> Iterator[T]:
        skipped = (plan.start - 1) % max(1, len(items))
        order = _shuffle(items, draws) if shuffled else iter(items)
        first = list(islice(order, skipped))
        yield from order
        yield from first

    path = Path(plan.path)
    if not plan.path:
        if not variant.shuffled:
            return _random_lines(draws, variant) if config.makes_openings else iter([variant.board])
        numbers = ordered(list(range(960)), shuffled=True)
        return (partial(variant.board_class.from_chess960_pos, number) for number in numbers)
    _check_file(path)
    if _is_polyglot(path):
        if not variant.orthodox:
            problem = _("A Polyglot book does not hold for {variant}; give an EPD or PGN book.")
            raise KnightsError(problem.format(variant=_(variant.title)))
        lines = _polyglot_lines(path, plan.plies or POLYGLOT_PLIES, random.Random(seed), variant)
        return (board.copy for board in islice(lines, plan.start - 1, None))
    _check_unpacked_size(path)
    if any(map(looks_like_position, islice(read_lines(path), 100))):
        positions = ordered(_position_lines(path))
        return (partial(_position, path, *line, config) for line in positions)
    games = ordered(_games(path))
    return (partial(_line_of_play, game, plan.plies, variant) for game in games)


def _shuffle(items: list[T], draws: Iterator[int]) -> Iterator[T]:
    """Fisher-Yates from the front, so that only as much is shuffled as is used."""
    for index, draw in zip(range(len(items)), draws, strict=False):
        other = index + draw % (len(items) - index)
        items[index], items[other] = items[other], items[index]
        yield items[index]


def _random_lines(draws: Iterator[int], variant: Variant) -> Iterator[Callable[[], chess.Board]]:
    for _line in range(_RANDOM_LINES):
        board = variant.board()
        for draw in islice(draws, 4):
            if moves := list(board.legal_moves):
                board.push(moves[draw % len(moves)])
        if not board.is_game_over():
            yield board.copy


def _check_file(path: Path) -> None:
    if not path.exists():
        raise KnightsError(_("The opening book {path} does not exist.").format(path=path))
    if not path.is_file():
        raise KnightsError(_("The opening book {path} is not a file.").format(path=path))
    _check_size(path, path.stat().st_size)


def _check_unpacked_size(path: Path) -> None:
    """Before any of it is kept: a book takes several times its size in memory."""
    with path.open("rb") as file:
        sizes = (len(piece) for _name, pieces in members(file, str(path)) for piece in pieces)
        for size in accumulate(sizes):
            _check_size(path, size)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BOOK_BYTES:
        raise KnightsError(
            _("The opening book {path} is larger than the limit of 1 GiB.").format(path=path)
        )


def _games(path: Path) -> list["RawGame"]:
    from knights.pgn.source import stream_games_or_positions

    with path.open("rb") as file:
        return list(stream_games_or_positions(TextFile(file, str(path), strict=False)))


def _position_lines(path: Path) -> list[tuple[int, str]]:
    """Every line's shape is checked here; its legality when it is about to be used."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(read_lines(path), 1):
        if _POSITION.match(line):
            lines.append((number, line))
        elif not _REMARK.match(line) and (lines or line.count("/") > 3):  # Else it is a title.
            raise KnightsError(
                _("{path}, line {number}: not a FEN or EPD position: {line}").format(
                    path=path, number=number, line=line[:90]
                )
            )
    return lines


def _position(path: Path, number: int, line: str, config: MatchConfig) -> chess.Board:
    if not config.conventions.reads_fen_counters:
        line = _FEN_COUNTERS.sub(r"\1", line)
    try:
        return _playable(parse_position(line, config.variant), config.variant)
    except KnightsError as error:
        raise KnightsError(
            _("{path}, line {number}: {error}").format(path=path, number=number, error=error)
        ) from None


def _line_of_play(game: "RawGame", plies: int | None, variant: Variant) -> chess.Board:
    from knights.pgn.replay import mainline
    from knights.pgn.split import PgnError

    if variant != STANDARD:
        own = find_variant(game.tags.get("Variant", ""))
        if not own or own.orthodox:  # Else `_playable` says which variant the match needs.
            game.tags["Variant"] = variant.pgn
    board = mainline(game, plies)
    try:
        return _playable(board, variant)
    except KnightsError as error:
        raise PgnError(game, game.line, str(error)) from None


def _playable(board: chess.Board, variant: Variant) -> chess.Board:
    if (own := variant_of(board)) != variant:
        raise KnightsError(
            _("this is a {title} opening, so the match needs --variant {name}").format(
                title=_(own.title), name=own.name
            )
        )
    if not all(board.move_stack):
        raise KnightsError(_("the opening has a null move"))
    if not any(board.generate_legal_moves()) or board.is_insufficient_material():
        raise KnightsError(
            _("the game is already over; --plies N shortens the lines of a PGN book")
        )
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
            _("{path} is not a whole Polyglot book with moves from the first position.").format(
                path=path
            )
        )
    return False


def _polyglot_lines(
    path: Path, plies: int, chance: random.Random, variant: Variant
) -> Iterator[chess.Board]:
    """Every line of the book once, the likelier ones tending to come first."""
    import chess.polyglot

    spent: set[tuple[chess.Move, ...]] = set()
    with chess.polyglot.open_reader(path) as reader:
        while () not in spent:
            board = variant.board()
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

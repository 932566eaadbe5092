"""The second stage of an import: replays the games of the backlog, and indexes their positions.

Each batch is one transaction, so after a kill the work goes on where it stopped.
"""

import struct
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from knights.game.opening_names import DEEPEST, NamedOpening, named_lines
from knights.game.position_keys import MOVE_BITS, epd_key, visits_of
from knights.game.quick_san import quick_visits
from knights.game.variant import STANDARD, variant_named
from knights.library.entry import details, make_entry
from knights.library.library import Library
from knights.pgn.replay import bare_moves, mainline
from knights.pgn.split import PgnError, RawGame, split_games
from knights.store.backlog import Backlog, Indexed, Waiting, pack_facts
from knights.store.database import DamagedError
from knights.store.listing import is_sketch
from knights.store.store import search_words
from knights.text.errors import KnightsError

BATCH_GAMES = 250
FOLD_WHILE_BUSY = 8192  # Games between two foldings. Each folding writes the whole segment.
FOLD_AT_REST = 64  # Recent games of one segment. Each answer looks through them all.

Replayer = Callable[[Iterable[list[Waiting]]], Iterator[list[Indexed]]]


class IndexProgress(NamedTuple):
    done: int
    total: int
    notices: list[str]  # What was wrong with games of the latest batch.
    mended: int  # In all batches so far.


def index_batch(games: list[Waiting], named: bool = True) -> list[Indexed]:
    """Needs no store, so any process can do it. `named` looks up their openings."""
    return [_index(game, named) for game in games]


def index_here(batches: Iterable[list[Waiting]]) -> Iterator[list[Indexed]]:
    return map(index_batch, batches)


def index_games(
    library: Library, replay: Replayer = index_here
) -> Generator[IndexProgress, None, None]:
    """Goes through the backlog once, and yields after each batch. Stop at any time."""
    library.store.expect_bulk()
    backlog = Backlog(library.store)
    sent: deque[list[Waiting]] = deque()

    def batches() -> Iterator[list[Waiting]]:
        last = 0
        while games := backlog.after(last, BATCH_GAMES):
            last = games[-1].id
            sent.append(games)
            yield with_texts(library, games)

    done, mended, total = 0, 0, backlog.size()
    for results in replay(batches()):
        settled = backlog.settle(sent.popleft(), results)
        _fold(library, FOLD_WHILE_BUSY)
        done += len(results)
        mended += sum(bool(game.notices) for game in settled)
        notices = [notice for game in settled for notice in game.notices]
        yield IndexProgress(done, max(done, total), notices, mended)
    _fold(library, FOLD_AT_REST)


def catch_up(library: Library) -> None:
    deque(index_games(library), maxlen=0)


def with_texts(library: Library, games: list[Waiting]) -> list[Waiting]:
    """A played game is indexed through its PGN, like any other."""

    def text(game: Waiting) -> str | None:
        try:
            return library.text(game.id)
        except DamagedError:
            raise
        except KnightsError:  # Deleted meanwhile, or of a variant that a later Knights plays.
            return None

    return [game if game.text else game._replace(text=text(game)) for game in games]


def _fold(library: Library, least: int) -> None:
    if Backlog(library.store).recent() >= least:
        from knights.store.segments import fold  # NumPy, which workers and few games do without.

        fold(library.store, FOLD_AT_REST)


def _index(game: Waiting, named: bool) -> Indexed:
    notices: list[str] = []
    mended = None
    try:
        raw = next(split_games(game.text or ""), None)
        if raw is None:
            return Indexed(game.id)
        moves = bare_moves(raw)
        visits = moves and quick_visits(moves)
        if not visits:
            visits = visits_of(mainline(_as_in_its_file(raw, game), notices=notices))
        if notices and game.moves is None:
            with suppress(PgnError):
                mended = make_entry(raw, notices=[])._asdict()
    except PgnError as error:
        return Indexed(game.id, notices=[str(error)])
    facts = white_elo, black_elo, eco, time_control, variant = details(raw.tags)
    opening = _opening(visits) if named else None
    words = [raw.tags.get("Opening", ""), str(opening or "")]
    if variant != STANDARD.name:
        words.append(variant_named(variant).pgn)
    if opening and not eco:
        facts = white_elo, black_elo, opening.eco, time_control, variant
    first = {visit >> MOVE_BITS: visit for visit in reversed(visits)}
    only_a_position = "FEN" in raw.tags and len(visits) == 1 and game.moves is None
    if only_a_position or is_sketch(game.kind, game.white, game.black, game.score):
        first = {}
    return Indexed(
        game.id,
        struct.pack(f"<{len(first)}Q", *first.values()),
        pack_facts(game, white_elo, black_elo),
        facts,
        opening.name if opening else "",
        search_words(*words).strip(),
        mended,
        notices,
    )


def _as_in_its_file(raw: RawGame, game: Waiting) -> RawGame:
    """For messages. The stored text has other line breaks, so they name the moves' first line."""
    if not game.origin:
        return replace(raw, number=game.id)
    source, number, line = game.origin
    movetext = raw.movetext.replace("\n", " ")
    return replace(
        raw, movetext=movetext, source=source, number=number, line=line, movetext_line=line
    )


def _opening(visits: list[int]) -> NamedOpening | None:
    openings = _openings()
    for visit in reversed(visits[: DEEPEST + 1]):
        if visit >> MOVE_BITS in openings:
            return openings[visit >> MOVE_BITS]
    return None


@cache
def _openings() -> dict[int, NamedOpening]:
    return {epd_key(line.epd) >> MOVE_BITS: line.opening for line in named_lines()}

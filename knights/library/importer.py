"""The first stage of an import: lists a file's games, a batch at a time, in bounded memory.

Moves that are spelled by the standard are trusted here. The indexer replays them afterwards.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from knights.files.textfile import TextFile, codec_of
from knights.library.entry import PreparedGame, bare_fingerprint, make_entry
from knights.library.library import Library
from knights.library.misread import first_difference, other_readings, with_signs
from knights.pgn.source import stream_games_or_positions
from knights.pgn.split import PgnError, RawGame
from knights.store.collections import collection_name
from knights.store.listing import highest_id
from knights.store.texts import Origin, Texts
from knights.text.errors import KnightsError
from knights.text.language import _

_BATCH_GAMES = 200
_LARGE_BATCH_GAMES = 800  # Once the first games are in view.
_BATCH_CHARACTERS = 500_000


class CheckedGame(NamedTuple):
    entry: PreparedGame
    notices: list[str]
    bare: bytes | None  # See `bare_fingerprint`.
    origin: Origin
    written: str  # See `with_signs`.


Checked = list[CheckedGame | str]  # Each game, or why it cannot be read.
Checker = Callable[[Iterable[list[RawGame]]], Iterator[Checked]]


@dataclass
class ImportCounts:
    added: int = 0
    duplicates: int = 0
    unreadable: int = 0
    bytes_read: int = 0
    mended: int = 0  # Games that were read in spite of a problem.
    # Of the duplicates that were stored in another encoding: those replaced, and those left.
    corrected: int = 0
    differing: int = 0
    difference: tuple[str, str] = ("", "")  # A word of one that was left, as stored and as read.
    encoding: str = ""
    # Those of the latest batch alone, as sentences with the game and line.
    problems: list[str] = field(default_factory=list)  # Why games are unreadable.
    notices: list[str] = field(default_factory=list)  # What was wrong with games that were kept.

    @property
    def games(self) -> int:
        return self.added + self.duplicates + self.unreadable


def check_batch(games: list[RawGame]) -> Checked:
    checked: Checked = []
    for game in games:
        notices: list[str] = []
        try:
            entry = make_entry(game, quick=True, notices=notices)
            origin = game.source, game.number, game.movetext_line
            bare, written = bare_fingerprint(game), with_signs(game, entry)
            checked.append(CheckedGame(entry, notices, bare, origin, written))
        except PgnError as error:
            checked.append(str(error))
    return checked


def check_here(batches: Iterable[list[RawGame]]) -> Iterator[Checked]:
    return map(check_batch, batches)


def import_games(
    library: Library,
    file: BinaryIO,
    source: str,
    check: Checker = check_here,
    encoding: str | None = None,
    collection: str = "",
    replace: bool = False,
) -> Iterator[ImportCounts]:
    """Yields the running tally after each stored batch. Stop at any time: what is stored stays.

    A game whose copy was read in another than `encoding` is skipped, or will `replace` it.
    A fault of the file as a whole is raised after the games before it have been stored.
    """
    tally, text = ImportCounts(), TextFile(file, source, encoding)
    collection = collection and collection_name(collection)
    known: list[int] = []  # Stored already, and still to join the collection.
    library.store.expect_bulk()
    library.fingerprint_played_games()
    touch = library.next_touch()
    faults: list[KnightsError] = []
    codec = codec_of(encoding) if encoding and highest_id(library.store) else None

    def batches() -> Iterator[list[RawGame]]:
        batch: list[RawGame] = []
        seen = characters = 0
        try:
            for game in stream_games_or_positions(text):
                seen += 1
                # Looking first pays in a file that is stored already. A FEN may be respelled.
                look = seen <= _BATCH_GAMES or tally.duplicates > tally.added or "FEN" in game.tags
                if look and not (game.preface or codec) and (game_id := library.holder(game)):
                    known.append(game_id)
                    tally.duplicates += 1
                else:
                    batch.append(game)
                    characters += len(game.movetext)
                size = _BATCH_GAMES if seen < _LARGE_BATCH_GAMES else _LARGE_BATCH_GAMES
                if seen % size == 0 or characters > _BATCH_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
        except KnightsError as error:
            faults.append(error)
        yield batch

    def is_left_out(game: CheckedGame) -> bool:
        stored = other_readings(library, game.entry, game.written, codec) if codec else {}
        if not stored:
            return False
        if replace and Texts(library.store).supersede(stored, game.entry._asdict()):
            tally.corrected += 1
            return False
        if not tally.differing:
            tally.difference = first_difference(stored[min(stored)], game.entry.pgn)
        tally.differing += 1
        known.extend(stored)
        return True

    for checked in check(batches()):
        games = [game for game in checked if isinstance(game, CheckedGame)]
        for game in games:
            if game.bare:
                library.complete(game.bare, game.entry)
        wanted = [(game.entry, game.origin) for game in games if not is_left_out(game)]
        added = library.add(wanted, touch, collection)
        if collection:
            library.collections.add(collection, known)
        known.clear()
        tally.notices = [notice for game in games for notice in game.notices]
        tally.mended += sum(bool(game.notices) for game in games)
        tally.problems = [problem for problem in checked if isinstance(problem, str)]
        tally.encoding = text.encoding
        tally.added += added
        tally.duplicates += len(games) - added
        tally.unreadable += len(tally.problems)
        tally.bytes_read = file.tell() if file.seekable() else 0
        yield tally
    if text.warning:
        tally.problems, tally.notices = [], [text.warning]
        yield tally
    if faults:
        raise faults[0]
    if not tally.games:
        message = _("{name} holds no game in PGN and no position in FEN or EPD")
        raise KnightsError(message.format(name=source))

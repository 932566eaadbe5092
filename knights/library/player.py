"""Which games are a player's, and which are the user's own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import chess

from knights.game.variant import STANDARD, variant_of
from knights.library.library import Library
from knights.library.training.mistakes import Finding, collect
from knights.pgn.replay import start_board
from knights.store import listing
from knights.store.listing import Listed, Query, is_sketch
from knights.store.names import name_words
from knights.store.players import seatings, with_fen, with_scores
from knights.store.schema import UNPLAYED
from knights.store.training import TrainingStore
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _


class GameSide(NamedTuple):
    game: Listed
    color: chess.Color

    @property
    def name(self) -> str:
        return self.game.white if self.color else self.game.black


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for "Müller, Zoë" and "zoe muller"."""
    return " ".join(name_words(name))


def games_of(library: Library, names: Iterable[str]) -> list[GameSide]:
    """Those in which exactly one side has one of these names."""
    by_key = {key: name for name in names if (key := name_key(name))}
    found = {}
    for name in by_key.values():
        for game in listing.listed(library.store, Query(player=name)):
            white, black = name_key(game.white) in by_key, name_key(game.black) in by_key
            if white != black and not is_sketch(game.kind, game.white, game.black, game.score):
                found[game.id] = GameSide(game, white)
    return list(found.values())


def without_puzzles(library: Library, games: Sequence[GameSide]) -> list[GameSide]:
    """A puzzle often bears the names and result of the game that it was taken from."""
    standard = (side.game for side in games if side.game.variant in ("", STANDARD.name))
    set_up = with_fen(library.store, [game.id for game in standard if game.kind in UNPLAYED])
    puzzles = set()
    for game_id in set_up:
        with suppress(KnightsError):  # It has been deleted meanwhile, or cannot be read.
            board = start_board(library.raw(game_id))
            if variant_of(board) is STANDARD and board.epd() != STANDARD.board().epd():
                puzzles.add(game_id)
    return [side for side in games if side.game.id not in puzzles]


class You:
    """The person who played here against an engine or online, and whoever has one of `names`."""

    def __init__(self, training: TrainingStore, name_in_settings: str) -> None:
        self._training = training
        self._name_in_settings = name_in_settings

    @property
    def names(self) -> list[str]:
        names = (self._name_in_settings, *self._training.own_names())
        return list({name_key(name): name for name in names if name_key(name)}.values())

    def is_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names)

    def claim(self, name: str) -> None:
        if not name_key(name):
            raise UsageError(_("Give a player's name."))
        self._training.claim(name)

    def disown(self, name: str) -> None:
        key = name_key(name)
        if key and key == name_key(self._name_in_settings):
            raise UsageError(_("{name} is your name in the settings.").format(name=name))
        same = [own for own in self._training.own_names() if name_key(own) == key]
        if not same:
            raise UsageError(_("{name} is not one of your names.").format(name=name))
        self._training.disown(same, key)

    def games(self, library: Library) -> list[GameSide]:
        """The latest first."""
        found = {side.game.id: side for side in games_of(library, self.names)}
        seated = dict(seatings(library.store))
        for game in library.describe(list(seated)):
            seating = seated[game.id]
            if seating.get("engine") or (seating.get("white") and seating.get("black")):
                found.pop(game.id, None)
            elif (color := _own_seat(game, seating)) is not None:
                found[game.id] = GameSide(game, color)
        return sorted(found.values(), key=lambda side: (side.game.started, side.game.id))[::-1]

    def findings(
        self, library: Library, games: Sequence[GameSide]
    ) -> Iterator[tuple[int, Finding | None]]:
        """Of those with scores, by id. Their mistakes become exercises on the way."""
        scored = with_scores(library.store, [side.game.id for side in games])
        for side in games:
            if (game_id := side.game.id) in scored:
                with suppress(KnightsError):  # It has been deleted meanwhile, or cannot be read.
                    player = name_key(side.name)
                    yield game_id, collect(library, self._training, game_id, side.color, player)


def unreviewed(library: Library, ids: Sequence[int]) -> list[int]:
    """Games in progress are left out, and so are those that have a whole review."""
    scored = with_scores(library.store, ids)
    return [
        game.id
        for game in library.describe(ids)
        if game.length and not game.unfinished
        if game.id not in scored or not _scored_throughout(library, game)
    ]


def _scored_throughout(library: Library, game: Listed) -> bool:
    """A quick count. A final mate has no score."""
    return library.text(game.id).count("[%eval") >= game.length - 1


def _own_seat(game: Listed, seating: dict[str, Any]) -> chess.Color | None:
    if seating.get("white") or seating.get("black"):  # An engine sat there.
        return not seating.get("white")
    handle = name_key(str(seating.get("handle", "")))
    white, black = name_key(game.white) == handle, name_key(game.black) == handle
    return white if white != black else None

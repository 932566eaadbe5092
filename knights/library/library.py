"""Finding, reading, annotating and deleting stored games."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from knights.library.entry import PreparedGame, fingerprint, make_entry
from knights.pgn.played import stored_text
from knights.pgn.replay import mainline
from knights.pgn.split import PgnError, RawGame, split_games
from knights.store import Store, listing
from knights.store.collections import Collections
from knights.store.listing import EVENTS, EVERYTHING, Listed, Query
from knights.store.schema import ANALYSIS, UNPLAYED
from knights.store.texts import Origin, Texts
from knights.text.errors import KnightsError
from knights.text.language import _

_BATCH = 500  # Games to a transaction, which a move in play may have to wait for.


class Library:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.collections = Collections(store)
        self._texts = Texts(store)

    def find(self, query: Query = EVERYTHING) -> list[int]:
        """The ids of the matching games."""
        return listing.find(self.store, query)

    def describe(self, ids: Sequence[int]) -> Iterator[Listed]:
        """In the order given, without those that have been deleted meanwhile."""
        return listing.describe(self.store, ids)

    def text(self, game_id: int) -> str:
        """The game as PGN, with its annotations."""
        return self._texts.text(game_id) or self._played_text(game_id)

    def raw(self, game_id: int) -> RawGame:
        game = _only_game(self.text(game_id))
        game.number = game_id  # For messages.
        return game

    def save(self, text: str, game_id: int | None = None) -> int:
        """Keeps an annotated game, and returns its id.

        The moves of a played or imported game never change: with others, it becomes an analysis.
        """
        game = _only_game(text)
        columns = make_entry(game)._asdict()
        listed = next(self.describe([game_id]), None) if game_id else None
        if listed and listed.kind == ANALYSIS:
            self._texts.rewrite({listed.id: columns}, self.next_touch())
        elif listed and _same_moves(original := self.raw(listed.id), game):
            if columns["event"] == EVENTS.get(listed.kind):
                columns["event"] = ""  # So that it is still shown in the user's language.
            self._texts.annotate(listed.id, columns, _fingerprint(original))
        else:
            return self._texts.add_analysis(columns)
        return listed.id

    def set_tags(self, game_id: int, tags: Mapping[str, str]) -> None:
        """Such as the names, event, date or result. An empty value removes a tag."""
        from knights.pgn.tree import parse_game, tree_text

        game = parse_game(self.raw(game_id), notices=[])
        if not self._texts.is_settled(game_id):
            raise KnightsError(_("game {id} is not over yet").format(id=game_id))
        for name, value in tags.items():
            if value:
                game.headers[name] = value
            else:
                game.headers.pop(name, None)
        self.save(tree_text(game), game_id)

    def delete(self, ids: Sequence[int]) -> None:
        for start in range(0, len(ids), _BATCH):
            began = time.monotonic()
            self._texts.delete(ids[start : start + _BATCH])
            # SQLite has no queue for writers: without gaps, a game in play could not store a move.
            time.sleep(time.monotonic() - began)

    def list_salvaged_games(self) -> None:
        """Gives names, dates and results back to the games of which a repair found only texts."""
        ids = self._texts.unlisted()
        for start in range(0, len(ids), _BATCH):
            games = {}
            for game_id in ids[start : start + _BATCH]:
                with suppress(PgnError):
                    games[game_id] = make_entry(self.raw(game_id), quick=True)._asdict()
            with suppress(KnightsError):  # A file that is locked or read-only can wait.
                self._texts.rewrite(games, touch=0)

    # For the importer.

    def holder(self, game: RawGame) -> int | None:
        """A quick look, which finds a game unless it had to be respelled on its way in."""
        return self._texts.holder(_fingerprint(game))

    def add(
        self, entries: Iterable[tuple[PreparedGame, Origin]], touch: int, collection: str
    ) -> int:
        """Stores those that are new, in one transaction, and returns how many they were."""
        games = [(entry._asdict(), origin) for entry, origin in entries]
        return self._texts.add_imported(games, touch, collection) if games else 0

    def complete(self, bare: bytes, entry: PreparedGame) -> bool:
        """Gives an imported game the notes that it was stored without.

        False unless a game is stored, and is unchanged, with the fingerprint `bare`.
        """
        game_id = self._texts.holder(bare)
        text = self._texts.text(game_id) if game_id else None
        if not (game_id and text and _fingerprint(_only_game(text)) == bare):
            return False
        return self._texts.complete(game_id, entry._asdict(), text)

    def next_touch(self) -> int:
        return self._texts.next_touch()

    def fingerprint_played_games(self) -> None:
        """Lets an export of one's own games come back as duplicates. Play does not pay for this."""
        found = {}
        for game_id in self._texts.without_fingerprint():
            with suppress(KnightsError):  # One that cannot be read has no export either.
                found[game_id] = _fingerprint(self.raw(game_id))
        if found:
            self._texts.remember(found)

    def _played_text(self, game_id: int) -> str:
        if any(game.kind in UNPLAYED for game in self.describe([game_id])):
            raise self.store.damaged()  # Such a game is nothing but its text.
        stored = self.store.load(game_id)
        return stored_text(stored, {"Event": EVENTS.get(stored.kind, "?"), "Round": "-"})


def _only_game(text: str) -> RawGame:
    [game] = split_games(text)
    return game


def _fingerprint(game: RawGame) -> bytes:
    return fingerprint(game.tags, game.movetext)


def _same_moves(one: RawGame, other: RawGame) -> bool:
    first, second = mainline(one, notices=[]), mainline(other, notices=[])
    return first.move_stack == second.move_stack and first.root() == second.root()

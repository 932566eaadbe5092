"""Asks the position index which games reach a position, and what was played there."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knights.game.position_keys import MOVE_BITS
from knights.store.backlog import Backlog, Indexed, Waiting, name_key
from knights.store.collections import Collections
from knights.store.names import name_words, names_meant
from knights.store.segments import (
    BUCKET_BITS,
    CODE_BITS,
    FACTS,
    KEY_SHIFT,
    PLACE_BITS,
    PLACES,
    WORD,
    Array,
    checking,
    unpack,
)
from knights.store.store import Store

MOST_REPLAYED = 50  # Games of the backlog that are replayed for an answer, such as one in play.
# One addition counts four things, in 16 bits each: White's wins, Black's, draws and rated games.
_BY_OUTCOME = np.array([0, 1, 1 << 16, 1 << 32, 0], np.int64)
_RATED = 1 << 48


class Scope(NamedTuple):
    collection: str = ""
    player: str = ""  # See `names_meant`.
    color: bool | None = None  # The player's; True is White.


@dataclass(slots=True)
class Outcomes:
    games: int = 0
    white: int = 0
    black: int = 0
    draws: int = 0
    rated: int = 0  # Games in which the side to move has a rating.
    ratings: int = 0  # Their sum.


@dataclass
class Reached:
    moves: defaultdict[int, Outcomes] = field(default_factory=lambda: defaultdict(Outcomes))
    ids: list[int] = field(default_factory=list)  # The latest first.
    players: list[str] = field(default_factory=list)
    unindexed: int = 0


class _Roster:
    """Some games' facts by their place, ready to be added up."""

    def __init__(self, ids: Array, facts: Array) -> None:
        self.ids = ids
        self.stored = facts["outcome"] > 0
        self.present = self.stored  # Less those that have changed since.
        # These are by colour.
        self.names = facts["black"].copy(), facts["white"].copy()
        self.elos = facts["black_elo"].astype(np.int32), facts["white_elo"].astype(np.int32)
        self.counts = [_BY_OUTCOME[facts["outcome"]] + (elos > 0) * _RATED for elos in self.elos]

    def playing(self, keys: Array, color: bool) -> Array:
        found: Array = np.isin(self.names[color], keys, kind="sort") & self.present
        return found


class _Players(NamedTuple):
    names: list[str]
    games: dict[_Roster, dict[bool | None, Array]]  # Which places are theirs, by colour.


class PositionIndex:
    """It keeps what it has read until the file changes. `replay` indexes games of the backlog."""

    def __init__(self, store: Store, replay: Callable[[list[Waiting]], list[Indexed]]) -> None:
        self._store, self._replay = store, replay
        self._version: object = None
        self._segments: dict[int, tuple[int, _Roster]] = {}  # With their stamps.

    def reached(self, key: int, turn: bool, scope: Scope, limit: int) -> Reached:
        with self._store.snapshot() as cursor, checking(self._store):
            self._read_changes(cursor)
            reached = Reached(unindexed=self._unindexed)
            players = self._players(cursor, scope.player) if scope.player.strip() else None
            reached.players = players.names if players else []
            members = self._members(cursor, scope.collection) if scope.collection else None
            latest: list[int] = []
            for roster, codes, places in self._hits(cursor, key):
                wanted = players.games[roster][scope.color] if players else roster.present
                if members is not None:
                    wanted = wanted & members.take(roster.ids, mode="clip")
                if wanted is not roster.stored:
                    kept = np.flatnonzero(wanted.take(places))
                    codes, places = codes[kept], places[kept]
                if len(places):
                    counts, elos = roster.counts[turn].take(places), roster.elos[turn].take(places)
                    _add_up(reached.moves, codes, counts, elos)
                    if len(latest) < limit:
                        ids = roster.ids.take(places)
                        ids.partition(max(len(ids) - limit, 0))
                        found = reached.ids if roster is self._recent else latest
                        found.extend(ids[-limit:].tolist())
            reached.ids = sorted(reached.ids + latest, reverse=True)[:limit]
            return reached

    def _hits(self, cursor: sqlite3.Cursor, key: int) -> Iterator[tuple[_Roster, Array, Array]]:
        """The moves' codes in order, below key bits that are all alike, with the games' places."""
        found = np.flatnonzero(self._visits >> MOVE_BITS == key >> MOVE_BITS)
        if len(found):
            codes = self._visits[found] & ((1 << CODE_BITS) - 1)
            order = np.argsort(codes)
            yield self._recent, codes[order], self._ends.searchsorted(found[order], "right")
        first = (key << BUCKET_BITS) % 2**64 >> KEY_SHIFT << KEY_SHIFT
        bounds = np.array([first, first | ((1 << KEY_SHIFT) - 1)], np.uint64)
        for segment, (_stamp, roster) in self._segments.items():
            bucket = segment << BUCKET_BITS | key >> (64 - BUCKET_BITS)
            row = cursor.execute("SELECT visits FROM buckets WHERE id = ?", (bucket,)).fetchone()
            words = np.frombuffer(row[0] if row else b"", WORD)
            start, end = words.searchsorted(bounds[0]), words.searchsorted(bounds[1], "right")
            if start < end:
                low = words[start:end].view("<i8")
                yield roster, low >> PLACE_BITS, low & (PLACES - 1)

    def _read_changes(self, cursor: sqlite3.Cursor) -> None:
        stamps = cursor.execute("SELECT id, stamp FROM segments ORDER BY id DESC").fetchall()
        version = cursor.execute("PRAGMA data_version").fetchone(), cursor.connection.total_changes
        if version == self._version:
            return
        self._segments = {each: self._segment(cursor, each, stamp) for each, stamp in stamps}
        rows = cursor.execute("SELECT * FROM recent").fetchall()
        overridden = np.array([row[0] for row in rows], np.int64)
        for segment, (_stamp, roster) in self._segments.items():
            places = overridden[overridden >> PLACE_BITS == segment] % PLACES
            roster.present = roster.stored
            if len(places := places[places < len(roster.ids)]):
                roster.present = roster.stored.copy()
                roster.present[places] = False
        backlog = Backlog(self._store)
        waiting = backlog.latest(MOST_REPLAYED)
        rows += [(game.id, game.facts, game.visits) for game in self._replay(waiting)]
        ids, facts, self._visits, lengths = unpack([row for row in rows if row[1]])
        self._recent, self._ends = _Roster(ids, facts), lengths.cumsum()
        self._waiting_names = {name for game in waiting for name in (game.white, game.black)}
        self._unindexed = backlog.size() - len(waiting)
        self._meant: dict[str, _Players] = {}
        self._collected: dict[str, Array] = {}
        self._version = version

    def _segment(self, cursor: sqlite3.Cursor, segment: int, stamp: int) -> tuple[int, _Roster]:
        if segment in self._segments and self._segments[segment][0] == stamp:
            return self._segments[segment]
        [stored] = cursor.execute("SELECT facts FROM segments WHERE id = ?", (segment,)).fetchone()
        facts = np.frombuffer(stored, FACTS)
        return stamp, _Roster(np.arange(len(facts)) + segment * PLACES, facts)

    def _players(self, cursor: sqlite3.Cursor, typed: str) -> _Players:
        if typed not in self._meant:
            words = name_words(typed)
            select = "SELECT name FROM indexed_names WHERE instr(words, ?)"
            rows = cursor.execute(select, (max(words, key=len, default=""),))
            names = self._waiting_names.union(name for (name,) in rows)
            named = {name_key(each): each for each in names if set(words) <= set(name_words(each))}
            games = self._games_of(list(named))
            # The table keeps a name after its last game has gone.
            playing = {
                named[key]
                for roster, places in games.items()
                for color in (False, True)
                for key in roster.names[color][places[color]].tolist()
            }
            meant = names_meant(typed, playing)
            if len(meant) < len(playing):
                games = self._games_of([name_key(name) for name in meant])
            self._meant = {typed: _Players(meant, games)}
        return self._meant[typed]

    def _games_of(self, keys: list[int]) -> dict[_Roster, dict[bool | None, Array]]:
        wanted, games = np.array(keys, np.int64), dict[_Roster, dict[bool | None, Array]]()
        for roster in (self._recent, *(roster for _stamp, roster in self._segments.values())):
            white, black = roster.playing(wanted, True), roster.playing(wanted, False)
            games[roster] = {True: white, False: black, None: white | black}
        return games

    def _members(self, cursor: sqlite3.Cursor, collection: str) -> Array:
        """By game id, and false at the end for all later ones."""
        if collection not in self._collected:
            name = Collections(self._store).existing(collection)
            select = "SELECT group_concat(game) FROM collected WHERE name = ?"
            ids = np.fromstring(cursor.execute(select, (name,)).fetchone()[0], np.int64, sep=",")
            members = np.zeros(ids.max() + 2, bool)
            members[ids] = True
            self._collected = {collection: members}
        return self._collected[collection]


def _add_up(moves: dict[int, Outcomes], codes: Array, counts: Array, elos: Array) -> None:
    starts = np.concatenate(([0], np.flatnonzero(codes[1:] != codes[:-1]) + 1))
    sums = (np.add.reduceat(each, starts, dtype=each.dtype).tolist() for each in (counts, elos))
    spans = pairwise([*starts.tolist(), len(codes)])
    for code, (start, end), count, ratings in zip(
        codes[starts].tolist(), spans, *sums, strict=True
    ):
        outcomes = moves[code & ((1 << CODE_BITS) - 1)]
        outcomes.games += end - start
        outcomes.white += count & 0xFFFF
        outcomes.black += count >> 16 & 0xFFFF
        outcomes.draws += count >> 32 & 0xFFFF
        outcomes.rated += count >> 48 & 0xFFFF
        outcomes.ratings += ratings

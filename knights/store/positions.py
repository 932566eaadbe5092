"""Asks the position index which games reach a position, and what was played there."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from knights.game.position_keys import MOVE_BITS
from knights.store.backlog import Backlog, Indexed, Waiting, name_key
from knights.store.collections import Collections
from knights.store.names import clues, may_mean, names_meant
from knights.store.segments import (
    BUCKET_BITS,
    CODE_MASK,
    FACTS,
    PLACE_BITS,
    PLACES,
    WORD,
    Array,
    FactSums,
    MoveTotal,
    checking,
    codes_and_places,
    stored_totals,
    unpack,
    words_of,
)
from knights.store.store import Store

MOST_REPLAYED = 50  # Games of the backlog that are replayed for an answer, such as one in play.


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
        self.names = facts["black"].copy(), facts["white"].copy()  # By colour.
        self.sums = FactSums(facts)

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
            totals = stored_totals(cursor, key, turn) if not players and members is None else {}
            for segment, roster in self._rosters():
                if segment in totals and roster.present is roster.stored and len(latest) >= limit:
                    _add(reached.moves, totals[segment])
                    continue
                codes, places = self._hits(cursor, segment, key)
                if not len(places):
                    continue
                wanted = players.games[roster][scope.color] if players else roster.present
                if members is not None:
                    wanted = wanted & members.take(roster.ids, mode="clip")
                if wanted is not roster.stored:
                    kept = np.flatnonzero(wanted.take(places))
                    codes, places = codes[kept], places[kept]
                if len(places):
                    _add(reached.moves, roster.sums.by_move(codes, places, turn))
                    if len(latest) < limit:
                        ids = roster.ids.take(places)
                        ids.partition(max(len(ids) - limit, 0))
                        found = reached.ids if segment is None else latest
                        found.extend(ids[-limit:].tolist())
            reached.ids = sorted(reached.ids + latest, reverse=True)[:limit]
            return reached

    def _rosters(self) -> Iterator[tuple[int | None, _Roster]]:
        """The recent games, which have no segment, and then the segments from the last."""
        yield None, self._recent
        for segment, (_stamp, roster) in self._segments.items():
            yield segment, roster

    def _hits(self, cursor: sqlite3.Cursor, segment: int | None, key: int) -> tuple[Array, Array]:
        """The moves' codes in order, with the games' places."""
        if segment is None:
            found = np.flatnonzero(self._visits >> MOVE_BITS == key >> MOVE_BITS)
            codes = self._visits[found].view("<i8") & CODE_MASK
            order = np.argsort(codes)
            return codes[order], self._ends.searchsorted(found[order], "right")
        bucket = segment << BUCKET_BITS | key >> (64 - BUCKET_BITS)
        row = cursor.execute("SELECT visits FROM buckets WHERE id = ?", (bucket,)).fetchone()
        words = np.frombuffer(row[0] if row else b"", WORD)
        return codes_and_places(words_of(words, (key << BUCKET_BITS) % 2**64))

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
            select = "SELECT name FROM indexed_names WHERE instr(words, ?)"
            found = (name for clue in clues(typed) for (name,) in cursor.execute(select, (clue,)))
            names = self._waiting_names.union(found)
            named = {name_key(each): each for each in names if may_mean(typed, each)}
            games = self._games_of(list(named))
            # The table keeps a name after its last game has gone.
            playing = Counter(
                named[key]
                for roster, places in games.items()
                for color in (False, True)
                for key in roster.names[color][places[color]].tolist()
            )
            meant = names_meant(typed, playing)
            if len(meant) < len(playing):
                games = self._games_of([name_key(name) for name in meant])
            self._meant = {typed: _Players(meant, games)}
        return self._meant[typed]

    def _games_of(self, keys: list[int]) -> dict[_Roster, dict[bool | None, Array]]:
        wanted, games = np.array(keys, np.int64), dict[_Roster, dict[bool | None, Array]]()
        for _segment, roster in self._rosters():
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


def _add(moves: dict[int, Outcomes], totals: Iterable[MoveTotal]) -> None:
    for code, games, counts, ratings in totals:
        outcomes = moves[code]
        outcomes.games += games
        outcomes.white += counts & 0xFFFF
        outcomes.black += counts >> 16 & 0xFFFF
        outcomes.draws += counts >> 32 & 0xFFFF
        outcomes.rated += counts >> 48 & 0xFFFF
        outcomes.ratings += ratings

"""How the position index is laid out, and how newly indexed games are sorted into it.

A game is first a row of `recent`, which overrides whatever older form of it a segment holds; a row
without facts says that it no longer counts. Enough such rows are folded into their segment, which
covers a range of game ids. A segment has one bucket for each value of a key's first bits. A bucket
is a sorted array of 64-bit words, each of more key bits, the move, and the game's place.
For a position that is crowded in a segment, `totals` holds what its words add up to.
"""

import secrets
import sqlite3
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knights.store.store import Store

BUCKET_BITS, CODE_BITS, PLACE_BITS = 10, 15, 15
PLACES = 1 << PLACE_BITS
CODE_MASK = (1 << CODE_BITS) - 1
CROWDED = 500  # Games of a segment in one position.
KEY_SHIFT = CODE_BITS + PLACE_BITS  # Where the key begins in a word.
WORD = np.dtype("<u8")
# As `backlog.FACTS` packs them. An outcome of 0 is a place without a game.
FACTS = np.dtype(
    {
        "names": ["white", "black", "white_elo", "black_elo", "outcome"],
        "formats": ["<i8", "<i8", "<u2", "<u2", "u1"],
    }
)
Array = NDArray[Any]
RecentRow = tuple[int, bytes, bytes]  # A game's id, facts and visits.
MoveTotal = tuple[int, int, int, int]  # A move's code, its games, their counts and their ratings.
_TOTAL = struct.Struct("<HHqi")
# One addition counts four things, in 16 bits each: White's wins, Black's, draws and rated games.
_BY_OUTCOME = np.array([0, 1, 1 << 16, 1 << 32, 0], np.int64)
_RATED = 1 << 48


class FactSums:
    """Adds up the facts of at most a segment's number of games."""

    def __init__(self, facts: Array) -> None:
        # Both are by colour.
        self._elos = facts["black_elo"].astype(np.int32), facts["white_elo"].astype(np.int32)
        self._counts = [_BY_OUTCOME[facts["outcome"]] + (elos > 0) * _RATED for elos in self._elos]

    def by_move(self, codes: Array, places: Array, turn: bool) -> Iterator[MoveTotal]:
        """`codes` are in order, and not empty. The ratings are those of the side to move."""
        starts = np.concatenate(([0], np.flatnonzero(codes[1:] != codes[:-1]) + 1))
        counts, ratings = (
            np.add.reduceat(each.take(places), starts, dtype=each.dtype).tolist()
            for each in (self._counts[turn], self._elos[turn])
        )
        games = [end - start for start, end in pairwise([*starts.tolist(), len(codes)])]
        return zip(codes[starts].tolist(), games, counts, ratings, strict=True)


def words_of(bucket: Array, word: int) -> Array:
    """Those with the same key as this one."""
    bounds = np.array([word & -(1 << KEY_SHIFT), word | ((1 << KEY_SHIFT) - 1)], np.uint64)
    return bucket[bucket.searchsorted(bounds[0]) : bucket.searchsorted(bounds[1], "right")]


def codes_and_places(words: Array) -> tuple[Array, Array]:
    signed = words.view("<i8")
    return signed >> PLACE_BITS & CODE_MASK, signed & (PLACES - 1)


def stored_totals(cursor: sqlite3.Cursor, key: int, turn: bool) -> dict[int, Iterator[MoveTotal]]:
    """By segment, for those in which the position is crowded."""
    select = "SELECT segment, moves FROM totals WHERE key = ? AND turn = ?"
    rows = cursor.execute(select, (key >> (KEY_SHIFT - BUCKET_BITS), turn)).fetchall()
    return {segment: _TOTAL.iter_unpack(moves) for segment, moves in rows}


def fold(store: Store, least: int) -> None:
    """Each segment with at least this many recent games takes them in, in one transaction."""
    select = f"SELECT game >> {PLACE_BITS} FROM recent GROUP BY 1 HAVING count(*) >= ?"
    with store.failing_as("read"):
        segments = [segment for (segment,) in store.database.execute(select, (least,))]
    for segment in segments:
        with store.transaction() as database, checking(store):
            _fold(database, segment)


@contextmanager
def checking(store: Store) -> Iterator[None]:
    """SQLite does not notice changed bytes in an array; NumPy may."""
    try:
        yield
    except (ValueError, IndexError, TypeError, struct.error) as error:
        raise store.damaged() from error


def unpack(rows: Sequence[RecentRow]) -> tuple[Array, Array, Array, Array]:
    """The games' ids and facts, all their visits, and how many of those each game has."""
    return (
        np.array([row[0] for row in rows], np.int64),
        np.frombuffer(b"".join(row[1] for row in rows), FACTS),
        np.frombuffer(b"".join(row[2] for row in rows), WORD),
        np.array([len(row[2]) // WORD.itemsize for row in rows], np.int64),
    )


def _fold(database: sqlite3.Connection, segment: int) -> None:
    span = segment * PLACES, (segment + 1) * PLACES - 1
    rows = database.execute("SELECT * FROM recent WHERE game BETWEEN ? AND ?", span).fetchall()
    places = np.array([row[0] % PLACES for row in rows], np.int64)
    ids, new_facts, visits, lengths = unpack([row for row in rows if row[1]])
    del rows

    facts = np.zeros(PLACES, FACTS)
    for (stored,) in database.execute("SELECT facts FROM segments WHERE id = ?", (segment,)):
        facts[: len(stored) // FACTS.itemsize] = np.frombuffer(stored, FACTS)
    outdated = np.zeros(PLACES, bool)
    outdated[places] = facts["outcome"][places] > 0
    any_outdated = outdated.any()
    facts[places] = 0
    facts[ids % PLACES] = new_facts
    used = np.flatnonzero(facts["outcome"]).max(initial=-1) + 1
    stored = segment, secrets.randbits(63), facts[:used].tobytes()
    database.execute("REPLACE INTO segments VALUES (?, ?, ?)", stored)
    if any_outdated:  # Every bucket is then written anew.
        database.execute("DELETE FROM totals WHERE segment = ?", (segment,))
    sums = FactSums(facts)

    for bucket, words in enumerate(_by_bucket(visits, (ids % PLACES).astype(WORD), lengths)):
        if not (len(words) or any_outdated):
            continue
        bucket_id = segment << BUCKET_BITS | bucket
        row = database.execute("SELECT visits FROM buckets WHERE id = ?", (bucket_id,)).fetchone()
        kept = np.frombuffer(row[0] if row else b"", WORD)
        if any_outdated:
            kept = kept[~outdated[kept & (PLACES - 1)]]
        merged = np.sort(np.concatenate((kept, words))).astype(WORD, copy=False)
        database.execute("REPLACE INTO buckets VALUES (?, ?)", (bucket_id, merged.tobytes()))
        for key, turn, moves in _totals(bucket, merged, sums):
            database.execute("REPLACE INTO totals VALUES (?, ?, ?, ?)", (key, turn, segment, moves))
    database.execute("DELETE FROM recent WHERE game BETWEEN ? AND ?", span)


def _totals(bucket: int, words: Array, sums: FactSums) -> Iterator[tuple[int, bool, bytes]]:
    """For either side to move, which a key does not tell."""
    keys = words >> KEY_SHIFT
    later = keys[CROWDED - 1 :]
    for key in set(later[later == keys[: len(later)]].tolist()):
        codes, places = codes_and_places(words_of(words, key << KEY_SHIFT))
        for turn in (False, True):
            moves = b"".join(_TOTAL.pack(*each) for each in sums.by_move(codes, places, turn))
            yield bucket << (64 - KEY_SHIFT) | key, turn, moves


def _by_bucket(visits: Array, places: Array, lengths: Array) -> list[Array]:
    buckets = (visits >> (64 - BUCKET_BITS)).astype(np.uint16)
    words = visits << BUCKET_BITS >> KEY_SHIFT << KEY_SHIFT
    words |= (visits & CODE_MASK) << PLACE_BITS
    words |= np.repeat(places, lengths)
    ends = np.bincount(buckets, minlength=1 << BUCKET_BITS).cumsum()
    return np.split(words[np.argsort(buckets, kind="stable")], ends[:-1])

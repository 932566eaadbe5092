"""How the position index is laid out, and how newly indexed games are sorted into it.

A game is first a row of `recent`, which overrides whatever older form of it a segment holds; a row
without facts says that it no longer counts. Enough such rows are folded into their segment, which
covers a range of game ids. A segment has one bucket for each value of a key's first bits. A bucket
is a sorted array of 64-bit words, each of more key bits, the move, and the game's place.
"""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knights.store.store import Store

BUCKET_BITS, CODE_BITS, PLACE_BITS = 10, 15, 15
PLACES = 1 << PLACE_BITS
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
    except (ValueError, IndexError, TypeError) as error:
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
    database.execute("DELETE FROM recent WHERE game BETWEEN ? AND ?", span)


def _by_bucket(visits: Array, places: Array, lengths: Array) -> list[Array]:
    buckets = (visits >> (64 - BUCKET_BITS)).astype(np.uint16)
    words = visits << BUCKET_BITS >> KEY_SHIFT << KEY_SHIFT
    words |= (visits & ((1 << CODE_BITS) - 1)) << PLACE_BITS
    words |= np.repeat(places, lengths)
    ends = np.bincount(buckets, minlength=1 << BUCKET_BITS).cumsum()
    return np.split(words[np.argsort(buckets, kind="stable")], ends[:-1])

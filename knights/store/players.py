"""What a player's page asks of the stored games, beyond their listing."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from knights.store.schema import PLAYED
from knights.store.store import Store


def seatings(store: Store) -> Iterator[tuple[int, dict[str, Any]]]:
    """Of the games that were played here: who sat where."""
    select = f"SELECT id, seating FROM games WHERE {PLAYED} AND json_valid(seating)"
    with store.failing_as("read"):
        rows = store.database.execute(select).fetchall()
    return ((game_id, json.loads(seating)) for game_id, seating in rows)


def with_scores(store: Store, ids: Sequence[int]) -> set[int]:
    """Those whose notes hold an engine's scores, as a reviewed game's do."""
    return _holding(store, ids, "[%eval")


def with_fen(store: Store, ids: Sequence[int]) -> set[int]:
    """Those whose text has a FEN tag."""
    return _holding(store, ids, '\n[FEN "')


def _holding(store: Store, ids: Sequence[int], text: str) -> set[int]:
    select = """SELECT game FROM texts
        WHERE game IN (SELECT value FROM json_each(?)) AND instr(pgn, ?)"""
    with store.failing_as("read"):
        return {game_id for (game_id,) in store.database.execute(select, [json.dumps(ids), text])}

"""Finds played games by what their host noted about them, without replaying any."""

import json
from contextlib import suppress
from typing import Any

from knights.store.schema import PLAYED
from knights.store.store import Store


def seatings(store: Store, kind: str, *, unfinished: bool) -> dict[int, dict[str, Any]]:
    """By id, those of this kind that are unfinished, or else those that are over."""
    condition = "unfinished" if unfinished else f"{PLAYED} AND NOT unfinished"
    found = {}
    with store.failing_as("read"):
        query = f"SELECT id, seating FROM games WHERE {condition} AND kind = ?"
        for row in store.database.execute(query, (kind,)):
            with suppress(ValueError, TypeError):
                found[row["id"]] = dict(json.loads(row["seating"]))
    return found

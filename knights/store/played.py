"""A played game as rows, and back.

The JSON is the standard library's, which can write an untimed game's `Infinity`. msgspec is
imported where it is used, for the window opens on a new game without it.
"""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, TypedDict

from chess import Move

from knights.game import Game, Ply, Terms
from knights.game.result import Result
from knights.game.thought import Thought
from knights.game.timecontrol import TimeControl
from knights.game.variant import variant_named


class _StoredTerms(TypedDict):
    fen: str
    variant: str
    white_clock: TimeControl
    black_clock: TimeControl


def terms_json(terms: Terms) -> str:
    import msgspec

    stored = _StoredTerms(
        fen=terms.fen,
        variant=terms.variant.name,
        white_clock=terms.white_clock,
        black_clock=terms.black_clock,
    )
    return json.dumps(msgspec.to_builtins(stored))


def result_json(result: Result | None) -> str | None:
    import msgspec

    return json.dumps(msgspec.to_builtins(result)) if result else None


def ply_columns(ply: Ply) -> tuple[object, ...]:
    score, depth = (ply.thought.score, ply.thought.depth) if ply.thought else (None, None)
    return ply.uci, ply.spent, ply.clock, ply.book, score, depth, ply.added


def game_from(row: sqlite3.Row, plies: Sequence[sqlite3.Row]) -> tuple[Game, dict[str, Any]]:
    """With its seating. Raises `ValueError` if the rows are not those of a whole game."""
    import msgspec

    if len(plies) != row["length"]:
        raise ValueError("moves are missing")
    try:
        game = _replayed(msgspec.convert(json.loads(row["terms"]), _StoredTerms), plies)
        if row["result"] and not row["unfinished"]:
            game.result = msgspec.convert(json.loads(row["result"]), Result)
        seating = msgspec.convert(json.loads(row["seating"]), dict[str, Any])
    except (TypeError, msgspec.ValidationError) as error:
        raise ValueError(error) from error
    game.id = row["id"]
    game.time_left = row["white_left"], row["black_left"]
    game.added = [row["black_added"], row["white_added"]]
    return game, seating


def _replayed(terms: _StoredTerms, plies: Sequence[sqlite3.Row]) -> Game:
    variant = variant_named(terms["variant"])
    game = Game(Terms(terms["fen"], variant, terms["white_clock"], terms["black_clock"]))
    for stored in plies:
        ply = game.push(Move.from_uci(stored["move"]))
        ply.spent, ply.clock, ply.added = stored["spent"], stored["clock"], stored["added"]
        ply.book = bool(stored["book"])
        if stored["score"] is not None:
            ply.thought = Thought(stored["score"], stored["depth"])
    return game

"""The positions of a person's unfinished online games. They are files, to outlast the program."""

import json
import logging
import math
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import chess

from knights.files.folders import data_folder
from knights.files.replace import replacing

VERSION = 1
COMMON_PLIES = 6  # Once a game has left these behind, closing them would only bar other games.


class _ClosedGame(NamedTuple):
    earlier: frozenset[str]
    latest: str
    until: float


def position_key(fen: str) -> str:
    """The men and the side to move, so that no way of typing a position gets past."""
    men, turn = fen.split()[:2]
    return "/".join(men.partition("[")[0].replace("~", "").split("/")[:8]) + " " + turn


def close_positions(game: str, keys: Sequence[str], seconds: float | None = None) -> None:
    """`keys` are the game's positions, the present one last; those closed before stay so.

    With `seconds`, the game cannot last longer than that. Raises `OSError`.
    """
    path = _folder() / f"{game}.json"
    earlier = set(keys[COMMON_PLIES + 1 : -1])
    with suppress(OSError, ValueError):
        before = _read(path)
        earlier |= before.earlier | ({before.latest} if before.earlier else set())
    until = None if seconds is None else time.time() + seconds
    note = {"version": VERSION, "earlier": sorted(earlier), "latest": keys[-1], "until": until}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(json.dumps(note).encode())


def open_positions(game: str) -> None:
    with suppress(OSError):
        (_folder() / f"{game}.json").unlink()


def closed_games() -> list[str]:
    return [path.stem for path in _files()]


def last_closings() -> dict[Path, int]:
    """When each game's positions were last written."""
    times = {}
    for path in _files():
        with suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    return times


def is_closed(board: chess.Board) -> bool:
    """Whether it stood in such a game, or its moves lead on from where one stands now."""
    games = []
    for path in _files():
        try:
            games.append(_read(path))
        except FileNotFoundError:  # The game has just ended.
            continue
        except (OSError, ValueError) as error:  # The next login writes it anew, or removes it.
            logging.warning("All positions are closed, as %s cannot be read: %s", path, error)
            return True
    games = [game for game in games if time.time() < game.until]
    if not games:
        return False
    key = position_key(board.fen())
    if any(key in game.earlier for game in games):
        return True
    latest = {game.latest for game in games} - {position_key(board.starting_fen)}
    board = board.copy()
    while key not in latest and board.move_stack:
        board.pop()
        key = position_key(f"{board.board_fen()} {'w' if board.turn else 'b'}")
    return key in latest


def _folder() -> Path:
    return data_folder() / "closed"


def _files() -> list[Path]:
    try:
        return [_folder() / name for name in os.listdir(_folder()) if name.endswith(".json")]
    except OSError:
        return []


def _read(path: Path) -> _ClosedGame:
    return _parsed(path.read_bytes())


@lru_cache(maxsize=64)
def _parsed(text: bytes) -> _ClosedGame:
    try:
        note = json.loads(text)
        if note["version"] != VERSION:
            raise ValueError("it has another version")
        until = float(note["until"] or math.inf)
        return _ClosedGame(frozenset(note["earlier"]), str(note["latest"]), until)
    except (TypeError, KeyError) as error:
        raise ValueError(repr(error)) from None

"""The bot protocol's calls, and how their answers are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from chess import BLACK, WHITE, Color, Move

from knights.game.variant import Variant, find_variant
from knights.text.printable import printable

T = TypeVar("T")

NEWEST_VERSION = 3
START_TLS = b"startTls"  # In place of the answer to the first call, which then comes again.
LONGEST_LIMIT = 24 * 3600 * 1000
_BOOLEANS = {"true": True, "false": False}
_COLORS = {"WHITE": WHITE, "BLACK": BLACK, "null": None}


class Garbled(ValueError):
    """Says what was expected instead."""


@dataclass(frozen=True)
class Call(Generic[T]):
    name: str
    read: Callable[[str], T]
    version: int = 1  # The first that has it.

    def line(self, *arguments: object) -> bytes:
        return (
            "\t".join([self.name, *(printable(str(each)) for each in arguments)]).encode() + b"\n"
        )


@dataclass(frozen=True)
class Play:
    color: Color | None
    opponent: str
    seconds: float | None = None  # For each move.
    forced: bool = False  # Taking longer loses.


def color_word(color: Color | None) -> str:
    return "null" if color is None else "WHITE" if color else "BLACK"


def _nothing(text: str) -> None:
    if text != "OK":
        raise Garbled("OK")


def _boolean(text: str) -> bool:
    if text not in _BOOLEANS:
        raise Garbled("true or false")
    return _BOOLEANS[text]


def _move(text: str) -> Move:
    found = re.fullmatch("([a-h][1-8]|[PNBRQ]@)([a-h][1-8])[qrbnk]?", text)
    if not found or found[1] == found[2] or ("@" in text and len(text) > 4):
        raise Garbled("a move such as e2e4 or e7e8q")
    return Move.from_uci(text)


def _version(text: str) -> int | None:
    """None if the bot does not want to play."""
    found = re.fullmatch(r"false|true(?:\t([1-9][0-9]{0,3}))?", text)
    if not found:
        raise Garbled("true, false, or true with a tab and a version")
    return None if text == "false" else min(int(found[1] or 1), NEWEST_VERSION)


def _variants(text: str) -> list[Variant]:
    """One that the server does not know is passed over."""
    return [variant for name in text.split("\t") if (variant := find_variant(name))]


def _lobby_action(text: str) -> Play | str:
    if text in ("!wait", "!quit"):
        return text
    found = re.fullmatch(
        r"!play\t(WHITE|BLACK|null)\t([^\t]+)(?:\t([0-9]{1,9})\t(true|false))?", text
    )
    if not found:
        raise Garbled("!wait, !quit, or !play COLOUR OPPONENT [MS FORCE] with tabs between")
    if found[3] is None:
        return Play(_COLORS[found[1]], found[2])
    if not 0 < int(found[3]) <= LONGEST_LIMIT:
        raise Garbled(f"a limit of 1 to {LONGEST_LIMIT} ms")
    return Play(_COLORS[found[1]], found[2], int(found[3]) / 1000, _BOOLEANS[found[4]])


SET_RULE_KIND = Call("setRuleKind", _version)
GET_NAME = Call("getName", str)
OPEN_GAME = Call("openGame", _nothing)
TRACK_MOVE = Call("trackMove", _nothing)
COMPUTE_MOVE = Call("computeMove", _move)
TRACK_AND_COMPUTE_MOVE = Call("trackAndComputeMove", _move)
CLOSE_GAME = Call("closeGame", _nothing)
ERROR = Call("error", str)  # Any answer will do: an error about that one would never end.
WAITING_PLAYERS_CHANGED = Call("waitingPlayersChanged", _nothing)
GET_LOBBY_ACTION = Call("getLobbyAction", _lobby_action)
LEGAL_MOVES = Call("legalMoves", _nothing, version=2)
SET_POSITION = Call("setPosition", _nothing, version=2)
CONSIDER_OFFER = Call("considerOffer", _boolean, version=2)
SET_TOKEN = Call("setToken", _nothing, version=2)
GET_TOKEN = Call("getToken", str, version=2)
GET_VARIANTS = Call("getVariants", _variants, version=3)
SET_VARIANT = Call("setVariant", _nothing, version=3)

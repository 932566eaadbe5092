"""The table of line patterns, and the fragments that many of them share."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

import chess

from protocols.fics.wire.messages import Message, Pairing, ServerTerms

Match = re.Match[str]
Builder = Callable[[Match], Message]

NAME = r"[A-Za-z]\w{0,31}"
NUMBER = r"\d{1,9}"
TITLES = r"(?:\([A-Z*]{1,4}\))*"
RATING = r"[ \d+\-A-Z]{1,6}"  # 1632, " 999", 2158E, ----, ++++, UNR
DURATION = r"\d{1,6}(?::\d\d){1,2}(?:\.\d{1,3})?"
RESULT = r"1-0|0-1|1/2-1/2|\*"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# Capablanca's history has seconds in place of the comma and the zone.
DATE = (
    rf"\w{{3}} (?P<month>{'|'.join(_MONTHS)}) +(?P<day>\d\d?),? +(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::\d\d)? (?:\S+ +)?(?P<year>2\d{3})"
)
PAIRING = (
    rf"(?P<first>{NAME}){TITLES} \((?P<first_rating>{RATING})\) (?:\[(?P<color>white|black)\] )?"
    rf"(?P<second>{NAME}){TITLES} \((?P<second_rating>{RATING})\) (?:private )?"
    rf"(?P<rated>rated|unrated) (?P<category>[\w/-]+)"
    rf"(?: (?P<minutes>{NUMBER}) (?P<increment>{NUMBER}))?(?: :? ?{NUMBER} {NUMBER})?"
    r"(?: Loaded from (?P<loaded>[\w/-]+))?(?P<adjourned> \(adjourned\))?"
)
COLORS = {"white": chess.WHITE, "W": chess.WHITE, "black": chess.BLACK, "B": chess.BLACK}

# Two keys of the table that no first word can equal.
ANY_WORD = " word"
ANY_NUMBER = " number"

TABLE: dict[str, list[tuple[re.Pattern[str], Builder]]] = defaultdict(list)
"""Patterns by the first word of their lines, so that a line is tried against only a few."""


def reads(first_word: str, pattern: str) -> Callable[[Builder], Builder]:
    """Have the decorated function build the message for lines that `pattern` matches in full."""

    def enter(build: Builder) -> Builder:
        TABLE[first_word].append((re.compile(pattern, re.ASCII), build))
        return build

    return enter


def rating(text: str | None) -> int | None:
    digits = (text or "").strip(" EP")
    return int(digits) or None if digits.isdigit() else None


def titles(text: str) -> tuple[str, ...]:
    return tuple(text[1:-1].split(")(")) if text else ()


def optional_number(text: str | None) -> int | None:
    return None if text is None else int(text)


def seconds(duration: str) -> float:
    """From `0:03`, `0:03.004` or `1:02:03`."""
    minutes, _, rest = duration.rpartition(":")
    return (seconds(minutes) if ":" in minutes else float(minutes)) * 60 + float(rest)


def date(found: Match) -> datetime | None:
    """From `DATE`. It has no zone, since servers call theirs what they like."""
    year, day, hour, minute = (int(found[part]) for part in ("year", "day", "hour", "minute"))
    try:
        return datetime(year, _MONTHS.index(found["month"]) + 1, day, hour, minute)
    except ValueError:
        return None


def pairing(found: Match) -> Pairing:
    # Capablanca calls every stored game "wild ... Loaded from blitz/0"; 0 is its default board.
    category = found["loaded"] or found["category"]
    if not category.startswith("wild/"):
        category = category.removesuffix("/0")
    minutes, increment = int(found["minutes"] or 0), int(found["increment"] or 0)
    return Pairing(
        found["first"],
        rating(found["first_rating"]),
        found["second"],
        rating(found["second_rating"]),
        ServerTerms(found["rated"] == "rated", category, minutes, increment),
        COLORS.get(found["color"]),
        found["adjourned"] is not None,
    )

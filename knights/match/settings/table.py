"""A table of settings whose values are checked as they are taken, whether typed or from TOML."""

import math
import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from knights.text.errors import UsageError

Choice = TypeVar("Choice", bound=str)

LARGEST = 10**15
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class SettingsTable:
    """Each reader returns None for a missing key. `place` starts the message of any mistake."""

    def __init__(self, values: Mapping[str, Any], known: Sequence[str], place: str = "") -> None:
        self.values = values
        self._place = f"{place}: " if place else ""
        for key in values:
            if key not in known:
                close = get_close_matches(key, known, n=1)
                hint = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(known)}."
                raise UsageError(f"{self._place}there is no setting {key!r}. {hint}")

    def refuse(self, key: str, wanted: str) -> NoReturn:
        raise UsageError(f"{self._place}{key} must be {wanted}, not {self.values[key]!r:.80}.")

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if isinstance(value, bool | list | dict) or "\0" in str(value):
            self.refuse(key, "text")
        return None if value is None else str(value)

    def path(self, key: str) -> str | None:
        text = self.text(key)
        if text == "":
            self.refuse(key, "a path")
        return text and os.path.expanduser(text)

    def choice(self, key: str, choices: Sequence[Choice]) -> Choice | None:
        text = self.text(key)
        if text is None:
            return None
        found = (each for each in choices if _letters(each) == _letters(text))
        return next(found, None) or self.refuse(key, f"one of {', '.join(choices)}")

    def switch(self, key: str) -> bool:
        value = _SWITCHES.get(str(self.values.get(key, False)).lower())
        return self.refuse(key, "true or false") if value is None else value

    def number(self, key: str, least: float = 0, most: float = LARGEST) -> float | None:
        if key not in self.values:
            return None
        number = _number(self.values[key])
        if not least <= number <= most:
            self.refuse(key, f"a number {_span(least, most)}")
        return number

    def whole(self, key: str, least: int = 1, most: int = LARGEST) -> int | None:
        if key not in self.values:
            return None
        number = _number(self.values[key])
        if not least <= number <= most or number % 1:
            self.refuse(key, f"a whole number {_span(least, most)}")
        return int(number)

    def group(self, key: str, *names: str) -> "SettingsTable | None":
        """A setting with several parts, given as a table of them or as a list in their order."""
        value = self.values.get(key)
        if value is None:
            return None
        if isinstance(value, list | tuple) and len(value) == len(names):
            value = dict(zip(names, value, strict=True))
        if not isinstance(value, dict) or set(value) != set(names):
            self.refuse(key, f"[{', '.join(names)}]")
        return SettingsTable(value, names, f"{self._place}{key}")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _span(least: float, most: float) -> str:
    return f"from {least:g} up" if most == LARGEST else f"from {least:g} to {most:,}"

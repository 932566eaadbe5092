"""Time controls, and how players and engine testers write them."""

import math
import re
from dataclasses import dataclass

from knights.text.errors import UsageError

MINUTES = 60.0
SECONDS = 1.0
LONGEST = 7 * 24 * 3600.0  # Engines keep milliseconds in 32 bits, which overflow at 24 days.

_NUMBER = r"(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
_TIME = rf"(?P<time>\d{{1,6}}:{_NUMBER}|{_NUMBER})(?P<unit>s|sec|m|min|h)?"
_STAGE = re.compile(
    rf"(?:(?P<moves>\d{{1,4}})/)?{_TIME}"
    rf"(?:[+|](?P<increment>{_NUMBER})s?)?(?:d(?P<delay>{_NUMBER})s?)?",
    re.ASCII,
)
_PER_MOVE = re.compile(rf"{_TIME}/move", re.ASCII)
_UNITS = {"s": 1.0, "sec": 1.0, "m": 60.0, "min": 60.0, "h": 3600.0}
_NO_CLOCK = {"none", "inf", "infinite", "untimed", "-"}
_EXAMPLES = "write it like 5+3, 5d2, 40/90, '40/90+30, 30+30', 10/move or none"


@dataclass(frozen=True, slots=True)
class Stage:
    """`seconds` for `moves` moves, or for the rest of the game where `moves` is 0."""

    seconds: float
    increment: float = 0.0
    delay: float = 0.0
    moves: int = 0


@dataclass(frozen=True, slots=True)
class TimeControl:
    """One player's time. A last stage that has a number of moves repeats."""

    stages: tuple[Stage, ...]
    per_move: bool = False  # Every move starts with the first stage's seconds.
    margin: float = 0.0  # An overrun up to this stays as debt and does not drop the flag.
    first_increment: bool = False  # Start with one increment in hand, as cutechess-cli does.

    @classmethod
    def of(cls, seconds: float, increment: float = 0.0) -> "TimeControl":
        return cls((Stage(seconds, increment),))

    @classmethod
    def parse(cls, text: str, unit: float) -> "TimeControl":
        """Read `text`, whose bare times are in `unit`. Increments and delays are seconds."""
        compact = "".join(text.lower().split())
        if compact in _NO_CLOCK:
            return UNTIMED
        if found := _PER_MOVE.fullmatch(compact):
            return cls((Stage(_seconds(found, SECONDS, text)),), per_move=True)
        stages = tuple(_stage(part, unit, text) for part in re.split(",|then", compact))
        if not all(stage.moves for stage in stages[:-1]):
            raise UsageError(
                f"time control {text!r}: each stage but the last needs a number of moves, "
                "as in '40/90, 30'; write a fraction with a point, as in 2.5"
            )
        return cls(stages)

    @property
    def timed(self) -> bool:
        return self.stages[0].seconds != math.inf

    @property
    def initial(self) -> float:
        first = self.stages[0]
        return first.seconds + (first.increment if self.first_increment else 0.0)

    def stage_after(self, moves_made: int) -> tuple[Stage, int]:
        """The stage of the next move, and the moves to go in it (0 in sudden death)."""
        for stage in self.stages:
            if not stage.moves:
                return stage, 0
            if moves_made < stage.moves:
                break
            moves_made -= stage.moves
        return stage, stage.moves - moves_made % stage.moves

    def notation(self, unit: float) -> str:
        """The text that `parse` reads back."""
        if not self.timed:
            return "none"
        if self.per_move:
            return f"{_plain(self.initial)}/move"
        return ", ".join(_stage_notation(stage, unit) for stage in self.stages)

    def pgn(self) -> str:
        """The value of the `TimeControl` tag."""
        return self.notation(SECONDS).replace(", ", ":") if self.timed else "-"

    def __str__(self) -> str:
        if not self.timed:
            return "no clock"
        if self.per_move:
            return f"{_duration(self.initial)} for each move"
        return ", then ".join(map(_stage_in_words, self.stages))


UNTIMED = TimeControl.of(math.inf)


def _stage(part: str, unit: float, text: str) -> Stage:
    found = _STAGE.fullmatch(part)
    if not found:
        raise UsageError(f"{text!r} is not a time control: {_EXAMPLES}")
    if found["moves"] and not int(found["moves"]):
        raise UsageError(f"time control {text!r}: a period needs at least one move")
    increment, delay = float(found["increment"] or 0), float(found["delay"] or 0)
    if max(increment, delay) > LONGEST:
        raise UsageError(f"time control {text!r}: the limit is 7 days")
    seconds = _seconds(found, unit, text, otherwise=increment + delay)
    return Stage(seconds, increment, delay, int(found["moves"] or 0))


def _seconds(found: re.Match[str], unit: float, text: str, otherwise: float = 0.0) -> float:
    """A time of zero becomes `otherwise`, so that 0+2 has two seconds for the first move."""
    minutes, colon, rest = found["time"].rpartition(":")
    if colon:
        seconds = int(minutes) * 60 + float(rest)
    else:
        seconds = float(rest) * _UNITS.get(found["unit"], unit)
    seconds = round(seconds, 3) or otherwise
    if not 0 < seconds <= LONGEST:
        raise UsageError(f"time control {text!r}: the time must be above zero and at most 7 days")
    return seconds


def _plain(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _stage_notation(stage: Stage, unit: float) -> str:
    text = f"{stage.moves}/" if stage.moves else ""
    text += _plain(stage.seconds / unit)
    if stage.increment:
        text += f"+{_plain(stage.increment)}"
    if stage.delay:
        text += f"d{_plain(stage.delay)}"
    return text


def _duration(seconds: float) -> str:
    minutes, rest = divmod(seconds, 60)
    if not minutes:
        return f"{_plain(rest)} s"
    return f"{minutes:.0f} min" + (f" {_plain(rest)} s" if rest else "")


def _stage_in_words(stage: Stage) -> str:
    text = _duration(stage.seconds)
    if stage.moves:
        text += f" for {stage.moves} moves"
    if stage.increment:
        text += f" + {_duration(stage.increment)} a move"
    if stage.delay:
        text += f" with a delay of {_duration(stage.delay)}"
    return text

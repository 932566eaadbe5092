"""Time controls, and how players and engine testers write them."""

import math
import re
from dataclasses import dataclass

from knights.text.errors import UsageError
from knights.text.language import _, ngettext

MINUTES = 60.0
SECONDS = 1.0
DAY = 24 * 3600.0
LONGEST = 7 * DAY  # Engines keep milliseconds in 32 bits, which overflow at 24 days.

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
# A colon parts minutes from seconds, as in 2:30, but in PGN it parts stages, as in 40/7200:3600.
_PERIOD_AND_COLON = re.compile(r"\d+/(?P<left>[\d.]+)(?P<more>[+|d][\d.d]+)?:(?P<right>\d+/?)")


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
        parts = re.split(",|then", compact)
        if len(parts) == 1 and _has_pgn_stages(compact, unit, text):
            parts = compact.split(":")
        stages = tuple(_stage(part, unit, text) for part in parts)
        if not all(stage.moves for stage in stages[:-1]):
            problem = _(
                "time control {text}: each stage but the last needs a number of moves, "
                "as in '40/90, 30'; write a fraction with a point, as in 2.5"
            )
            raise _refusal(problem, text)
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
            return _("no clock")
        if self.per_move and not self.initial % DAY:
            days = round(self.initial / DAY)
            return ngettext("{count} day a move", "{count} days a move", days).format(count=days)
        if self.per_move:
            return _("{time} for each move").format(time=_duration(self.initial))
        text, *later = map(_stage_in_words, self.stages)
        for stage in later:
            text = _("{stages}, then {stage}").format(stages=text, stage=stage)
        return text


UNTIMED = TimeControl.of(math.inf)


def _refusal(problem: str, text: str) -> UsageError:
    return UsageError(problem.format(text=repr(text)))


def _has_pgn_stages(compact: str, unit: float, text: str) -> bool:
    found = _PERIOD_AND_COLON.match(compact)
    if not found:
        return False
    left, right = found["left"], found["right"]
    if not found["more"] and compact.count(":") == 1 and re.fullmatch(r"[0-5]?\d", right):
        if right.startswith("0") or (len(left) == 1 and len(right) == 2):
            return False
        problem = _(
            "time control {text}: the colon may part two stages, or minutes from seconds; "
            "write stages as '40/90, 30', and one time as 40/5430s"
        )
        raise _refusal(problem, text)
    if unit != SECONDS:
        problem = _(
            "time control {text}: PGN's stages are in seconds, but times here are in minutes; "
            "write it like '40/120, 60' or '40/7200s, 3600s'"
        )
        raise _refusal(problem, text)
    return True


def _stage(part: str, unit: float, text: str) -> Stage:
    found = _STAGE.fullmatch(part)
    if not found:
        problem = _(
            "{text} is not a time control: "
            "write it like 5+3, 5d2, 40/90, '40/90+30, 30+30', 10/move or none"
        )
        raise _refusal(problem, text)
    if found["moves"] and not int(found["moves"]):
        raise _refusal(_("time control {text}: a period needs at least one move"), text)
    increment, delay = float(found["increment"] or 0), float(found["delay"] or 0)
    if max(increment, delay) > LONGEST:
        raise _refusal(_("time control {text}: the limit is 7 days"), text)
    seconds = _seconds(found, unit, text, otherwise=increment + delay)
    return Stage(seconds, increment, delay, int(found["moves"] or 0))


def _seconds(found: re.Match[str], unit: float, text: str, otherwise: float = 0.0) -> float:
    """A time of zero becomes `otherwise`, so that 0+2 has two seconds for the first move."""
    minutes, colon, rest = found["time"].rpartition(":")
    if colon:
        if int(minutes) and float(rest) >= 60:
            problem = _("time control {text}: the seconds after a colon must be below 60")
            raise _refusal(problem, text)
        seconds = int(minutes) * 60 + float(rest)
    else:
        seconds = float(rest) * _UNITS.get(found["unit"], unit)
    seconds = round(seconds, 3) or otherwise
    if not 0 < seconds <= LONGEST:
        problem = _("time control {text}: the time must be above zero and at most 7 days")
        raise _refusal(problem, text)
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
        return _("{seconds} s").format(seconds=_plain(rest))
    words = _("{minutes} min {seconds} s") if rest else _("{minutes} min")
    return words.format(minutes=int(minutes), seconds=_plain(rest))


def _stage_in_words(stage: Stage) -> str:
    text = _duration(stage.seconds)
    if stage.moves:
        words = ngettext("{time} for {moves} move", "{time} for {moves} moves", stage.moves)
        text = words.format(time=text, moves=stage.moves)
    if stage.increment:
        text = _("{time} + {gain} a move").format(time=text, gain=_duration(stage.increment))
    if stage.delay:
        text = _("{time} with a delay of {delay}").format(time=text, delay=_duration(stage.delay))
    return text

"""A player's results, by colour, opening, clock and time, and where their games go wrong."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple, TypeVar

from knights.game.timecontrol import TimeControl
from knights.library.player import GameSide
from knights.library.training.mistakes import Finding, GamePhase
from knights.text.errors import KnightsError
from knights.text.language import N_

_K = TypeVar("_K", bound=Hashable)
_POINTS_OF_WHITE = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
_DATE = re.compile(r"\d{4}(-\d\d)?")
_YEARS_BY_MONTH = 3
_USUAL_MOVES = 40


class ClockKind(StrEnum):
    BULLET = N_("Bullet")
    BLITZ = N_("Blitz")
    RAPID = N_("Rapid")
    CLASSICAL = N_("Classical")
    CORRESPONDENCE = N_("Correspondence")
    NONE = N_("No clock")
    UNKNOWN = N_("Unknown")


# The seconds for 40 moves below which a clock is of that kind, as on lichess.
_BELOW = {
    ClockKind.BULLET: 180,
    ClockKind.BLITZ: 480,
    ClockKind.RAPID: 1_500,
    ClockKind.CLASSICAL: 21_600,
}


@dataclass
class ScoreLine:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    accuracies: list[float] = field(default_factory=list)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def percent(self) -> float:
        return 100 * (self.wins + self.draws / 2) / (self.games or 1)

    @property
    def accuracy(self) -> float | None:
        return fmean(self.accuracies) if self.accuracies else None


class PhaseFaults(NamedTuple):
    moves: int
    mistakes: int
    blunders: int


class PlayerProfile:
    """Scores count the games that have a result; faults count all that have a review."""

    def __init__(self, games: Sequence[GameSide], findings: Mapping[int, Finding]) -> None:
        self.games = len(games)
        self._findings = findings
        self._decided = [side for side in games if side.game.score in _POINTS_OF_WHITE]
        self.total = self._by(lambda side: None).get(None, ScoreLine())
        self.colors = self._by(lambda side: side.color)
        clocks = self._by(lambda side: clock_kind(side.game.time_control))
        self.clocks = {kind: clocks[kind] for kind in ClockKind if kind in clocks}
        openings = self._by(lambda side: (side.color, _family(side)))
        self.openings = dict(sorted(openings.items(), key=lambda item: -item[1].games))
        self.periods = self._periods()
        reviewed = [findings[side.game.id] for side in games if side.game.id in findings]
        self.reviewed = len(reviewed)
        self.phases = {phase: _faults(reviewed, place) for place, phase in enumerate(GamePhase)}

    def _periods(self) -> dict[str, ScoreLine]:
        """Months if every date has one and they span few years; otherwise years."""
        dates = self._by(_month)
        known = sorted(filter(None, dates))
        brief = known and int(known[-1][:4]) - int(known[0][:4]) < _YEARS_BY_MONTH
        if not (brief and all("-" in date for date in known)):
            dates = self._by(lambda side: _month(side)[:4])
        return {date: dates[date] for date in sorted(dates) if date}

    def _by(self, group: Callable[[GameSide], _K]) -> dict[_K, ScoreLine]:
        lines = defaultdict[_K, ScoreLine](ScoreLine)
        for side in self._decided:
            line, white = lines[group(side)], _POINTS_OF_WHITE[side.game.score]
            points = white if side.color else 1 - white
            line.wins += points == 1
            line.draws += points == 0.5
            line.losses += points == 0
            if finding := self._findings.get(side.game.id):
                line.accuracies.append(finding.accuracy)
        return dict(lines)


@lru_cache(maxsize=256)
def clock_kind(tag: str) -> ClockKind:
    """From PGN's TimeControl tag."""
    if tag == "-":
        return ClockKind.NONE
    try:
        control = TimeControl.parse(tag, 1)
    except KnightsError:
        return ClockKind.UNKNOWN
    if not control.timed:
        return ClockKind.UNKNOWN
    first = control.stages[0]
    seconds = first.seconds * _USUAL_MOVES / min(first.moves or _USUAL_MOVES, _USUAL_MOVES)
    seconds += _USUAL_MOVES * first.increment
    return next((kind for kind, top in _BELOW.items() if seconds < top), ClockKind.CORRESPONDENCE)


def _month(side: GameSide) -> str:
    known = _DATE.match(side.game.started)
    return known[0] if known else ""


def _family(side: GameSide) -> str:
    """An opening's name without its variation."""
    return re.split("[:,]", side.game.opening)[0] or side.game.eco


def _faults(findings: Iterable[Finding], place: int) -> PhaseFaults:
    rows = [(each.moves[place], each.mistakes[place], each.blunders[place]) for each in findings]
    return PhaseFaults(*(sum(row[column] for row in rows) for column in range(3)))

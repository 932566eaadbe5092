"""Which CPUs a match's games run on."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager

from knights.match.fixture import ScheduledGame
from knights.match.settings.config import MatchConfig, MatchEngine
from protocols import system
from protocols.hosting.match.messages import Outcome
from protocols.system import cpus

QUICK_PLY = 0.001
_QUICK_GAME = 0.5  # A game that lasts longer is no longer kept on one CPU.
_REST = 1.0  # Seconds before a CPU is sought again.


def cpus_for_a_game(config: MatchConfig) -> int:
    """The engines take turns on them, unless one ponders."""
    most, second, *_others = sorted(map(_threads, config.entrants), reverse=True)
    return most + second if any(entrant.ponder for entrant in config.entrants) else most


def _threads(entrant: MatchEngine) -> int:
    options = entrant.options.items()
    counts = [value.strip() for name, value in options if name.lower() in ("threads", "cores")]
    return max([1, *(int(count) for count in counts if count.isdecimal())])


class QuickGames:
    """Keeps a worker and its engines on one free CPU for as long as their moves are quick.

    Waking a process on another CPU can take longer than all the rest of such a ply. Engines that
    think for longer gain nothing by it, and may have threads that Knights was not told of.
    """

    def __init__(self, config: MatchConfig, enabled: bool) -> None:
        self._anywhere = set(system.usable_cpus())
        may_share = cpus_for_a_game(config) == 1 and not any(e.restart for e in config.entrants)
        self._applies = enabled and cpus.CAN_PIN and len(self._anywhere) > 1 and may_share
        self._quick: set[int] = set()  # The entrants whose last game was.
        self._claim: cpus.CpuClaim | None = None
        self._engines: list[int] = []  # Their processes.
        self._placed_by_user: set[int] = set()  # Threads, as under `taskset`.
        self._not_before = 0.0

    @contextmanager
    def around(self, fixture: ScheduledGame) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        is_quick = self._applies and self._quick >= {fixture.white, fixture.black}
        if self._claim and (not is_quick or self._claim.driven_out):
            self._release()
        if is_quick and not self._claim and loop.time() >= self._not_before:
            self._not_before = loop.time() + _REST
            self._gather()
        # Looking for processes takes milliseconds, which in a game would be on an engine's clock.
        timer = loop.call_later(_QUICK_GAME, self._scatter)
        try:
            yield
        finally:
            timer.cancel()
            if loop.time() >= timer.when():
                self._release()

    def note(self, outcome: Outcome) -> None:
        fixture = outcome.played.fixture
        if outcome.seconds < min(_QUICK_GAME, QUICK_PLY * outcome.played.plies):
            self._quick |= {fixture.white, fixture.black}
        else:
            self._quick -= {fixture.white, fixture.black}

    def _gather(self) -> None:
        claim = cpus.CpuClaim(1, firm=False, first=cpus.current_cpu())
        if claim.cpus:
            self._claim, self._engines = claim, cpus.descendants()
            others = cpus.move_threads(self._threads(), self._anywhere, set(claim.cpus))
            self._placed_by_user = set(others)

    def _scatter(self) -> None:
        if self._claim:
            ours = set(self._threads()) - self._placed_by_user
            cpus.move_threads(ours, set(self._claim.cpus), self._anywhere)

    def _release(self) -> None:
        if self._claim:
            self._engines = cpus.descendants()  # One that was started meanwhile is on that CPU too.
            self._scatter()
            self._claim.close()
            self._claim = None

    def _threads(self) -> list[int]:
        return cpus.threads_of([os.getpid(), *self._engines])

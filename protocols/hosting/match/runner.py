"""The coordinator of a match: it checks, schedules, records and counts, while workers play."""

import random
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from knights.files.folders import log_folder
from knights.match.book import Book
from knights.match.fixture import Played, ScheduledGame
from knights.match.heading import setup_lines
from knights.match.journal import Journal
from knights.match.options import RunOptions
from knights.match.plan import Plan
from knights.match.reasons import kind_of
from knights.match.settings.config import MatchConfig
from knights.match.stats.report import check_report_path, write_report
from knights.match.stats.summary import Summary, summarise
from knights.match.stats.tally import Tally
from knights.match.stopping import is_decided
from knights.text.errors import UsageError
from protocols import system
from protocols.hosting.match.interruption import Interruption
from protocols.hosting.match.lineup import line_up, program_of, spec_of
from protocols.hosting.match.messages import (
    Assignment,
    EngineFault,
    News,
    Outcome,
    Pool,
    WorkerConfig,
)
from protocols.hosting.match.processes import ProcessPool


class Display:
    """Override what you need."""

    def on_begin(self, match: "Match") -> None:
        """The checks have passed, the engines have their names, and resumed games are counted."""

    def on_start(self, fixture: ScheduledGame) -> None:
        """A game has begun."""

    def on_game(self, outcome: Outcome) -> None:
        """A game has been written to the PGN file and counted."""

    def on_notice(self, text: str) -> None:
        """Something that the user should know, which does not stop the match."""

    def on_end(self, summary: Summary) -> None:
        """Follows `on_begin` however the match ends."""


class Match:
    def __init__(
        self, setup: MatchConfig, venue: RunOptions | None = None, display: Display | None = None
    ):
        self.setup = setup
        self.venue = venue or RunOptions()
        self.plan = Plan(setup)
        self.tally = Tally([])
        self.fault_file = _fault_file(self.venue.pgn)
        self._display = display or Display()
        self._interruption = Interruption()
        self._journal: Journal | None = None
        self._playing = 0
        self._stopped = False  # By an SPRT's decision, or as cutechess-cli stops at a crash.
        self._complete = False

    def run(self) -> Summary:
        """Play until the end or Ctrl-C. Raises `KnightsError` if the match cannot go on."""
        with self._interruption.held(), ExitStack() as resources:
            pool, book = self._prepare(resources)
            self._display.on_begin(self)
            try:
                with suppress(KeyboardInterrupt):
                    self._play(pool, book)
                    self._complete = True
            finally:
                summary = self.summary()
                self._display.on_end(summary)
            if report := self.venue.report:
                heading = setup_lines(self.setup, self.plan.total)
                write_report(report, summary, self.tally, self.setup.sprt, heading)
        return summary

    def summary(self) -> Summary:
        summary = summarise(self.tally, self.setup.sprt)
        summary.placings = [self.tally.names[player] for player in self.plan.placings]
        summary.byes = [self.tally.names[player] for player in self.plan.byes]
        summary.complete = self._complete
        return summary

    def _prepare(self, resources: ExitStack) -> tuple[Pool, Book]:
        setup, venue = self.setup, self.venue
        specs = [spec_of(entrant, bool(setup.cutechess)) for entrant in setup.entrants]
        if venue.report:
            check_report_path(venue.report)
        with self._interruption.allowed():
            pool = resources.enter_context(closing(self._open_pool()))
            pool.inspect(WorkerConfig(setup, specs, venue.echo))
            if venue.pgn:
                self._journal = resources.enter_context(closing(Journal(venue.pgn, venue.resume)))
            setup = self._seeded(setup)
            book = Book(setup, self.plan.total)
            self.setup, specs = line_up(setup, specs, pool.inspected(), self._display.on_notice)
        self.tally = Tally([entrant.name for entrant in self.setup.entrants])
        if self._journal:
            for played in self._journal.begin(self.setup, list(map(program_of, specs))):
                self._count(played)
            self._check_test()
        pool.brief(WorkerConfig(self.setup, specs, venue.echo))
        return pool, book

    def _open_pool(self) -> Pool:
        venue, entrants = self.venue, self.setup.entrants
        if venue.cluster:
            from protocols.hosting.match.cluster import ClusterPool

            return ClusterPool(venue.cluster, venue.concurrency)
        size = min(venue.concurrency or 1, self.plan.total or 10**9)
        cpus = len(system.usable_cpus())
        threads = (value for each in entrants for name, value in each.options.items()
                   if name.lower() in ("threads", "cores"))  # fmt: skip
        if venue.pin and size > cpus:
            raise UsageError(f"--pin needs a CPU for each of {size} games, and there are {cpus}.")
        if venue.pin and (any(each.ponder for each in entrants) or set(threads) - {"1"}):
            raise UsageError("--pin gives a game one CPU: too few for pondering or more threads.")
        if size > cpus and any(each.clock.timed for each in entrants) and not self.setup.cutechess:
            self._display.on_notice(f"{size} timed games share {cpus} CPUs; expect time losses.")
        return ProcessPool(size, venue.pin)

    def _seeded(self, setup: MatchConfig) -> MatchConfig:
        openings = setup.openings
        if openings.seed is not None or not setup.is_seeded:
            return setup
        recalled = self._journal.seed if self._journal else None
        seed = random.randrange(2**31) if recalled is None else recalled
        return replace(setup, openings=replace(openings, seed=seed))

    def _play(self, pool: Pool, book: Book) -> None:
        for stage in self.plan.stages():
            while not self._stopped:
                while pool.has_room() and (fixture := next(stage, None)):
                    self._playing += 1
                    for news in pool.submit(Assignment(fixture, book[fixture.opening])):
                        self._hear(news)
                while book.skipped:
                    self._display.on_notice(f"An opening is left out. {book.skipped.pop(0)}")
                if not self._playing:
                    break
                with self._interruption.allowed():
                    pool.wait()
                for news in pool.news():
                    self._hear(news)
                    if self._stopped:
                        return

    def _hear(self, news: News) -> None:
        if isinstance(news, ScheduledGame):
            self._display.on_start(news)
        elif isinstance(news, Outcome):
            self._record(news)
        else:
            self._display.on_notice(news.text)

    def _record(self, outcome: Outcome) -> None:
        if self._journal:
            self._journal.append(outcome.pgn)
        self._playing -= 1
        self._count(outcome.played)
        self._check_test()
        self._display.on_game(outcome)
        if outcome.mishap:
            self._keep(outcome.mishap)
            ways = self.setup.cutechess
            if ways and not ways.recover and kind_of(outcome.played.reason) in ("crash", "stall"):
                self._stopped = True

    def _count(self, played: Played) -> None:
        self.plan.record(played)
        self.tally.add(played)

    def _check_test(self) -> None:
        if is_decided(self.setup, self.tally):
            self._stopped = True

    def _keep(self, mishap: EngineFault) -> None:
        try:
            self.fault_file.parent.mkdir(parents=True, exist_ok=True)
            with self.fault_file.open("a", encoding="utf-8") as file:
                file.write(mishap.report)
        except OSError as error:
            self._display.on_notice(f"Cannot write {self.fault_file}: {error.strerror}.")


def _fault_file(pgn: Path | None) -> Path:
    if pgn:
        return Path(f"{pgn}.faults.txt")
    return log_folder() / f"match-{time.strftime('%Y%m%d-%H%M%S')}.faults.txt"

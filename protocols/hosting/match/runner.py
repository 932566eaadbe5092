"""The coordinator of a match: it checks, schedules, records and counts, while workers play."""

import random
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knights.files.folders import log_folder
from knights.match.book import Book
from knights.match.filewatch import FileWatch
from knights.match.fixture import EndKind, Played, ScheduledGame
from knights.match.heading import setup_lines
from knights.match.live import LiveGame
from knights.match.misconduct import Breach
from knights.match.options import RunOptions
from knights.match.plan import Plan
from knights.match.recall import origin_of
from knights.match.settings.config import MatchConfig, MatchEngine
from knights.match.stats.summary import Summary, summarise
from knights.match.stats.tally import Tally
from knights.match.stopping import is_decided, only_repeats
from knights.text.language import _
from protocols.engines.options import EngineInfo
from protocols.engines.spec import EngineSpec
from protocols.hosting.match.identity import (
    identity_of,
    paths_needed,
    typed_identity,
)
from protocols.hosting.match.interruption import Interruption
from protocols.hosting.match.lineup import line_up, spec_of, start_problem
from protocols.hosting.match.messages import (
    Assignment,
    BoardReport,
    EngineFault,
    News,
    Outcome,
    Pool,
    WorkerConfig,
)
from protocols.hosting.match.pools import open_pool
from protocols.hosting.match.replays import Replays
from protocols.hosting.match.unasked import UnaskedFiles

if TYPE_CHECKING:  # Only a match with a PGN, or a report, waits for their imports.
    from knights.match.journal import Journal

Named = TypeVar("Named", MatchEngine, EngineSpec)


class Display:
    """Override what you need."""

    def on_begin(self, match: "Match") -> None:
        """The checks have passed, the engines have their names, and resumed games are counted."""

    def on_start(self, fixture: ScheduledGame) -> None:
        """A game has begun."""

    def on_board(self, game: LiveGame) -> None:
        """How a game stands: five times a second, where `RunOptions.boards` asks for it."""

    def on_game(self, outcome: Outcome) -> None:
        """A game has been written to the PGN file and counted."""

    def on_notice(self, text: str) -> None:
        """Something that the user should know, which does not stop the match."""

    def on_breach(self, breach: Breach, text: str) -> None:
        """An engine broke its protocol in a way that it had not before."""
        self.on_notice(text)

    def on_end(self, summary: Summary) -> None:
        """Follows `on_begin` however the match ends."""


class Match:
    _pool: Pool  # Set by `_prepare`.

    def __init__(
        self, config: MatchConfig, options: RunOptions | None = None, display: Display | None = None
    ):
        self.config = config
        self.options = options or RunOptions()
        self.plan = Plan(config)
        self.tally = Tally([])
        self.infos: list[EngineInfo] = []  # What the engines said of themselves.
        self.fault_file = _fault_file(self.options.pgn)
        self._display = display or Display()
        self._interruption = Interruption()
        self._journal: Journal | None = None
        self._files = FileWatch(())
        self._unasked = UnaskedFiles(self._files, (), 0)
        self._replays = Replays()
        self._warned: set[tuple[int, str]] = set()  # By entrant and kind of breach.
        self._notices: list[str] = []  # On what was resumed. They wait for the heading.
        self._playing = 0
        self._stopped = False  # Before the schedule's end.
        self._only_repeats = False
        self._complete = False

    def run(self) -> Summary:
        """Play until the end or Ctrl-C. Raises `KnightsError` if the match cannot go on."""
        with self._interruption.held(), ExitStack() as resources:
            workers = resources.enter_context(ExitStack())
            book = self._prepare(resources, workers)
            self._display.on_begin(self)
            for line in self._notices:
                self._display.on_notice(line)
            try:
                with suppress(KeyboardInterrupt):
                    self._play(book)
                    self._complete = not self._only_repeats
            finally:
                summary = self.summary()
                self._display.on_end(summary)
            if report := self.options.report:
                from knights.match.stats.report import write_report

                heading = setup_lines(self.config, self.plan.total)
                write_report(report, summary, self.tally, self.config.sprt, heading)
            with self._unasked.engines_quitting():
                workers.close()
            if self._journal:
                self._journal.note_loaded(self._unasked.checksums())
        return summary

    def stop(self) -> None:
        """End as a decided SPRT does, counting no further game. For a `Display` to call."""
        self._stopped = True

    def summary(self) -> Summary:
        summary = summarise(self.tally, self.config.sprt)
        summary.placings = [self.tally.names[player] for player in self.plan.placings]
        summary.byes = [self.tally.names[player] for player in self.plan.byes]
        summary.only_repeats = self._only_repeats
        summary.complete = self._complete
        return summary

    def _prepare(self, resources: ExitStack, workers: ExitStack) -> Book:
        config, options = self.config, self.options
        specs = [spec_of(each, config.conventions.skips_bad_options) for each in config.entrants]
        paths = [path for spec in specs for path in paths_needed(spec)]
        orders = WorkerConfig(
            config, specs, options.echo, paths, options.boards, options.log, options.moves
        )
        self._files = FileWatch(filter(Path.is_file, paths))
        if options.report:
            from knights.match.stats.report import check_report_path

            check_report_path(options.report)
        with self._interruption.allowed():
            warn = self._display.on_notice
            pool = self._pool = open_pool(config, options, self.plan.total, workers, warn)
            pool.inspect(orders)
            if options.pgn:
                from knights.match.journal import Journal

                journal = Journal(options.pgn, options.resume)
                self._journal = resources.enter_context(closing(journal))
            self._files.read()
            config = self._seeded(config)
            book = Book(config, self.plan.total)
            started = pool.inspected()
            infos = self.infos = [engine.info for engine in started]
            since = self._journal and self._journal.last_written
            found = [engine.loaded for engine in started]
            self._unasked = UnaskedFiles(self._files, found, since or time.time())
            self.config, specs = self._line_up(config, specs, infos)
            if not all(info.takes_fen for info in infos):
                book.leave_out(partial(start_problem, self.config, infos))
        self.tally = Tally([entrant.name for entrant in self.config.entrants])
        if self._journal:
            self._begin_journal(self._journal, specs)
        pool.configure(replace(orders, match=self.config, specs=specs, loaded=self._unasked.inputs))
        return book

    def _line_up(
        self, config: MatchConfig, specs: list[EngineSpec], infos: list[EngineInfo]
    ) -> tuple[MatchConfig, list[EngineSpec]]:
        if self._journal and self._journal.saved:
            from protocols.hosting.match.version_1 import as_begun

            specs = as_begun(self._journal.saved, specs, infos)
        kept = self._journal.names_to_keep(len(specs)) if self._journal else []
        names = [entrant.name or name for entrant, name in zip(config.entrants, kept, strict=False)]
        config, specs = line_up(config, _named(specs, names), infos, self._display.on_notice)
        return replace(config, entrants=tuple(_named(config.entrants, names))), _named(specs, names)

    def _begin_journal(self, journal: "Journal", specs: list[EngineSpec]) -> None:
        engines = list(zip(self.config.entrants, specs, strict=True))
        checksums = self._files.checksums
        identities = [identity_of(*engine, checksums, journal.path) for engine in engines]
        typed = (typed_identity(*engine, checksums) for engine in engines)
        origin = origin_of(self.options.settings, journal.path, checksums)
        done = journal.begin(self.config, identities, typed, origin, self._unasked.checksums())
        self._notices = journal.growth.copy()
        if journal.saved:
            from protocols.hosting.match.version_1 import notices

            self._notices += notices(journal.saved, self.config, specs)
        self.plan = Plan(self.config, journal.earlier)
        for played in done:
            self._count(played)
        self._check_stopping()

    def _seeded(self, config: MatchConfig) -> MatchConfig:
        openings = config.openings
        if openings.seed is not None or not config.is_seeded:
            return config
        recalled = self._journal.seed if self._journal else None
        seed = random.randrange(2**31) if recalled is None else recalled
        return replace(config, openings=replace(openings, seed=seed))

    def _play(self, book: Book) -> None:
        pool, replays = self._pool, self._replays
        for stage in self.plan.stages():
            while not self._stopped:
                while pool.has_room() and (fixture := replays.next_due() or next(stage, None)):
                    self._playing += 1
                    for news in pool.submit(Assignment(fixture, book[fixture.opening])):
                        self._hear(news)
                while book.skipped:
                    self._display.on_notice(book.skipped.pop(0))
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
        elif isinstance(news, BoardReport):
            self._display.on_board(news.game)
        elif isinstance(news, Outcome):
            self._playing -= 1
            if not self._replays.rejects(news):
                self._record(news)
        else:
            self._display.on_notice(news.text)

    def _record(self, outcome: Outcome) -> None:
        self._files.check()
        self._tell_of_files()
        if self._journal:
            self._journal.append(outcome.pgn)
        self._count(outcome.played)
        self._check_stopping()
        self._display.on_game(outcome)
        self._tell_breaches(outcome)
        if notice := self._replays.notice(outcome):
            self._display.on_notice(notice)
        if outcome.fault:
            self._keep(outcome.fault)
            crashed = outcome.played.kind in (EndKind.CRASH, EndKind.STALL)
            self._stopped |= crashed and self.config.conventions.stops_at_crash

    def _tell_of_files(self) -> None:
        for file in self._unasked.newly_changed():
            notice = _(
                "{file} has changed, and an engine may use it. Unless that engine wrote it, "
                "its games before and after do not compare."
            )
            self._display.on_notice(notice.format(file=file))

    def _tell_breaches(self, outcome: Outcome) -> None:
        number = outcome.played.fixture.number
        for breach in outcome.breaches:
            if (breach.entrant, breach.kind) not in self._warned:
                self._warned.add((breach.entrant, breach.kind))
                text = _("{engine}, in game {number}: {breach}. This is said only once.").format(
                    engine=self.tally.names[breach.entrant], number=number, breach=breach.text
                )
                self._display.on_breach(breach, text)

    def _count(self, played: Played) -> None:
        self.plan.record(played)
        self.tally.add(self.plan.paired(played))

    def _check_stopping(self) -> None:
        if is_decided(self.config, self.tally):
            self._stopped = True
        elif only_repeats(self.config, self.tally, self.plan.total):
            self._stopped = self._only_repeats = True

    def _keep(self, fault: EngineFault) -> None:
        try:
            self.fault_file.parent.mkdir(parents=True, exist_ok=True)
            with self.fault_file.open("a", encoding="utf-8") as file:
                file.write(fault.report)
        except OSError as error:
            problem = _("Cannot write {path}: {cause}.")
            self._display.on_notice(problem.format(path=self.fault_file, cause=error.strerror))


def _named(engines: Sequence[Named], names: list[str]) -> list[Named]:
    """The first ones get these names."""
    return [
        replace(engine, name=names[place]) if place < len(names) else engine
        for place, engine in enumerate(engines)
    ]


def _fault_file(pgn: Path | None) -> Path:
    if pgn:
        return Path(f"{pgn}.faults.txt")
    return log_folder() / f"match-{time.strftime('%Y%m%d-%H%M%S')}.faults.txt"

"""Prints a match and writes its files as fastchess does."""

import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from pathlib import Path

from knights.match.fastchess.flags import Reporting, read_fastchess_flags
from knights.match.fastchess.lines import FastchessLines
from knights.match.fastchess.words import FileWords
from knights.match.fixture import EndKind, ScheduledGame
from knights.match.gamefile import GameFile
from knights.match.misconduct import Breach
from knights.match.settings.config import MatchEngine
from knights.match.stats.summary import Summary
from knights.text.errors import KnightsError, UsageError
from knights.text.printable import printable, printable_lines
from protocols import system
from protocols.engines.engine import EngineError
from protocols.engines.options import EngineInfo
from protocols.hosting.match.messages import Outcome
from protocols.hosting.match.runner import Display, Match


def play(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    began = time.monotonic()
    config, options, reporting = read_fastchess_flags(arguments, os.cpu_count() or 1)
    if reporting.cpus:
        _keep_to(reporting.cpus)
    with ExitStack() as files:
        display = FastchessDisplay(reporting, files)
        if not config.openings.path:
            display.say("Warning: No opening book specified! All games start from one position.")
        elif config.openings.shuffled:
            display.say("Indexing opening suite...")
        try:
            summary = Match(config, options, display).run()
        except EngineError as error:
            display.say(f'Fatal; {error.engine} engine startup failure: "{_start_failure(error)}"')
            raise
        is_whole = (summary.complete or display.is_decided) and not display.has_failed
        if not is_whole:
            display.say("Tournament was interrupted.")
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        display.say("Finished match")
        taken = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        display.say(f"Total Time: {taken} (hours:minutes:seconds)\n")
    return 0 if is_whole else 1


class FastchessDisplay(Display):
    """Scripts count lines with "disconnect", "stall" or "on time", and stop at a blank one."""

    def __init__(self, reporting: Reporting, files: ExitStack) -> None:
        self.has_failed = self.is_decided = False
        self._reporting = reporting
        self._files = files
        self._log = self._open(reporting.log)
        self._checksum = 0

    def say(self, text: str) -> None:
        print(printable_lines(text).encode("ascii", "backslashreplace").decode(), flush=True)

    def on_begin(self, match: Match) -> None:
        """Only now may `append=false` empty a file: a mistake in the flags has cost nothing."""
        self._match, reporting = match, self._reporting
        self._pgn, self._epd = self._open(reporting.pgn), self._open(reporting.epd)
        if self._pgn and reporting.checksum and self._pgn.path.is_file():
            with self._pgn.path.open("rb") as file:
                for block in iter(partial(file.read, 1 << 20), b""):
                    self._checksum = zlib.crc32(block, self._checksum)
        engines = list(zip(match.config.entrants, match.infos, strict=True))
        resources = [(_size(*each, "threads", "t"), _size(*each, "hash", "MB")) for each in engines]
        self._lines = FastchessLines(match.config, reporting, resources)
        for engine in engines:
            for warning in _option_warnings(*engine):
                self._warn(warning)

    def on_start(self, fixture: ScheduledGame) -> None:
        self.say(self._lines.started(fixture))

    def on_game(self, outcome: Outcome) -> None:
        played = outcome.played
        fixture = self._last = played.fixture
        if played.end and played.kind is EndKind.ILLEGAL_MOVE:
            name = self._match.tally.names[fixture.white if played.end.culprit else fixture.black]
            self._warn(f"Warning; Illegal move {played.end.detail} played by {name}")
        if outcome.fault:
            self.on_notice(f"see {self._match.fault_file} about game {fixture.number}")
            self._note(outcome.fault.message)
        if played.kind in (EndKind.CRASH, EndKind.STALL) and not self._reporting.recover:
            self._warn(
                f"Game {fixture.number} stalled / disconnected and no recover option set for "
                "engine, stopping tournament."
            )
            self._fail()
        self._write(outcome)
        had_withheld = self._lines.has_withheld
        self.say("\n".join(self._lines.finished(played)))
        if self._lines.has_withheld and not had_withheld:
            self.on_notice("the LLR has passed a bound on repeated games, so the SPRT goes on")
        if self._lines.accepted:
            self.is_decided = True
            self._match.stop()

    def on_breach(self, breach: Breach, text: str) -> None:
        self._warn(self._lines.breach(breach, self._last))

    def on_notice(self, text: str) -> None:
        self.say(f"Warning: {printable(text)}")
        self._note(text)

    def on_end(self, summary: Summary) -> None:
        if summary.duplicates:
            self.on_notice(
                f"{summary.duplicates} of {summary.games} games repeat earlier ones. fastchess's "
                "figures count them all, and so look surer than they are"
            )
        if summary.only_repeats:
            self.on_notice("the games only repeat, so the SPRT cannot decide. Use more openings")
        for line in self._lines.tally_of_faults():
            self.say(line)

    def _open(self, words: FileWords | None) -> GameFile | None:
        if not words:
            return None
        if not words.append:
            Path(words.file).write_bytes(b"")
        return self._files.enter_context(closing(GameFile(Path(words.file))))

    def _write(self, outcome: Outcome) -> None:
        if self._pgn:
            self._pgn.append(outcome.pgn)
            if self._reporting.checksum:
                self._checksum = zlib.crc32(outcome.pgn.encode(), self._checksum)
                self.say(f"File {self._pgn.path} has CRC32: {self._checksum:#x}")
        if self._epd:
            position, halfmoves, number = outcome.final_fen.rsplit(maxsplit=2)
            self._epd.append(f"{position} hmvc {halfmoves}; fmvn {number};\n")

    def _warn(self, text: str) -> None:
        self.say(text)
        self._note(text)
        if self._reporting.strict:
            self._fail()

    def _fail(self) -> None:
        self.has_failed = True
        self._match.stop()

    def _note(self, text: str) -> None:
        words = self._reporting.log
        if self._log and words and words.level not in ("err", "fatal"):
            self._log.append(f"{datetime.now().isoformat()} {printable_lines(text)}\n")


def _keep_to(cpus: Sequence[int]) -> None:
    if lacking := sorted(set(cpus) - set(system.usable_cpus())):
        raise UsageError(f"-use-affinity: there is no CPU {lacking[0]} to use.")
    system.pin(cpus)


def _start_failure(error: EngineError) -> str:
    is_mute = error.fault.dialogue and "< uciok" not in error.fault.dialogue
    return "Engine didn't respond to uciok after startup" if is_mute else "Couldn't start engine"


def _size(entrant: MatchEngine, info: EngineInfo, key: str, unit: str) -> str:
    if key not in info.options:
        return "NULL"
    given = (value for name, value in entrant.options.items() if name.lower() == key)
    return next(given, info.options[key].default) + unit


def _option_warnings(entrant: MatchEngine, info: EngineInfo) -> Iterator[str]:
    for name, value in entrant.options.items():
        if not (option := info.options.get(name.strip().lower())):
            yield f"Warning; {entrant.name} doesn't have option {name}"
            continue
        try:
            option.checked(value)
        except KnightsError:
            yield f"Warning; Invalid value for option {name}; {value}"

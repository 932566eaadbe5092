"""Prints a match and appends to its files as cutechess-cli does."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing

from knights.match.cutechess.flags import Output, read_flags
from knights.match.cutechess.lines import Lines, repeats_warning
from knights.match.fixture import ScheduledGame
from knights.match.gamefile import GameFile
from knights.match.stats.summary import Summary
from knights.text.printable import printable, printable_lines
from protocols.hosting.match.messages import Outcome
from protocols.hosting.match.runner import Display, Match


def play(arguments: Sequence[str]) -> None:
    config, options, output = read_flags(arguments)
    if config.openings.shuffled:
        _say("Indexing opening suite...")
    with ExitStack() as files:
        pgn, epd = (
            files.enter_context(closing(GameFile(path))) if path else None
            for path in (output.pgn, output.epd)
        )
        Match(config, options, CutechessDisplay(output, pgn, epd)).run()


class CutechessDisplay(Display):
    def __init__(self, output: Output, pgn: GameFile | None, epd: GameFile | None) -> None:
        self._output = output
        self._pgn = pgn
        self._epd = epd
        self._early: dict[int, str] = {}  # Games wait for those before them, to go out in order.
        self._next = 1

    def on_begin(self, match: Match) -> None:
        self._match = match
        self._lines = Lines(match.config, match.plan.total, self._output.columns)

    def on_start(self, fixture: ScheduledGame) -> None:
        _say(self._lines.started(fixture))

    def on_game(self, outcome: Outcome) -> None:
        if self._pgn:
            self._early[outcome.played.fixture.number] = outcome.pgn
            while self._next in self._early:
                self._pgn.append(self._early.pop(self._next))
                self._next += 1
        if self._epd:
            self._epd.append(f"{outcome.final_fen}\n")
        _say(self._lines.finished(outcome.played))
        if outcome.fault:
            # Scripts count "disconnect", "stall" and "on time", so the message stays in the file.
            number = outcome.played.fixture.number
            self.on_notice(f"see {self._match.fault_file} about game {number}")
        self._show_figures(self._match.tally.games, due=True)

    def on_notice(self, text: str) -> None:
        print(f"Warning: {printable(text)}", file=sys.stderr, flush=True)

    def on_end(self, summary: Summary) -> None:
        if self._pgn:
            self._pgn.append("".join(text for _, text in sorted(self._early.items())))
        self._show_figures(summary.games, due=False)
        if summary.duplicates:
            self.on_notice(repeats_warning(summary))
        _say("Finished match")

    def _show_figures(self, games: int, due: bool) -> None:
        """After a game, those whose interval is due; at the end, the others."""
        for interval, text in (
            (self._output.rating_interval, self._lines.ratings),
            (self._output.outcome_interval, self._lines.outcomes),
        ):
            if due == bool(interval and games % interval == 0):
                _say(text())


def _say(text: str) -> None:
    # In one write, even unbuffered: under -debug the workers print too.
    print(f"{printable_lines(text)}\n", end="", flush=True)

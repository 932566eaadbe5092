"""How `knights match` shows its progress on a terminal: a panel under the scrolling games."""

import time
from datetime import timedelta

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.text import Text

from knights.match.fixture import ScheduledGame
from knights.match.stats import wording
from knights.match.stats.summary import Summary
from knights.text.language import _, ngettext
from knights.text.printable import printable
from protocols.hosting.match.messages import Outcome
from protocols.hosting.match.runner import Match
from ui.cli.matchview import LogDisplay

_GAMES_SHOWN = 4
_FRESH = 0.25  # Seconds between Rich's drawings.


class LiveDisplay(LogDisplay):
    """Rich draws from a thread of its own, so all that it reads is replaced, never changed."""

    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._live: Live | None = None
        self._playing: dict[int, str] = {}
        self._finished: tuple[str, ...] = ()
        self._began = time.monotonic()
        self._summarised = 0.0

    def say(self, *lines: str) -> None:
        self._console.print("\n".join(map(printable, lines)), soft_wrap=True)

    def on_begin(self, match: Match) -> None:
        super().on_begin(match)
        self._summary = match.summary()
        self._resumed = match.tally.games
        self._began = time.monotonic()
        self._live = Live(console=self._console, get_renderable=self._panel, transient=True)
        self._live.start(refresh=True)

    def on_start(self, fixture: ScheduledGame) -> None:
        line = _("Game {number}: {players}, playing").format(
            number=fixture.number, players=self.players(fixture)
        )
        self._playing = {**self._playing, fixture.number: line}

    def on_game(self, outcome: Outcome) -> None:
        ended = outcome.played.fixture.number
        self._playing = {number: line for number, line in self._playing.items() if number != ended}
        self._finished = (*self._finished[1 - _GAMES_SHOWN :], self.game_line(outcome))
        # After a quick game the next one soon brings the figures up to date.
        if outcome.seconds > _FRESH or time.monotonic() > self._summarised + _FRESH:
            self._summary, self._summarised = self.match.summary(), time.monotonic()
        if outcome.fault:
            self.say(self.game_line(outcome), self.fault_line(outcome.fault))

    def on_end(self, summary: Summary) -> None:
        if self._live:
            self._live.stop()
        super().on_end(summary)

    def _panel(self) -> RenderableType:
        summary, total = self._summary, self.match.plan.total
        left = None if total is None else total - summary.games
        if summary.sprt and summary.sprt.games_left is not None:
            left = min(summary.sprt.games_left, left or summary.sprt.games_left)
        games = [*self._finished, *list(self._playing.values())[:_GAMES_SHOWN]]
        parts: list[RenderableType] = [
            _text(games, "dim"),
            ProgressBar(None if left is None else summary.games + left, summary.games),
            _text(["", self._pace(summary.games, total, left), ""]),
            _text(wording.standing_lines(summary), "bold"),
            _text(wording.remark_lines(summary)),
        ]
        return Panel(Group(*parts), border_style="dim")

    def _pace(self, games: int, total: int | None, left: int | None) -> str:
        elapsed = time.monotonic() - self._began
        if total:
            pace = ngettext(
                "{count:,} of {total:,} game in {time}",
                "{count:,} of {total:,} games in {time}",
                total,
            )
        else:
            pace = ngettext("{count:,} game in {time}", "{count:,} games in {time}", games)
        parts = [pace.format(count=games, total=total, time=timedelta(seconds=int(elapsed)))]
        if left and games > self._resumed:
            seconds = min(left * elapsed / (games - self._resumed), 1e9)
            parts.append(_("about {time} to go").format(time=timedelta(seconds=int(seconds))))
        return ", ".join(parts)


def _text(lines: list[str], style: str = "") -> Text:
    return Text("\n".join(map(printable, lines)), style)

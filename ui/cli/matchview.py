"""How `knights match` shows its progress in a log and as JSON Lines."""

import json
import sys
from typing import Any

from knights.match.stats import wording
from knights.match.stats.summary import JSON_VERSION, Summary
from knights.text.printable import printable
from protocols.hosting.match.messages import EngineFault, Outcome
from protocols.hosting.match.runner import Display, Match

_GAMES_BETWEEN_SCORES = 20


def choose_display(as_json: bool) -> Display:
    if as_json:
        return JsonDisplay()
    if sys.stdout.isatty():
        from ui.cli.matchlive import LiveDisplay

        return LiveDisplay()
    return LogDisplay()


class LogDisplay(Display):
    match: Match

    def say(self, *lines: str) -> None:
        print("\n".join(map(printable, lines)), flush=True)

    def on_begin(self, match: Match) -> None:
        self.match = match
        self.say(*wording.setup_lines(match.setup, match.plan.total))
        if not match.venue.pgn:
            self.say("The games are not kept; --pgn FILE keeps them.")
        if match.tally.games:
            self.say(f"Resuming after {wording.counted(match.tally.games, 'game')}.")

    def on_game(self, outcome: Outcome) -> None:
        self.say(self.game_line(outcome))
        if outcome.mishap:
            self.say(self.mishap_line(outcome.mishap))
        games = self.match.tally.games
        if games % _GAMES_BETWEEN_SCORES == 0 and games != self.match.plan.total:
            self.say(*wording.standing_lines(self.match.summary()))

    def game_line(self, outcome: Outcome) -> str:
        played, names, total = outcome.played, self.match.tally.names, self.match.plan.total
        fixture = played.fixture
        game = f"Game {fixture.number} of {total}" if total else f"Game {fixture.number}"
        players = f"{names[fixture.white]} vs {names[fixture.black]}"
        return f"{game}: {players}, {played.result} ({played.reason})"

    def mishap_line(self, mishap: EngineFault) -> str:
        return f"  {mishap.message}. Report: {self.match.fault_file}"

    def on_notice(self, text: str) -> None:
        self.say(text)

    def on_end(self, summary: Summary) -> None:
        ending = "Finished" if summary.complete else "Stopped"
        self.say("", f"{ending} after {wording.counted(summary.games, 'game')}")
        self.say(*wording.summary_lines(summary))
        if not summary.complete and self.match.venue.pgn:
            self.say("The same command with --resume goes on from here.")


class JsonDisplay(Display):
    match: Match

    def on_begin(self, match: Match) -> None:
        self.match = match
        self._emit(
            event="start",
            version=JSON_VERSION,
            engines=match.tally.names,
            total=match.plan.total,
            resumed=match.tally.games,
            seed=match.setup.openings.seed,
        )

    def on_game(self, outcome: Outcome) -> None:
        played, names = outcome.played, self.match.tally.names
        fixture = played.fixture
        more: dict[str, Any] = {}
        if outcome.mishap:
            more |= {"fault": outcome.mishap.message, "fault_report": outcome.mishap.report}
        if self.match.setup.sprt and (test := self.match.summary().sprt):
            more |= {"llr": test.llr, "games_left": test.games_left}
        self._emit(
            event="game",
            number=fixture.number,
            round=fixture.round,
            white=names[fixture.white],
            black=names[fixture.black],
            result=played.result,
            reason=played.reason,
            plies=played.plies,
            seconds=round(outcome.seconds, 4),
            **more,
        )

    def on_notice(self, text: str) -> None:
        self._emit(event="notice", text=text)

    def on_end(self, summary: Summary) -> None:
        self._emit(**summary.as_json())

    def _emit(self, **fields: Any) -> None:
        print(json.dumps(fields, allow_nan=False), flush=True)

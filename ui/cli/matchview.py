"""How `knights match` shows its progress in a log and as JSON Lines."""

import json
from typing import Any

import msgspec

from knights.match.cutechess.endings import reason_for
from knights.match.fixture import ScheduledGame
from knights.match.heading import setup_lines
from knights.match.live import LiveGame
from knights.match.stats import wording
from knights.match.stats.summary import JSON_VERSION, Summary
from knights.text.language import _, ngettext
from knights.text.printable import printable
from protocols.hosting.match.messages import EngineFault, Outcome
from protocols.hosting.match.runner import Display, Match
from protocols.system import join_command

_GAMES_BETWEEN_SCORES = 20


class LogDisplay(Display):
    match: Match

    def say(self, *lines: str) -> None:
        print("\n".join(map(printable, lines)), flush=True)

    def on_begin(self, match: Match) -> None:
        self.match = match
        self.say(*setup_lines(match.config, match.plan.total))
        if not match.options.pgn:
            self.say(_("The games are not kept; --pgn FILE keeps them."))
        if games := match.tally.games:
            line = ngettext(
                "Resuming after {count:,} game.", "Resuming after {count:,} games.", games
            )
            self.say(line.format(count=games))

    def on_game(self, outcome: Outcome) -> None:
        self.say(self.game_line(outcome))
        if outcome.fault:
            self.say(self.fault_line(outcome.fault))
        games = self.match.tally.games
        if games % _GAMES_BETWEEN_SCORES == 0 and games != self.match.plan.total:
            self.say(*wording.standing_lines(self.match.summary()))

    def game_line(self, outcome: Outcome) -> str:
        played, total = outcome.played, self.match.plan.total
        game = _("Game {number} of {total}") if total else _("Game {number}")
        game = game.format(number=played.fixture.number, total=total)
        return f"{game}: {self.players(played.fixture)}, {played.result} ({reason_for(played.end)})"

    def players(self, fixture: ScheduledGame) -> str:
        names = self.match.tally.names
        return _("{first} vs {second}").format(
            first=names[fixture.white], second=names[fixture.black]
        )

    def fault_line(self, fault: EngineFault) -> str:
        return "  " + _("{fault}. Report: {path}").format(
            fault=fault.message, path=self.match.fault_file
        )

    def on_notice(self, text: str) -> None:
        self.say(text)

    def on_end(self, summary: Summary) -> None:
        games = summary.games
        if summary.complete:
            line = ngettext(
                "Finished after {count:,} game", "Finished after {count:,} games", games
            )
        else:
            line = ngettext("Stopped after {count:,} game", "Stopped after {count:,} games", games)
        self.say("", line.format(count=games))
        self.say(*wording.summary_lines(summary))
        if not (summary.complete or summary.only_repeats) and self.match.options.pgn:
            resume = ["knights", "match", "--pgn", str(self.match.options.pgn), "--resume"]
            self.say(_("To go on: {command}").format(command=join_command(resume)))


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
            seed=match.config.openings.seed,
        )

    def on_game(self, outcome: Outcome) -> None:
        played, names = outcome.played, self.match.tally.names
        fixture = played.fixture
        more: dict[str, Any] = {}
        if outcome.fault:
            more |= {"fault": outcome.fault.message, "fault_report": outcome.fault.report}
        if self.match.options.moves:
            more["moves"] = outcome.moves
        if self.match.config.sprt and (test := self.match.summary().sprt):
            more |= {"llr": test.llr, "games_left": test.games_left}
        self._emit(
            event="game",
            number=fixture.number,
            round=fixture.round,
            white=names[fixture.white],
            black=names[fixture.black],
            result=played.result,
            reason=reason_for(played.end),
            plies=played.plies,
            seconds=round(outcome.seconds, 4),
            **more,
        )

    def on_board(self, game: LiveGame) -> None:
        self._emit(event="board", **msgspec.to_builtins(game))

    def on_notice(self, text: str) -> None:
        self._emit(event="notice", text=text)

    def on_end(self, summary: Summary) -> None:
        self._emit(**summary.as_json())

    def _emit(self, **fields: Any) -> None:
        print(json.dumps(fields, allow_nan=False), flush=True)

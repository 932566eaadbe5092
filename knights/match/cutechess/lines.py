"""The lines that cutechess-cli prints."""

from collections.abc import Sequence
from math import nan

from knights.match.cutechess.endings import reason_for
from knights.match.cutechess.ranking import Record, draw_share, elo_and_error, fixed, ranking, share
from knights.match.fixture import Played, ScheduledGame
from knights.match.settings.config import MatchConfig
from knights.match.stats.elo import normal_cdf
from knights.match.stats.summary import Summary
from knights.match.stats.tally import Tally


class Lines:
    def __init__(self, config: MatchConfig, total: int | None, columns: list[str]) -> None:
        self._config = config
        self._total = total
        self._columns = columns
        self._records = [Record(entrant.name) for entrant in config.entrants]
        self._tally = Tally([entrant.name for entrant in config.entrants])

    def started(self, fixture: ScheduledGame) -> str:
        return f"Started game {fixture.number} of {self._total} ({self._players(fixture)})"

    def finished(self, played: Played) -> str:
        """Counts the game too."""
        fixture, halves = played.fixture, played.white_halves
        white, black = self._records[fixture.white], self._records[fixture.black]
        reason = reason_for(played.end, with_overrun=False)
        self._tally.add(played)
        white.white[halves] += 1
        black.black[2 - halves] += 1
        for record, own in ((white, halves), (black, 2 - halves)):
            record.kinds[own, played.kind] += 1
            record.outcomes[("Loss: ", "", "Win: ")[own] + reason] += 1
        text = f"Finished game {fixture.number} ({self._players(fixture)}): "
        text += f"{played.result} {{{reason}}}"
        if len(self._records) == 2:
            first, second = self._records
            text += f"\nScore of {first.name} vs {second.name}: {_score(first.both)}"
        return text

    def ratings(self) -> str:
        if len(self._records) == 2:
            table = self._duel()
        else:
            seeds = self._config.seeds if self._config.format == "gauntlet" else 0
            table = ranking(self._records, self._columns, seeds)
        return f"{table}\n{self._sprt()}"

    def outcomes(self) -> str:
        lines = []
        for record in self._records:
            lines.append(f"\nPlayer: {record.name}")
            lines += [f'\n   "{text}": {count}' for text, count in sorted(record.outcomes.items())]
        return "".join(lines)

    def _players(self, fixture: ScheduledGame) -> str:
        return f"{self._records[fixture.white].name} vs {self._records[fixture.black].name}"

    def _duel(self) -> str:
        first, second = self._records
        sides = {
            f"{first.name} playing White": first.white,
            f"{first.name} playing Black": first.black,
            "White vs Black": [a + b for a, b in zip(first.white, second.white, strict=True)],
        }
        lines = [
            f"...      {side}: {_score(counts)}" for side, counts in sides.items() if any(counts)
        ]
        losses, _, wins = first.both
        elo, error = elo_and_error(first.both)
        los = normal_cdf((wins - losses) / (wins + losses) ** 0.5) if wins + losses else nan
        lines.append(
            f"Elo difference: {fixed(elo, 1)} +/- {error:.1f}, LOS: {los * 100:.1f} %, "
            f"DrawRatio: {fixed(draw_share(first.both) * 100, 1)} %"
        )
        return "\n".join(lines)

    def _sprt(self) -> str:
        sprt = self._config.sprt
        if not sprt:
            return "SPRT: llr 0 (0.0%), lbound -inf, ubound inf"
        verdict = sprt.verdict(self._tally.overall[0].sample)
        return (
            f"SPRT: llr {verdict.llr:.3g} ({verdict.llr / sprt.upper:.1%}), "
            f"lbound {sprt.lower:.3g}, ubound {sprt.upper:.3g}"
        ) + (f" - {verdict.accepted} was accepted" if verdict.accepted else "")


def repeats_warning(summary: Summary) -> str:
    return (
        f"{summary.duplicates} of {summary.games} games repeat earlier ones. An SPRT counts them "
        "once, but the error bars and LOS are cutechess-cli's, and look surer than they are"
    )


def _score(counts: Sequence[int]) -> str:
    losses, draws, wins = counts
    return f"{wins} - {losses} - {draws}  [{fixed(share(counts), 3)}] {sum(counts)}"

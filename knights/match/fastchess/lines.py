"""The lines that fastchess prints, in its own layout or in its version of cutechess-cli's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from knights.match.fastchess.flags import Reporting
from knights.match.fastchess.order import total_games
from knights.match.fastchess.pgn import fastchess_reason
from knights.match.fastchess.scores import Counted, Scoreboard, ratio
from knights.match.fixture import EndKind, Played, ScheduledGame
from knights.match.misconduct import Breach, Misconduct
from knights.match.settings.config import MatchConfig, MatchEngine

_RULE = "-" * 50
_NO_SCORE = "No info line available to extract score from engine {name}"
_WARNINGS = {
    Misconduct.ILLEGAL_LINE: "Illegal PV move - move {move} from {name}",
    Misconduct.PAST_REPETITION: "PV continues after threefold repetition - move {move} from {name}",
    Misconduct.PAST_FIFTY_MOVES: "PV continues after fifty-move rule - move {move} from {name}",
    Misconduct.SHORT_MATE: "Incomplete mating PV - from {name}",
    Misconduct.LONG_MATE: "Too long mating PV - from {name}",
    Misconduct.FALSE_MATE: "Mating PV does not end with checkmate - from {name}",
    Misconduct.OFF_THE_LINE: (
        "Bestmove does not match beginning of last PV - move {move} from {name}"
    ),
    Misconduct.RIVAL_MATES: "Sign mismatch in mate scores from {name} and {rival}",
    Misconduct.UNSCORED_OUTPUT: _NO_SCORE,
    Misconduct.NO_SCORE: _NO_SCORE,
}


class FastchessLines:
    """`resources` has each engine's threads and hash size, as in ("1t", "16MB")."""

    def __init__(
        self,
        config: MatchConfig,
        reporting: Reporting,
        resources: Sequence[tuple[str, str]],
    ) -> None:
        self.accepted = ""  # By the SPRT.
        self.has_withheld = False  # A verdict that fastchess would have reached on repeats.
        self._config = config
        self._reporting = reporting
        self._total = total_games(config)
        self._resources = resources
        self._names = [entrant.name for entrant in config.entrants]
        self._board = Scoreboard(reporting.by_pairs)
        self._games = self._results = 0
        self._faults: dict[str, Counter[bool]] = {}  # By engine, and whether on time.

    def started(self, fixture: ScheduledGame) -> str:
        return f"Started game {fixture.number} of {self._total} ({self._players(fixture)})"

    def finished(self, played: Played) -> Iterator[str]:
        """Counts the game too."""
        fixture, reporting = played.fixture, self._reporting
        game = f"Finished game {fixture.number} ({self._players(fixture)})"
        yield f"{game}: {played.result} {{{fastchess_reason(played.end)}}}"
        if played.kind in (EndKind.TIME_LOSS, EndKind.CRASH, EndKind.STALL):
            loser = self._names[fixture.black if played.white_halves else fixture.white]
            self._faults.setdefault(loser, Counter())[played.kind is EndKind.TIME_LOSS] += 1
        is_counted = self._board.add(played)
        self._games += 1
        self._results += is_counted
        first, second = sorted((fixture.white, fixture.black))
        counted = self._board.against[first, second]
        llr = 0.0
        if sprt := reporting.sprt:
            results = self._board.results(counted)
            llr = sprt.llr(results) if any(results) else 0.0
            self.accepted = "H1" if llr >= sprt.upper else "H0" if llr <= sprt.lower else ""
            if self.accepted and self._board.has_repeats:
                is_sound = sprt.verdict(self._board.distinct).accepted == self.accepted
                self.has_withheld |= not is_sound
                self.accepted = self.accepted if is_sound else ""
        is_last = self._games == self._total or bool(self.accepted)
        if reporting.as_cutechess and (is_last or _due(self._games, reporting.score_interval)):
            losses, draws, wins = counted.games
            yield (
                f"Score of {self._names[first]} vs {self._names[second]}: "
                f"{wins} - {losses} - {draws}  [{counted.score:.3f}] {sum(counted.games)}"
            )
        if is_last or (is_counted and _due(self._results, reporting.rating_interval)):
            yield from (self._as_cutechess if reporting.as_cutechess else self._block)(counted, llr)

    def tally_of_faults(self) -> Iterator[str]:
        if self._faults and not self._reporting.as_cutechess:
            yield ""
            for name, faults in self._faults.items():
                yield f"Player: {name}\n  Timeouts: {faults[True]}\n  Crashed: {faults[False]}"
            yield ""

    def breach(self, breach: Breach, fixture: ScheduledGame) -> str:
        rival = fixture.white if breach.entrant == fixture.black else fixture.black
        names = {"name": self._names[breach.entrant], "rival": self._names[rival]}
        parts = [f"Warning; {_WARNINGS[breach.kind].format(move=breach.move, **names)}"]
        parts += [f"Info; {breach.info}"] if breach.info else []
        parts.append(f"Position; fen {breach.fen}")
        return (" :: " if self._reporting.one_line_warnings else "\n").join(parts)

    def _players(self, fixture: ScheduledGame) -> str:
        return f"{self._names[fixture.white]} vs {self._names[fixture.black]}"

    def _block(self, counted: Counted, llr: float) -> Iterator[str]:
        yield _RULE
        yield from self._duel(counted) if len(self._names) == 2 else self._table()
        if sprt := self._reporting.sprt:
            share = llr / (sprt.upper if llr >= 0 else -sprt.lower)
            bounds = f"[{sprt.elo0:.2f}, {sprt.elo1:.2f}]"
            yield f"LLR: {llr:.2f} ({share:.1%}) ({sprt.lower:.2f}, {sprt.upper:.2f}) {bounds}"
        yield _RULE
        if sprt and self.accepted:
            yield f"SPRT ({bounds}) completed - {self.accepted} was accepted"

    def _as_cutechess(self, counted: Counted, llr: float) -> Iterator[str]:
        if len(self._names) == 2:
            found = self._board.figures(counted)
            yield (
                f"Elo difference: {found.elo:.2f} +/- {found.error:.2f}, "
                f"LOS: {found.los * 100:.2f} %, DrawRatio: {found.draws * 100:.2f} %"
            )
        else:
            yield from self._table()
        if sprt := self._reporting.sprt:
            share = llr / (sprt.upper if llr >= 0 else sprt.lower)
            line = f"SPRT: llr {llr:.2f} ({share:.1%}), lbound {sprt.lower:.2f}, "
            line += f"ubound {sprt.upper:.2f}"
            if self.accepted:
                line += f" - {self.accepted} was accepted\nTournament finished"
            yield line

    def _duel(self, counted: Counted) -> Iterator[str]:
        found, pairs = self._board.figures(counted), counted.pairs
        terms = [map(_limit, self._config.entrants), *zip(*self._resources, strict=True)]
        setup = [" - ".join(dict.fromkeys(both)) for both in terms]
        setup += [Path(book).name] if (book := self._config.openings.path) else []
        yield f"Results of {self._names[0]} vs {self._names[1]} ({', '.join(setup)}):"
        yield (
            f"Elo: {found.elo:.2f} +/- {found.error:.2f}, "
            f"nElo: {found.nelo:.2f} +/- {found.nelo_error:.2f}"
        )
        line = f"LOS: {found.los * 100:.2f} %, DrawRatio: {found.draws * 100:.2f} %"
        by_pairs = self._board.by_pairs
        yield line + f", PairsRatio: {ratio(sum(pairs[3:]), sum(pairs[:2])):.2f}" * by_pairs
        losses, draws, wins = counted.games
        yield (
            f"Games: {sum(counted.games)}, Wins: {wins}, Losses: {losses}, Draws: {draws}, "
            f"Points: {counted.points:.1f} ({counted.score * 100:.2f} %)"
        )
        if by_pairs:
            traded = ratio(pairs[2] - counted.drawn_pairs, counted.drawn_pairs)
            yield f"Ptnml(0-2): {pairs}, WL/DD Ratio: {traded:.2f}"

    def _table(self) -> Iterator[str]:
        width = max(25, *map(len, self._names))

        def row(rank: object, name: str, cells: Sequence[object], pairs: object) -> str:
            line = f"{rank:>4} {name:<{width}} " + " ".join(f"{cell:>10}" for cell in cells)
            return line if self._reporting.as_cutechess else f"{line} {pairs!s:>20}"

        headings = ("Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw")
        yield row("Rank", "Name", headings, "Ptnml(0-2)")
        for rank, (player, counted, found) in enumerate(self._board.ranked(len(self._names)), 1):
            elos = (f"{elo:.2f}" for elo in (found.elo, found.error, found.nelo, found.nelo_error))
            cells = (*elos, sum(counted.games), f"{counted.score:.1%}", f"{found.draws:.1%}")
            yield row(
                rank, self._names[player], cells, counted.pairs if self._board.by_pairs else ""
            )


def _due(count: int, interval: int) -> bool:
    return bool(interval) and count % interval == 0


def _limit(entrant: MatchEngine) -> str:
    if entrant.clock.timed:
        return entrant.clock.pgn()
    return f"{entrant.depth} plies" if entrant.depth else f"{entrant.nodes} nodes"

"""A match's figures. Every display shows these, and `--json` prints them as they are."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from knights.match.fixture import EndKind
from knights.match.stats.elo import strength
from knights.match.stats.rating import Anchor, rate
from knights.match.stats.sprt import Sprt, Verdict
from knights.match.stats.tally import Score, Tally
from knights.tournament.estimates import Estimate

JSON_VERSION = 1


@dataclass(frozen=True)
class EngineStanding:
    """An engine's results, its strength relative to the opponents that it met, and its rating."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    points: float
    score: float | None
    pentanomial: list[int] | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    elo_error: float | None
    nelo: float | None
    nelo_error: float | None
    los: float | None
    few_results: bool
    rating: float | None = None
    rating_low: float | None = None
    rating_high: float | None = None
    group: int | None = None  # Ratings compare only within one.


@dataclass(frozen=True)
class SprtState:
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str
    lower: float
    upper: float
    llr: float
    accepted: str | None
    games_left: int | None


@dataclass(frozen=True)
class TimeLosses:
    name: str
    losses: int
    mean_overrun_ms: float | None
    worst_overrun_ms: int | None
    at_least: bool = False  # Some moves were not waited for, so the overruns were longer.


@dataclass
class Summary:
    games: int
    plies: int
    engines: list[EngineStanding]  # In the order of entry, so the tested engine is first.
    crosstable: dict[str, dict[str, list[int]]]  # Wins, draws and losses of a row against a column.
    white_score: float | None
    sprt: SprtState | None
    endings: dict[EndKind, int]
    duplicates: int
    counted: int  # The games that Elo, LOS and the SPRT rest on.
    time_losses: list[TimeLosses]
    forfeits: dict[str, dict[EndKind, int]]
    ranking: list[str] = field(default_factory=list)  # By rating.
    white_advantage: Estimate = field(default_factory=Estimate)
    anchor: str | None = None
    placings: list[str] = field(default_factory=list)  # Of a finished Swiss or knockout.
    byes: list[str] = field(default_factory=list)
    complete: bool = True
    only_repeats: bool = False  # It was stopped for that reason.

    @property
    def ranked(self) -> list[EngineStanding]:
        engines = {engine.name: engine for engine in self.engines}
        return [engines[name] for name in self.placings or self.ranking]

    def as_json(self) -> dict[str, Any]:
        """With two engines, the first one's figures also stand at the top level."""
        duel = asdict(self.engines[0]) if len(self.engines) == 2 else {}
        duel.pop("name", None)
        return {"event": "summary", "version": JSON_VERSION, **duel, **asdict(self)}


def summarise(tally: Tally, sprt: Sprt | None = None, anchor: Anchor | None = None) -> Summary:
    names = tally.names
    ratings = rate(tally, anchor)
    engines = [
        replace(
            standing(name, score),
            rating=it.elo,
            rating_low=it.low,
            rating_high=it.high,
            group=group,
        )
        for name, score, it, group in zip(
            names, tally.overall, ratings.players, ratings.groups, strict=True
        )
    ]
    crosstable: dict[str, dict[str, list[int]]] = {name: {} for name in names}
    for (player, opponent), score in sorted(tally.against.items()):
        crosstable[names[player]][names[opponent]] = score.games[::-1]
    forfeits: dict[str, dict[EndKind, int]] = {}
    for (player, kind), count in sorted(tally.forfeits.items()):
        forfeits.setdefault(names[player], {})[kind] = count
    time_losses = [
        TimeLosses(
            names[player], late.losses, late.total_ms / late.measured, late.worst_ms, late.cut_short
        )
        if late.measured
        else TimeLosses(names[player], late.losses, None, None)
        for player, late in sorted(tally.lateness.items())
    ]
    return Summary(
        tally.games,
        tally.plies,
        engines,
        crosstable,
        tally.white.points / tally.games if tally.games else None,
        sprt_state(sprt, sprt.verdict(tally.overall[0].sample)) if sprt else None,
        dict(tally.endings.most_common()),
        tally.duplicates,
        tally.counted,
        time_losses,
        forfeits,
        [names[player] for player in ratings.order],
        ratings.white_advantage,
        anchor.name if anchor else None,
    )


def standing(name: str, score: Score) -> EngineStanding:
    losses, draws, wins = score.games
    games = sum(score.games)
    share = score.points / games if games else None
    pairs = list(score.pairs) if score.paired else None
    figures = vars(strength(score.sample))
    return EngineStanding(name, games, wins, draws, losses, score.points, share, pairs, **figures)


def sprt_state(sprt: Sprt, verdict: Verdict) -> SprtState:
    return SprtState(**vars(sprt), lower=sprt.lower, upper=sprt.upper, **vars(verdict))

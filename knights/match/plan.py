"""Turns a match's settings into numbered games. The same results always lead to the same games."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count

from knights.match.fixture import Played, ScheduledGame
from knights.match.manifest import Extent
from knights.match.settings.config import MatchConfig
from knights.tournament import schedule
from knights.tournament.standings import Meeting, buchholz, standings

TIEBREAK_PAIRS = 5  # A knockout tie that is still level after these goes to the better seed.

Pairing = tuple[int, int]


class Plan:
    """Games come in stages. The next stage may be asked for once all before it are recorded."""

    def __init__(self, config: MatchConfig, earlier: Sequence[Extent] = ()) -> None:
        """The games that it had at each `earlier` extent keep their numbers, and come first."""
        self.placings: list[int] = []  # Best first, once a Swiss or knockout is over.
        self.byes: list[int] = []
        self._config = config
        self._earlier = earlier
        self._unpaired: dict[frozenset[int], ScheduledGame] = {}  # Each pairing's odd game.
        self._players = range(len(config.entrants))
        self._numbers = count(1)
        self._openings_used: Counter[frozenset[int]] = Counter()
        self._halves: dict[int, int] = {}  # White's half points, by game number.
        self.total = self._total()  # None without a limit. Tiebreaks add to it.

    def record(self, played: Played) -> None:
        self._halves[played.fixture.number] = played.white_halves

    def replay(self, games: Iterable[Played]) -> bool:
        """Finds the byes and placings that these games led to. Returns whether none is left."""
        for played in games:
            self.record(played)
        return not any(next(stage, None) for stage in self.stages())

    def paired(self, played: Played) -> Played:
        """An odd game's tags say that it has no pair, but lengthening the match gives it one."""
        fixture = played.fixture
        if fixture.number not in self._late_pairs:
            return played
        return replace(played, fixture=replace(fixture, pair=fixture.number))

    @cached_property
    def _late_pairs(self) -> set[int]:
        """The numbers of the games that were odd ones until the match was lengthened."""
        config = self._config
        if not any(extent.games % 2 for extent in self._earlier):
            return set()
        enough = self._earlier[-1].games + 1
        past = Plan(replace(config, games=min(config.games or enough, enough)), self._earlier)
        singles = {game.number for game in past._cycles() if game.pair is None}
        return singles - {game.number for game in past._unpaired.values()}

    def stages(self) -> Iterator[Iterator[ScheduledGame]]:
        """Each stage's games, without those already recorded."""
        for stage in self._stages():
            yield (fixture for fixture in stage if fixture.number not in self._halves)

    def _stages(self) -> Iterable[Iterable[ScheduledGame]]:
        config = self._config
        if order := config.conventions.order:
            return [order(config)]
        if config.format == "swiss":
            return self._swiss()
        return self._knockout() if config.format == "knockout" else [self._cycles()]

    def _total(self) -> int | None:
        config, players = self._config, len(self._players)
        if config.games is None:
            return None
        if config.format == "swiss":
            return config.games * (players // 2) * self._swiss_rounds()
        pairings = {"gauntlet": config.seeds * (players - config.seeds), "knockout": players - 1}
        return (
            config.games
            * (config.rounds or 1)
            * pairings.get(config.format, players * (players - 1) // 2)
        )

    def _swiss_rounds(self) -> int:
        return self._config.rounds or schedule.swiss_rounds(len(self._players))

    def _cycles(self) -> Iterator[ScheduledGame]:
        round_numbers = count(1)
        for extent in self._earlier:
            yield from self._cycles_up_to(extent.engines, extent.games, round_numbers)
        yield from self._cycles_up_to(len(self._players), self._config.games, round_numbers)

    def _cycles_up_to(
        self, engines: int, games: int | None, round_numbers: Iterator[int]
    ) -> Iterator[ScheduledGame]:
        """Every pairing plays a pair before any plays its next, so the table is always even."""
        if self._config.format == "gauntlet":
            rounds = [schedule.gauntlet(range(engines), self._config.seeds)]
        else:
            rounds = schedule.round_robin(range(engines))
        for played in count(0, 2) if games is None else range(0, games, 2):
            now = 2 if games is None else min(2, games - played)
            for each in rounds:
                number = 0  # Drawn once the round has a game that is new.
                for pairing in each.pairings:
                    players = frozenset(pairing)
                    is_last_used = self._openings_used[players] == played // 2 + 1
                    if self._openings_used[players] == played // 2:
                        number = number or next(round_numbers)
                        encounter = self._encounter(pairing, number, now)
                        if now == 1:
                            self._unpaired[players] = encounter[0]
                        yield from encounter
                    elif now == 2 and is_last_used and players in self._unpaired:
                        yield self._return_game(self._unpaired.pop(players))

    def _return_game(self, first: ScheduledGame) -> ScheduledGame:
        number = next(self._numbers)
        return ScheduledGame(
            number, first.round, first.black, first.white, first.opening, first.number
        )

    def _swiss(self) -> Iterator[list[ScheduledGame]]:
        games = self._config.games or 2
        meetings: list[Meeting[int]] = []
        for number in range(1, self._swiss_rounds() + 1):
            this = schedule.swiss_round(self._players, meetings, self.byes, bye_points=games)
            encounters = [self._encounter(pairing, number, games) for pairing in this.pairings]
            yield [fixture for encounter in encounters for fixture in encounter]
            self.byes += this.byes
            meetings += map(self._meeting, encounters)
        ranked = standings(self._players, meetings, self.byes, games, tiebreak=buchholz)
        self.placings = [row.player for row in ranked]

    def _knockout(self) -> Iterator[list[ScheduledGame]]:
        bracket = schedule.knockout_bracket(self._players)
        fallen: list[int] = []
        for number in range(1, len(bracket).bit_length()):
            this = schedule.knockout_round(bracket)
            self.byes += this.byes
            games = self._config.games or 2
            ties = {pairing: self._encounter(pairing, number, games) for pairing in this.pairings}
            yield [fixture for tie in ties.values() for fixture in tie]
            for _ in range(TIEBREAK_PAIRS):
                level = [pairing for pairing, tie in ties.items() if not self._lead(tie)]
                extra = {pairing: self._encounter(pairing, number, 2) for pairing in level}
                self.total = (self.total or 0) + 2 * len(extra)
                yield [fixture for pair in extra.values() for fixture in pair]
                for pairing, pair in extra.items():
                    ties[pairing] += pair
            losers = [self._loser(pairing, tie) for pairing, tie in ties.items()]
            fallen = sorted(losers) + fallen
            bracket = [player for player in bracket if player is not None and player not in losers]
        self.placings = [player for player in bracket if player is not None] + fallen

    def _loser(self, pairing: Pairing, tie: list[ScheduledGame]) -> int:
        lead = self._lead(tie)
        return pairing[lead > 0] if lead else max(pairing)

    def _lead(self, encounter: list[ScheduledGame]) -> float:
        meeting = self._meeting(encounter)
        return meeting.white_points - meeting.black_points

    def _meeting(self, encounter: list[ScheduledGame]) -> Meeting[int]:
        first = encounter[0]
        points = 0.0
        for fixture in encounter:
            white_points = self._halves[fixture.number] / 2
            points += white_points if fixture.white == first.white else 1 - white_points
        return Meeting(first.white, first.black, points, len(encounter) - points)

    def _encounter(self, pairing: Pairing, round_number: int, games: int) -> list[ScheduledGame]:
        """Each pairing goes through the book from its beginning, one opening for two games."""
        fixtures = []
        for played in range(0, games, 2):
            opening = self._openings_used[frozenset(pairing)]
            self._openings_used[frozenset(pairing)] += 1
            number = next(self._numbers)
            pair = number if played + 1 < games else None
            fixtures.append(ScheduledGame(number, round_number, *pairing, opening, pair))
            if pair:
                black, white = pairing
                swapped = ScheduledGame(
                    next(self._numbers), round_number, white, black, opening, pair
                )
                fixtures.append(swapped)
        return fixtures

"""A tournament's entrants, pairings and standings."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum

from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import STANDARD, variant_named
from knights.tournament.schedule import round_robin, swiss_round, swiss_rounds
from knights.tournament.standings import Meeting, Standing, standings

POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5), "0-0": (0.0, 0.0)}
VOID = "*"  # The score of a game that an early end left unplayed.


class System(StrEnum):
    ROUND_ROBIN = "roundrobin"
    SWISS = "swiss"


class Phase(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"


@dataclass(frozen=True)
class TournamentConfig:
    organiser: str  # A handle; empty for the server's operator.
    system: System
    clock: str  # As `--clock` takes it.
    rounds: int = 0  # Of a Swiss; 0 is as many as will find a winner.
    players: int = 0  # It starts by itself with this many; 0 waits for the organiser.
    bots: bool = False  # Bots that connect are entered.
    variant: str = STANDARD.name
    rated: bool = False  # Its games between accounts are.

    @property
    def control(self) -> TimeControl:
        return TimeControl.parse(self.clock, MINUTES)


@dataclass(frozen=True)
class Steering:
    """What the director has ordered."""

    held: bool = False  # Each round waits for the director.
    paused: bool = False
    ended: bool = False
    muted: tuple[str, ...] = ()
    announcement: str = ""
    orphaned: bool = False  # The guest who created it has given up the name.


@dataclass(frozen=True)
class Act:
    """Something that a director did."""

    director: str
    deed: str


@dataclass
class Entrant:
    handle: str
    name: str
    key: str | None
    computer: bool
    withdrawn: bool = False


@dataclass(eq=False)
class Fixture:
    tournament: str
    round: int
    white: str
    black: str | None  # None is a bye.
    game: int | None = None  # In the store.
    score: str | None = None

    def is_game_of(self, handle: str) -> bool:
        """A bye is nobody's game."""
        return bool(self.black and handle.lower() in (self.white.lower(), self.black.lower()))


@dataclass(eq=False)
class Tournament:
    name: str
    plan: TournamentConfig
    stage: Phase = Phase.OPEN
    entrants: list[Entrant] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    steering: Steering = field(default_factory=Steering)
    id: str = field(default_factory=lambda: secrets.token_hex(8))  # Unlike its name, never reused.
    # These two hold handles, and are not stored.
    applicants: list[str] = field(default_factory=list)  # Latecomers who asked to be let in.
    unwilling: set[str] = field(default_factory=set)  # Those who left of their own accord.

    @property
    def director(self) -> str:
        return "" if self.steering.orphaned else self.plan.organiser

    @property
    def has_next_round(self) -> bool:
        staying = sum(not entrant.withdrawn for entrant in self.entrants)
        return self.round < self.rounds and staying >= 2 and not self.steering.ended

    @property
    def round(self) -> int:
        return self.fixtures[-1].round if self.fixtures else 0

    @property
    def rounds(self) -> int:
        count = max(len(self.entrants), 2)
        all_play_all = count - 1 + count % 2
        if self.plan.system is System.ROUND_ROBIN:
            return all_play_all
        return min(self.plan.rounds or swiss_rounds(count), all_play_all)

    def entry_of(self, handle: str) -> Entrant | None:
        wanted = handle.lower()
        return next((each for each in self.entrants if each.handle.lower() == wanted), None)

    def next_round(self) -> list[Fixture]:
        """The next round's fixtures, or none when all have been played."""
        staying = [entrant.handle for entrant in self.entrants if not entrant.withdrawn]
        if not self.has_next_round:
            return []
        if self.plan.system is System.ROUND_ROBIN:
            drawn = round_robin([entrant.handle for entrant in self.entrants])[self.round]
        else:
            drawn = swiss_round(staying, self._meetings(), self._byes())
        number = self.round + 1
        games = [Fixture(self.name, number, white, black) for white, black in drawn.pairings]
        return games + [Fixture(self.name, number, bye, None, score="1-0") for bye in drawn.byes]

    def standings(self) -> list[Standing[str]]:
        """Of handles: by points, then by Sonneborn-Berger. A bye is worth a point in a Swiss."""
        byes = self._byes() if self.plan.system is System.SWISS else []
        return standings((entrant.handle for entrant in self.entrants), self._meetings(), byes)

    def summary(self) -> str:
        system = "Swiss" if self.plan.system is System.SWISS else "round robin"
        stage = {
            Phase.OPEN: "open for entries",
            Phase.RUNNING: f"round {self.round} of {self.rounds}",
            Phase.FINISHED: "finished",
        }[self.stage]
        entered = f"{len(self.entrants)} entered"
        if self.plan.variant != STANDARD.name:
            system += f", {variant_named(self.plan.variant).pgn}"
        if self.plan.rated:
            system += ", rated"
        return f"Tournament {self.name}: {system}, {self.plan.control}, {entered}, {stage}."

    def table(self) -> list[str]:
        """The standings as lines of text."""
        lines = [self.summary(), "  #  Player             Points  Won Drawn Lost  Tiebreak"]
        withdrawn = {entrant.handle for entrant in self.entrants if entrant.withdrawn}
        for row in self.standings():
            lines.append(
                f"{row.place:3}  {row.player:17} {row.points:7.1f} {row.wins:4}"
                f" {row.draws:5} {row.losses:4} {row.tiebreak:9.2f}"
                + ("  withdrawn" if row.player in withdrawn else "")
            )
        return lines

    def _meetings(self) -> list[Meeting[str]]:
        return [
            Meeting(fixture.white, fixture.black, *POINTS[fixture.score])
            for fixture in self.fixtures
            if fixture.black and fixture.score in POINTS
        ]

    def _byes(self) -> list[str]:
        return [it.white for it in self.fixtures if it.black is None and it.score != VOID]

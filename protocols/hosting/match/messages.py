"""What the coordinator and its workers say to each other. All of it can be pickled.

None has slots: a frozen dataclass with slots is pickled in Python, and takes far longer.
"""

import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from knights.match.book import Opening
from knights.match.fixture import Played, ScheduledGame
from knights.match.live import LiveGame
from knights.match.misconduct import Breach
from knights.match.searches import MoveRecord
from knights.match.settings.config import MatchConfig
from protocols.engines.options import EngineInfo
from protocols.engines.spec import EngineSpec


@dataclass(frozen=True)
class WorkerConfig:
    """Holds for every game until the next one. It gets no answer."""

    match: MatchConfig
    specs: Sequence[EngineSpec]  # One for each entrant.
    echo: bool = False  # Print every line to and from the engines.
    paths: Sequence[Path] = ()  # The engines' files and folders, which every machine must have.
    boards: bool = False  # Report how the game stands, several times a second.
    log: Path | None = None  # Append every line to and from the engines.
    moves: bool = False  # Outcomes list their moves.
    loaded: Sequence[Path] = ()  # Further files that the engines were found to use.


@dataclass(frozen=True)
class Inspection:
    """Asks for every engine to be started. The answer is a `StartedEngine` for each."""


@dataclass(frozen=True)
class StartedEngine:
    info: EngineInfo
    loaded: dict[Path, bool]  # The files that it was not given, and whether it surely reads each.


@dataclass(frozen=True)
class Assignment:
    """Asks for a game to be played. The answer is an `Outcome`."""

    fixture: ScheduledGame
    opening: Opening


@dataclass(frozen=True)
class EngineFault:
    """An engine's crash, stall, time loss or illegal move."""

    message: str
    report: str


@dataclass(frozen=True)
class Outcome:
    played: Played
    pgn: str
    final_fen: str
    seconds: float
    fault: EngineFault | None = None
    breaches: tuple[Breach, ...] = ()
    replays: int = 0  # How often it was begun again because Knights had been stopped.
    disturbed: bool = False  # Knights was stopped in this last attempt too.
    moves: tuple[MoveRecord, ...] = ()


@dataclass(frozen=True)
class MatchNotice:
    text: str


@dataclass(frozen=True)
class BoardReport:
    """Comes unasked during a game, and only from a worker on this machine."""

    game: LiveGame


Request = WorkerConfig | Inspection | Assignment
News = ScheduledGame | BoardReport | Outcome | MatchNotice  # A fixture is its game's start.


class Pool(typing.Protocol):
    """Plays each submitted game to exactly one outcome, whatever happens to a worker."""

    def inspect(self, config: WorkerConfig) -> None:
        """Begin checking the engines and tablebases."""

    def inspected(self) -> list[StartedEngine]:
        """Wait for the check. Raises `KnightsError` if it found a mistake."""

    def configure(self, config: WorkerConfig) -> None: ...

    def has_room(self) -> bool: ...

    def submit(self, assignment: Assignment) -> Iterable[News]: ...

    def wait(self) -> None:
        """Until there is news. It changes nothing, so it may be interrupted."""

    def news(self) -> Iterable[News]: ...

    def close(self) -> None:
        """Abandon the games in progress, and leave no engine running."""

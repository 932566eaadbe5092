"""Everything that decides which games a match has and how they are played."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from knights.game.timecontrol import UNTIMED, TimeControl
from knights.game.variant import STANDARD, Variant
from knights.match.settings.conventions import Conventions
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError
from knights.text.language import _

Format = Literal["round-robin", "gauntlet", "swiss", "knockout", "pyramid"]

MAX_ENGINES = 256
MAX_ROUND_GAMES = 1_000_000  # A round is scheduled whole.
_OURS = Conventions()


@dataclass(frozen=True)
class MatchEngine:
    """An engine as it is entered in a match."""

    command: str  # As the user writes an engine: a name or a command line, with any prefix.
    arguments: tuple[str, ...] = ()  # Added to the command as they are.
    name: str = ""  # Empty for the name that the engine reports.
    base: str = ""  # Where a relative path in the command starts; empty for the current folder.
    folder: str = ""
    options: dict[str, str] = field(default_factory=dict)
    option_bases: dict[str, str] = field(default_factory=dict)  # As `base`, for options' values.
    clock: TimeControl = UNTIMED
    depth: int | None = None
    nodes: int | None = None
    level: int | None = None
    deadline: float | None = None  # Seconds that a move may take where no clock bounds it.
    ponder: bool = False
    restart: bool = False  # A new process for every game.
    white_pov: bool = False  # Its scores are from White's side.
    init_lines: tuple[str, ...] = ()
    error_file: str = ""
    patience_scale: float = 1.0  # Multiplies the usual times to start, get ready and move.
    rating: int | None = None  # To be weakened to.


@dataclass(frozen=True)
class Openings:
    path: str = ""
    shuffled: bool = False
    seed: int | None = None  # None until one is drawn or recalled.
    plies: int | None = None
    start: int = 1


@dataclass(frozen=True)
class DrawRule:
    """From move `after` on, both engines scored within ±`score` for `moves` moves each."""

    after: int
    moves: int
    score: int


@dataclass(frozen=True)
class ResignRule:
    """An engine scored -`score` or less for `moves` moves; if `two_sided`, the other agreed."""

    moves: int
    score: int
    two_sided: bool = False


@dataclass(frozen=True)
class Adjudication:
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    max_moves: int | None = None
    syzygy: tuple[str, ...] = ()
    syzygy_pieces: int | None = None
    syzygy_ignores_fifty: bool = False


@dataclass(frozen=True)
class MatchConfig:
    entrants: tuple[MatchEngine, ...]
    format: Format = "round-robin"
    games: int | None = 2  # Per pairing. None plays until the SPRT decides.
    rounds: int | None = None
    seeds: int = 1
    variant: Variant = STANDARD
    openings: Openings = Openings()
    adjudication: Adjudication = Adjudication()
    sprt: Sprt | None = None
    event: str = "Engine match"
    site: str = "?"
    conventions: Conventions = _OURS
    comments: tuple[str, ...] = ()  # Further figures for each move: keys of `searches.LABELS`.

    def __post_init__(self) -> None:
        in_a_round = (self.games or 0) * (len(self.entrants) // 2)
        if self.format in ("swiss", "knockout") and in_a_round > MAX_ROUND_GAMES:
            problem = _("A round of a Swiss or knockout can have at most {limit:,} games.")
            raise UsageError(problem.format(limit=MAX_ROUND_GAMES))
        if self.adjudication.syzygy and not self.variant.orthodox:
            problem = _("Syzygy tablebases do not hold for {variant}.")
            raise UsageError(problem.format(variant=_(self.variant.title)))

    @property
    def makes_openings(self) -> bool:
        """Without a book, repeated games would soon convince an SPRT of anything."""
        for_sprt = self.sprt is not None and self.conventions.varies_sprt_openings
        return not self.openings.path and (self.variant.shuffled or for_sprt)

    def with_syzygy(self, place: Callable[[Path], object]) -> "MatchConfig":
        """With each tablebase folder as `place` writes it."""
        folders = tuple(str(place(Path(folder))) for folder in self.adjudication.syzygy)
        return replace(self, adjudication=replace(self.adjudication, syzygy=folders))

    @property
    def is_seeded(self) -> bool:
        return self.openings.shuffled or self.makes_openings

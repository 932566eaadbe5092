"""Where match runners differ in meaning. The defaults are Knights' own."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from knights.match.fixture import ScheduledGame
from knights.match.misconduct import USUAL_CHECKS, Misconduct


def seeded_draws(seed: int) -> Iterator[int]:
    chance = random.Random(seed)
    while True:
        yield int(chance.random() * 2**53)  # The one method that Python promises never to change.


@dataclass(frozen=True)
class Conventions:
    """Another program's command line makes another value. It must survive pickling."""

    # The schedule and the book.
    order: Callable[[Any], Iterator[ScheduledGame]] | None = None  # Given the `MatchConfig`.
    draws: Callable[[int], Iterator[int]] = seeded_draws  # What shuffles a book, from a seed.
    drops_repeated_openings: bool = True
    reads_fen_counters: bool = True  # An EPD line's `hmvc` and `fmvn` always count.
    varies_sprt_openings: bool = True  # Where there is no book.
    stops_when_repeating: bool = True
    openings_kept: int | None = None  # Of a longer book, only so many are used.

    # Before game one.
    skips_bad_options: bool = False
    tells_of_bad_options: bool = True  # False where the display does, in other words.
    renames_namesakes: bool = True
    warns_of_shared_cpus: bool = True

    # Play.
    pause: float = 0.0  # Seconds between games.
    hears_draw_offers: bool = True
    forfeit_needs_mating_material: bool = False
    stops_at_crash: bool = False
    flag_always_loses: bool = False  # Even against a side that cannot mate.
    forgives_debt: bool = False  # After an overrun within the margin.
    whole_move_time: bool = False  # A fixed time per move is told with nothing held back.
    start_patience: float = 0.0  # Seconds; zero for the engine's usual.
    new_game_patience: float = 0.0
    ping_patience: float = 0.0  # Unless zero, an engine must answer `isready` before each search.

    # Adjudication.
    scores_need_depth: bool = True
    takes_bounds: bool = False  # A move's score is the last one, even if that is only a bound.
    resigns_before_drawing: bool = False
    counts_from_fen: bool = False  # The draw rule reads the position's move number.
    limit_counts_book: bool = True  # Towards the most moves.
    two_sided_by_size: bool = False  # Both scores must be large, whatever their signs.
    probes_every_move: bool = True  # Not only after a capture or a pawn's move.
    tablebase_results: Literal["BOTH", "WIN_LOSS", "DRAW"] = "BOTH"

    # Breaches of protocol.
    checks: frozenset[Misconduct] = USUAL_CHECKS
    checks_every_line: bool = False  # Whatever that costs.

    # The PGN.
    pgn_writer: Callable[[Any], str] | None = None  # Given a `MatchGame`.
    copied_lines: tuple[str, ...] = ()  # Patterns for the engines' lines that comments quote.
    minimal_pgn: bool = False
    numbers_games: bool = True  # With `GameNumber` and `GamePair`, which resuming needs.
    states_overrun: bool = True
    untimed_tag: str = "-"
    variant_names: Literal["pgn", "xboard"] = "pgn"  # Which of a `Variant`'s names its tag has.

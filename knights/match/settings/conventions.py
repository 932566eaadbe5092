"""Where match runners differ in meaning. The defaults are Knights' own."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from knights.match.fixture import ScheduledGame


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

    # Before game one.
    skips_bad_options: bool = False
    renames_namesakes: bool = True
    warns_of_shared_cpus: bool = True

    # Play.
    pause: float = 0.0  # Seconds between games.
    hears_draw_offers: bool = True
    forfeit_needs_mating_material: bool = False
    stops_at_crash: bool = False

    # The PGN.
    minimal_pgn: bool = False
    numbers_games: bool = True  # With `GameNumber` and `GamePair`, which resuming needs.
    states_overrun: bool = True
    untimed_tag: str = "-"
    variant_names: Literal["pgn", "xboard"] = "pgn"  # Which of a `Variant`'s names its tag has.

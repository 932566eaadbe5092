"""What cutechess-cli's command line and fastchess's mean alike."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from knights.match.settings.checks import Count, PathText, Text, Whole
from knights.match.settings.config import MAX_ENGINES, Openings
from knights.match.settings.conventions import Conventions
from knights.text.errors import UsageError

COMMON_CONVENTIONS = Conventions(
    drops_repeated_openings=False,
    varies_sprt_openings=False,
    skips_bad_options=True,
    warns_of_shared_cpus=False,
    hears_draw_offers=False,
    numbers_games=False,
)
COMMON_BARE = ("-tbignore50", "-noswap", "-reverse", "-recover")
COMMON_SEVERAL = ("-each", "-draw", "-resign", "-sprt", "-openings")


class CommonFlags(Struct, kw_only=True, rename=lambda name: f"-{name}".replace("_", "-")):
    """Of the flags that take one value."""

    variant: Text = "standard"
    tb: PathText = ""
    wait: Whole = 0


class CommonBookWords(Struct):
    file: PathText
    format: Literal["epd", "pgn"] = "pgn"  # Only checked: the file's content says which it is.
    order: Literal["sequential", "random"] = "sequential"
    start: Count = 1
    plies: int = -1  # Below zero for no limit.


def openings_of(book: CommonBookWords | None, seed: int | None) -> Openings:
    if not book:
        return Openings(seed=seed)
    plies = None if book.plies < 0 else book.plies
    return Openings(book.file, book.order == "random", seed, plies, book.start)


def check_engine_count(engines: Sequence[object]) -> None:
    if not 2 <= len(engines) <= MAX_ENGINES:
        raise UsageError(f"A match needs -engine 2 to {MAX_ENGINES} times.")

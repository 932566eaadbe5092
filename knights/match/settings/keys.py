"""The keys of a match file, which are also the flags of `knights match`, and what each takes."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from knights.game.timecontrol import LONGEST
from knights.match.settings.checks import Count, PathText, Text, Whole
from knights.strength import LEAST_RATING, MOST_RATING

MAX_CONCURRENCY = 1024

Concurrency = Annotated[int, Meta(ge=1, le=MAX_CONCURRENCY)]
Seconds = Annotated[float, Meta(ge=0.001, le=LONGEST)]
Elo = Annotated[float, Meta(ge=-1000, le=1000)]
Chance = Annotated[float, Meta(ge=1e-9, le=1)]


class SharedKeys(Struct, kw_only=True, rename="kebab"):
    """For every engine, or for one."""

    tc: Text | None = None
    movetime: Seconds | None = None
    depth: Annotated[int, Meta(ge=1, le=1000)] | None = None
    nodes: Count | None = None
    margin: Annotated[float, Meta(ge=0, le=3600)] | None = None
    deadline: Seconds | None = None
    ponder: bool = False
    restart: bool = False
    folder: PathText = ""
    level: Annotated[int, Meta(ge=1, le=10)] | None = None
    rating: Annotated[int, Meta(ge=LEAST_RATING, le=MOST_RATING)] | None = None
    options: dict[str, bool | int | float | str] = {}
    option_bases: dict[str, str] = {}  # By option, the folder of the match file that set it.


class EngineKeys(SharedKeys, kw_only=True):
    command: Text = ""
    name: Text = ""
    base: Text = ""  # The folder of the match file that gave the command.


class BoundKeys(Struct):
    elo0: Elo
    elo1: Elo


class DrawKeys(Struct):
    after: Whole
    moves: Count
    score: Whole


class ResignKeys(Struct):
    moves: Count
    score: Count


class MatchKeys(SharedKeys, kw_only=True):
    engine: list[dict[str, Any]] = []
    format: Literal["round-robin", "gauntlet", "swiss", "knockout"] = "round-robin"
    games: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    seeds: Count | None = None
    variant: Text | None = None
    chess960: bool = False
    event: Text = ""
    site: Text = ""

    openings: PathText = ""
    order: Literal["sequential", "random"] | None = None
    seed: Whole | None = None
    plies: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    start: Count = 1

    draw: DrawKeys | None = None
    resign: ResignKeys | None = None
    two_sided: bool = False
    max_moves: Count | None = None
    syzygy: PathText | list[Text] | None = None
    syzygy_pieces: Annotated[int, Meta(ge=3, le=7)] | None = None

    sprt: BoundKeys | None = None
    alpha: Chance = 0.05
    beta: Chance = 0.05
    sprt_model: Literal["normalized", "logistic"] = "normalized"

    concurrency: Concurrency | None = None
    pin: bool = False
    cluster: Text | None = None
    pgn: PathText | None = None
    report: PathText | None = None
    log: PathText | None = None
    comments: Text | list[Text] | None = None
    moves: bool = False

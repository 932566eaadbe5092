"""fastchess's flags, and what each of them takes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from knights.match.cutechess.common import CommonBookWords, CommonFlags
from knights.match.fastchess.pgn import Notation
from knights.match.settings.checks import Count, PathText, Text, Whole
from knights.match.settings.keys import MAX_CONCURRENCY, Chance, Elo

Milliseconds = Annotated[int, Meta(ge=1, le=10**9)]


class ValueFlags(CommonFlags, kw_only=True):
    """The flags that take one value."""

    srand: Text | None = None  # Of 64 bits, which is more than msgspec bounds.
    tournament: Literal["roundrobin", "gauntlet"] = "roundrobin"
    concurrency: Annotated[int, Meta(ge=-MAX_CONCURRENCY, le=MAX_CONCURRENCY)] = 1
    games: Count = 2
    rounds: Whole = 2
    seeds: Count = 1
    maxmoves: Count | None = None
    tbpieces: Annotated[int, Meta(ge=0, le=32)] = 0
    tbadjudicate: Literal["BOTH", "WIN_LOSS", "DRAW"] = "BOTH"
    ratinginterval: Whole = 10
    scoreinterval: Whole = 1
    autosaveinterval: Whole = 0
    startup_ms: Milliseconds = 10_000
    ucinewgame_ms: Milliseconds = 60_000
    ping_ms: Milliseconds | None = None


class BookWords(CommonBookWords):
    plies: Annotated[int, Meta(ge=-1, le=10**9)] = -1
    policy: Literal["round"] = "round"


class LevelWords(Struct):
    movenumber: Whole = 0
    movecount: Whole = 1
    score: Whole = 0


class LosingWords(Struct):
    movecount: Whole = 1
    score: Whole = 0
    twosided: bool = False


class BoundWords(Struct):
    elo0: Elo
    elo1: Elo
    alpha: Chance
    beta: Chance
    model: Literal["normalized", "logistic", "bayesian"] = "normalized"


class FileWords(Struct):
    file: PathText = ""
    append: bool = True


class PgnWords(FileWords):
    notation: Notation = "san"
    min: bool = False
    match_line: Text = ""
    timeleft: bool = False
    latency: bool = False
    nodes: bool = False
    seldepth: bool = False
    nps: bool = False
    hashfull: bool = False
    tbhits: bool = False
    pv: bool = False


class LogWords(FileWords):
    level: Literal["trace", "info", "warn", "err", "fatal"] = "warn"
    engine: bool = False
    realtime: bool = True  # It always is.
    compress: bool = False


class StateWords(Struct):
    file: Text = ""
    outname: Text = ""
    discard: bool = False
    stats: bool = True


class ReportWords(Struct):
    penta: bool = True


class LayoutWords(Struct):
    format: Literal["fastchess", "cutechess"] = "fastchess"


class ChecksumWords(Struct):
    pgn: bool = False

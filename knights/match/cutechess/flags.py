"""Reads cutechess-cli's command line, with its meanings and its defaults."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from knights.match.cutechess.common import (
    COMMON_BARE,
    COMMON_CONVENTIONS,
    COMMON_SEVERAL,
    CommonBookWords,
    CommonFlags,
    check_engine_count,
    openings_of,
)
from knights.match.cutechess.engines import read_engine
from knights.match.cutechess.order import CutechessOrder
from knights.match.cutechess.ranking import read_columns
from knights.match.cutechess.syntax import Flags, read_values, read_variant, read_words, split_flags
from knights.match.cutechess.twister import twister
from knights.match.options import RunOptions
from knights.match.settings.checks import Count, PathText, Text, Whole, keys_of
from knights.match.settings.config import (
    Adjudication,
    DrawRule,
    MatchConfig,
    ResignRule,
)
from knights.match.settings.keys import Concurrency, Elo
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError

CUTECHESS = replace(
    COMMON_CONVENTIONS,
    draws=twister,
    reads_fen_counters=False,
    stops_when_repeating=False,
    renames_namesakes=False,
    forfeit_needs_mating_material=True,
    stops_at_crash=True,
    takes_bounds=True,
    states_overrun=False,
    untimed_tag="inf",
    variant_names="xboard",
)


class SingleFlags(CommonFlags, kw_only=True):
    """The flags that take one value."""

    srand: Annotated[int, Meta(ge=0, le=2**32 - 1)] | None = None
    tournament: Literal["round-robin", "gauntlet", "pyramid"] = "round-robin"
    concurrency: Concurrency | None = None
    maxmoves: Whole | None = None
    tbpieces: Annotated[int, Meta(ge=3, le=32)] | None = None
    event: Text = ""
    site: Text = ""
    games: Count = 1
    rounds: Count = 1
    repeat: Count = 1
    seeds: Whole = 1
    ratinginterval: Whole = 0
    outcomeinterval: Whole = 0
    resultformat: Text = ""
    epdout: PathText = ""


class OpeningWords(CommonBookWords):
    plies: Count = 1024
    policy: Literal["default", "encounter", "round"] = "default"


class DrawWords(Struct):
    movenumber: Whole
    movecount: Whole
    score: Whole


class ResignWords(Struct):
    movecount: Whole
    score: Annotated[int, Meta(ge=-(10**6), le=10**9)]
    twosided: bool = False


class SprtWords(Struct):
    elo0: Elo
    elo1: Elo
    alpha: Annotated[float, Meta(ge=0, le=1)]
    beta: Annotated[float, Meta(ge=0, le=1)]


_OPTIONAL = ("-repeat", "-debug")
_SEVERAL = (*COMMON_SEVERAL, "-pgnout")


@dataclass(frozen=True)
class Output:
    pgn: Path | None
    epd: Path | None
    rating_interval: int
    outcome_interval: int
    columns: list[str]


def read_flags(arguments: Sequence[str]) -> tuple[MatchConfig, RunOptions, Output]:
    engines, flags = split_flags(arguments, COMMON_BARE, keys_of(SingleFlags), _SEVERAL, _OPTIONAL)
    if flags.get("-repeat") == []:
        flags["-repeat"] = ["2"]
    if flags.get("-debug", []) not in ([], ["all"]):
        raise UsageError("-debug takes no value.")
    check_engine_count(engines)
    entrants = [
        read_engine([*words, *flags.get("-each", ())], f"-engine number {number}")
        for number, words in enumerate(engines, 1)
    ]
    if flags.get("-tournament") == ["knockout"]:
        raise UsageError("Knights lacks -tournament knockout; see `knights match --format`.")
    given = read_values(flags, SingleFlags)
    pgn, *manner = flags.get("-pgnout", [""])
    pgn_path, epd_path = _output_file(pgn), _output_file(given.epdout)
    if set(manner) - {"min", "fi"}:
        raise UsageError(f"-pgnout takes FILE [min] [fi], not {' '.join(manner)}.")
    book = read_words(flags, "-openings", OpeningWords)
    order = CutechessOrder(
        given.repeat,
        book.policy if book else "default",
        swap="-noswap" not in flags,
        reverse="-reverse" in flags,
    )
    test = read_words(flags, "-sprt", SprtWords)
    config = MatchConfig(
        tuple(entrants),
        given.tournament,
        games=given.games,
        rounds=given.rounds,
        seeds=min(given.seeds or 1, len(entrants) - 1),
        variant=read_variant(given.variant),
        openings=openings_of(book, given.srand),
        adjudication=_adjudication(flags, given),
        sprt=Sprt(test.elo0, test.elo1, test.alpha, test.beta, "cutechess") if test else None,
        event=given.event or "?",
        site=given.site or "?",
        conventions=replace(
            CUTECHESS,
            order=order,
            pause=given.wait / 1000,
            stops_at_crash="-recover" not in flags,
            minimal_pgn="min" in manner,
        ),
    )
    columns = read_columns(given.resultformat or "default")
    output = Output(pgn_path, epd_path, given.ratinginterval, given.outcomeinterval, columns)
    return config, RunOptions(given.concurrency, echo="-debug" in flags), output


def _output_file(word: str) -> Path | None:
    """`file=NAME` is fastchess's spelling. cutechess-cli would make a file called just that."""
    if word == "file=":
        raise UsageError("file= needs a file's name.")
    return Path(word.removeprefix("file=")) if word else None


def _adjudication(flags: Flags, given: SingleFlags) -> Adjudication:
    draw, resign = None, None
    if (level := read_words(flags, "-draw", DrawWords)) and level.movenumber:
        draw = DrawRule(level.movenumber, level.movecount, level.score)
    if (lost := read_words(flags, "-resign", ResignWords)) and lost.movecount:
        resign = ResignRule(lost.movecount, lost.score, lost.twosided)
    return Adjudication(
        draw,
        resign,
        given.maxmoves,
        tuple(filter(None, given.tb.split(os.pathsep))),
        given.tbpieces,
        syzygy_ignores_fifty="-tbignore50" in flags,
    )

"""Reads cutechess-cli's command line, with its meanings and its defaults."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from knights.match.cutechess.engines import read_engine
from knights.match.cutechess.ranking import read_columns
from knights.match.options import MAX_CONCURRENCY, RunOptions
from knights.match.settings.config import (
    MAX_ENGINES,
    Adjudication,
    Cutechess,
    DrawRule,
    Format,
    MatchConfig,
    Openings,
    ResignRule,
)
from knights.match.settings.table import SettingsTable
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError

_BARE = ("-tbignore50", "-noswap", "-reverse", "-recover", "-debug")
_ONE_VALUE = (
    "-srand", "-tournament", "-variant", "-concurrency", "-maxmoves", "-tb", "-tbpieces", "-event",
    "-games", "-rounds", "-ratinginterval", "-outcomeinterval", "-resultformat", "-epdout",
    "-repeat", "-site", "-wait", "-seeds",
)  # fmt: skip
_SEVERAL = ("-engine", "-each", "-draw", "-resign", "-sprt", "-openings", "-pgnout")
_FORMATS: tuple[Format, ...] = ("round-robin", "gauntlet", "pyramid")
_FLAG = re.compile(r"-[^\d.]")

Flags = dict[str, list[str]]


@dataclass(frozen=True)
class Output:
    pgn: Path | None
    epd: Path | None
    rating_interval: int
    outcome_interval: int
    columns: list[str]


def read_flags(arguments: Sequence[str]) -> tuple[MatchConfig, RunOptions, Output]:
    engines, flags = _split(arguments)
    if not 2 <= len(engines) <= MAX_ENGINES:
        raise UsageError(f"A match needs -engine 2 to {MAX_ENGINES} times.")
    entrants = [
        read_engine([*words, *flags.get("-each", ())], f"-engine number {number}")
        for number, words in enumerate(engines, 1)
    ]
    table = SettingsTable(
        {flag: flags[flag][0] for flag in _ONE_VALUE if flag in flags}, _ONE_VALUE
    )
    if table.text("-tournament") == "knockout":
        raise UsageError("Knights lacks -tournament knockout; see `knights match --format`.")
    pgn, *manner = flags.get("-pgnout", [""])
    if set(manner) - {"min", "fi"}:
        raise UsageError(f"-pgnout takes FILE [min] [fi], not {' '.join(manner)}.")
    book = _keys(flags, "-openings", ["file"], ["format", "order", "plies", "start", "policy"])
    ways = Cutechess(
        repeat=table.whole("-repeat") or 1,
        policy=(book and book.choice("policy", ("default", "encounter", "round"))) or "default",
        swap="-noswap" not in flags,
        reverse="-reverse" in flags,
        recover="-recover" in flags,
        minimal_pgn="min" in manner,
        wait=(table.whole("-wait", least=0) or 0) / 1000,
    )
    setup = MatchConfig(
        tuple(entrants),
        table.choice("-tournament", _FORMATS) or "round-robin",
        games=table.whole("-games") or 1,
        rounds=table.whole("-rounds") or 1,
        seeds=min(table.whole("-seeds", least=0) or 1, len(entrants) - 1),
        chess960=table.choice("-variant", ("standard", "fischerandom")) == "fischerandom",
        openings=_openings(book, table.whole("-srand", 0, 2**32 - 1)),
        adjudication=_adjudication(flags, table),
        sprt=_sprt(flags),
        event=table.text("-event") or "?",
        site=table.text("-site") or "?",
        cutechess=ways,
    )
    epd = table.path("-epdout")
    output = Output(
        Path(pgn) if pgn else None,
        Path(epd) if epd else None,
        table.whole("-ratinginterval", least=0) or 0,
        table.whole("-outcomeinterval", least=0) or 0,
        read_columns(table.text("-resultformat") or "default"),
    )
    concurrency = table.whole("-concurrency", most=MAX_CONCURRENCY)
    return setup, RunOptions(concurrency, echo="-debug" in flags), output


def _split(arguments: Sequence[str]) -> tuple[list[list[str]], Flags]:
    """The words after each `-engine`, and after each of the other flags."""
    engines: list[list[str]] = []
    flags: Flags = {}
    words: list[str] | None = None
    for argument in arguments:
        if not _FLAG.match(argument):
            if words is None:
                raise UsageError(f"{argument!r} follows no flag.")
            words.append(argument)
        elif argument not in _BARE + _ONE_VALUE + _SEVERAL:
            raise UsageError(f"Knights does not have the flag {argument}.")
        elif argument == "-engine":
            engines.append(words := [])
        elif argument in flags:
            raise UsageError(f"{argument} is given twice.")
        else:
            words = flags[argument] = []
    if flags.get("-repeat") == []:
        flags["-repeat"] = ["2"]
    if flags.get("-debug") == ["all"]:
        flags["-debug"] = []
    for flag, words in flags.items():
        if bool(words) == (flag in _BARE) or (flag in _ONE_VALUE and len(words) > 1):
            wanted = "no value" if flag in _BARE else "one value" if words else "a value"
            raise UsageError(f"{flag} takes {wanted}.")
    return engines, flags


def _keys(
    flags: Flags, flag: str, needed: list[str], more: Sequence[str] = ()
) -> SettingsTable | None:
    if flag not in flags:
        return None
    table = SettingsTable(
        dict(word.partition("=")[::2] for word in flags[flag]), [*needed, *more], flag
    )
    if missing := [key for key in needed if key not in table.values]:
        raise UsageError(f"{flag} needs {missing[0]}=.")
    return table


def _openings(book: SettingsTable | None, seed: int | None) -> Openings:
    if not book:
        return Openings(seed=seed)
    book.choice("format", ("epd", "pgn"))  # Only checked: the file's content says which it is.
    shuffled = book.choice("order", ("sequential", "random")) == "random"
    plies, start = book.whole("plies") or 1024, book.whole("start") or 1
    return Openings(book.path("file") or "", shuffled, seed, plies, start)


def _adjudication(flags: Flags, table: SettingsTable) -> Adjudication:
    draw, resign = None, None
    if rule := _keys(flags, "-draw", ["movenumber", "movecount", "score"]):
        after, moves, score = (
            rule.whole(key, 0) or 0 for key in ("movenumber", "movecount", "score")
        )
        draw = DrawRule(after, moves, score) if after else None
    if rule := _keys(flags, "-resign", ["movecount", "score"], ["twosided"]):
        moves, score = rule.whole("movecount", 0) or 0, rule.whole("score", -(10**6)) or 0
        resign = ResignRule(moves, score, rule.switch("twosided")) if moves else None
    return Adjudication(
        draw,
        resign,
        table.whole("-maxmoves", least=0),
        tuple(filter(None, (table.path("-tb") or "").split(os.pathsep))),
        table.whole("-tbpieces", least=3),
        syzygy_ignores_fifty="-tbignore50" in flags,
    )


def _sprt(flags: Flags) -> Sprt | None:
    names = ["elo0", "elo1", "alpha", "beta"]
    test = _keys(flags, "-sprt", names)
    if not test:
        return None
    elo0, elo1, alpha, beta = (test.number(name, -1000, 1000) or 0.0 for name in names)
    return Sprt(elo0, elo1, alpha, beta, "cutechess")

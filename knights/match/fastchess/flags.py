"""Reads fastchess's command line, with its meanings and its defaults."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from knights.match.cutechess.common import (
    COMMON_BARE,
    COMMON_CONVENTIONS,
    COMMON_SEVERAL,
    check_engine_count,
    openings_of,
)
from knights.match.cutechess.syntax import Flags, read_values, read_variant, read_words, split_flags
from knights.match.fastchess.engines import read_engines
from knights.match.fastchess.order import FastchessOrder
from knights.match.fastchess.pgn import FastchessWriter
from knights.match.fastchess.twister import twister64
from knights.match.fastchess.words import (
    BookWords,
    BoundWords,
    ChecksumWords,
    FileWords,
    LayoutWords,
    LevelWords,
    LogWords,
    LosingWords,
    PgnWords,
    ReportWords,
    StateWords,
    ValueFlags,
)
from knights.match.misconduct import Misconduct
from knights.match.options import RunOptions
from knights.match.searches import LABELS
from knights.match.settings.checks import keys_of, read_table
from knights.match.settings.config import (
    Adjudication,
    DrawRule,
    MatchConfig,
    Openings,
    ResignRule,
)
from knights.match.settings.conventions import Conventions
from knights.match.settings.keys import MAX_CONCURRENCY
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError

_MATE_CHECKS = {Misconduct.SHORT_MATE, Misconduct.LONG_MATE, Misconduct.FALSE_MATE}

FASTCHESS = replace(
    COMMON_CONVENTIONS,
    draws=twister64,
    tells_of_bad_options=False,
    flag_always_loses=True,
    forgives_debt=True,
    whole_move_time=True,
    scores_need_depth=False,
    resigns_before_drawing=True,
    counts_from_fen=True,
    limit_counts_book=False,
    two_sided_by_size=True,
    probes_every_move=False,
    checks=frozenset(Misconduct) - _MATE_CHECKS - {Misconduct.NO_SCORE},
)

_BARE = (*COMMON_BARE, "-force-concurrency", "-check-mate-pvs", "-testEnv", "-strict")
_SEVERAL = (
    *COMMON_SEVERAL, "-log", "-config", "-report", "-output", "-crc32", "-quick", "-event", "-site",
)  # fmt: skip
_OPTIONAL = ("-pgnout", "-epdout", "-repeat", "-use-affinity")
_ENDLESS_ROUNDS = 500_000
_NO_STATE = "`knights match --pgn FILE --resume` goes on with a match, from its games"


@dataclass(frozen=True)
class Reporting:
    """What is printed and written. The SPRT is here, as it counts what fastchess's reports do."""

    pgn: FileWords | None
    epd: FileWords | None
    log: LogWords | None
    sprt: Sprt | None
    by_pairs: bool
    as_cutechess: bool
    rating_interval: int
    score_interval: int
    checksum: bool
    one_line_warnings: bool
    strict: bool
    recover: bool
    cpus: tuple[int, ...]  # To keep to; empty for all.


def read_fastchess_flags(
    arguments: Sequence[str], cpus: int
) -> tuple[MatchConfig, RunOptions, Reporting]:
    """`cpus` is how many the machine has."""
    engines, flags = _split(arguments, cpus)
    given = read_values(flags, ValueFlags)
    _refuse_saved_state(flags, given)
    check_engine_count(engines)
    pgn = _pgn_words(flags)
    games, rounds = _length(flags, given)
    config = MatchConfig(
        tuple(read_engines(engines, flags.get("-each", ()))),
        "gauntlet" if given.tournament == "gauntlet" else "round-robin",
        games=games,
        rounds=rounds,
        seeds=min(given.seeds, len(engines) - 1),
        variant=read_variant(given.variant),
        openings=_openings(flags, given),
        adjudication=_adjudication(flags, given),
        event=" ".join(flags.get("-event", ["Fastchess Tournament"])),
        site=" ".join(flags.get("-site", ["?"])),
        conventions=_conventions(flags, given, pgn or PgnWords(), rounds),
        comments=tuple(key for key in LABELS if pgn and getattr(pgn, key)),
    )
    if config.variant.shuffled and not config.openings.path:
        raise UsageError("-variant fischerandom needs a book of its positions in -openings.")
    reporting = _reporting(flags, given, config, pgn)
    log = Path(reporting.log.file) if reporting.log and reporting.log.engine else None
    concurrency = _concurrency(flags, given, cpus)
    return config, RunOptions(concurrency, pin="-use-affinity" in flags, log=log), reporting


def _split(arguments: Sequence[str], cpus: int) -> tuple[list[list[str]], Flags]:
    engines, flags = split_flags(
        arguments, _BARE, keys_of(ValueFlags), _SEVERAL, _OPTIONAL, repeatable=True
    )
    if "-quick" not in flags:
        return engines, flags
    programs = [word for word in flags["-quick"] if word.startswith("cmd=")]
    books = [word for word in flags["-quick"] if word.startswith("book=")]
    if (len(programs), len(books), len(flags["-quick"])) != (2, 1, 3):
        raise UsageError("-quick takes cmd=ENGINE cmd=ENGINE book=FILE.")
    for number, word in enumerate(programs, 1):
        name = word.removeprefix("cmd=") + (str(number) if programs[0] == programs[1] else "")
        engines.append([word, f"name={name}", "tc=10+0.1"])
    return engines, {
        "-openings": [books[0].replace("book=", "file=", 1), "order=random"],
        "-rounds": ["25000"],
        "-concurrency": [str(max(1, cpus - 2))],
        "-recover": [],
        "-draw": ["movenumber=30", "movecount=8", "score=8"],
        "-output": ["format=cutechess"],
    } | flags


def _refuse_saved_state(flags: Flags, given: ValueFlags) -> None:
    state = read_words(flags, "-config", StateWords)
    if state and not state.discard:
        raise UsageError(f"Knights does not have -config, except with discard=true; {_NO_STATE}.")
    if given.autosaveinterval:
        raise UsageError(f"Knights does not have -autosaveinterval, except 0; {_NO_STATE}.")


def _length(flags: Flags, given: ValueFlags) -> tuple[int, int]:
    """Games in an encounter, and rounds. Of `-games` and `-repeat`, the later holds."""
    games, rounds = given.games, given.rounds
    if [flag for flag in flags if flag in ("-games", "-repeat")][-1:] == ["-repeat"]:
        games = read_table(ValueFlags, {"-games": " ".join(flags["-repeat"]) or 2}, "-repeat").games
    if games > 2:
        games, rounds = rounds, games
    if not rounds and "-sprt" in flags:
        rounds = _ENDLESS_ROUNDS
    if not rounds or games not in (1, 2):
        raise UsageError("-games must be 1 or 2, and -rounds at least 1.")
    return games, rounds


def _concurrency(flags: Flags, given: ValueFlags, cpus: int) -> int:
    wanted = given.concurrency if given.concurrency > 0 else cpus + given.concurrency
    if wanted < 1:
        raise UsageError(f"-concurrency {given.concurrency} leaves none of the {cpus} CPUs.")
    if wanted > cpus and "-force-concurrency" not in flags:
        raise UsageError(f"-concurrency exceeds the {cpus} CPUs; -force-concurrency allows that.")
    return wanted


def _openings(flags: Flags, given: ValueFlags) -> Openings:
    seed = None
    if given.srand is not None:
        if not (re.fullmatch("[0-9]{1,20}", given.srand) and int(given.srand) < 2**64):
            raise UsageError(f"-srand must be a whole number below 2^64, not {given.srand!r:.80}.")
        seed = int(given.srand)
    return openings_of(read_words(flags, "-openings", BookWords), seed)


def _adjudication(flags: Flags, given: ValueFlags) -> Adjudication:
    draw, lost = read_words(flags, "-draw", LevelWords), read_words(flags, "-resign", LosingWords)
    return Adjudication(
        DrawRule(draw.movenumber, draw.movecount, draw.score) if draw else None,
        ResignRule(max(1, lost.movecount), lost.score, lost.twosided) if lost else None,
        given.maxmoves,
        tuple(filter(None, re.split(f"[;{os.pathsep}]", given.tb))),
        given.tbpieces or None,
        syzygy_ignores_fifty="-tbignore50" in flags,
    )


def _conventions(flags: Flags, given: ValueFlags, pgn: PgnWords, rounds: int) -> Conventions:
    words = (word.partition("=") for word in flags.get("-pgnout", ()))
    patterns = tuple(value for key, _, value in words if key == "match_line")
    for pattern in patterns:
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise UsageError(f"-pgnout: match_line is no regular expression: {error}.") from None
    mates = "-check-mate-pvs" in flags
    return replace(
        FASTCHESS,
        order=FastchessOrder(swap="-noswap" not in flags, reverse="-reverse" in flags),
        openings_kept=rounds,
        stops_when_repeating="-sprt" in flags,
        pause=given.wait / 1000,
        start_patience=given.startup_ms / 1000,
        new_game_patience=given.ucinewgame_ms / 1000,
        ping_patience=(given.ping_ms or 0) / 1000,
        tablebase_results=given.tbadjudicate,
        checks=FASTCHESS.checks | (_MATE_CHECKS if mates else set()),
        checks_every_line=mates or "-strict" in flags,
        pgn_writer=FastchessWriter(pgn.notation),
        copied_lines=patterns,
        minimal_pgn=pgn.min,
    )


def _pgn_words(flags: Flags) -> PgnWords | None:
    return read_words(_with_file(flags, "-pgnout", "pgn"), "-pgnout", PgnWords)


def _with_file(flags: Flags, flag: str, suffix: str) -> Flags:
    """A bare name is cutechess-cli's spelling, which weather-factory sends to fastchess too."""
    if flag not in flags:
        return flags
    words = flags[flag]
    if len(words) == 1 and "=" not in words[0]:
        return {flag: [f"file={words[0]}"]}
    return {flag: [f"file=fastchess_{time.strftime('%Y%m%d_%H%M%S')}.{suffix}", *words]}


def _reporting(
    flags: Flags, given: ValueFlags, config: MatchConfig, pgn: PgnWords | None
) -> Reporting:
    test = read_words(flags, "-sprt", BoundWords)
    if test and len(config.entrants) != 2:
        raise UsageError("-sprt is for a match of exactly two engines.")
    log = read_words(flags, "-log", LogWords)
    if log and (log.compress or not log.file):
        raise UsageError("-log needs file=, and Knights does not have its compress=true.")
    epd = read_words(_with_file(flags, "-epdout", "epd"), "-epdout", FileWords)
    files = [Path(each.file).resolve() for each in (pgn, epd, log) if each]
    if len({*files, Path(config.openings.path).resolve()}) <= len(files):
        raise UsageError("-pgnout, -epdout, -log and -openings each need a file of their own.")
    as_cutechess = (
        read_words(flags, "-output", LayoutWords) or LayoutWords()
    ).format == "cutechess"
    wants_pairs = (read_words(flags, "-report", ReportWords) or ReportWords()).penta
    by_games = as_cutechess or config.games != 2 or bool(test and test.model == "bayesian")
    return Reporting(
        pgn,
        epd,
        log,
        Sprt(test.elo0, test.elo1, test.alpha, test.beta, test.model) if test else None,
        by_pairs=wants_pairs and not by_games,
        as_cutechess=as_cutechess,
        rating_interval=given.ratinginterval,
        score_interval=given.scoreinterval,
        checksum=(read_words(flags, "-crc32", ChecksumWords) or ChecksumWords()).pgn,
        one_line_warnings="-testEnv" in flags,
        strict="-strict" in flags,
        recover="-recover" in flags,
        cpus=_cpu_list(",".join(flags.get("-use-affinity", ()))),
    )


def _cpu_list(written: str) -> tuple[int, ...]:
    cpus: list[int] = []
    for part in filter(None, written.split(",")):
        found = re.fullmatch("([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not span or len(cpus) > MAX_CONCURRENCY:
            raise UsageError(f"-use-affinity takes CPUs as in 3,5,7-11, not {written!r:.80}.")
        cpus += span
    return tuple(cpus)

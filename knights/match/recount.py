"""Counts matches again from their PGN files."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from knights.files.textfile import TextFile
from knights.match.adjudication_words import adjudication_line
from knights.match.changes import changed_files
from knights.match.manifest import EngineRecord, Manifest, manifest_path, read_manifest
from knights.match.plan import Plan
from knights.match.read_pgn import MAX_PLAYERS, History, read_history
from knights.match.settings.config import Format, MatchConfig, MatchEngine
from knights.match.stats.sprt import Sprt
from knights.match.stats.tally import Tally
from knights.pgn.split import RawGame, read_games, split_blocks
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _

STANDARD_INPUT = Path("-")


@dataclass
class Recount:
    tally: Tally
    sprt: Sprt | None  # The test that applies.
    unfinished: int  # Games without a result.
    conditions: list[str]  # When the games were played and how they were adjudicated, in words.
    mixed: list[str]  # Names that stand for different engines or limits in different files.
    placings: list[str]  # Of a finished Swiss or knockout.
    byes: list[str]


def recount(
    paths: Sequence[Path],
    first: str | None = None,
    sprt: Sprt | None = None,
    encoding: str | None = None,
) -> Recount:
    """A Knights match's manifest, beside its file, gives the engines' order and the test."""
    history, first_white = History([]), ""
    for path in paths:
        games = read_history(_games(path, encoding), history.names)
        check_players(path, games)
        if history.games:
            history.extend(games)
        else:
            games.unfinished += history.unfinished
            history = games
            first_white = games.first_white() if games.games else ""
    source = ", ".join(map(str, paths))
    if not history.games:
        raise KnightsError(_("{path} holds no finished games.").format(path=source))
    order = [first] if first else []
    if first:
        check_name(first, history.names)
    manifests = [
        read_manifest(manifest_path(path)) for path in paths if manifest_path(path).exists()
    ]
    placings: list[str] = []
    byes: list[str] = []
    if manifests and set(manifests[0].names) >= set(history.names):
        if len(paths) == 1:
            placings, byes = _placings_and_byes(manifests[0], history)
        order += manifests[0].names
        agreed = all(
            (each.sprt, each.names) == (manifests[0].sprt, manifests[0].names) for each in manifests
        )
        sprt = sprt or (manifests[0].sprt if agreed and order[0] == manifests[0].names[0] else None)
    history.put_first([*order, first_white])
    if sprt and len(history.names) != 2:
        raise UsageError(
            _("An SPRT is for two engines, and {path} has {count}.").format(
                path=source, count=len(history.names)
            )
        )
    tally = Tally(history.names)
    for played in history.games:
        tally.add(played)
    if not sprt:  # A test keeps to whole pairs, and so to the verdict that its match reached.
        tally.stop_waiting()
    rules = [adjudication_line(manifest.adjudication) for manifest in manifests]
    if len(manifests) < len(paths):
        rules.append(_("Adjudication: not recorded; see the endings"))
    conditions = [*_when(history), *dict.fromkeys(rules)]
    return Recount(
        tally, sprt, history.unfinished, conditions, _mixed_names(manifests), placings, byes
    )


def check_name(name: str, names: Sequence[str]) -> None:
    if name not in names:
        problem = _("{name!r} plays in none of these games. Found: {names}")
        raise UsageError(problem.format(name=name, names=", ".join(names[:20])))


def _games(path: Path, encoding: str | None) -> Iterator[RawGame]:
    if path != STANDARD_INPUT:
        yield from read_games(path, encoding)
        return
    for name, blocks in TextFile(sys.stdin.buffer, _("standard input"), encoding).parts():
        yield from split_blocks(blocks, name)


def _placings_and_byes(manifest: Manifest, history: History) -> tuple[list[str], list[str]]:
    numbers = {played.fixture.number for played in history.games} - {0}
    if manifest.format not in ("swiss", "knockout") or len(numbers) != len(history.games):
        return [], []
    names, shape = manifest.names, cast(Format, manifest.format)
    plan = Plan(MatchConfig(tuple(map(MatchEngine, names)), shape, manifest.games, manifest.rounds))
    plan.replay(history.games)
    return [names[player] for player in plan.placings], [names[player] for player in plan.byes]


def _mixed_names(manifests: Sequence[Manifest]) -> list[str]:
    first: dict[tuple[int, str], EngineRecord] = {}  # Each version has its own form of identity.
    mixed = [
        engine.name
        for manifest in manifests
        for engine in manifest.engines
        if _differ(first.setdefault((manifest.version, engine.name), engine), engine)
    ]
    return list(dict.fromkeys(mixed))


def _differ(one: EngineRecord, other: EngineRecord) -> bool:
    """A short match may have come to know fewer of an engine's files."""
    has_other_files = changed_files(one, other) or changed_files(other, one)
    return bool(has_other_files) or replace(one, loaded=other.loaded) != other


def _when(history: History) -> Iterator[str]:
    days = sorted(day.replace(".", "-") for day in history.dates if re.fullmatch(r"[\d.]{10}", day))
    if len(days) == 1:
        yield _("Played on {date}").format(date=days[0])
    elif days:
        yield _("Played from {first} to {last}").format(first=days[0], last=days[-1])


def check_players(path: Path, history: History) -> None:
    if len(history.names) > MAX_PLAYERS:
        raise KnightsError(
            _("{path} has more players than the limit of {limit:,}.").format(
                path=path, limit=MAX_PLAYERS
            )
        )
    for played in history.games:
        if played.fixture.white == played.fixture.black:
            name = history.names[played.fixture.white]
            raise KnightsError(
                _(
                    "In {path}, White and Black are both named {name!r}, so their results "
                    "cannot be told apart. Give each engine a name of its own."
                ).format(path=path, name=name)
            )

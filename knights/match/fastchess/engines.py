"""The words after fastchess's `-engine` and `-each`."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from knights.match.cutechess.engines import read_clock
from knights.match.settings.checks import Text, Whole, read_table
from knights.match.settings.config import MatchEngine
from knights.match.settings.keys import Seconds
from knights.text.errors import UsageError
from knights.text.printable import printable


class FastchessEngineWords(Struct, kw_only=True):
    name: Text = ""
    cmd: Text = ""
    dir: Text = ""
    args: Text = ""
    proto: Literal["uci", "xboard"] = "uci"
    restart: Literal["on", "off"] = "off"
    tc: Text = "inf"
    st: Seconds | None = None
    timemargin: Whole = 0
    depth: Whole = 0
    nodes: Whole = 0


def read_engines(engines: Sequence[Sequence[str]], each: Sequence[str]) -> list[MatchEngine]:
    """`each` overrides an engine's own words. Namesakes become `NAME_2` and so on."""
    entrants, seen = [], Counter[str]()
    for number, words in enumerate(engines, 1):
        entrant = _read_engine([*words, *each], f"-engine number {number}")
        seen[name := entrant.name] += 1
        entrants.append(replace(entrant, name=f"{name}_{seen[name]}" if seen[name] > 1 else name))
    return entrants


def _read_engine(words: Sequence[str], place: str) -> MatchEngine:
    values: dict[str, Any] = {}
    options = {}
    for word in words:
        key, _, value = word.partition("=")
        if key.startswith("option."):
            options[key.removeprefix("option.")] = value
        else:
            values["depth" if key == "plies" else key] = (
                value.removesuffix("s") if key == "st" else value
            )
    given = read_table(FastchessEngineWords, values, place)
    if not given.cmd:
        raise UsageError(f"{place} needs cmd=COMMAND.")
    clock = read_clock(given.tc, given.st, given.timemargin)
    if given.st and given.tc not in ("inf", "infinite"):
        raise UsageError(f"{place} takes either tc= or st=.")
    if not (clock.timed or given.depth or given.nodes):
        raise UsageError(f"{place} needs tc=, st=, nodes= or depth=.")
    try:
        arguments = shlex.split(given.args.replace("\\", "\\\\"))
    except ValueError as error:
        raise UsageError(f"{place}: cannot read args=: {error}.") from None
    return MatchEngine(
        f"{given.proto}:{given.cmd}",
        arguments=tuple(arguments),
        name=printable(given.name or Path(given.cmd).stem),
        folder=given.dir or ".",
        options=options,
        clock=clock,
        depth=given.depth or None,
        nodes=given.nodes or None,
        restart=given.restart == "on",
    )

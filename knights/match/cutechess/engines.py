"""The words after cutechess-cli's `-engine` and `-each`, and its `engines.json`."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from platformdirs import user_config_path

from knights.files.textfile import read_text
from knights.game.timecontrol import SECONDS, TimeControl
from knights.match.settings.checks import Count, PathText, Text, Whole, read_table
from knights.match.settings.config import MatchEngine
from knights.match.settings.keys import Seconds
from knights.text.errors import UsageError
from knights.text.printable import printable

_SWITCHES = ("ponder", "whitepov")
_LACKING = ("book", "bookdepth", "trust", "debug")
_IN_JSON = {
    "name": "name", "command": "cmd", "protocol": "proto", "workingDirectory": "dir",
    "stderrFile": "stderr", "initStrings": "initstr", "whitepov": "whitepov", "ponder": "ponder",
    "restart": "restart", "timeoutScaleFactor": "tscale",
}  # fmt: skip
_ENDLESS_PERIOD = re.compile(r"\A(?:inf|infinite|0*)/")  # These mean sudden death.
_MINUTES_AND_SECONDS = re.compile(r"(\d{1,6}(?:\.\d+)?):(\d{1,9}(?:\.\d+)?)")


class EngineWords(Struct, kw_only=True):
    name: Text = ""
    cmd: Text = ""
    dir: PathText = "."
    proto: Literal["uci", "xboard"] | None = None
    restart: Literal["auto", "on", "off"] = "auto"
    tc: Text | None = None
    st: Seconds | None = None
    timemargin: Whole = 0
    depth: Count | None = None
    nodes: Count | None = None
    tscale: Annotated[float, Meta(ge=0.1, le=100_000)] = 1.0
    stderr: PathText = ""
    arg: list[Text] = []
    initstr: list[str] = []
    options: dict[str, str] = {}
    ponder: bool = False
    whitepov: bool = False


def read_engine(words: Sequence[str], place: str) -> MatchEngine:
    given = read_table(EngineWords, _gather(words), place)
    if not given.cmd or not given.proto:
        raise UsageError(f"{place} needs cmd=COMMAND and proto=uci or proto=xboard.")
    return MatchEngine(
        f"{given.proto}:{given.cmd}",
        arguments=tuple(given.arg),
        name=printable(given.name),
        folder=given.dir,
        options=given.options,
        clock=_clock(given, place),
        depth=given.depth,
        nodes=given.nodes,
        ponder=given.ponder,
        restart=given.restart == "on",
        white_pov=given.whitepov,
        init_lines=tuple(given.initstr),
        error_file=given.stderr,
        patience_scale=given.tscale,
    )


def configured_engines() -> dict[str, dict[str, Any]]:
    """By name, with the keys of the command line."""
    folders = (Path(), user_config_path("cutechess", appauthor=False, roaming=True))
    path = next(filter(Path.exists, (folder / "engines.json" for folder in folders)), None)
    try:
        entries = json.loads(read_text(path)) if path else []
        return {entry["name"]: _configured(entry) for entry in entries}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{path} is not a list of cutechess engines: {error!r}") from None


def _configured(entry: dict[str, Any]) -> dict[str, Any]:
    values = {key: entry[name] for name, key in _IN_JSON.items() if entry.get(name)}
    values["initstr"] = [str(line) for line in values.get("initstr", ())]
    values["options"] = {
        option["name"]: value if isinstance(value := option["value"], str) else json.dumps(value)
        for option in entry.get("options", ())
        if option.get("type") != "button" and option.get("value") != option.get("default")
    }
    return values


def _gather(words: Sequence[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for word in words:
        key, _, value = word.partition("=")
        if key in _LACKING:
            raise UsageError(f"Knights does not have cutechess-cli's engine setting {word}.")
        if key == "conf":
            engines = configured_engines()
            if value not in engines:
                raise UsageError(f"conf={value}: engines.json has no engine of that name.")
            values |= engines[value]
        elif key == "arg":
            values.setdefault(key, []).append(value)
        elif key == "initstr":
            values.setdefault(key, []).extend(value.split("\\n"))
        elif key.startswith("option."):
            values.setdefault("options", {})[key.removeprefix("option.")] = value
        elif key == "options":
            raise UsageError(f"{word}: an engine's option is written option.NAME=VALUE.")
        elif key:
            values[key] = True if key in _SWITCHES else value
    return values


def _clock(given: EngineWords, place: str) -> TimeControl:
    if (given.tc is None) == (given.st is None):
        raise UsageError(f"{place} needs either tc= or st=; tc=inf plays without a clock.")
    return read_clock(given.tc or "", given.st, given.timemargin)


def read_clock(tc: str, st: float | None, timemargin: int) -> TimeControl:
    if tc.startswith("hg"):
        raise UsageError(f"Knights does not have hourglass clocks, such as tc={tc}.")
    clock = TimeControl.parse(f"{st:.3f}/move" if st else _in_our_notation(tc), SECONDS)
    return replace(clock, margin=timemargin / 1000, first_increment=True)


def _in_our_notation(tc: str) -> str:
    """cutechess-cli has one period, so its colon always parts minutes from seconds."""
    tc = _ENDLESS_PERIOD.sub("", tc)
    return _MINUTES_AND_SECONDS.sub(lambda time: f"{float(time[1]) * 60 + float(time[2]):.3f}", tc)

"""The words after cutechess-cli's `-engine` and `-each`, and its `engines.json`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from knights.files.textfile import read_text
from knights.game.timecontrol import LONGEST, SECONDS, TimeControl
from knights.match.settings.config import MatchEngine
from knights.match.settings.table import SettingsTable
from knights.text.errors import UsageError
from knights.text.printable import printable

_SWITCHES = ("ponder", "whitepov")
_KEYS = (
    "name", "cmd", "dir", "proto", "restart", "tc", "st", "timemargin", "depth", "nodes", "tscale",
    "stderr", "arg", "initstr", "options", *_SWITCHES,
)  # fmt: skip
_LACKING = ("book", "bookdepth", "trust", "debug")
_IN_JSON = {
    "name": "name", "command": "cmd", "protocol": "proto", "workingDirectory": "dir",
    "stderrFile": "stderr", "initStrings": "initstr", "whitepov": "whitepov", "ponder": "ponder",
    "restart": "restart", "timeoutScaleFactor": "tscale",
}  # fmt: skip


def read_engine(words: Sequence[str], place: str) -> MatchEngine:
    values = _gather(words)
    table = SettingsTable(values, _KEYS, place)
    command, protocol = table.text("cmd"), table.choice("proto", ("uci", "xboard"))
    if not command or not protocol:
        raise UsageError(f"{place} needs cmd=COMMAND and proto=uci or proto=xboard.")
    return MatchEngine(
        f"{protocol}:{command}",
        arguments=tuple(values.get("arg", ())),
        name=printable(table.text("name") or ""),
        folder=table.path("dir") or ".",
        options=values.get("options", {}),
        clock=_clock(table, place),
        depth=table.whole("depth"),
        nodes=table.whole("nodes"),
        ponder=table.switch("ponder"),
        restart=table.choice("restart", ("auto", "on", "off")) == "on",
        white_pov=table.switch("whitepov"),
        init_lines=tuple(values.get("initstr", ())),
        error_file=table.path("stderr") or "",
        patience_scale=table.number("tscale", 0.1, 100_000) or 1.0,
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
        if key in _LACKING or (key == "tc" and value.startswith("hg")):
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


def _clock(table: SettingsTable, place: str) -> TimeControl:
    written, per_move = table.text("tc"), table.number("st", 0.001, int(LONGEST))
    if (written is None) == (per_move is None):
        raise UsageError(f"{place} needs either tc= or st=; tc=inf plays without a clock.")
    clock = TimeControl.parse(f"{per_move:.3f}/move" if per_move else written or "", SECONDS)
    margin = table.whole("timemargin", least=0) or 0
    return replace(clock, margin=margin / 1000, first_increment=True)

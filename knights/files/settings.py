"""What Knights remembers between runs: one TOML file, which people may also edit."""

import os
import re
import tomllib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from knights.files.folders import config_folder
from knights.text.errors import KnightsError

VERSION = 1
MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Settings:
    name: str = ""
    language: str = "system"
    theme: str = "system"
    board: str = "walnut"
    coordinates: bool = True
    animation: bool = True
    premoves: bool = True
    sound: bool = True
    width: int = 1280
    height: int = 720
    maximized: bool = False

    players: str = "engine"
    opponent: str = "builtin"
    second_engine: str = "builtin"
    level: int = 3
    color: str = "white"
    clock: str = "none"
    chess960: bool = False

    analysis_engine: str = ""
    analysis_lines: int = 3

    fics_host: str = "freechess.org"
    fics_port: int = 5000
    fics_user: str = ""

    engine_options: dict[str, dict[str, str]] = field(default_factory=dict)


CHOICES = {
    "language": ("system", "en", "de", "es"),
    "theme": ("system", "light", "dark"),
    "board": ("walnut", "meadow", "slate", "plum"),
    "color": ("white", "black", "random"),
    "players": ("engine", "people", "engines"),
}
RANGES = {
    "width": range(16_385),
    "height": range(16_385),
    "level": range(1, 11),
    "analysis_lines": range(1, 11),
    "fics_port": range(1, 65536),
}
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}


def settings_file() -> Path:
    return config_folder() / "settings.toml"


def load() -> Settings:
    """The saved settings, or the defaults where there are none."""
    path = settings_file()
    if not path.exists():
        return Settings()
    from knights.files.textfile import read_text

    try:
        return _parse(read_text(path, MAX_BYTES))
    except (OSError, ValueError, RecursionError) as error:
        raise KnightsError(f"Cannot read {path}: {error}. Correct or delete the file.") from error


def save(**changes: Any) -> None:
    """Writes these changes alone, so that another copy of Knights keeps its own.

    A file that cannot be read is left as it is, for its owner to correct.
    """
    import tomli_w

    settings = replace(load(), **changes)
    path = settings_file().resolve()
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(tomli_w.dumps({"version": VERSION, **asdict(settings)}), "utf-8")
        draft.replace(path)
    except OSError as error:
        raise KnightsError(f"Cannot save the settings in {path}: {error.strerror}.") from error


def _parse(text: str) -> Settings:
    table = _toml(text)
    version = table.pop("version", VERSION)
    if type(version) is not int:
        raise ValueError(f"version must be {_KINDS[int]}, not {version!r}")
    if version != VERSION:
        raise ValueError(f"it has version {version!r}, and this Knights reads version {VERSION}")
    options = _engine_options(table.pop("engine_options", {}))
    values = {key: _checked(key, value) for key, value in table.items()}
    return Settings(**values, engine_options=options)


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Quoting the line shows what the eye misses, such as a no-break space.
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1][:80]
        raise ValueError(f'{error} in {line!r}; a line looks like theme = "dark"') from error


def _checked(key: str, value: Any) -> Any:
    kinds: dict[str, type] = {name: type(usual) for name, usual in asdict(Settings()).items()}
    if key not in kinds:
        raise ValueError(f"{key!r} is not a setting; the settings are {', '.join(kinds)}")
    if type(value) is not kinds[key]:
        raise ValueError(f"{key} must be {_KINDS[kinds[key]]}, not {value!r}")
    if key in RANGES and value not in RANGES[key]:
        raise ValueError(f"{key} must be from {RANGES[key][0]} to {RANGES[key][-1]}, not {value}")
    if key in CHOICES:
        value = str(value).strip().lower()
        if value not in CHOICES[key]:
            raise ValueError(f"{key} must be one of {', '.join(CHOICES[key])}, not {value!r}")
    return value


def _engine_options(table: Any) -> dict[str, dict[str, str]]:
    if not isinstance(table, dict) or not all(isinstance(row, dict) for row in table.values()):
        raise ValueError("engine options belong under a heading like [engine_options.stockfish]")
    return {
        engine: {name: _option_text(name, value) for name, value in options.items()}
        for engine, options in table.items()
    }


def _option_text(name: str, value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise ValueError(f"the engine option {name!r} must be text, a number, true or false")
    return str(value).lower() if isinstance(value, bool) else str(value)

"""What Knights remembers between runs: one TOML file, which people may also edit."""

import re
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knights.files.folders import config_folder
from knights.strength import FULL_STRENGTH, LEAST_RATING, MOST_RATING, rating_of_level
from knights.text.errors import KnightsError, UsageError
from knights.text.language import N_, _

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
    auto_queen: bool = False
    sound: bool = True
    width: int = 1280
    height: int = 720
    maximized: bool = False
    panel_width: int = 0  # beside the board; 0 leaves it to the window

    players: str = "engine"
    opponent: str = "builtin"
    second_engine: str = "builtin"
    rating: int = 750  # 0 is full strength.
    second_rating: int = 750
    book: str = ""  # A Polyglot file, or "none". Empty: the usual openings.
    natural_pace: bool = True
    color: str = "white"
    clock: str = "none"
    variant: str = "standard"

    analysis_engine: str = ""
    analysis_lines: int = 3

    online_service: str = "fics"
    lichess_url: str = "https://lichess.org"
    fics_host: str = "freechess.org"
    fics_port: int = 5000
    fics_user: str = ""

    engine_options: dict[str, dict[str, str]] = field(default_factory=dict)


CHOICES = {
    "online_service": ("fics", "lichess"),
    "language": ("system", "en", "de", "es"),
    "theme": ("system", "light", "dark"),
    "board": ("walnut", "meadow", "slate", "plum"),
    "color": ("white", "black", "random"),
    "players": ("engine", "people", "engines"),
}
RANGES = {
    "width": range(16_385),
    "height": range(16_385),
    "panel_width": range(16_385),
    "analysis_lines": range(1, 11),
    "fics_port": range(1, 65536),
}
_RATINGS = ("rating", "second_rating")
_WRONG_KIND = {
    str: N_("{key} must be text in quotes, not {value}"),
    int: N_("{key} must be a whole number, not {value}"),
    bool: N_("{key} must be true or false, not {value}"),
}


def settings_file() -> Path:
    return config_folder() / "settings.toml"


def load() -> Settings:
    """The saved settings, or the defaults where there are none."""
    return _read(settings_file())[1]


def save(**changes: Any) -> None:
    """Writes these changes alone, so that comments, and another running copy's changes, stay.

    A file that cannot be read is left as it is, for its owner to correct.
    """
    from knights.files.replace import replacing

    path = settings_file()
    text, saved = _read(path)
    changes = {key: value for key, value in changes.items() if value != getattr(saved, key)}
    if not changes:
        return
    try:
        text = text if text.strip() else f"version = {VERSION}\n"
        data = _edited(text, saved, replace(saved, **changes)).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and b"\r\n" in path.read_bytes():
            data = data.replace(b"\n", b"\r\n")
        with replacing(path) as file:
            file.write(data)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        message = _("Cannot save the settings in {path}: {cause}.")
        raise KnightsError(message.format(path=path, cause=cause)) from error


def _edited(text: str, old: Settings, new: Settings) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    with suppress(ValueError):
        _update(document, vars(old), vars(new))
        if _parse(edited := tomlkit.dumps(document)) == new:
            return edited
    # tomlkit misplaces a table that is added beside dotted keys, so the options are written anew.
    document = tomlkit.parse(text)
    document.pop("engine_options", None)
    _update(document, vars(replace(old, engine_options={})), vars(new))
    _parse(edited := tomlkit.dumps(document))  # Never write what could not be loaded.
    return edited


def _update(
    table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]
) -> None:
    """What has not changed keeps its spelling."""
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if isinstance(value, dict) and key in table:
            _update(table[key], old[key], value)
        elif value != old.get(key):
            table[key] = value


def _read(path: Path) -> tuple[str, Settings]:
    if not path.exists():
        return "", Settings()
    from knights.files.textfile import read_text

    try:
        text = read_text(path, MAX_BYTES)
        return text, _parse(text)
    except (OSError, ValueError, RecursionError, UsageError) as error:
        message = _("Cannot read {path}: {cause}. Correct or delete the file.")
        raise KnightsError(message.format(path=path, cause=error)) from error


def _parse(text: str) -> Settings:
    table = _toml(text)
    version = _of_kind("version", table.pop("version", VERSION), int)
    if version != VERSION:
        message = _("it has version {found}, and this Knights reads version {known}")
        raise ValueError(message.format(found=version, known=VERSION))
    options = _engine_options(table.pop("engine_options", {}))
    table = _from_released_keys(table)
    values = {key: _checked(key, value) for key, value in table.items()}
    return Settings(**values, engine_options=options)


def _from_released_keys(table: dict[str, Any]) -> dict[str, Any]:
    """`chess960` and `level` count where the keys that took their place are missing."""
    implied: dict[str, Any] = {}
    if _of_kind("chess960", table.pop("chess960", False), bool):
        implied["variant"] = "chess960"
    if "level" in table:
        level = _within("level", _of_kind("level", table.pop("level"), int), 1, FULL_STRENGTH)
        implied |= dict.fromkeys(_RATINGS, rating_of_level(level) or 0)
    return implied | table


def _toml(text: str) -> dict[str, Any]:
    import tomllib  # It reads several times faster than tomlkit.

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Quoting the line shows what the eye misses, such as a no-break space.
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1][:80]
        message = _('{cause} in {line}; a line looks like theme = "dark"')
        raise ValueError(message.format(cause=error, line=repr(line))) from error


def _checked(key: str, value: Any) -> Any:
    usual = vars(Settings())
    if key not in usual:
        message = _("{key} is not a setting; the settings are {known}")
        raise ValueError(message.format(key=repr(key), known=", ".join(usual)))
    value = _of_kind(key, value, type(usual[key]))
    if key == "variant":
        from knights.game.variant import variant_named

        return variant_named(value).name
    if key in _RATINGS and value:
        return _within(key, value, LEAST_RATING, MOST_RATING)
    if key in RANGES:
        return _within(key, value, RANGES[key][0], RANGES[key][-1])
    if key in CHOICES:
        if (choice := value.strip().lower()) not in CHOICES[key]:
            message = _("{key} must be one of {choices}, not {value}")
            choices = ", ".join(CHOICES[key])
            raise ValueError(message.format(key=key, choices=choices, value=repr(value)))
        return choice
    return value


def _within(key: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        message = _("{key} must be from {low} to {high}, not {value}")
        raise ValueError(message.format(key=key, low=low, high=high, value=value))
    return value


def _engine_options(table: Any) -> dict[str, dict[str, str]]:
    if not isinstance(table, dict) or not all(isinstance(each, dict) for each in table.values()):
        raise ValueError(_("engine options belong under a heading like [engine_options.stockfish]"))
    return {
        engine: {name: _option_text(name, value) for name, value in options.items()}
        for engine, options in table.items()
    }


def _option_text(name: str, value: Any) -> str:
    if not isinstance(value, str | bool | int | float):
        message = _("the engine option {name} must be text, a number, true or false")
        raise ValueError(message.format(name=repr(name)))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _of_kind(key: str, value: Any, kind: type) -> Any:
    """Not by msgspec: the window reads the settings at launch, and it costs 9 ms and 1.7 MiB."""
    if type(value) is not kind:  # `True` is an instance of `int`.
        raise ValueError(_(_WRONG_KIND[kind]).format(key=key, value=repr(value)))
    return value

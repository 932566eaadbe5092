"""The engines that the user has added, kept in engines.toml beside the settings."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from knights.files.folders import config_folder
from knights.text.errors import KnightsError
from knights.text.language import _

VERSION = 1
MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class AddedEngine:
    name: str
    command: str  # As `EngineSpec.parse` reads it, with its files in full.
    folder: str = ""
    options: dict[str, str] = field(default_factory=dict)


@dataclass
class _EnginesFile:
    version: int = VERSION
    engine: list[AddedEngine] = field(default_factory=list)


def engines_file() -> Path:
    return config_folder() / "engines.toml"


def added_engines() -> list[AddedEngine]:
    path = engines_file()
    if not path.exists():
        return []
    import tomllib

    import msgspec

    from knights.files.textfile import read_text

    try:
        table = tomllib.loads(read_text(path, MAX_BYTES))
        saved = msgspec.convert(table, _EnginesFile)
        if saved.version != VERSION:
            message = _("it has version {found}, and this Knights reads version {known}")
            raise ValueError(message.format(found=saved.version, known=VERSION))
        for written, read in zip(
            [table, *table.get("engine", ())], [saved, *saved.engine], strict=True
        ):
            if unknown := written.keys() - vars(read).keys():  # The next save would drop them.
                raise ValueError(_("{key} is not a key of it").format(key=repr(min(unknown))))
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        message = _("Cannot read {path}: {cause}. Correct or delete the file.")
        raise KnightsError(message.format(path=path, cause=error)) from error
    return saved.engine


def find_added(name: str) -> AddedEngine | None:
    """In any letter case."""
    wanted = name.strip().casefold()
    return next((each for each in added_engines() if each.name.casefold() == wanted), None)


def save_added(engines: list[AddedEngine]) -> None:
    import tomlkit

    from knights.files.replace import replacing

    path = engines_file()
    try:
        data = tomlkit.dumps(asdict(_EnginesFile(VERSION, engines))).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        message = _("Cannot save the engines in {path}: {cause}.")
        raise KnightsError(message.format(path=path, cause=cause)) from error

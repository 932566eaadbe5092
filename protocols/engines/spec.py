"""Which engine to run and how: from a name or command line to an `EngineSpec`."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from knights.text.errors import KnightsError, UsageError
from protocols import system

Dialect = Literal["xboard", "uci"]

BUILTIN = "builtin"
FULL_STRENGTH = 10
GAMES_FOLDERS = ("/usr/games", "/usr/local/games")  # Debian's, and often not on PATH.

# Discovery runs nothing else: Debian's games folder also holds xboard and KDE's knights.
KNOWN: dict[str, tuple[Dialect, tuple[str, ...]]] = {
    "berserk": ("uci", ()),
    "crafty": ("xboard", ()),
    "ethereal": ("uci", ()),
    "ethereal-chess": ("uci", ()),
    "fairy-stockfish": ("uci", ()),
    "fairymax": ("xboard", ()),
    "fruit": ("uci", ()),
    "glaurung": ("uci", ()),
    "gnuchess": ("xboard", ("--xboard",)),
    "hoichess": ("xboard", ()),
    "komodo": ("uci", ()),
    "lc0": ("uci", ()),
    "phalanx": ("xboard", ()),
    "sjaakii": ("xboard", ()),  # Its UCI ignores `stop`.
    "sjeng": ("xboard", ()),
    "stockfish": ("uci", ()),
    "sunfish-uci": ("uci", ()),
    "toga2": ("uci", ()),
}


@dataclass(frozen=True, slots=True)
class Limits:
    """Bounds on each search, besides the clock. Zero is no bound."""

    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0  # Where the game has no clock. Unlike a clock, it forfeits nothing.


@dataclass(frozen=True, slots=True)
class EngineSpec:
    """Change one with `dataclasses.replace`. It can be pickled."""

    command: tuple[str, ...]
    dialect: Dialect | None = None  # None: ask the engine.
    name: str = ""  # Empty: see `label`.
    terminal: bool = False
    folder: str = ""  # Empty: a scratch folder.
    options: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
    level: int = FULL_STRENGTH
    ponder: bool = False
    reuse: bool = True  # False starts a new process for each game.
    greeting: tuple[str, ...] = ()  # Lines to send before the handshake.
    skip_bad_options: bool = False  # List them in `EngineInfo.warnings`, and play on.
    error_file: str = ""  # Its error output is also appended here.
    white_scores: bool = False  # Its scores are from White's side.
    patience: float = 30.0  # Seconds to start, or to get ready for a game.
    deadline: float = 300.0  # Seconds for a move that only a depth or node limit bounds.

    @classmethod
    def parse(cls, text: str, folder: str = "") -> "EngineSpec":
        """Read `[pty:][xboard:|uci:]ENGINE`: `builtin`, a known name or a command line."""
        line = text.strip()
        terminal = line.startswith("pty:")
        line = line.removeprefix("pty:")
        dialect: Dialect | None = None
        for prefix in ("xboard", "uci"):
            if line.startswith(f"{prefix}:"):
                dialect, line = prefix, line.removeprefix(f"{prefix}:").strip()
        if line == BUILTIN:
            if dialect == "uci":
                raise UsageError("the builtin engine speaks XBoard, not UCI")
            return cls(_BUILTIN_COMMAND, "xboard", BUILTIN, terminal)
        return cls.of_command(_words(line, folder), dialect, folder, terminal)

    @classmethod
    def of_command(
        cls, words: list[str], dialect: Dialect | None, folder: str = "", terminal: bool = False
    ) -> "EngineSpec":
        if folder:
            folder = str(Path(folder).expanduser().absolute())
            if not Path(folder).is_dir():
                raise KnightsError(f"the engine's folder {folder} does not exist")
        program = _find(words[0], folder)
        arguments = tuple(words[1:] if folder else map(_anchored, words[1:]))
        name = Path(program).stem
        if name in KNOWN and not arguments:
            usual, usual_arguments = KNOWN[name]
            dialect = dialect or usual
            if usual_arguments:  # GNU Chess, which has a flag for each protocol.
                arguments = (f"--{dialect}",)
        return cls((program, *arguments), dialect, terminal=terminal, folder=folder)

    @property
    def label(self) -> str:
        """What the user calls it."""
        return self.name or Path(self.command[0]).stem

    @property
    def text(self) -> str:
        """What `parse` reads back, from any working folder."""
        prefix = "pty:" if self.terminal else ""
        if self.command == _BUILTIN_COMMAND:
            return prefix + BUILTIN
        dialect = f"{self.dialect}:" if self.dialect else ""
        return prefix + dialect + system.join_command(self.command)


_BUILTIN_COMMAND = (sys.executable, "-m", "knights.builtin")


def on_path(name: str) -> str | None:
    folders = os.pathsep.join((os.environ.get("PATH", os.defpath), *GAMES_FOLDERS))
    return shutil.which(name, path=folders)


def _words(line: str, folder: str) -> list[str]:
    if os.path.isfile(os.path.join(folder, os.path.expanduser(line))):
        return [line]  # A path with spaces or quotes needs no quoting of its own.
    try:
        words = system.split_command(line)
    except ValueError as error:
        raise UsageError(f"cannot read the engine command {line!r}: {error}") from error
    if not words:
        raise UsageError("an engine needs a name or a command")
    return words


def _find(word: str, folder: str) -> str:
    word = os.path.expanduser(word)
    nearby = [Path(folder, word), Path(word)]
    found = None if os.path.dirname(word) else on_path(word)
    for path in (nearby[0] if folder else None, found and Path(found), nearby[1]):
        if path and os.path.isfile(path):
            if not os.access(path, os.X_OK):
                raise KnightsError(f"the engine {path} is not executable; try `chmod +x` on it")
            return str(path.absolute())
    raise KnightsError(f"cannot find the engine {word!r}; `knights engines` lists those installed")


def _anchored(argument: str) -> str:
    """The engine runs elsewhere, so a file named from here needs its full path."""
    names_file = ("/" in argument or "." in argument) and os.path.exists(argument)
    return str(Path(argument).absolute()) if names_file else argument

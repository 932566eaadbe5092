"""Which engine to run and how: from a name or command line to an `EngineSpec`."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from knights.files.folders import data_folder
from knights.strength import FULL_STRENGTH, rating_of_level
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols import system
from protocols.engines.added import find_added

Dialect = Literal["xboard", "uci"]

BUILTIN = "builtin"
MAIA = "maia"
# Debian's, and often not on PATH.
GAMES_FOLDERS = () if system.WINDOWS else ("/usr/games", "/usr/local/games")
_SHARED_FOLDERS = (*GAMES_FOLDERS, "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
# Options and flags that name a file for the engine to write, which is then no part of it.
_WRITTEN = re.compile(r"log(?![a-z])|logfile|debug|learn|experience|output|hash ?file", re.I)


class KnownEngine(NamedTuple):
    title: str
    dialect: Dialect
    has_protocol_flags: bool = False  # --xboard and --uci


# Discovery runs nothing else: Debian's games folder also holds xboard and KDE's knights.
KNOWN = {
    "berserk": KnownEngine("Berserk", "uci"),
    "crafty": KnownEngine("Crafty", "xboard"),
    "ethereal": KnownEngine("Ethereal", "uci"),
    "ethereal-chess": KnownEngine("Ethereal", "uci"),
    "fairy-stockfish": KnownEngine("Fairy-Stockfish", "uci"),
    "fairymax": KnownEngine("Fairy-Max", "xboard"),
    "fruit": KnownEngine("Fruit", "uci"),
    "glaurung": KnownEngine("Glaurung", "uci"),
    "gnuchess": KnownEngine("GNU Chess", "xboard", has_protocol_flags=True),
    "hoichess": KnownEngine("HoiChess", "xboard"),
    "komodo": KnownEngine("Komodo", "uci"),
    "lc0": KnownEngine("Leela Chess Zero", "uci"),
    "phalanx": KnownEngine("Phalanx", "xboard"),
    "sjaakii": KnownEngine("Sjaak II", "xboard"),  # Its UCI ignores `stop`.
    "sjeng": KnownEngine("Sjeng", "xboard"),
    "stockfish": KnownEngine("Stockfish", "uci"),
    "sunfish-uci": KnownEngine("Sunfish", "uci"),
    "toga2": KnownEngine("Toga II", "uci"),
}
# -P keeps a chess.py or random.py in the working folder from standing in for the real one.
BUNDLED = {
    BUILTIN: (sys.executable, "-P", "-m", "knights.builtin"),
    MAIA: (sys.executable, "-P", "-m", "knights.builtin.maia"),
}
_TITLES = {BUILTIN: "Knights", MAIA: "Maia"} | {name: each.title for name, each in KNOWN.items()}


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
    folder: str = ""  # Where it runs. Empty: see `working_folder`.
    options: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
    level: int = FULL_STRENGTH
    rating: int | None = None  # Goes over `level`.
    brisk: bool = False  # A UCI engine hurries on a long clock, as it does with an `aim`.
    ponder: bool = False
    reuse: bool = True  # False starts a new process for each game.
    greeting: tuple[str, ...] = ()  # Lines to send before the handshake.
    skip_bad_options: bool = False  # List them in `EngineInfo.warnings`, and play on.
    error_file: str = ""  # Its error output is also appended here.
    white_scores: bool = False  # Its scores are from White's side.
    patience: float = 30.0  # Seconds to start, or to get ready for a game.
    deadline: float = 300.0  # Seconds for a move that only a depth or node limit bounds.
    base: str = ""  # Where the user named it. Relative paths in `options` are found from there.

    @classmethod
    def parse(cls, text: str, folder: str = "", base: str = "") -> "EngineSpec":
        """Read `[pty:][xboard:|uci:]ENGINE`: a bundled, added or known name, or a command line.

        It runs in `folder`, if one is given. Relative paths start at `base`, by default the
        present folder.
        """
        name = text.strip()
        if name not in BUNDLED and (added := find_added(name)):
            spec = cls._of_command(added.command, folder or added.folder, base)
            return replace(spec, name=added.name, options=added.options)
        known = known_name(name)
        if known and not system.program_file(os.path.join(base, folder, name)):
            text = known if known in BUNDLED or not on_path(name) else text
        return cls._of_command(text, folder, base)

    @classmethod
    def _of_command(cls, text: str, folder: str, base: str) -> "EngineSpec":
        base = _absolute(base)
        line = text.strip()
        terminal = line.startswith("pty:")
        line = line.removeprefix("pty:")
        dialect: Dialect | None = None
        for prefix in ("xboard", "uci"):
            if line.startswith(f"{prefix}:"):
                dialect, line = prefix, line.removeprefix(f"{prefix}:").strip()
        if line in BUNDLED:
            if dialect == "uci":
                raise UsageError(_("the {name} engine speaks XBoard, not UCI").format(name=line))
            if line == MAIA and not has_maia():
                raise KnightsError(
                    _("Maia needs its networks: get them in Settings or with {command}").format(
                        command="`knights engines add maia`"
                    )
                )
            return cls(BUNDLED[line], "xboard", line, terminal)
        if folder:
            folder = str(Path(base, os.path.expanduser(folder)))
            if not os.path.isdir(folder):
                raise KnightsError(
                    _("the engine's folder {folder} does not exist").format(folder=folder)
                )
        first, *arguments = _words(line, folder or base)
        program, by_path = _find(first, folder, base)
        if not folder:
            folder = _usual_folder(program, by_path, arguments, base)
            arguments = [_anchored(argument, base) for argument in arguments]
        name = Path(program).stem
        if name in KNOWN and not arguments:
            dialect = dialect or KNOWN[name].dialect
            if KNOWN[name].has_protocol_flags:
                arguments = [f"--{dialect}"]
        return cls((program, *arguments), dialect, terminal=terminal, folder=folder, base=base)

    @property
    def working_folder(self) -> Path:
        """An engine with no folder of its own is given one, which is made when it first runs."""
        return Path(self.folder) if self.folder else own_folder(self.program)

    @property
    def program(self) -> str:
        """A bundled engine's name, or that of the file that is run."""
        bundled = (name for name, command in BUNDLED.items() if command == self.command)
        return next(bundled, Path(self.command[0]).stem)

    @property
    def aim(self) -> int | None:
        """The rating that it is to play at. None is full strength."""
        return self.rating or rating_of_level(self.level)

    @property
    def all_options(self) -> Mapping[str, str]:
        """`options`, and the rating for Maia, which sets its own strength."""
        if self.aim and self.command == BUNDLED[MAIA]:
            return {"Rating": str(self.aim), **self.options}
        return self.options

    def located(self, value: str) -> str:
        """An option's value, with each file or folder that it names from `base` in full."""

        def in_full(part: str) -> str:
            path = Path(self.base, os.path.expanduser(part))
            return str(path) if part and not os.path.isabs(part) and os.path.exists(path) else part

        if not self.base:
            return value
        whole = in_full(value)
        # SyzygyPath takes a list.
        return whole if whole != value else os.pathsep.join(map(in_full, value.split(os.pathsep)))

    def files(self) -> list[Path]:
        """What makes up the engine: its program, and the files that arguments and options name.

        Logs and other files that it is told to write are left out. So is a bundled engine.
        """
        if self.command in BUNDLED.values():
            return []
        names = [self.command[0]]
        for before, argument in zip(self.command, self.command[1:], strict=False):
            flag, equals, value = argument.partition("=")
            if not (equals and flag.startswith("-")):
                flag, value = before, argument
            if flag == "-m":  # Python's module.
                module = value.replace(".", os.sep)
                sources = Path(self.working_folder, module).rglob("*.py")
                names += [f"{module}.py", *sorted(map(str, sources))]
            elif not (flag.startswith("-") and _WRITTEN.search(flag)):
                names.append(value)
        names += [
            self.located(value.strip())
            for option, value in self.options.items()
            if not _WRITTEN.search(option)
        ]
        paths = dict.fromkeys(self.working_folder / name for name in names)
        return [path for path in paths if os.path.isfile(path) and path.suffix != ".log"]

    @property
    def label(self) -> str:
        """What the user calls it."""
        return self.name or Path(self.command[0]).stem

    @property
    def text(self) -> str:
        """What `parse` reads back, from any working folder."""
        prefix = "pty:" if self.terminal else ""
        if self.command in BUNDLED.values():
            return prefix + self.program
        dialect = f"{self.dialect}:" if self.dialect else ""
        return prefix + dialect + system.join_command(self.command)


def title_of(name: str) -> str:
    """The real name of the engine that is typed as `name`: "Sjaak II" for sjaakii."""
    return _TITLES.get(name, name)


def known_name(title: str) -> str | None:
    """The name of the bundled or known engine with this real name, in any letter case."""
    names = [name for name, each in _TITLES.items() if title.casefold() in (each.casefold(), name)]
    return next(filter(on_path, names), names[0]) if names else None


def own_folder(program: str) -> Path:
    return data_folder() / "engines" / program


def has_maia() -> bool:
    return any(own_folder(MAIA).glob("maia-*.pb.gz"))


def on_path(name: str) -> str | None:
    """Not `shutil.which`: on Windows, that looks in the working folder first."""
    folders = filter(None, (*os.get_exec_path(), *GAMES_FOLDERS))
    files = (system.program_file(os.path.join(folder, name)) for folder in folders)
    return next((file for file in files if file and system.is_runnable(file)), None)


def _words(line: str, folder: str) -> list[str]:
    if system.program_file(os.path.join(folder, os.path.expanduser(line))):
        return [line]  # A path with spaces or quotes needs no quoting of its own.
    try:
        words = system.split_command(line)
    except ValueError as error:
        message = _("cannot read the engine command {line}: {error}")
        raise UsageError(message.format(line=repr(line), error=error)) from error
    if not words:
        raise UsageError(_("an engine needs a name or a command"))
    return words


def _absolute(folder: str) -> str:
    with suppress(FileNotFoundError):  # The present folder has been deleted.
        return str(Path(folder).absolute())
    return ""


def _find(word: str, folder: str, base: str) -> tuple[str, bool]:
    """The program, and whether `word` is a path to it and not a name on PATH."""
    word = os.path.expanduser(word)
    found = None if os.path.dirname(word) else on_path(word)
    places = ((folder and Path(folder, word), True), (found, False), (Path(base, word), True))
    for path, by_path in places:
        if path and (file := system.program_file(str(path))):
            if system.is_runnable(file):
                return str(Path(file).absolute()), by_path
            if system.WINDOWS:
                message = _("the engine {path} is no program; for a script, name its interpreter")
            else:
                message = _("the engine {path} is not executable; try `chmod +x` on it")
            raise KnightsError(message.format(path=file))
    message = _("cannot find the engine {name}; `knights engines` lists those installed")
    raise KnightsError(message.format(name=repr(word)))


def _usual_folder(program: str, by_path: bool, arguments: list[str], base: str) -> str:
    if not all(argument.startswith("-") for argument in arguments):
        return base  # As in `python mine.py`, the program may not be the engine.
    home = os.path.dirname(program)
    if by_path:
        return "" if home in _SHARED_FOLDERS else home
    return "" if Path(program).stem in KNOWN else base


def _anchored(argument: str, base: str) -> str:
    """A file that an argument names, in full, so that the command can run in any folder."""
    flag, equals, name = argument.partition("=") if argument[:1] == "-" else ("", "", argument)
    path = Path(base, name)
    names_file = bool({"/", os.sep, "."} & set(name)) and os.path.exists(path)
    return f"{flag}{equals}{path}" if names_file else argument

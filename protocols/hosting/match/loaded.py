"""The files that a started engine is made of, though nobody named them."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

import knights
from knights.match.filekinds import is_input, is_network, is_output
from protocols.engines.options import EngineInfo
from protocols.engines.spec import BUNDLED, MAIA, EngineSpec, own_folder
from protocols.hosting.match.identity import files_of
from protocols.hosting.match.mentions import entries_of, mentioned_files, networks_to_pick, text_of
from protocols.system.usage import FilesInUse, files_in_use

MAX_BYTES = 2**30  # Reading a larger one would hold up game one.
_CLOCK_TICK = 0.01  # By so much a file's times may lag.
_SYSTEM = re.compile(r"/(usr|lib\w*|s?bin|etc|proc|sys|dev|nix|snap|var/(cache|lib))/")
_SHELLS = ("sh", "dash", "bash", "zsh", "busybox")
_INTERPRETER = re.compile(r"(pythonw?|pypy|node|deno|bun|java|dotnet|ruby|perl|wine)[\d.]*")
_NAMES_NETWORK = re.compile(r"eval|nnue|net|weight|model|policy", re.IGNORECASE)  # Of options.
# Caches, an AppImage's passing mount, and tablebases.
_NO_PART = re.compile(r"/\.cache/|/\.mount_|\.(rtb[wz]|emd|cp4)$", re.IGNORECASE)

# The bundled engines' modules that only talk, load or do arithmetic: they choose no move.
_PLUMBING = ("commands", "xboard", "weights", "network")


def loaded_files(
    spec: EngineSpec, pid: int | None, launched: float, info: EngineInfo
) -> dict[Path, bool]:
    """Each with whether it is surely an input, and not perhaps the engine's own notes.

    Call it after the handshake. A file that changed since `launched` is the engine's work.
    """
    if spec.command in BUNDLED.values():
        return dict.fromkeys(_bundled_files(spec.program), True)
    use = FilesInUse() if pid is None else files_in_use(pid)
    given = set(files_of(spec))
    # An interpreter has closed its script by now, but its command line still names it.
    run = given.union(*(files_of(EngineSpec(words, folder=at)) for at, words in use.commands))
    programs = {program for program in use.programs if program.name not in _SHELLS}
    folders = {spec.working_folder, *(Path(folder) for folder, _words in use.commands)}
    defaults = _defaults(spec, info)
    networks = {name: value for name, value in defaults.items() if _NAMES_NETWORK.search(name)}
    inputs = _own(use.read | run) | programs | _named_by(networks, spec, folders)
    files = inputs | _read_unasked(spec, defaults, run | programs, folders)
    files -= {name for file in given for name in _names(file)}
    return {
        file: file in inputs or is_input(file)
        for file in sorted(files)
        if _real(file) not in use.written and _is_part(file, launched)
    }


def _defaults(spec: EngineSpec, info: EngineInfo) -> dict[str, str]:
    """Of the options that may name a file, and that the user left alone."""
    chosen = {name.strip().lower() for name in spec.options}
    return {
        option.name: option.default
        for key, option in info.options.items()
        if option.kind in ("string", "combo") and key not in chosen
    }


def _named_by(options: dict[str, str], spec: EngineSpec, folders: set[Path]) -> set[Path]:
    in_each = (EngineSpec(spec.command, folder=str(each), options=options) for each in folders)
    return _own(file for each in in_each for file in each.files())


def _read_unasked(
    spec: EngineSpec, defaults: dict[str, str], sources: set[Path], folders: set[Path]
) -> set[Path]:
    """What its options' defaults name, what its `sources` mention, and what those mention."""
    folders = folders | {file.parent for file in _own(sources) if _may_mention(file)}
    files = _named_by(defaults, spec, folders)
    texts = list(defaults.values())
    unread = {_real(file) for file in sources} | set(filter(is_input, files))
    if not any(map(entries_of, folders)):  # As for an installed engine, which may be large.
        return files
    read: set[Path] = set()
    while unread := set(filter(_may_mention, unread - read)):
        read |= unread
        for source in sorted(unread):
            texts.append(text_of(source))
            near = folders | {file.parent for file in _own([source])}
            files |= _own(mentioned_files(texts[-1], near, source.stem))
        unread = set(filter(is_input, files))
    names = [*(file.name for file in files | sources), *defaults.values()]
    if not any(map(is_network, names)):
        files |= _own(networks_to_pick("\n".join(texts), folders))
    return files


def _may_mention(file: Path) -> bool:
    name = file.name.lower().removesuffix(".exe")
    return not (name in _SHELLS or _INTERPRETER.fullmatch(name) or is_network(name))


def _own(files: Iterable[Path]) -> set[Path]:
    """Those that exist and are not the system's."""
    existing = (file for file in files if file.is_absolute() and os.path.isfile(file))
    return {name for file in existing for name in _names(file) if not _SYSTEM.match(str(name))}


def _names(file: Path) -> set[Path]:
    """A link counts besides its target, since it may be turned to another."""
    return {_real(file), _real(file.parent) / file.name}


def _real(file: Path) -> Path:
    return Path(os.path.realpath(file))


def _is_part(file: Path, launched: float) -> bool:
    if _NO_PART.search(file.as_posix()) or is_output(file):
        return False
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return False
    status = file.stat()
    written = max(status.st_ctime, status.st_mtime)  # Windows' ctime is the time of creation.
    return status.st_size <= MAX_BYTES and not launched - _CLOCK_TICK <= written <= time.time()


def _bundled_files(name: str) -> list[Path]:
    package = Path(knights.__file__).parent
    files = [package / "strength.py", *package.glob("builtin/*.py")]
    if name == MAIA:
        files += [*package.glob("builtin/maia/*.py"), *own_folder(MAIA).glob("maia-*.pb.gz")]
    return sorted(file for file in files if file.stem not in _PLUMBING)

"""The files that a started engine is made of, though nobody named them."""

import os
import re
from pathlib import Path

import knights
from protocols.engines.spec import BUNDLED, MAIA, EngineSpec, own_folder
from protocols.hosting.match.identity import files_of
from protocols.system.usage import files_in_use

MAX_BYTES = 2**30  # Reading a larger one would hold up game one.
_CLOCK_TICK = 0.01  # By so much a file's times may lag.
_SYSTEM = re.compile(r"/(usr|lib\w*|s?bin|etc|proc|sys|dev|nix|snap|var/(cache|lib))/")
_SHELLS = ("sh", "dash", "bash", "zsh", "busybox")
# Caches, an AppImage's passing mount, tablebases, and what engines write between games.
_NO_PART = re.compile(
    r"/\.cache/|/\.mount_|\.(rtb[wz]|emd|cp4|log|lrn|exp)$|(learn|experience)[^/]*$", re.IGNORECASE
)


def loaded_files(spec: EngineSpec, pid: int | None, launched: float) -> list[Path]:
    """Call it after the handshake. A file that changed since `launched` is the engine's work."""
    if spec.command in BUNDLED.values():
        return _bundled_files(spec.program)
    if pid is None:
        return []
    use = files_in_use(pid)
    # An interpreter has closed its script by now, but its command line still names it.
    named = (files_of(EngineSpec(words, folder=folder)) for folder, words in use.commands)
    files = {file for file in _real(use.read.union(*named)) if not _SYSTEM.match(str(file))}
    files |= {program for program in use.programs if program.name not in _SHELLS}
    files -= use.written | _real(set(files_of(spec)))
    return sorted(file for file in files if _is_part(file, launched))


def _real(files: set[Path]) -> set[Path]:
    return {Path(os.path.realpath(file)) for file in files if file.is_absolute()}


def _is_part(file: Path, launched: float) -> bool:
    if _NO_PART.search(str(file)) or not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return False
    status = file.stat()
    return status.st_size <= MAX_BYTES and status.st_ctime < launched - _CLOCK_TICK


def _bundled_files(name: str) -> list[Path]:
    package = Path(knights.__file__).parent
    files = [package / "strength.py", *package.glob("builtin/*.py")]
    if name == MAIA:
        files += [*package.glob("builtin/maia/*.py"), *own_folder(MAIA).glob("maia-*.pb.gz")]
    return sorted(files)

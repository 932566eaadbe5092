"""What makes an engine the same one when a match is resumed, perhaps from another folder."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from knights.match.manifest import Identity, identity_in_version_1, portable_folder
from knights.match.settings.config import MatchEngine
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.spec import EngineSpec


def files_of(spec: EngineSpec) -> list[Path]:
    """Those that it names, and the modules that a Python script imports from beside itself."""
    files = spec.files()
    for script in [file for file in files if file.suffix == ".py"]:
        if script.name not in map(os.path.basename, spec.command):
            continue  # A module of a package, all of which is listed.
        from modulefinder import ModuleFinder  # Other engines need not wait for it.

        finder = ModuleFinder([str(script.parent)])
        with suppress(SyntaxError, ImportError, ValueError):  # The engine's start will tell.
            finder.run_script(str(script))
        names = (vars(module)["__file__"] for module in finder.modules.values())
        files += sorted(map(Path, filter(None, names)))
    return list(dict.fromkeys(files))


def paths_needed(spec: EngineSpec) -> list[Path]:
    """Its files, and the folders that its options name."""
    parts = (
        part for value in spec.options.values() for part in spec.located(value).split(os.pathsep)
    )
    folders = [Path(part) for part in parts if os.path.isabs(part) and os.path.isdir(part)]
    return [*files_of(spec), *folders]


def identity_of(
    entrant: MatchEngine, spec: EngineSpec, checksums: Mapping[Path, str], pgn: Path
) -> Identity:
    """Files count by name and content, and not by where they are."""

    def portable(word: str) -> str:
        flag, equals, name = word.partition("=") if word[:1] == "-" else ("", "", word)
        path = Path(os.path.realpath(spec.working_folder / name))
        if os.path.dirname(name) and os.path.isdir(path):
            name = portable_folder(path, pgn)
        elif os.path.isdir(path.parent):
            name = os.path.basename(name)
        return flag + equals + name

    files = files_of(spec)
    identity = {"command": " ".join(map(portable, spec.command)) if files else spec.text}
    if entrant.folder:
        identity["folder"] = portable(spec.folder)
    for name, value in spec.options.items():
        parts = spec.located(value).split(os.pathsep)
        identity[f"option {name}"] = os.pathsep.join(map(portable, parts))
    for name, content in checksums_by_name(files, checksums).items():
        identity[f"checksum of {name}"] = content
    return identity


def checksums_by_name(files: Sequence[Path], checksums: Mapping[Path, str]) -> Identity:
    return {
        file.name: " ".join(checksums.get(each, "new") for each in files if each.name == file.name)
        for file in files
    }


def typed_identity(
    entrant: MatchEngine, spec: EngineSpec, checksums: Mapping[Path, str]
) -> Identity:
    """For a version 1 manifest, whose engines never found a file that was named from outside."""
    needed = paths_needed(spec)
    for name, value in entrant.options.items():
        first = value.split(os.pathsep)[0]
        found = Path(spec.located(spec.options[name]).split(os.pathsep)[0])
        was_found = os.path.isabs(first) or (entrant.folder and Path(spec.folder, first).exists())
        if found in needed and not was_found:
            raise KnightsError(
                _(
                    "Cannot resume this match: in its games so far, {engine} did not find "
                    "{option}={value}, and now it would. Begin it anew."
                ).format(engine=spec.label, option=name, value=value)
            )
    program = checksums.get(Path(spec.command[0])) if spec.files() else None
    return identity_in_version_1(entrant.command, entrant.folder, entrant.options, program)

"""A manifest names programs to run, and may have come from somebody else.

So each one that this user's Knights writes leaves a mark in the data folder, named for what it
would run. The mark holds wherever the manifest moves.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from knights.files.folders import data_folder
from knights.match.filewatch import checksum
from knights.match.manifest import Manifest
from knights.match.recall import moved_files, recalled_match
from knights.text.language import _
from knights.text.printable import printable


def mark_as_own(manifest: Manifest) -> None:
    with suppress(OSError):  # Without the mark, resuming asks.
        _mark(manifest).parent.mkdir(parents=True, exist_ok=True)
        _mark(manifest).touch()


def is_own(manifest: Manifest, pgn: Path) -> bool:
    """A manifest that comes back beside other programs than it left with is not."""
    if not (manifest.origin and _mark(manifest).exists()):
        return False
    parts = (part for each in manifest.engines for part in (each.identity | each.loaded).values())
    known = {word for part in parts for word in part.split()}
    return all(checksum(file) in known for file in moved_files(manifest.origin, pgn))


def what_it_would_run(manifest: Manifest, pgn: Path) -> str:
    """For the user to judge: each command with all that it is given, and where else it writes."""
    config, options = recalled_match(manifest, pgn)
    lines = []
    for entrant in config.entrants:
        details = [f"{name}={value}" for name, value in entrant.options.items()]
        if folder := entrant.folder or entrant.base:
            details.insert(0, _("in {folder}").format(folder=folder))
        command = " ".join([entrant.command, *entrant.arguments])
        lines.append(f"{command} ({', '.join(details)})" if details else command)
    places = {"--log": options.log, "--report": options.report, "--cluster": options.cluster}
    lines += [f"{flag} {place}" for flag, place in places.items() if place]
    heading = _("Your Knights did not set up the match in {path} as it is now. It would run:")
    return "\n  ".join(map(printable, [heading.format(path=pgn), *lines]))


def _mark(manifest: Manifest) -> Path:
    engines = [(engine.identity, engine.loaded) for engine in manifest.engines]
    digest = hashlib.sha256(msgspec.json.encode((manifest.origin, engines))).hexdigest()
    return data_folder() / "own-matches" / digest

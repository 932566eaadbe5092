"""What a running program and its descendants are made of. Only Linux tells."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

_PROC = Path("/proc")


@dataclass
class FilesInUse:
    programs: set[Path] = field(default_factory=set)
    read: set[Path] = field(default_factory=set)  # Mapped or open.
    written: set[Path] = field(default_factory=set)
    commands: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)  # With its folder.


def files_in_use(pid: int) -> FilesInUse:
    """Pipes, devices and deleted files are among them, under names that are no file's."""
    use = FilesInUse()
    for process in _family(pid):
        with suppress(OSError):  # It has ended, or runs as another user.
            use.programs.add((process / "exe").readlink())
            words = os.fsdecode((process / "cmdline").read_bytes()).removesuffix("\0").split("\0")
            use.commands.append((os.readlink(process / "cwd"), tuple(words)))
            for line in os.fsdecode((process / "maps").read_bytes()).splitlines():
                if len(fields := line.split(maxsplit=5)) == 6:
                    writes_through = fields[1][1::2] == "ws"
                    (use.written if writes_through else use.read).add(Path(fields[5]))
            for link in (process / "fd").iterdir():
                with suppress(OSError):  # The link's own mode says how the file was opened.
                    writes = link.lstat().st_mode & 0o200
                    (use.written if writes else use.read).add(link.readlink())
    return use


def _family(pid: int) -> list[Path]:
    children: defaultdict[int, list[int]] = defaultdict(list)
    for status in _PROC.glob("[0-9]*"):
        with suppress(OSError, IndexError):
            parent = (status / "stat").read_bytes().rpartition(b")")[2].split()[1]
            children[int(parent)].append(int(status.name))
    family = [pid]
    for member in family:
        family += children.pop(member, ())
    return [_PROC / str(member) for member in family]

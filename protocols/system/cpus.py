"""Which CPUs a match may have to itself, and keeping processes on them. Linux only."""

import os
import socket
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from protocols import system

CAN_PIN = sys.platform == "linux"
CLAIMS = "knights-chess"  # What every copy of Knights on a machine names its claims by.


class CpuClaim:
    """CPUs that no other claim of its kind gets. One that is `firm` also drives out the others.

    A claim is a name among the kernel's abstract sockets, so it ends with its process.
    """

    def __init__(self, count: int, firm: bool, first: int | None = None) -> None:
        """It gets `count` CPUs or none, and `first` among them if it can."""
        self._firm = firm
        self._held: dict[int, socket.socket] = {}
        for cpu in _best_first(first) if CAN_PIN else ():
            if len(self._held) < count and (firm or not _is_claimed(cpu, firm=True)):
                self._take(cpu)
        if len(self._held) < count:
            self.close()

    @property
    def cpus(self) -> list[int]:
        return list(self._held)

    @property
    def driven_out(self) -> bool:
        return not self._firm and any(_is_claimed(cpu, firm=True) for cpu in self._held)

    def close(self) -> None:
        while self._held:
            self._held.popitem()[1].close()

    def _take(self, cpu: int) -> None:
        holder = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        try:
            holder.bind(_name(cpu, self._firm))
        except OSError:
            holder.close()
        else:
            self._held[cpu] = holder


def current_cpu() -> int | None:
    """Where the scheduler has put this thread."""
    status = _status("thread-self")
    return int(status[36]) if len(status) > 36 else None


def descendants() -> list[int]:
    """The processes that this one has started, and theirs."""
    children = defaultdict(list)
    with suppress(OSError):
        for pid in filter(str.isdecimal, os.listdir("/proc")):
            if status := _status(pid):
                children[int(status[1])].append(int(pid))
    found = children.pop(os.getpid(), [])
    for each in found:
        found += children.pop(each, [])
    return found


def threads_of(pids: Iterable[int]) -> list[int]:
    threads: list[int] = []
    for pid in pids:
        with suppress(OSError):  # It has ended.
            threads += map(int, os.listdir(f"/proc/{pid}/task"))
    return threads


def move_threads(threads: Iterable[int], old: set[int], new: set[int]) -> list[int]:
    """Those that may run on just `old` now run on `new`. Returns the others."""
    others = []
    if sys.platform == "linux":
        for thread in threads:
            with suppress(OSError):
                if os.sched_getaffinity(thread) == old:
                    os.sched_setaffinity(thread, new)
                else:
                    others.append(thread)
    return others


def _best_first(first: int | None) -> list[int]:
    """Whole cores come before the second threads of cores, and idle ones before borrowed ones."""

    def rank(cpu: int) -> tuple[bool, bool, bool]:
        return _is_second_thread(cpu), _is_claimed(cpu, firm=False), cpu != first

    return sorted(system.usable_cpus(), key=rank)


def _is_second_thread(cpu: int) -> bool:
    siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
    try:
        return siblings.read_text().replace("-", ",").split(",")[0].strip() != str(cpu)
    except OSError:
        return False


def _is_claimed(cpu: int, firm: bool) -> bool:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return probe.connect_ex(_name(cpu, firm)) == 0


def _name(cpu: int, firm: bool) -> str:
    return f"\0{CLAIMS}/{'pinned' if firm else 'borrowed'}/{cpu}"


def _status(process: str) -> list[bytes]:
    """The fields of `stat` that follow the program's name."""
    try:
        with open(f"/proc/{process}/stat", "rb", buffering=0) as file:
            return file.read(4096).rpartition(b")")[2].split()
    except OSError:
        return []

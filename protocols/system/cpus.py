"""Which CPUs a match may have to itself. Linux only."""

import socket
import sys
from pathlib import Path

from protocols import system

CAN_PIN = sys.platform == "linux"
CLAIMS = "knights-chess"  # What every copy of Knights on a machine names its claims by.


class CpuClaim:
    """CPUs that no other claim gets.

    A claim is a name among the kernel's abstract sockets, so it ends with its process.
    """

    def __init__(self, count: int) -> None:
        """It gets `count` CPUs or none. Whole cores come before the second threads of cores."""
        self._held: dict[int, socket.socket] = {}
        for cpu in sorted(system.usable_cpus(), key=_is_second_thread) if CAN_PIN else ():
            if len(self._held) < count:
                self._take(cpu)
        if len(self._held) < count:
            self.close()

    @property
    def cpus(self) -> list[int]:
        return list(self._held)

    def close(self) -> None:
        while self._held:
            self._held.popitem()[1].close()

    def _take(self, cpu: int) -> None:
        holder = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        try:
            holder.bind(f"\0{CLAIMS}/pinned/{cpu}")
        except OSError:
            holder.close()
        else:
            self._held[cpu] = holder


def _is_second_thread(cpu: int) -> bool:
    siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
    try:
        return siblings.read_text().replace("-", ",").split(",")[0].strip() != str(cpu)
    except OSError:
        return False

"""Launch time, memory and idle cost of the window, beside Debian's PyChess.

    unshare -n python -m benchmarks.launch

Needs Xvfb and xdotool. Both programs are timed from outside in the same way: from the start of the
process until pixels of the main window are in the X server's frame buffer. For Knights these are
the board's, and a move is then made with the mouse to show that it is playable. PyChess shows only
its welcome page by then. Its version check is turned off; `unshare -n` makes sure of it.
"""

import mmap
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

RUNS = 7
SETTLE = 2.0
IDLE = 5.0
WIDTH, HEIGHT = 1920, 1080
DARK_SQUARE = 0xB48A66
# Without a window manager the window is at the origin, and its 680-pixel board at (110, 20).
ON_A5, E2, E4, PAWN_ON_E4 = (150, 320), (492, 572), (525, 370), (485, 425)
IN_PYCHESS = (600, 120)  # clear of its splash screen, which is centred


class Screen:
    def __init__(self, display: str, folder: Path) -> None:
        self.display = display
        with (folder / "Xvfb_screen0").open("rb") as file:
            self._pixels = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._start = len(self._pixels) - 4 * WIDTH * HEIGHT

    def pixel(self, x: int, y: int) -> int:
        return (
            struct.unpack_from("<I", self._pixels, self._start + 4 * (y * WIDTH + x))[0] & 0xFFFFFF
        )

    def click(self, x: int, y: int) -> None:
        command = ["xdotool", "mousemove", str(x), str(y), "click", "1"]
        subprocess.run(command, env={**os.environ, "DISPLAY": self.display}, check=True)


@contextmanager
def running(command: list[str], **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(folder: Path) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", str(folder)]
    command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with running(command, stdout=subprocess.PIPE, text=True) as server:
        yield Screen(f":{server.stdout.readline().strip()}", folder)


def wait(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the screen did not change as expected")
        time.sleep(0.002)


@contextmanager
def launched(
    command: list[str], screen: Screen, home: Path, shown: Callable[[], bool]
) -> Iterator[tuple[float, psutil.Process]]:
    wait(lambda: not screen.pixel(*IN_PYCHESS))
    environment = {"DISPLAY": screen.display, "HOME": str(home), "LANG": "C.UTF-8"}
    environment |= {"PATH": os.environ["PATH"], "NO_AT_BRIDGE": "1"}
    began = time.perf_counter()
    with running(command, env=environment, stdout=subprocess.DEVNULL) as process:
        wait(shown)
        yield time.perf_counter() - began, psutil.Process(process.pid)


def mebibytes(process: psutil.Process) -> float:
    time.sleep(SETTLE)
    return process.memory_info().rss / 2**20


def knights(screen: Screen, home: Path, thorough: bool) -> dict[str, float]:
    shutil.rmtree(home / ".local/share/knights-chess", ignore_errors=True)  # no game to reopen
    command = [str(Path(sys.executable).with_name("knights"))]
    with launched(command, screen, home, lambda: screen.pixel(*ON_A5) == DARK_SQUARE) as started:
        seconds, process = started
        figures = {"seconds": seconds}
        if thorough:
            figures["MiB at launch"] = mebibytes(process)
            children = process.children(recursive=True)
            figures["MiB in the engine"] = sum(c.memory_info().rss for c in children) / 2**20
        screen.click(*E2)
        screen.click(*E4)
        wait(lambda: screen.pixel(*PAWN_ON_E4) == 0xFFFFFF)
        if thorough:
            time.sleep(SETTLE)
            figures["MiB after a move"] = mebibytes(process)
            figures["sound loaded"] = any("Multimedia" in m.path for m in process.memory_maps())
            figures["idle CPU seconds"] = idle_cost(process)
        return figures


def pychess(screen: Screen, home: Path, thorough: bool) -> dict[str, float]:
    command = ["/usr/games/pychess", "--no-version-check"]
    with launched(command, screen, home, lambda: screen.pixel(*IN_PYCHESS) != 0) as started:
        seconds, process = started
        figures = {"seconds": seconds}
        if thorough:
            figures["MiB at launch"] = mebibytes(process)
            figures["idle CPU seconds"] = idle_cost(process)
        return figures


def idle_cost(process: psutil.Process) -> float:
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE)
    return sum(process.cpu_times()[:2]) - before


def main() -> None:
    programs = (knights, pychess)
    with tempfile.TemporaryDirectory() as scratch, virtual_screen(Path(scratch)) as screen:
        home = Path(scratch)
        settings = home / ".config/knights-chess/settings.toml"
        settings.parent.mkdir(parents=True)
        settings.write_text("level = 3\n")  # Reading one costs time and memory.
        for program in programs:  # A first run fills the caches, as it has for any regular user.
            program(screen, home, thorough=True)
        rounds = [[program(screen, home, False) for program in programs] for _ in range(RUNS)]
        details = [program(screen, home, thorough=True) for program in programs]
    for index, program in enumerate(programs):
        details[index]["seconds"] = statistics.median(each[index]["seconds"] for each in rounds)
        figures = ", ".join(f"{name} {value:.3g}" for name, value in details[index].items())
        print(f"{program.__name__}: {figures}")
    for name in ("seconds", "MiB at launch"):
        print(f"{name}, Knights over PyChess: {details[0][name] / details[1][name]:.2f}")


if __name__ == "__main__":
    main()

"""Times every command and window action, on a small input and a large one.

    python -m benchmarks.run [AREA ...]

Each module of `benchmarks.cases` is an area, and runs in a process and user folders of its own.
The output is a Markdown table.
"""

import json
import os
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

AREAS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).with_name("cases"))])]


def measure(area, large, scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    environment = {**os.environ, "KNIGHTS_HOME": str(folder / "home")}
    environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    # As when installed, Knights is not compiled again at each launch.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    command = [sys.executable, "-m", "benchmarks.run", "--one", area, str(int(large)), folder]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{area} failed:\n{done.stderr}")
    return json.loads((folder / "timings.json").read_text())


def run_one(area, large, folder):
    cases = import_module(f"benchmarks.cases.{area}").cases(Path(folder), large == "1")
    timings = {what: (given, seconds) for what, given, seconds in cases}
    Path(folder, "timings.json").write_text(json.dumps(timings))


def in_words(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.2g} ms"


def main(areas):
    print("| What | Small input | Time | Large input | Time |\n|---|---|--:|---|--:|")
    for area in areas:
        with tempfile.TemporaryDirectory() as folder:
            # The first run compiles the code and warms the disk cache.
            _, small, large = (measure(area, size, Path(folder)) for size in (False, False, True))
        for what, (given, seconds) in small.items():
            cells = [what, given, in_words(seconds), large[what][0], in_words(large[what][1])]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        run_one(*sys.argv[2:])
    else:
        main(sys.argv[1:] or AREAS)

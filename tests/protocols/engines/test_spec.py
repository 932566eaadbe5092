"""Where an engine runs, what it is made of, and what it is given."""

import json
import os
import sys
from dataclasses import replace

import pytest

from knights.files.settings import Settings
from knights.game import Terms
from knights.text.errors import KnightsError
from protocols.engines import discovery
from protocols.engines.engine import Engine, EngineError
from protocols.engines.options import EngineInfo, Option
from protocols.engines.saved import engine_from_settings
from protocols.engines.spec import EngineSpec, on_path
from protocols.hosting.setup import Setup
from tests.doubles.system import SCRIPT, needs_pty, write_program

REPORTER = """
import json, os, sys
def is_open(descriptor):
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False
seen = {"names": list(os.environ), "open": list(filter(is_open, range(3, 256)))}
with open("seen.json", "w") as file:
    json.dump(seen, file)
for line in sys.stdin:
    print({"uci": "uciok", "isready": "readyok"}.get(line.strip()) or sys.exit(), flush=True)
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    for name in ("build/mine", "path/stockfish", "path/other"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_program(tmp_path / name, REPORTER)
    for name in ("build/beside.nnue", "my.nnue", "build/script.py"):
        (tmp_path / name).write_text(REPORTER)
    monkeypatch.setenv("PATH", str(tmp_path / "path"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        ("build/mine", "build"),
        ("build/mine --fast", "build"),
        ("path/stockfish", "path"),
        (f"{sys.executable} build/script.py", "."),
        ("other", "."),
        ("stockfish", "{home}/data/engines/stockfish"),
    ],
)
async def test_an_engine_runs_in_its_folder_and_its_files_are_kept(text, folder, here, home):
    engine = Engine(EngineSpec.parse(f"uci:{text}"))
    await engine.start()
    await engine.closed()
    assert (here / folder.format(home=home) / "seen.json").exists()


async def test_the_users_modules_do_not_break_the_builtin_engine(here):
    (here / "chess.py").write_text("raise SystemExit(1)")
    engine = Engine(replace(EngineSpec.parse("builtin"), folder=str(here)))
    assert (await engine.start()).name == "Knights"
    await engine.closed()


@pytest.mark.parametrize("prefix", ["uci:", pytest.param("pty:uci:", marks=needs_pty)])
async def test_an_engine_inherits_no_secret_and_no_open_file(prefix, here, monkeypatch):
    secrets = ["KNIGHTS_FICS_PASSWORD", "KNIGHTS_LICHESS_TOKEN", "AWS_SECRET_ACCESS_KEY", "db_pass"]
    for name in (*secrets, "OMP_NUM_THREADS"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("DATABASE_URL", "postgres://me:word@localhost/db")
    with open("my.nnue") as private:
        os.set_inheritable(private.fileno(), True)
        engine = Engine(EngineSpec.parse(f"{prefix}build/mine"))
        await engine.start()
        await engine.closed()
    seen = json.loads((here / "build/seen.json").read_text())
    assert {*secrets, "DATABASE_URL", "OMP_NUM_THREADS"} & set(seen["names"]) == {"OMP_NUM_THREADS"}
    assert seen["open"] == []


def test_relative_options_are_found_from_where_they_were_typed_also_on_resume(here, monkeypatch):
    (here / "2").mkdir()
    options = {
        "Net": "my.nnue",
        "Tables": f"build{os.pathsep}path",
        "Log": "new.txt",
        "Threads": "2",
    }
    typed = replace(EngineSpec.parse("build/mine"), options=options)
    stored = json.dumps(Setup(black=typed).seating())
    monkeypatch.chdir("/")
    known = {name.lower(): Option(name, "string") for name in options}
    info = EngineInfo("uci", options=known | {"threads": Option("Threads", "spin", "1", 1, 8)})
    resumed = Setup.from_seating(json.loads(stored), Terms()).black
    assert resumed == typed
    assert [value for _, value in info.settings(resumed)] == [
        str(here / "my.nnue"), f"{here / 'build'}{os.pathsep}{here / 'path'}", "new.txt", "2",
    ]  # fmt: skip
    assert EngineSpec.parse("build/mine", base=str(here)) == replace(typed, options={})


@pytest.mark.parametrize("folder", ["", "/gone/for/good"])
def test_a_version_1_seating_resumes(folder, here):
    black = {
        "engine": f"uci:{here}/build/mine", "folder": folder, "name": "", "level": 4,
        "ponder": False, "options": {"Hash": "1"}, "limits": {"depth": 0, "nodes": 0, "seconds": 0},
    }  # fmt: skip
    setup = Setup.from_seating({"white": None, "black": black, "answers": {}}, Terms())
    assert setup.black == EngineSpec(
        (str(here / f"build/mine{SCRIPT}"),), "uci", options={"Hash": "1"}, level=4
    )


def test_an_engines_files_are_those_that_it_reads(here):
    (here / "trace.txt").touch()
    (here / "mine.py").touch()
    options = {"Big": "my.nnue", "Small": "beside.nnue", "Debug Log File": "trace.txt", "Hash": "1"}
    spec = replace(EngineSpec.parse("build/mine --log=trace.txt"), options=options)
    assert spec.files() == [
        here / f"build/mine{SCRIPT}",
        here / "my.nnue",
        here / "build/beside.nnue",
    ]
    for line in ("other mine.py --log trace.txt", "other -m mine"):
        assert EngineSpec.parse(line).files() == [here / f"path/other{SCRIPT}", here / "mine.py"]


def test_saved_options_apply_but_do_not_weaken_analysis(here):
    saved = {"Hash": "64", "Threads": "2", "Skill Level": "3"}
    settings = Settings(analysis_engine="other", engine_options={"other": saved})
    playing = engine_from_settings(settings, "other", level=5, options={"hash": "8"})
    assert (playing.level, playing.options) == (
        5,
        {"Threads": "2", "Skill Level": "3", "hash": "8"},
    )
    analysing = engine_from_settings(settings, for_analysis=True)
    assert analysing.options == {"Hash": "64", "Threads": "2"}


@pytest.mark.parametrize("typed", ["builtin", "Knights", "BUILTIN"])
def test_saved_options_apply_under_an_engines_real_name_too(typed):
    settings = Settings(engine_options={"builtin": {"Level": "4"}})
    assert engine_from_settings(settings, typed).options == {"Level": "4"}


async def test_a_fault_quotes_the_engines_last_message_byte_for_byte(here):
    write_program(
        here / "build/mine", r"import os; os.write(1, b'info string no n\351t\n'); input()"
    )
    engine = Engine(EngineSpec.parse("uci:build/mine"))
    with pytest.raises(EngineError, match=r"exit status 0 \(its last message: no n\\xe9t\)"):
        await engine.start()
    await engine.closed()


async def test_discovery_waits_for_a_silent_engine_once(here, monkeypatch):
    write_program(here / "path/stockfish", "import sys; sys.stdin.read()")
    monkeypatch.setattr(discovery, "installed", lambda: ["stockfish"])
    first = await discovery.survey(patience=0.1)
    monkeypatch.setattr(Engine, "start", None)
    assert str(first["stockfish"]) == str((await discovery.survey())["stockfish"])
    assert "did not answer" in str(first["stockfish"])


def test_a_program_is_found_without_its_suffix_also_beside_a_folder_with_spaces(here):
    (here / "my engines").mkdir()
    program = write_program(here / "my engines/new-1.2", REPORTER)
    assert EngineSpec.parse("./my engines/new-1.2").command == (str(program),)


def test_discovery_takes_no_program_from_the_working_folder(here, monkeypatch):
    write_program(here / "berserk", REPORTER)
    monkeypatch.setenv("PATH", os.pathsep + str(here / "path"))
    assert on_path("berserk") is None


def test_a_script_that_cannot_be_run_is_refused_with_the_way_out(here):
    with pytest.raises(KnightsError, match=r"script\.py is .*(chmod|interpreter)"):
        EngineSpec.parse("build/script.py")

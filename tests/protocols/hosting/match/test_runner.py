import multiprocessing
import sys

import pytest

from knights.match.recount import recount
from knights.match.stats.summary import summarise
from knights.text.errors import KnightsError
from protocols.system import WINDOWS
from tests.doubles.live import FAULTY, installed
from tests.doubles.matches import (
    INSTANT,
    Spectator,
    faulty,
    games_in,
    instant,
    nothing_runs_from,
    play,
    scripted,
    write_book,
)
from tests.doubles.system import write_wrapper
from tests.doubles.syzygy import write_rook_table

# An XBoard engine that says the same thing before each move.
TALKER = """
import sys, chess
board, forced = chess.Board(), False
for line in sys.stdin:
    word = line.split()[0]
    if word == "protover": print("feature done=1")
    elif word == "quit": break
    elif word in ("new", "force", "go"): forced = word == "force"
    if word == "new": board.reset()
    if word[1:2].isdigit(): board.push_uci(word)
    if (word == "go" or word[1:2].isdigit()) and not forced:
        board.push(move := min(board.legal_moves, key=str))
        print(f"move {move}\\n{sys.argv[1]}")
    sys.stdout.flush()
"""


@pytest.fixture
def pair(tmp_path):
    return instant(tmp_path, 1), instant(tmp_path, 2, "xboard")


@pytest.mark.parametrize("kind", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_games_do_not_depend_on_concurrency_or_on_resuming(tmp_path, kind):
    engines = [instant(tmp_path, seed, ("uci", "xboard")[seed % 2]) for seed in range(5)]
    settings = {"format": kind, "depth": 1, "openings": write_book(tmp_path), "max_moves": 60}
    whole, broken = tmp_path / "whole.pgn", tmp_path / "broken.pgn"
    summary = play(*engines, pgn=whole, **settings)
    play(*engines, pgn=broken, concurrency=3, **settings)
    broken.write_bytes(broken.read_bytes()[: broken.stat().st_size // 2])
    assert play(*engines, pgn=broken, resume=True, concurrency=2, **settings) == summary
    assert games_in(broken) == games_in(whole)
    assert summarise(recount([whole]).tally).engines == summary.engines
    assert nothing_runs_from(tmp_path)


def test_an_sprt_runs_until_it_decides_and_then_stays_decided(tmp_path):
    engines = instant(tmp_path, 1), faulty("uci", "illegal", "search")
    settings = {
        "sprt": [0, 200],
        "sprt_model": "logistic",
        "seed": 1,
        "pgn": tmp_path / "games.pgn",
    }
    summary = play(*engines, **settings)
    assert summary.sprt.accepted == "H1" and summary.games > 2
    assert play(*engines, resume=True, **settings) == summary


def test_a_drawn_seed_is_recalled_on_resuming(tmp_path, pair):
    pgn = tmp_path / "games.pgn"
    settings = {"openings": write_book(tmp_path), "order": "random", "games": 6, "pgn": pgn}
    play(*pair, **settings)
    whole = games_in(pgn)
    pgn.write_bytes(pgn.read_bytes()[:100])
    play(*pair, resume=True, **settings)
    assert games_in(pgn) == whole


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
@pytest.mark.parametrize(
    ("fault", "limits", "ending", "evidence"),
    [
        ("crash", {}, "crash", "exit status 3"),
        ("signal", {}, "crash", "exit status 11" if WINDOWS else "signal 11"),
        ("illegal", {}, "illegal move", "a1a8"),
        ("hang", {"depth": 1, "deadline": 1}, "stall", "deadline"),
        ("hang", {"movetime": 1}, "time loss", "had not moved"),
    ],
)
def test_a_fault_costs_one_game_and_leaves_a_report(
    tmp_path, dialect, fault, limits, ending, evidence
):
    culprit = {"command": faulty(dialect, fault, "search", tmp_path / "once"), **limits}
    summary = play(instant(tmp_path, 1), culprit, max_moves=3, pgn=tmp_path / "games.pgn")
    assert summary.endings == {ending: 1, "move limit": 1}
    assert summary.engines[0].points == 1.5
    report = (tmp_path / "games.pgn.faults.txt").read_text()
    assert evidence in report and "Position: rnbqkbnr/" in report and "\n  > go" in report
    assert "last words" in report
    assert nothing_runs_from(tmp_path)


@pytest.mark.parametrize(
    ("second", "settings", "cause"),
    [
        ("./nowhere", {}, "cannot find the engine './nowhere'"),
        (faulty("uci", "crash", "handshake"), {}, "exit status 3"),
        ({"command": "builtin", "options": {"Hsah": 1}}, {}, "has no option 'Hsah'"),
        ("builtin", {"chess960": True}, "a does not play Chess960"),
        ("builtin", {"openings": "nowhere.epd"}, "nowhere.epd does not exist"),
        ("builtin", {"syzygy": "nowhere"}, "nowhere does not exist"),
        ("builtin", {"report": "nowhere/page.html"}, "no folder nowhere"),
    ],
)
def test_a_mistake_stops_the_run_before_game_one(tmp_path, second, settings, cause):
    with pytest.raises(KnightsError, match=cause):
        play(instant(tmp_path, 1), second, pgn=tmp_path / "games.pgn", **settings)
    assert [path.name for path in tmp_path.iterdir()] == [INSTANT]
    assert nothing_runs_from(tmp_path)


def test_an_engine_that_no_longer_starts_stops_the_match(tmp_path):
    crasher = [sys.executable, FAULTY, "uci", "crash", "search"]
    script = write_wrapper(tmp_path / "engine", crasher, first="os.mkdir('ran')")
    with pytest.raises(KnightsError, match="no longer starts"):
        play(instant(tmp_path, 1), f"uci:{script}", games=100, pgn=tmp_path / "games.pgn")
    assert len(games_in(tmp_path / "games.pgn")) == 1


def test_a_killed_worker_is_replaced_and_its_games_are_played(tmp_path, pair):
    def kill_a_worker(spectator):
        if len(spectator.outcomes) == 3:
            multiprocessing.active_children()[0].kill()

    spectator = Spectator(kill_a_worker)
    play(*pair, games=20, concurrency=2, depth=1, display=spectator)
    assert sorted(each.played.fixture.number for each in spectator.outcomes) == list(range(1, 21))
    assert any(f"signal {15 if WINDOWS else 9}" in notice for notice in spectator.notices)
    assert nothing_runs_from(tmp_path)


@pytest.mark.parametrize(
    ("words", "endings"),
    [
        (("offer draw", "offer draw"), {"agreement": 2}),
        (("offer draw", ""), {"move limit": 2}),
        (("resign", ""), {"resignation": 2}),
    ],
)
def test_engines_agree_draws_and_resign_through_offers(tmp_path, words, endings):
    (tmp_path / "talker.py").write_text(TALKER)
    engines = (f'xboard:{sys.executable} {tmp_path / "talker.py"} "{each}"' for each in words)
    assert play(*engines, max_moves=4).endings == endings


def test_a_tablebase_ends_a_game(tmp_path, pair):
    (tmp_path / "book.epd").write_text("8/8/8/8/8/4k3/8/R2rK3 w - -")  # White must take the rook.
    summary = play(*pair, syzygy=write_rook_table(tmp_path), openings=tmp_path / "book.epd")
    assert (summary.endings, summary.white_score, summary.plies) == ({"tablebase": 2}, 1, 2)


def test_chess960_is_played_across_protocols(tmp_path):
    installed("stockfish")
    pgn = tmp_path / "games.pgn"
    summary = play("stockfish", "builtin", chess960=True, seed=3, depth=1, max_moves=30, pgn=pgn)
    first, second = games_in(pgn)
    assert (
        not summary.forfeits and first[4] == second[4] and '[Variant "Chess960"]' in pgn.read_text()
    )


def test_engines_that_report_one_name_get_different_ones(tmp_path, pair):
    summary = play(*({"command": command, "name": ""} for command in pair), games=1, pin=True)
    assert [engine.name for engine in summary.engines] == ["Instant-1", "Instant-2"]


def test_a_folder_is_refused_as_the_pgn_file(pair):
    with pytest.raises(KnightsError, match="not an ordinary file"):
        play(*pair, pgn=".")


def test_an_illegal_line_is_warned_of_once_for_all_workers(tmp_path):
    spectator = Spectator()
    engines = scripted("sloppy"), scripted()
    play(*engines, games=6, concurrency=2, depth=1, max_moves=2, display=spectator)
    (notice,) = spectator.notices
    assert notice.startswith("a, in game") and "d4d8 is illegal" in notice and "/RNBQKBNR" in notice


def test_a_match_that_can_only_repeat_itself_stops_and_stays_stopped(tmp_path, pair):
    settings = {"games": 1000, "depth": 1, "max_moves": 5, "pgn": tmp_path / "games.pgn"}
    summary = play(*pair, **settings)
    assert summary.only_repeats and not summary.complete and summary.games < 50
    assert play(*pair, resume=True, **settings) == summary

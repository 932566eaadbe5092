import json
import re

import chess
import pytest

from knights.game.timecontrol import Stage, TimeControl
from knights.text.errors import KnightsError
from protocols.hosting.match.seats import DebtRelief
from tests.doubles.matches import Spectator, faulty, instant, knights, play
from tests.doubles.seats import Scene


def test_the_log_has_both_dialogues_and_the_error_output_with_times(tmp_path):
    log = tmp_path / "m.log"
    play(faulty("uci", "crash", "search"), instant(tmp_path, 1, "xboard"), log=log, concurrency=2)
    lines = log.read_text().splitlines()
    assert all(re.match(r"[\d-]{10}T[\d:.]{15} game [012] [ab]\([12]\) [<>!] ", x) for x in lines)
    said = [line.split(maxsplit=1)[1] for line in lines]
    assert {"game 0 a(1) > uci", "game 1 a(1) ! last words", "game 2 b(2) > go"} <= set(said)


def test_a_log_that_cannot_be_kept_is_refused_before_game_one(tmp_path):
    engines, pgn = (instant(tmp_path, 1), instant(tmp_path, 2)), tmp_path / "m.pgn"
    with pytest.raises(KnightsError, match="nowhere"):
        play(*engines, log=tmp_path / "nowhere" / "m.log")
    with pytest.raises(KnightsError, match="a file of its own"):
        play(*engines, log=pgn, pgn=pgn)


@pytest.mark.parametrize(("dialect", "request_"), [("uci", "position startpos\n  go wtime"),
                                                   ("xboard", "time ")])  # fmt: skip
def test_a_fault_report_has_the_request_and_clocks_even_after_a_flood(tmp_path, dialect, request_):
    seen = Spectator()
    slow = {"command": faulty(dialect, "flood", "search"), "tc": "0.3", "margin": 0.1}
    play(slow, instant(tmp_path, 1), games=1, tc="60", display=seen)
    (outcome,) = seen.outcomes
    assert f"Last request:\n  {request_}" in outcome.fault.report
    assert re.search(r"Clocks: White -[\d.]+ s, Black 60.000 s", outcome.fault.report)
    assert "overran by at least" in outcome.fault.message
    assert re.search(r"loses on time \(at least \d+ms overrun\)", outcome.pgn)


def test_comments_carry_the_figures_that_are_asked_for(tmp_path):
    seen, engines = Spectator(), (instant(tmp_path, 1), instant(tmp_path, 2, "xboard"))
    play(*engines, games=1, tc="60", comments="line, nodes,seldepth,timeleft", display=seen)
    first = r'1\. \S+ \{0.00/1 \S+, tl=[\d.]+s, n=1, sd=1, pv="\w{4}"\} '
    assert re.search(
        first + r'\S+ \{0.00/1 \S+, tl=[\d.]+s, n=1, pv="\w{4}"\}', seen.outcomes[0].pgn
    )
    with pytest.raises(KnightsError, match="not 'mood'"):
        play(*engines, comments="nodes,mood")


def test_json_can_give_each_move(tmp_path):
    engines = (instant(tmp_path, 1), instant(tmp_path, 2))
    lines = knights("match", *engines, "--games", 1, "--json", "--moves").stdout.splitlines()
    (game,) = (event for event in map(json.loads, lines) if event["event"] == "game")
    assert len(game["moves"]) == game["plies"]
    move = game["moves"][0]
    assert (move["score"], move["depth"], move["seldepth"], move["pv"]) == (0, 1, 1, move["uci"])


@pytest.mark.parametrize(("forgives", "clock"), [(False, -0.5), (True, 0.5)])
def test_an_overrun_within_the_margin_may_be_forgiven(forgives, clock):
    control = TimeControl((Stage(1, increment=0.5),), margin=5)
    scene = Scene("engine", "engine", clock=control)
    if forgives:
        scene.manager.watch(DebtRelief(scene.manager))
    scene.play("e4", seconds=2)
    assert scene.manager.clock.left(chess.WHITE) == clock

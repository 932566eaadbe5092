"""No engine loses on time in a game during which Knights was stopped."""

from dataclasses import replace

import pytest

from knights.game.result import Ending, Result
from knights.text.errors import KnightsError
from protocols.hosting.match import pools
from protocols.hosting.match.messages import Outcome
from protocols.hosting.match.processes import ProcessPool
from protocols.hosting.match.replays import MOST_SPOILED
from tests.doubles.matches import Spectator, games_in, play, scripted

QUICK = {"depth": 1, "max_moves": 1}


def spoil_game_two(monkeypatch, ending, times):
    """As a worker reports it when its last attempt was stopped too."""
    left = list(range(times))

    class StoppedPool(ProcessPool):
        def news(self):
            for news in super().news():
                if isinstance(news, Outcome) and news.played.fixture.number == 2 and left:
                    left.pop()
                    lost = replace(news.played, result="0-1", end=Result(ending, False))
                    news = replace(news, played=lost, disturbed=True)
                yield news

    monkeypatch.setattr(pools, "ProcessPool", StoppedPool)


@pytest.mark.parametrize("ending", [Ending.FLAG, Ending.STALL])
def test_a_late_engine_plays_a_stopped_game_again(monkeypatch, tmp_path, ending):
    spoil_game_two(monkeypatch, ending, times=MOST_SPOILED - 1)
    spectator, pgn = Spectator(), tmp_path / "t.pgn"
    summary = play(scripted(), scripted(), **QUICK, games=4, pgn=pgn, display=spectator)
    assert summary.endings == {"move limit": 4} and len(games_in(pgn)) == 4
    (notice,) = spectator.notices
    assert "during game 2, so that game was played again" in notice


def test_a_machine_that_spoils_every_attempt_stops_the_match(monkeypatch, tmp_path):
    spoil_game_two(monkeypatch, Ending.FLAG, times=MOST_SPOILED)
    settings = {**QUICK, "pgn": tmp_path / "t.pgn"}
    with pytest.raises(KnightsError, match="engines lose game 2 on time for it"):
        play(scripted(), scripted(), **settings)
    assert len(games_in(settings["pgn"])) == 1
    assert play(scripted(), scripted(), **settings, resume=True).endings == {"move limit": 2}

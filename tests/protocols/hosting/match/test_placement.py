import uuid
from contextlib import closing

import psutil
import pytest

from knights.text.errors import UsageError
from protocols import system
from protocols.hosting.match.placement import cpus_for_a_game
from protocols.system import cpus
from protocols.system.cpus import CpuClaim
from tests.doubles.live import processes_with
from tests.doubles.matches import Spectator, instant, play, setup_for

ALL = set(system.usable_cpus())
can_pin = pytest.mark.skipif(not cpus.CAN_PIN, reason="--pin is for Linux")


@pytest.fixture(autouse=True)
def own_claims(monkeypatch):
    """Other tests' matches run at the same time."""
    monkeypatch.setattr(cpus, "CLAIMS", uuid.uuid4().hex)


def pinned_to(folder):
    """The CPUs of a pinned match's engines, and its notices."""
    seen = set()

    def look(_spectator):
        for each in processes_with(str(folder / "instant")):
            seen.update(psutil.Process(getattr(each, "pid", each)).cpu_affinity())

    spectator = Spectator(look)
    play(instant(folder, 1), instant(folder, 2), games=1, pin=True, display=spectator)
    return seen, spectator.notices


@pytest.mark.parametrize(
    ("settings", "needed"),
    [
        ({}, 1),
        ({"options": {"threads": 4}}, 4),
        ({"ponder": True}, 2),
        ({"ponder": True, "options": {"Threads": 3}}, 6),
    ],
)
def test_a_game_gets_cpus_for_its_threads_and_pondering(settings, needed):
    assert cpus_for_a_game(setup_for(3, **settings)) == needed


def test_more_threads_than_cpus_are_refused():
    with pytest.raises(UsageError, match=f"--pin needs {len(ALL) + 1} CPUs"):
        play("builtin", "builtin", pin=True, options={"Threads": len(ALL) + 1})


@can_pin
def test_a_pinned_match_takes_the_cpu_that_others_left(tmp_path):
    with closing(CpuClaim(len(ALL) - 1)) as others:
        assert pinned_to(tmp_path) == (ALL - set(others.cpus), [])


@can_pin
def test_with_none_left_it_says_so_and_plays_unpinned(tmp_path):
    with closing(CpuClaim(len(ALL))):
        seen, [notice] = pinned_to(tmp_path)
    assert seen == ALL and "not pinned" in notice

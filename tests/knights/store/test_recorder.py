import subprocess
import sys
import time
from contextlib import closing

import pytest
from chess import BLACK, WHITE

from knights.game import Game, Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import VARIANTS
from knights.manager import Manager
from knights.offers import Action
from knights.offers.policy import ACCEPT_ALL
from knights.protocol import Observer
from knights.store import Store
from knights.store.listing import find
from knights.store.recorder import Recorder
from protocols.local import LocalProtocol
from tests.doubles.library import numbered, play
from tests.doubles.stores import locked
from tests.doubles.timers import FakeTimers

TIMED = Terms(white_clock=TimeControl.of(60), black_clock=TimeControl.of(60))


@pytest.fixture
def store():
    with closing(Store(durable=False)) as store:
        yield store


def start(store, moves="", terms=TIMED, resumed=None):
    seats = LocalProtocol("Ada", ACCEPT_ALL), LocalProtocol("Ben", ACCEPT_ALL)
    game = resumed.game if resumed else Game(terms)
    manager = Manager(game, *seats, FakeTimers(), keeper=Recorder(store, "local", {}, resumed))
    manager.start()
    play(manager, moves)
    return manager


def sans(game):
    return " ".join(ply.san for ply in game.plies)


class Faults(Observer):
    def __init__(self, manager):
        self.messages = []
        manager.watch(self)

    def on_fault(self, fault):
        self.messages.append(fault.message)


def test_equal_games_have_ids_of_their_own(store):
    assert start(store).game.id is None
    assert [start(store, "e4 e5").game.id for _ in range(2)] == [1, 2]
    assert store.load(2).game.id == 2


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_a_game_keeps_its_variant(store, variant):
    terms = Terms.of(variant.board())
    first = terms.board().san(next(iter(terms.board().legal_moves)))
    assert store.load(start(store, first, terms).game.id).game.terms == terms


def test_a_takeback_after_a_resume_keeps_added_time(store):
    manager = start(store, "e4 e5")
    manager.add_time(WHITE, 30)
    play(manager, "Nf3 Nc6")
    manager.add_time(BLACK, 15)
    manager.close()
    manager = start(store, resumed=store.load(1))
    for left in ("e4 e5 Nf3", "e4 e5", "e4"):
        manager.offer(Action.UNDO, plies=1)
        assert sans(manager.game) == left
        assert (manager.clock.left(WHITE), manager.clock.left(BLACK)) == (90, 75)


def test_a_move_waits_for_a_lock_unseen_and_off_the_clock(store):
    manager = start(store, "e4 e5")
    faults = Faults(manager)
    with locked(store.path):
        play(manager, "Nf3")
        manager.timers.advance(2)  # 200 tries, which could not each have waited.
        assert sans(manager.game) == "e4 e5"
    manager.timers.advance(0.02)
    assert sans(manager.game) == sans(store.load(1).game) == "e4 e5 Nf3"
    assert manager.clock.left(WHITE) == 60
    assert not faults.messages


def test_a_lock_that_stays_pauses_the_game_and_is_named(store):
    manager = start(store, "e4")
    faults = Faults(manager)
    with locked(store.path):
        play(manager, "e5")
        manager.timers.advance(11)
    assert manager.paused
    assert "another program has locked the file" in faults.messages[0]


def test_a_locked_store_opens_and_a_stored_game_closes(store):
    manager = start(store, "f3 e5 g4 Qh4#")
    faults = Faults(manager)
    with locked(store.path), closing(Store(patience=0)) as other:
        manager.close()
        start(other).close()
        assert other.last_played("local") == 1
    assert not faults.messages


def test_moves_get_through_during_an_import(store, tmp_path):
    (path := tmp_path / "many.pgn").write_text(numbered(100_000))
    manager = start(store, "e4")
    command = [sys.executable, "-m", "ui.cli", "games", "import", "--quick", path]
    with subprocess.Popen(command) as importing:
        try:
            while len(find(store, limit=2)) < 2:
                assert importing.poll() is None
            for count, san in enumerate(["e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6"], 2):
                play(manager, san)
                while len(manager.game.plies) < count:
                    assert not manager.paused
                    time.sleep(0.01)
                    manager.timers.advance(0.01)
            assert importing.poll() is None
        finally:
            importing.kill()
    assert len(store.load(1).game.plies) == 8

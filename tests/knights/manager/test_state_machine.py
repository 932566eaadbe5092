"""Moves, offers, late and wrong answers, added time, flags, a locked store and raising observers,
in any order, for every pairing of seats and under both arbiters."""

import random
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from knights.game.result import Ending, Result
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD, VARIANTS
from knights.offers import Action, State
from knights.text.errors import BusyError
from tests.doubles.seats import Raiser, Scene

KINDS = ("local", "engine", "network")
PAIRINGS = [(white, black) for white in KINDS for black in KINDS]
PAIRINGS += [("local", "server"), ("server", "local"), ("engine", "server"), ("server", "engine")]
ENDS_GAME = (Action.DRAW, Action.RESIGN, Action.ABORT, Action.ADJOURN)
AGREED = (Ending.AGREEMENT, Ending.RESIGNATION, Ending.ABORTED, Ending.ADJOURNED)
ACTIONS = [*Action, *(action for action in Action if action not in ENDS_GAME)]
picks = st.integers(0, 1000)


class Negotiations(RuleBasedStateMachine):
    def __init__(self, white, black, variant=STANDARD, fen=None):
        super().__init__()
        self.locked = False
        self.stored = []
        self.added = Counter()
        self.raiser = Raiser()
        self.scene = Scene(
            white, black, clock=TimeControl.of(30, 1), keeper=self.keep, variant=variant, fen=fen
        )
        self.manager = self.scene.manager
        self.mirror = self.scene.mirror
        self.effects = Counter()
        self.scene.app.on_pause = lambda paused: self.effects.update([("paused", paused)])
        take_back = self.scene.app.on_takeback
        self.scene.app.on_takeback = lambda plies: (take_back(plies), self.took_back(plies))

    def keep(self, manager):
        if self.locked and not manager.closed:
            raise BusyError("locked")
        self.stored = manager.game.board.move_stack.copy()

    @precondition(lambda self: not self.raiser.raised)
    @rule()
    def an_observer_starts_raising(self):
        for observer in (self.raiser, self.scene.app):  # It hears everything first.
            self.manager.unwatch(observer)
            self.manager.watch(observer)

    @rule(color=st.booleans(), seconds=st.sampled_from([5, 60]))
    def add_time(self, color, seconds):
        self.scene.timers.advance(0)
        before = self.manager.clock.left(color)
        self.manager.add_time(color, seconds)
        counts = not (self.mirror or self.scene.game.result or self.manager.closed)
        self.added[color] += seconds * counts
        assert self.manager.clock.left(color) == pytest.approx(before + seconds * counts)

    @rule(pick=picks, action=st.none() | st.sampled_from(ACTIONS))
    def move_while_the_store_is_locked(self, pick, action):
        shown = self.scene.app.board.ply()
        self.locked = True
        self.move(pick, True, 1)
        assert self.mirror or self.scene.app.board.ply() == shown
        if action:
            self.offer(action, pick % 3, None)
        self.locked = False
        self.scene.timers.advance(0.1)

    @precondition(lambda self: self.manager.offers)
    @rule(pick=picks, accept=st.booleans(), by=st.integers(0, 2))
    def answer_unasked(self, pick, accept, by):
        self.manager.add_time(True, 0)  # Any event finds a fallen flag.
        if not self.manager.offers:
            return
        offer, seat = (
            self.manager.offers[pick % len(self.manager.offers)],
            (*self.manager.seats, None)[by],
        )
        if not (seat in offer.waiting_for if seat else offer.asks_application):
            before = offer.waiting_for.copy(), offer.answered
            (offer.accept if accept else offer.decline)(seat)
            assert (offer.state, offer.waiting_for, offer.answered) == (State.PENDING, *before)

    def took_back(self, plies):
        self.effects["undone"] += plies

    @rule(pick=picks, color=st.booleans(), in_turn=st.integers(0, 5))
    def move(self, pick, color, in_turn):
        board = self.scene.game.board
        moves = list(board.legal_moves)
        if not moves:
            return
        move, seat = moves[pick % len(moves)], self.manager.seats[board.turn if in_turn else color]
        if not seat.mirror:
            self.manager.move(seat, move)
        if self.mirror and in_turn and not (self.scene.game.result or self.manager.paused):
            self.mirror.move(move, 1, 20, 20, True)

    @rule(
        action=st.sampled_from(ACTIONS), by=st.integers(0, 2), plies=st.none() | st.integers(1, 3)
    )
    def offer(self, action, by, plies):
        self.manager.offer(action, (*self.manager.seats, None)[by], plies)

    @precondition(lambda self: self.scene.app.offers)
    @rule(pick=st.integers(1, 4), answer=st.sampled_from("aadw"), by=st.integers(0, 2))
    def answer_early_or_late(self, pick, answer, by):
        offers = self.scene.app.offers
        offer, seat = offers[-min(pick, len(offers))], (*self.manager.seats, None)[by]
        if answer == "w":
            offer.withdraw()
        else:
            (offer.accept if answer == "a" else offer.decline)(seat)

    @rule(seconds=st.sampled_from([0.5, 3, 12, 40]), timers_run=st.booleans())
    def wait(self, seconds, timers_run):
        if timers_run:
            self.scene.timers.advance(seconds)
        else:
            self.scene.timers.now += seconds

    @precondition(lambda self: self.mirror and self.manager.offers)
    @rule(agreed=st.booleans())
    def server_speaks(self, agreed):
        offer, game = next(iter(self.manager.offers)), self.scene.game
        if not agreed or game.result:
            self.mirror.offer_ended(offer, State.LAPSED)
        elif offer.action is Action.UNDO and offer.plies <= len(game.plies):
            self.mirror.takeback(offer.plies, 20, 20, True)
        elif offer.action in (Action.PAUSE, Action.RESUME):
            self.mirror.pause(offer.action is Action.PAUSE)
        elif offer.action is Action.DRAW:
            self.mirror.end(Result(Ending.AGREEMENT))

    @invariant()
    def each_offer_is_pending_or_has_ended_once(self):
        scene = self.scene
        ended = [offer for offer in scene.app.offers if offer.state is not State.PENDING]
        for follower in (scene.app, scene.white, scene.black):
            assert sorted(offer.id for offer in follower.ended_offers) == [o.id for o in ended]
        pending = [offer for offer in scene.app.offers if offer.state is State.PENDING]
        assert pending == list(self.manager.offers)

    @invariant()
    def no_seat_hears_of_an_offer_twice(self):
        for seat in self.manager.seats:
            calls = Counter((what == "make", o) for what, o in seat.calls if what != "move")
            calls.subtract((False, o) for what, o in seat.calls if what == "withdraw")
            assert max(calls.values(), default=0) <= 1

    @invariant()
    def each_acceptance_has_its_effect_once(self):
        if self.mirror:
            return  # Effects are the server's to apply.
        accepted = [offer for offer in self.scene.app.offers if offer.state is State.ACCEPTED]
        count = Counter(offer.action for offer in accepted)
        assert self.effects["undone"] == sum(o.plies for o in accepted if o.action is Action.UNDO)
        assert self.effects["paused", True] == count[Action.PAUSE]
        assert self.effects["paused", False] == count[Action.RESUME]
        assert self.scene.app.rematches == count[Action.REMATCH] <= 1
        agreed = [result for result in self.scene.app.results if result.ending in AGREED]
        assert len(agreed) == sum(count[action] for action in ENDS_GAME)
        assert len(self.scene.app.results) <= 1 + count[Action.UNDO]

    @invariant()
    def all_agree_on_the_position(self):
        scene = self.scene
        for follower in (scene.app, scene.white, scene.black):
            assert follower.board.move_stack == scene.game.board.move_stack
            assert follower.board.fen() == scene.game.board.fen()
            assert follower.results == scene.app.results

    @invariant()
    def the_right_clock_runs(self):
        game, manager = self.scene.game, self.manager
        if game.result or manager.paused or manager.closed:
            assert manager.clock.running is None
        elif not self.mirror:
            assert manager.clock.running == game.board.turn
            assert all(ply.clock > 0 for ply in game.plies)
            assert manager.clock.left(not game.board.turn) > 0

    @invariant()
    def what_is_shown_is_stored(self):
        assert self.stored == self.scene.app.board.move_stack

    @invariant()
    def no_time_is_lost_or_invented(self):
        game = self.scene.game
        if not self.mirror:
            waiting = not game.board.turn
            used = sum(ply.spent - 1 for ply in game.plies if ply.color == waiting)
            left = 30 + self.added[waiting] - used
            assert self.manager.clock.left(waiting) == pytest.approx(left)

    def teardown(self):
        self.manager.close()
        self.scene.timers.advance(0)
        assert len(self.scene.timers.bugs) == self.raiser.raised
        assert all(offer.state is not State.PENDING for offer in self.scene.app.offers)


@pytest.mark.parametrize(("white", "black"), PAIRINGS)
def test_offers_end_once_and_seats_agree(white, black):
    run_state_machine_as_test(
        lambda: Negotiations(white, black),
        settings=settings(max_examples=20, stateful_step_count=50),
    )


@pytest.mark.parametrize("variant", VARIANTS[1:], ids=lambda variant: variant.name)
@pytest.mark.parametrize("opponent", ["engine", "server"])
def test_every_variant_bears_the_same(variant, opponent):
    chance = random.Random(3)
    board = variant.start_position(chance)
    while board.ply() < 40 and not board.is_game_over():  # So that captures and endings are near.
        board.push(chance.choice(list(board.legal_moves)))
    board.pop()
    run_state_machine_as_test(
        lambda: Negotiations("local", opponent, variant, board.fen()),
        settings=settings(max_examples=6, stateful_step_count=50),
    )

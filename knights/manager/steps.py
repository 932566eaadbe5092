"""The steps of an event. Only arbiters and the effects of offers take them, inside an event."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from chess import BLACK, WHITE, Color, Move

from knights.game import Game, Ply
from knights.game.clock import Clock
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.manager.audience import Audience
from knights.manager.events import Events
from knights.manager.storage import Storage
from knights.manager.timers import Timers
from knights.offers import Action, Offer
from knights.offers.negotiation import Negotiation
from knights.offers.reasons import Cause, MoveRefusal
from knights.protocol import Fault, Protocol
from knights.text.language import _

if TYPE_CHECKING:
    from knights.manager.arbiter import Arbiter


class Dials(NamedTuple):
    """The clocks as a server shows them."""

    white: float
    black: float
    running: bool


class Steps:
    def __init__(
        self,
        game: Game,
        seats: tuple[Protocol, Protocol],
        timers: Timers,
        arbiter: "Arbiter",
        store: Callable[[], None] | None,
    ) -> None:
        self.game = game
        self.seats = seats
        self.arbiter = arbiter
        self.clock = Clock(game, timers.time)
        self.events = Events(timers, self._flag)
        self.audience = Audience(seats[WHITE], seats[BLACK], timers)
        self.offers = Negotiation(self, arbiter, self.audience, _Replies(self))
        self.paused = False
        self.closed = False
        self.interruptions = 0  # A move that was sent before the latest one is stale.
        self._storage = store and Storage(store, timers, self._store_later, self.announce_fault)
        self._unstored: Ply | None = None  # A move that waits, unseen, for a locked store.

    def start(self, paused: bool) -> None:
        self.paused = paused
        for seat in self.seats:
            self.audience.call(seat.begin)
        self._go_on()

    def submit(self, seat: Protocol, move: Move, thought: Thought | None, sent: int) -> None:
        """A seat's move, which was sent after that many `interruptions`."""
        if self.game.result or self.closed:
            self.refuse(seat, move, MoveRefusal.OVER)
        elif self.paused:
            self.refuse(seat, move, MoveRefusal.PAUSED)
        elif seat.color != self.game.board.turn or sent != self.interruptions:
            self.refuse(seat, move, MoveRefusal.OUT_OF_TURN)
        elif self._unstored:
            self.refuse(seat, move, MoveRefusal.IN_FLIGHT)
        else:
            self.arbiter.receive_move(seat, move, thought)

    def play(
        self, move: Move, thought: Thought | None, reported: tuple[float, Dials] | None = None
    ) -> None:
        """The one path of a move. A server reports the seconds that it took, and the clocks.

        Raises `chess.IllegalMoveError`, and changes nothing, if the move is not legal.
        """
        ply = self.game.push(move)
        ply.thought = thought
        ply.spent, ply.clock = self.clock.press(self.events.now)
        self.events.flag_falls = math.inf
        if reported:
            ply.spent, dials = reported
            ply.clock = dials.white if ply.color else dials.black
            self.set_clocks(dials)
        self._store_and_show(ply)

    def take_back(self, plies: int) -> None:
        self.halt()
        for _ply in range(plies):
            self.game.undo()
        self.clock.rewind(self.game)
        self.keep()
        self.arbiter.taken_back()
        self.audience.tell_all(lambda listener: listener.on_takeback(plies))
        self.prompt()

    def play_again(self, plies: int) -> None:
        self.halt()
        self.offers.lapse(Cause.REDONE)
        for _ply in range(plies):
            ply = self.game.redo()
            self.clock.rewind(self.game)
            self.keep()
            self.audience.move_played(ply)
        self._go_on()

    def set_paused(self, paused: bool, *, prompt: bool = True) -> None:
        self.halt()
        self.paused = paused
        self.keep()
        self.offers.lapse(Cause.HAPPENED, Action.PAUSE if paused else Action.RESUME)
        self.audience.tell_all(lambda listener: listener.on_pause(paused))
        if prompt:
            self.prompt()

    def end(self, result: Result) -> None:
        self.halt()
        self.game.result = result
        self.keep()
        self.offers.lapse(Cause.GAME_ENDED)
        self.audience.tell_all(lambda listener: listener.on_end(result))

    def hand_over(self) -> None:
        self.close()
        self.audience.tell_observers(lambda observer: observer.on_rematch())

    def close(self) -> None:
        if not self.closed:
            self.closed = True  # From here on, the keeper waits for a locked store.
            if self._unstored:
                self._store_again()
            self.halt()
            self.keep()
            self.offers.lapse(Cause.GAME_CLOSED)

    def halt(self) -> None:
        """Stop the clocks and any search."""
        self.clock.stop()
        self.events.forget_flag()
        self.interruptions += 1
        ply, self._unstored = self._unstored, None
        if ply:
            self.refuse(self.seats[ply.color], ply.move, MoveRefusal.NOT_STORED)
        for seat in self.seats:
            self.audience.call(seat.interrupt)

    def prompt(self) -> None:
        """Give the side to move its turn."""
        if self.paused or self.closed or self.game.result:
            return
        seat = self.seats[self.game.board.turn]
        try:
            self.arbiter.give_turn(seat)
        except Exception as error:  # A bug, so nobody forfeits; but nobody should wait for ever.
            self.audience.raise_later(error)
            message = _("{name} could not take its turn: {error}")
            self.announce_fault(Fault(message.format(name=seat.name, error=repr(error))))
            self.arbiter.impose_pause(True)

    def run_clock(self, seat: Protocol) -> None:
        self.events.expect_flag(self.clock.start(), seat.grace)
        if self.audience.observers:
            self.audience.clock_changed()

    def add_time(self, color: Color, seconds: float) -> None:
        running = self.clock.running
        self.clock.stop()
        self.game.added[color] += seconds
        self.clock.add(color, seconds)
        self.keep()
        if running is None:
            self.audience.clock_changed()
        else:
            self.run_clock(self.seats[running])

    def set_clocks(self, dials: Dials) -> None:
        """No flag falls on these clocks: that is the server's business."""
        self.clock.set(dials.white, dials.black)
        if dials.running and not (self.paused or self.closed or self.game.result):
            self.clock.start()

    def keep(self) -> bool:
        """Store the game. After a failure, that is tried again until it works."""
        return not self._storage or self._storage.keep(last_try=self.closed)

    def refuse(self, seat: Protocol, move: Move, reason: str) -> None:
        self.audience.call(seat.refuse_move, move, reason)
        if seat.local:
            self.audience.tell_observers(lambda observer: observer.on_refusal(move, reason))

    def announce_fault(self, fault: Fault) -> None:
        self.audience.tell_all(lambda listener: listener.on_fault(fault))

    def _store_and_show(self, ply: Ply) -> None:
        if self._storage and not self.keep() and self.arbiter.can_withhold_moves:
            self._withhold(ply, self._storage.busy)
            return
        result, endings = self.arbiter.judge_move(ply)
        self.audience.move_played(ply)
        for offer, state in endings:
            self.offers.settle(offer, state, Cause.MOVE_PLAYED)
        if result:
            self.end(result)
        else:
            self.prompt()

    def _withhold(self, ply: Ply, may_wait: bool) -> None:
        """A move that is not stored is not shown. While it waits, no clock runs."""
        self.game.undo()
        self.game.undone.clear()
        self.clock.rewind(self.game)
        self._unstored = ply
        if may_wait:
            self.audience.clock_changed()
        else:
            self.set_paused(True)

    def _store_later(self) -> None:
        self.events.run(self._store_again)

    def _store_again(self) -> None:
        ply, self._unstored = self._unstored, None
        if ply:
            self.game.undone.append(ply)
            self.game.redo()
            self.clock.rewind(self.game)
            self._store_and_show(ply)
        else:
            self.keep()

    def _go_on(self) -> None:
        if result := self.arbiter.verdict():
            self.end(result)
        else:
            self.prompt()

    def _flag(self) -> None:
        board = self.game.board
        loser = board.turn
        winner = None if board.has_insufficient_material(not loser) else not loser
        self.end(Result(Ending.FLAG, winner, culprit=loser, overrun=-self.clock.left(loser)))


class _Replies:
    """Makes an event of each answer to an offer."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps

    def answer(self, offer: Offer, accepted: bool, seat: Protocol | None, reason: str) -> None:
        self._steps.events.run(self._steps.offers.answer, offer, accepted, seat, reason)

    def withdraw(self, offer: Offer) -> None:
        self._steps.events.run(self._steps.offers.withdraw, offer)

"""The Manager mediates one game between two seats and the application."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from chess import BLACK, WHITE, Color, IllegalMoveError, Move

from knights.actions import obstacle, usual_plies
from knights.clock import Clock
from knights.errors import KnightsError
from knights.game import Game, Ply
from knights.negotiation import Negotiation
from knights.offers import Action, Offer, State, acting_seat
from knights.protocol import Fault, Observer, Protocol
from knights.result import Ending, Result
from knights.thought import Thought
from knights.timers import Alarm, Timers

T = TypeVar("T")

ILLEGAL = "it is not legal"  # The one reason for refusing a move that is the mover's fault.


class Manager:
    """Takes events one at a time, and looks at the clock before each.

    `keeper` stores the game after each change and before it is announced; it raises `KnightsError`
    if it cannot. `referee` may adjudicate after each move. With `forfeits`, a seat that fails
    loses; without, the game pauses and can go on.
    """

    def __init__(
        self,
        game: Game,
        white: Protocol,
        black: Protocol,
        timers: Timers,
        *,
        keeper: "Callable[[Manager], None] | None" = None,
        referee: Callable[[Game], Result | None] | None = None,
        forfeits: bool = False,
    ) -> None:
        self.game = game
        self.seats = (black, white)  # by colour
        self.timers = timers
        self.clock = Clock(game, timers.time)
        self.offers = Negotiation(self)
        self.arbiter = next((seat for seat in self.seats if seat.arbiter), None)
        self.paused = False
        self.closed = False
        self.keeper = keeper
        self.observers: tuple[Observer, ...] = ()
        self.audience: tuple[Observer, ...] = (white, black)  # The observers, then the seats.
        self._referee = referee
        self._forfeits = forfeits
        self._claim_draws = white.claims_draws or black.claims_draws
        self._flag_falls = math.inf
        self._alarm = Alarm(timers, lambda: self.run(lambda: None))
        self._interruptions = 0
        self._keeping_failed = ""
        self._busy = False
        self._queue: deque[tuple[Callable[..., object], tuple[Any, ...], float]] = deque()
        self._now = 0.0
        for color in (WHITE, BLACK):
            self.seats[color].manager = self
            self.seats[color].color = color

    # Questions.

    @property
    def application_seat(self) -> Protocol | None:
        """The seat in whose name the application offers. None makes it a spectator."""
        turn = self.game.board.turn
        return acting_seat(self.seats[turn], self.seats[not turn])

    def why_not(self, action: Action, sender: Protocol | None = None) -> str | None:
        """Why this cannot be offered now, or None if it can."""
        sender = sender or self.application_seat
        return obstacle(self, action, sender, usual_plies(self, action, sender))

    def watch(self, observer: Observer) -> None:
        self._set_observers(*self.observers, observer)

    def unwatch(self, observer: Observer) -> None:
        self._set_observers(*(other for other in self.observers if other is not observer))

    # Events, from the seats and the application.

    def start(self, *, paused: bool = False) -> None:
        self.run(self._start, paused)

    def move(
        self, seat: Protocol, move: Move, thought: Thought | None = None, lag: float = 0.0
    ) -> None:
        """A seat's move. `lag` is time on the wire, which its clock is not charged."""
        self.run(self._move, seat, move, thought, self._interruptions, lag=lag)

    def start_clock(self, seat: Protocol) -> None:
        """From a seat whose `take_turn` returned False, once it is thinking."""
        self.run(self._start_late, seat, self._interruptions)

    def offer(
        self, action: Action, sender: Protocol | None = None, plies: int | None = None
    ) -> Offer | None:
        """Make an offer; without `sender` it is the application's.

        Returns the offer that stands for it, or None from inside another event, where it has to
        wait its turn. Observers hear of it either way.
        """
        return self.run(lambda: self.offers.propose(action, sender or self.application_seat, plies))

    def set_offer_result(
        self, offer_id: int, accepted: bool, seat: Protocol | None = None, reason: str = ""
    ) -> None:
        """Answer an offer. `seat` says who answers, which matters where both seats are asked."""
        self.run(self.offers.answer, offer_id, accepted, seat, reason)

    def withdraw(self, offer_id: int) -> None:
        self.run(self.offers.withdraw, offer_id)

    def report_thought(self, seat: Protocol, thought: Thought) -> None:
        for observer in self.observers:
            observer.on_thought(seat.color, thought)

    def report_fault(self, seat: Protocol, fault: Fault) -> None:
        """A seat cannot go on."""
        self.run(self._fail, seat, fault)

    def adjudicate(self, result: Result) -> None:
        """End the game from outside, as a server does when a player has left."""
        self.run(lambda: None if self.game.result or self.closed else self.end(result))

    def add_time(self, color: Color, seconds: float) -> None:
        self.run(self._add_time, color, seconds)

    def close(self) -> None:
        """Leave the game as it stands, stored, and take no more events."""
        self.run(self._close)

    def run(self, event: Callable[..., T], *arguments: Any, lag: float = 0.0) -> T | None:
        """Run `event` now, or after the one in progress."""
        if self._busy:
            self._queue.append((event, arguments, lag))
            return None
        self._busy = True
        try:
            self._look_at_clock(lag)
            answer = event(*arguments)
            while self._queue:
                queued, arguments, lag = self._queue.popleft()
                self._look_at_clock(lag)
                queued(*arguments)
        finally:
            self._busy = False
        return answer

    # Steps, for accepted offers and the `Mirror`. They belong inside an event.

    def take_back(self, plies: int) -> None:
        self.halt()
        for _ in range(plies):
            self.game.undo()
        self.clock.rewind(self.game)
        self.keep()
        if not self.arbiter:  # A server says itself which offers outlive a takeback.
            self.offers.lapse("moves were taken back")
        for observer in self.audience:
            observer.on_takeback(plies)
        self.prompt()

    def play_again(self, plies: int) -> None:
        self.halt()
        self.offers.lapse("moves were redone")
        for _ in range(plies):
            ply = self.game.redo()
            self.clock.rewind(self.game)
            self.keep()
            self.announce_move(ply)
        self._judge_and_prompt()

    def set_paused(self, paused: bool) -> None:
        self.halt()
        self.paused = paused
        self.keep()
        self.offers.lapse("it has happened", Action.PAUSE if paused else Action.RESUME)
        for observer in self.audience:
            observer.on_pause(paused)
        self.prompt()

    def end(self, result: Result) -> None:
        self.halt()
        self.game.result = result
        self.keep()
        self.offers.lapse("the game ended")
        for observer in self.audience:
            observer.on_end(result)

    def hand_over(self) -> None:
        self._close()
        for observer in self.observers:
            observer.on_rematch()

    def halt(self) -> None:
        """Stop the clocks and any search."""
        self.clock.stop()
        self._flag_falls = math.inf
        self._alarm.cancel()
        self._interruptions += 1
        for seat in self.seats:
            seat.interrupt()

    def prompt(self) -> None:
        """Give the side to move its turn."""
        if self.paused or self.closed or self.game.result:
            return
        seat = self.seats[self.game.board.turn]
        if seat.take_turn() and not self.arbiter:
            self._run_clock(seat)

    def keep(self) -> bool:
        """Store the game. A failure is announced once, and the next success makes up for it."""
        try:
            if self.keeper:
                self.keeper(self)
        except KnightsError as error:
            if str(error) != self._keeping_failed:
                self._announce_fault(Fault(str(error)))
            self._keeping_failed = str(error)
            return False
        self._keeping_failed = ""
        return True

    def announce_move(self, ply: Ply) -> None:
        for observer in self.audience:
            observer.on_move(ply)

    def announce_clock(self) -> None:
        for observer in self.observers:
            observer.on_clock()

    def refuse(self, seat: Protocol, move: Move, reason: str) -> None:
        seat.refuse_move(move, reason)
        if seat.local:
            for observer in self.observers:
                observer.on_refusal(move, reason)

    def _look_at_clock(self, lag: float) -> None:
        self._now = self.timers.time() - lag
        if self._now >= self._flag_falls:
            self._flag()

    def _set_observers(self, *observers: Observer) -> None:
        self.observers = observers
        self.audience = (*observers, self.seats[WHITE], self.seats[BLACK])

    def _start(self, paused: bool) -> None:
        self.paused = paused
        for seat in self.seats:
            seat.begin()
        self._judge_and_prompt()

    def _judge_and_prompt(self) -> None:
        if not self.arbiter and (result := self.game.verdict(self._claim_draws)):
            self.end(result)
        else:
            self.prompt()

    def _move(
        self, seat: Protocol, move: Move, thought: Thought | None, interruptions: int
    ) -> None:
        game = self.game
        if game.result or self.closed:
            self.refuse(seat, move, "the game is over")
        elif self.paused:
            self.refuse(seat, move, "the game is paused")
        elif seat.color != game.board.turn or interruptions != self._interruptions:
            self.refuse(seat, move, "it is not your move")
        elif not self.arbiter:
            self._play(seat, move, thought)
        elif game.board.is_legal(move):
            self.arbiter.send_move(move, thought)
        else:
            self.refuse(seat, move, ILLEGAL)

    def _play(self, seat: Protocol, move: Move, thought: Thought | None) -> None:
        game = self.game
        try:
            ply = game.push(move)
        except IllegalMoveError:
            self.refuse(seat, move, ILLEGAL)
            return
        ply.thought = thought
        ply.spent, ply.clock = self.clock.press(self._now)
        self._flag_falls = math.inf
        if self.keeper and not self.keep():
            self._unplay(seat, move)
            return
        result = game.verdict(self._claim_draws)
        if self.offers.pending:
            endings = self.offers.ended_by_move(seat)
            if not result and (claim := self.offers.claim_after_move(seat)):
                result = game.claim()
                endings.append((claim, State.ACCEPTED))
            self.announce_move(ply)
            for offer, state in endings:
                self.offers.settle(offer, state, "a move was played")
        else:
            self.announce_move(ply)
        if not result and self._referee:
            result = self._referee(game)
        if result:
            self.end(result)
        else:
            self.prompt()

    def _unplay(self, seat: Protocol, move: Move) -> None:
        """A move that could not be stored is never shown."""
        self.game.undo()
        self.game.undone.clear()
        self.clock.rewind(self.game)
        self.refuse(seat, move, "it could not be stored")
        self.set_paused(True)

    def _start_late(self, seat: Protocol, interruptions: int) -> None:
        is_current = interruptions == self._interruptions and seat.color == self.game.board.turn
        if is_current and self.clock.running is None and not self.arbiter:
            self._run_clock(seat)

    def _run_clock(self, seat: Protocol) -> None:
        self._flag_falls = self.clock.start()
        self._alarm.set(self._flag_falls + seat.grace)
        if self.observers:
            self.announce_clock()

    def _add_time(self, color: Color, seconds: float) -> None:
        running = self.clock.running
        self.clock.stop()
        self.clock.add(color, seconds)
        self.keep()
        if running is not None:
            self._run_clock(self.seats[running])

    def _flag(self) -> None:
        board = self.game.board
        loser = board.turn
        winner = None if board.has_insufficient_material(not loser) else not loser
        self.end(Result(Ending.FLAG, winner, culprit=loser, overrun=-self.clock.left(loser)))

    def _fail(self, seat: Protocol, fault: Fault) -> None:
        if self.closed or self.game.result:
            return
        self._announce_fault(fault)
        if self.arbiter:
            return
        if self._forfeits:
            self.end(Result(fault.ending, not seat.color, culprit=seat.color, detail=fault.detail))
        elif not self.paused:
            self.set_paused(True)

    def _announce_fault(self, fault: Fault) -> None:
        for observer in self.audience:
            observer.on_fault(fault)

    def _close(self) -> None:
        if not self.closed:
            self.halt()
            self.closed = True
            self.keep()
            self.offers.lapse("the game was closed")

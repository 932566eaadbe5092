"""The opponent on a server, as a seat of the Manager."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from chess import Move

from knights.game import Ply
from knights.game.thought import Thought
from knights.manager.timers import Alarm, Timers
from knights.offers import Action, Offer, State
from knights.offers.reasons import Cause, MoveRefusal, Obstacle
from protocols.fics.pending import MATCH, PendingRequests, Request
from protocols.fics.wire import commands
from protocols.fics.wire.messages import MoveRefused, Reply
from protocols.online.game import OpponentSeat

CONFIRMATION_WAIT = 10.0
"""Seconds after which an offer that the server has neither listed nor refused has lapsed."""
_FLAG_MARGIN = 1.0  # Some servers show whole seconds, so our copy of a clock may run out early.
_FLAG_AGAIN = 3.0

_COMMANDS = {
    Action.UNDO: "takeback",
    Action.DRAW: "draw",
    Action.PAUSE: "pause",
    Action.RESUME: "unpause",
    Action.ADJOURN: "adjourn",
    Action.ABORT: "abort",
    Action.RESIGN: "resign",
    Action.REMATCH: "rematch",
}
_ACTIONS = {word: action for action, word in _COMMANDS.items()} | {MATCH: Action.REMATCH}
_NEVER = MappingProxyType({Action.REDO: Obstacle.SERVER_HAS_NO_REDO})
_NOT_IN_TOURNAMENTS = Action.PAUSE, Action.RESUME, Action.ABORT, Action.ADJOURN


class FicsSeat(OpponentSeat):
    """Passes our moves and offers to the server, and the opponent's offers to the Manager."""

    unsupported: Mapping[Action, str] = _NEVER

    def __init__(
        self, name: str, send: Callable[[str], None], pending: PendingRequests, timers: Timers
    ) -> None:
        super().__init__(name)
        self.thought: Thought | None = None  # Of the move that was sent last.
        self._send = send
        self._pending = pending
        self._requests: dict[Offer, Request] = {}
        self._unconfirmed: list[Offer] = []
        self._arriving: Request | None = None
        self._flag = Alarm(timers, self._call_flag)

    def follow_tournament(self, *, in_its_game: bool, running: bool) -> None:
        """Rules out what a Knights server would refuse to a player in a tournament."""
        barred = list(_NOT_IN_TOURNAMENTS) if in_its_game else []
        if running:
            barred.append(Action.REMATCH)
        self.unsupported = {**_NEVER, **dict.fromkeys(barred, Obstacle.IN_TOURNAMENT)}

    # From the Manager.

    def send_move(self, move: Move, thought: Thought | None) -> None:
        if self.in_flight:  # The server would take a second one for our next move.
            self.mirror.refusal(move, MoveRefusal.IN_FLIGHT)
        else:
            self.in_flight, self.thought = move, thought
            self._send(commands.move(self.manager.game.board, move))

    def interrupt(self) -> None:
        self.in_flight = None
        self._flag.cancel()

    def on_move(self, ply: Ply) -> None:
        self.in_flight = None
        ours = self.manager.seats[not self.color]
        if ours.claims_draws and self.manager.game.claim():
            self.manager.offer(Action.DRAW, ours)

    def make_offer(self, offer: Offer) -> None:
        if not self._arriving:
            self._unconfirmed.append(offer)
            self.manager.timers.call_later(CONFIRMATION_WAIT, lambda: self._give_up(offer))
            self._send(commands.offer(_COMMANDS[offer.action], offer.plies))

    def accept_offer(self, offer: Offer) -> None:
        self._answer(offer, Reply.ACCEPT)

    def decline_offer(self, offer: Offer) -> None:
        self._answer(offer, Reply.DECLINE)

    def withdraw_offer(self, offer: Offer) -> None:
        kind = MATCH if offer.action is Action.REMATCH else _COMMANDS[offer.action]
        request = self._requests.get(offer) or Request(kind, self.name, incoming=False)
        self._pending.answer(request, Reply.WITHDRAW)

    def on_offer_ended(self, offer: Offer) -> None:
        if offer in self._unconfirmed:
            self._unconfirmed.remove(offer)
        request = self._requests.pop(offer, None)
        if request and request.kind != MATCH:  # A challenge outlives the board it was shown on.
            self._pending.end(request, offer.state)

    # From the server.

    def request_opened(self, request: Request) -> None:
        action = _ACTIONS.get(request.kind)
        if action is not None:
            sender = self if request.incoming else self.manager.seats[not self.color]
            # An offer of ours may be new to the Manager: the user can type one into the console.
            self._arriving = request
            self.mirror.offer(action, sender, request.plies, lambda it: self._tie(it, request))
        elif request.incoming:  # Switching sides, for one.
            self._pending.answer(request, Reply.DECLINE)

    def request_ended(self, request: Request, state: State) -> None:
        for offer, tied in list(self._requests.items()):
            if tied is request:
                self.mirror.offer_ended(offer, state)

    def command_refused(self, words: str) -> None:
        """If it was some other command's error, the offer returns when the server lists it."""
        for offer in self._unconfirmed:
            if commands.may_refuse(_COMMANDS[offer.action], words):
                self.mirror.offer_ended(offer, State.DECLINED, words.rstrip("."))
                return

    def move_refused(self, refusal: MoveRefused) -> None:
        move, self.in_flight = self.in_flight, None
        if move:
            self.mirror.refusal(move, refusal.text)

    def watch_flag(self) -> None:
        """Ask the server to look at the opponent's clock once our copy of it has run out."""
        clock = self.manager.clock
        if clock.running == self.color and clock.controls[self.color].timed:
            self._flag.set_in(max(clock.left(self.color), 0.0) + _FLAG_MARGIN)
        else:
            self._flag.silence()

    def _call_flag(self) -> None:
        self._send(commands.FLAG)
        self._flag.set_in(_FLAG_AGAIN)

    def _tie(self, offer: Offer, request: Request) -> None:
        self._arriving = None
        if offer in self._unconfirmed:
            self._unconfirmed.remove(offer)
        if offer.state is State.PENDING:
            self._requests[offer] = request
        elif request.incoming:
            self._pending.end(request, offer.state)

    def _answer(self, offer: Offer, answer: Reply) -> None:
        # A policy answers at once, before `_tie`.
        if request := self._requests.get(offer) or self._arriving:
            self._pending.answer(request, answer)

    def _give_up(self, offer: Offer) -> None:
        if offer in self._unconfirmed:
            self.mirror.offer_ended(offer, State.LAPSED, Cause.IGNORED_BY_SERVER)

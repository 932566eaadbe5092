"""The opponent on Lichess, as a seat of the Manager. An `ok` is no evidence; only a state is."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from types import MappingProxyType
from typing import Protocol as Interface

from chess import COLORS, Color, Move

from knights.game import Ply
from knights.game.thought import Thought
from knights.offers import Action, Offer, State
from knights.offers.reasons import Cause, MoveRefusal, Obstacle
from protocols.lichess import wire
from protocols.lichess.link import LichessLink
from protocols.lichess.stream import GameStream
from protocols.online.errors import Dropped, Refused
from protocols.online.game import OpponentSeat
from protocols.online.web import RateLimited, Rejected

_FLAGGED = {Action.DRAW: "draw", Action.UNDO: "takeback"}
_PLIES_BETWEEN_DRAWS = 20
_TAKEBACK_PAUSE = 10.0  # Seconds, times the square of the number of refusals.


class Rematches(Interface):
    """On Lichess a rematch is a challenge."""

    def ask_rematch(self, seat: "LichessSeat", offer: Offer) -> None: ...

    def answer_rematch(self, offer: Offer, yes: bool) -> None: ...


class LichessSeat(OpponentSeat):
    unsupported = MappingProxyType(
        {
            Action.REDO: Obstacle.SERVER_HAS_NO_REDO,
            Action.PAUSE: Obstacle.SERVER_HAS_NO_PAUSE,
            Action.RESUME: Obstacle.SERVER_HAS_NO_PAUSE,
            Action.ADJOURN: Obstacle.SERVER_HAS_NO_ADJOURNING,
        }
    )

    def __init__(
        self,
        name: str,
        full: wire.GameFull,
        link: LichessLink,
        stream: GameStream,
        rematches: Rematches,
    ) -> None:
        super().__init__(name)
        self.full = full
        self.thought: Thought | None = None  # Of the move in flight.
        self._link = link
        self._stream = stream
        self._rematches = rematches
        self._landed = asyncio.Event()  # The move in flight has been shown, or is void.
        self._listed: set[Offer] = set()  # Those whose flag the server has shown.
        self._declining: set[Action] = set()
        # Once we have said yes to a takeback, one that happens while the stream is down may leave
        # the very position that we moved in. A missing move then proves nothing.
        self._may_go_back = False
        self._arriving = False
        self._last_draw: int | None = None  # The ply at which we offered it.
        self._refusals = 0
        self._next_takeback = 0.0

    @property
    def player(self) -> wire.LichessUser:
        return self.full.white if self.color else self.full.black

    @property
    def path(self) -> str:
        return f"{self._link.api}/game/{self.full.id}"

    # From the Manager.

    def obstacle(self, action: Action, plies: int) -> str | None:
        game = self.manager.game
        if self._arriving:
            return None  # It was made on the website.
        if action in (Action.UNDO, Action.ABORT) and self.full.tournament_id:
            return Obstacle.IN_TOURNAMENT
        if action is Action.ABORT and len(game.plies) >= 2:
            return Obstacle.AFTER_BOTH_MOVED
        if action in _FLAGGED and len(game.plies) < 2:
            return Obstacle.BEFORE_BOTH_MOVED
        if action is Action.DRAW and self.player.ai_level:  # Nor does the API pass on a claim.
            return Obstacle.COMPUTER_TAKES_NO_DRAW
        if action is Action.UNDO and self._find(action, self.color):
            return Obstacle.ANSWER_FIRST  # A proposal has no count, so ours would accept theirs.
        if action is Action.UNDO and plies != self._takeback_plies(not self.color):
            return Obstacle.OWN_LAST_MOVE_ONLY
        return None

    def send_move(self, move: Move, thought: Thought | None) -> None:
        if self.in_flight:
            self.mirror.refusal(move, MoveRefusal.IN_FLIGHT)
            return
        board = self.manager.game.board
        self.in_flight, self.thought = board.parse_uci(move.uci()), thought
        self._landed = asyncio.Event()
        self._link.spawn(self._deliver(self.in_flight, self._landed))

    def interrupt(self) -> None:
        self.in_flight = self.thought = None
        self._landed.set()

    def on_move(self, ply: Ply) -> None:
        self.interrupt()

    def make_offer(self, offer: Offer) -> None:
        self._may_go_back |= offer.action is Action.UNDO
        if self._arriving:
            return
        if offer.action is Action.REMATCH:
            self._rematches.ask_rematch(self, offer)
        else:
            call = f"{_FLAGGED[offer.action]}/yes" if offer.action in _FLAGGED else offer.action
            self._link.spawn(self._ask(offer, call, lambda: offer in self._listed))

    def accept_offer(self, offer: Offer) -> None:
        self._may_go_back |= offer.action is Action.UNDO
        if offer.action is Action.REMATCH:
            self._rematches.answer_rematch(offer, yes=True)
        else:
            self._link.spawn(self._ask(offer, f"{_FLAGGED[offer.action]}/yes"))

    def decline_offer(self, offer: Offer) -> None:
        if offer.action is Action.REMATCH:
            self._rematches.answer_rematch(offer, yes=False)
        else:
            self._declining.add(offer.action)
            self._link.spawn(self._decline(offer.action))

    def withdraw_offer(self, offer: Offer) -> None:
        if offer.action is Action.REMATCH:
            self._rematches.answer_rematch(offer, yes=False)
        elif offer.action is Action.UNDO:
            self._link.spawn(self._ask(offer, "takeback/no"))

    def on_offer_ended(self, offer: Offer) -> None:
        ours = offer in self._listed and offer.sender is not self
        self._listed.discard(offer)
        refused = offer.state in (State.DECLINED, State.WITHDRAWN)
        if ours and refused and offer.action is Action.UNDO:
            self._refusals += 1
            self._next_takeback = self.manager.timers.time() + _TAKEBACK_PAUSE * self._refusals**2

    # From the stream.

    def about_to_move(self, mover: Color, state: wire.GameState) -> None:
        """A move declines what was offered to its player, unless that has yet to arrive."""
        for action in _FLAGGED:
            offer = self._find(action, not mover)
            if offer and (offer in self._listed or _flag(state, action, not mover)):
                self._listed.add(offer)
                self.mirror.offer_ended(offer, State.DECLINED, Cause.MOVE_PLAYED)

    def about_to_abort(self) -> None:
        """That is how the site grants a resignation before both have moved."""
        if offer := self._find(Action.RESIGN, not self.color):
            self.mirror.offer_ended(offer, State.ACCEPTED)

    def show_flags(self, state: wire.GameState, stale: Color | None) -> None:
        """The state of a move still has the flags that it declines: those of `stale`."""
        for action in _FLAGGED:
            for color in COLORS:
                offer, theirs = self._find(action, color), color == self.color
                if not _flag(state, action, color):
                    if offer and offer in self._listed:
                        self._flag_gone(offer)
                elif color == stale or (theirs and action in self._declining):
                    continue
                elif offer:
                    self._list(offer)
                elif not (action is Action.DRAW and self._find(action, not color)):
                    # Else our own offer is on its way, and will accept this one.
                    self.show_offer(action, color, self._list)

    def show_offer(self, action: Action, color: Color, then: Callable[[Offer], None]) -> None:
        """One that the server has, and so is not sent to it."""

        def arrived(offer: Offer) -> None:
            self._arriving = False
            then(offer)

        self._arriving = True
        self.mirror.offer(action, self.manager.seats[color], self._takeback_plies(color), arrived)

    def notice(self, text: str) -> None:
        """A declined draw changes no state. Only the site's line in the chat tells of it."""
        offer = self._find(Action.DRAW, not self.color)
        side = "White" if self.color else "Black"
        if offer and offer in self._listed and text == f"{side} declines draw":
            self.mirror.offer_ended(offer, State.DECLINED)

    def _find(self, action: Action, color: Color) -> Offer | None:
        sender = self.manager.seats[color]
        pending = (each for each in self.manager.offers if each.sender is sender)
        return next((each for each in pending if each.action is action), None)

    def _takeback_plies(self, proposer: Color) -> int:
        return 2 if self.manager.game.board.turn == proposer else 1

    def _list(self, offer: Offer) -> None:
        if offer.state is State.PENDING and offer not in self._listed:
            self._listed.add(offer)
            if offer.action is Action.DRAW and offer.sender is not self:
                self._last_draw = len(self.manager.game.plies)

    def _flag_gone(self, offer: Offer) -> None:
        if offer.sender is not self:
            state = State.WITHDRAWN if offer.answered else State.DECLINED
        else:
            state = State.WITHDRAWN if offer.action is Action.UNDO else State.LAPSED
        self.mirror.offer_ended(offer, state)

    # To the server.

    async def _deliver(self, move: Move, landed: asyncio.Event) -> None:
        """The move is sent again only when a later state shows that it did not arrive."""
        path = f"{self.path}/move/{move.uci()}"
        while not landed.is_set():
            refusal, wait, in_doubt = "", self._link.timeouts.evidence, True
            try:
                await self._link.web.call("POST", "move", path, wanted=lambda: not landed.is_set())
            except RateLimited as error:
                self._link.report(error)
                wait, in_doubt = error.seconds, False
            except Dropped:
                wait = self._link.timeouts.first_retry
            except (Rejected, Refused) as error:
                refusal, wait = str(error), self._link.timeouts.first_retry
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await landed.wait()
                return
            await self._stream.read_anew()
            if in_doubt and self._may_go_back:
                refusal = refusal or Cause.IGNORED_BY_SERVER
            if refusal and not landed.is_set():
                self.interrupt()
                self.mirror.refusal(move, refusal)
                await self._prompt_engine()

    async def _prompt_engine(self) -> None:
        """A person tries another move unasked."""
        game = self.manager.game
        before = len(game.plies), game.takebacks
        if not self.manager.seats[not self.color].local:
            await asyncio.sleep(self._link.timeouts.evidence)
            if before == (len(game.plies), game.takebacks):
                self.mirror.prompt()

    async def _ask(
        self, offer: Offer, call: str, shown: Callable[[], bool] = lambda: False
    ) -> None:
        """Only giving up is ever sent twice: a second `takeback/yes` could undo more."""

        def open_question() -> bool:
            return offer.state is State.PENDING and not shown()

        state, reason = State.LAPSED, self._why_ignored(offer)
        while open_question():
            lost = False
            try:
                path = f"{self.path}/{call}"
                await self._link.web.call("POST", offer.action, path, wanted=open_question)
            except (Rejected, Refused, RateLimited) as error:
                state, reason = State.DECLINED, str(error)
            except Dropped:
                lost = True
            if state is State.LAPSED:
                await asyncio.sleep(self._link.timeouts.evidence)
                if open_question():
                    await self._stream.read_anew()
            if not (lost and offer.action in (Action.RESIGN, Action.ABORT)):
                break
        if open_question():
            still_stands = offer in self._listed
            self.mirror.offer_ended(offer, State.LAPSED if still_stands else state, reason)
            if still_stands:  # Our answer to it was lost, so the next state brings it back.
                await self._stream.read_anew()

    async def _decline(self, action: Action) -> None:
        try:
            await self._link.web.call("POST", action, f"{self.path}/{_FLAGGED[action]}/no")
        except Dropped:
            self._declining.discard(action)
            await asyncio.sleep(self._link.timeouts.evidence)
            if not self.manager.game.result and self.manager.seats[not self.color].local:
                await self._stream.read_anew()  # If it still stands, the person is asked again.
        finally:
            self._declining.discard(action)

    def _why_ignored(self, offer: Offer) -> str:
        soon = False
        if offer.action is Action.UNDO:
            soon = self.manager.timers.time() < self._next_takeback
        elif offer.action is Action.DRAW and self._last_draw is not None:
            soon = len(self.manager.game.plies) - self._last_draw <= _PLIES_BETWEEN_DRAWS
        new = offer.sender is not self and offer not in self._listed
        return Cause.TOO_SOON if soon and new else Cause.IGNORED_BY_SERVER


def _flag(state: wire.GameState, action: Action, color: Color) -> bool:
    if action is Action.DRAW:
        return bool(state.wdraw if color else state.bdraw)
    return bool(state.wtakeback if color else state.btakeback)

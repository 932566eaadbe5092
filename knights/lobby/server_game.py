"""One game on the server: a Manager, its two players and its spectators."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from chess import BLACK, WHITE, Color, Move

from knights.game import Game, Ply
from knights.game.result import Ending, Result
from knights.lobby.conditions import Conditions
from knights.lobby.endings import BreakOff
from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from knights.lobby.quick_fen import quick_fen
from knights.lobby.services import LobbyServices
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.offers import Action, Offer
from knights.protocol import Fault, Observer, Protocol
from knights.store import StoredGame
from knights.text.errors import KnightsError
from knights.tournament.tournament import Fixture

_MOVES: dict[str, Move] = {}
_PLIES_WORTH_SHEDDING = 6
_NOT_IN_TOURNAMENTS = (Action.PAUSE, Action.ABORT, Action.ADJOURN)


class _ServerArbiter(LocalArbiter):
    """Starts a clock only when the boards show it running."""

    def __init__(self, server_game: "ServerGame") -> None:
        super().__init__(forfeits=True)
        self._server_game = server_game

    def give_turn(self, seat: Protocol) -> None:
        if seat.take_turn():
            self.thinking(seat)

    def thinking(self, seat: Protocol) -> None:
        if self._server_game.clocks_run:
            super().thinking(seat)


class _ServerManager(Manager):
    def take_apart(self) -> None:
        """Nothing may call it afterwards. Its parts refer to each other, so only a full garbage
        collection would free them, and that holds up every game.
        """
        self.close()
        for part in (self._steps.events, self._steps, self):
            vars(part).clear()


class ServerGame(Observer):
    """White is first in the arguments. `ended` is called once everyone has been told the result."""

    def __init__(
        self,
        services: LobbyServices,
        number: int,
        players: tuple[Participant, Participant],
        ratings: tuple[int | None, int | None],
        conditions: Conditions,
        resumed: StoredGame | None,
        fixture: Fixture | None,
        ended: "Callable[[ServerGame, Result], None]",
    ) -> None:
        white, black = players
        self.number = number
        self.players = [black, white]  # by colour
        self.spectators: list[Participant] = []
        self.conditions = conditions
        self.fixture = fixture  # Its place in a tournament.
        self.resumed = resumed is not None
        self.game = resumed.game if resumed else Game(conditions.terms())
        self.ratings = ratings[::-1]  # By colour, as it began.
        self.frozen = False  # By a director. Nothing else starts its clocks, or ends a wait.
        self.thawed = -math.inf  # When that last ended.
        self.moved: Callable[[ServerGame], None] | None = None
        rated_as = conditions.variant.name if conditions.rated else ""
        self.recorder = services.records.recorder(
            (black.key, white.key), self.ratings, resumed, fixture, rated_as
        )
        self.started = datetime.fromisoformat(resumed.started) if resumed else datetime.now(UTC)
        # What a door has written of this position, which is then not written for each viewer.
        self.written: dict[object, tuple[str, ...]] = {}
        self._fen = ""
        self._services = services
        self._ended = ended
        self._shown_offers: set[Offer] = set()
        self._disk_error: KnightsError | None = None
        self._unstored = False
        self._absent: set[Color] = set()
        self._paused_for_absent = False
        self.holds_engine = white.resident or black.resident
        self.manager = _ServerManager(
            self.game,
            white.seat(self),
            black.seat(self),
            services.timers,
            keeper=self._keep,
            arbiter=_ServerArbiter(self),
        )
        self.manager.watch(self)
        with suppress(KnightsError):  # The first move tries again, and reports it.
            self.recorder(self.manager)

    @property
    def fen(self) -> str:
        self._fen = self._fen or quick_fen(self.game.board)
        return self._fen

    @property
    def audience(self) -> list[Participant]:
        """Everyone who is told of the game, the player who is to move first."""
        turn = self.game.board.turn
        return [self.players[turn], self.players[not turn], *self.spectators]

    @property
    def clocks_run(self) -> bool:
        """As on FICS, both first moves are free; but nobody may hold up a tournament."""
        return (
            len(self.game.plies) >= 2
            or self.fixture is not None
            or not self.players[self.game.board.turn].first_move_free
        )

    @property
    def worth_resuming(self) -> bool:
        return bool(self.game.plies or self.fixture)

    @property
    def handles(self) -> tuple[str, str]:
        """White's, then Black's."""
        return self.players[WHITE].handle, self.players[BLACK].handle

    def color_of(self, player: Participant) -> Color | None:
        black, white = self.players
        return WHITE if player is white else BLACK if player is black else None

    def seat_of(self, player: Participant) -> Protocol:
        color = self.color_of(player)
        if color is None:
            raise Refusal("You are not playing a game.")
        return self.manager.seats[color]

    def opponent_of(self, player: Participant) -> Participant:
        return self.players[not self.seat_of(player).color]

    def tell_everyone(self, event: Callable[[Participant], None]) -> None:
        for player in self.audience:
            event(player)

    def notice(self, text: str) -> None:
        self.tell_everyone(lambda player: player.on_notice(f"Game {self.number}: {text}"))

    def remove_spectator(self, player: Participant) -> None:
        if self in player.watching:
            player.watching.remove(self)
            self.spectators.remove(player)
            player.on_unobserve(self)

    # What players do.

    def move(self, player: Participant, move: Move, lag: float = 0.0) -> None:
        self.manager.move(self.seat_of(player), move, lag=lag)

    def offer(self, player: Participant, action: Action, plies: int = 0) -> None:
        seat = self.seat_of(player)
        if self.fixture and action in _NOT_IN_TOURNAMENTS:
            raise Refusal(f"You cannot {action} a tournament game.")
        if action is Action.ADJOURN and not all(each.can_return for each in self.players):
            raise Refusal('You cannot adjourn a game with this bot.  Use "abort".')
        if action is Action.RESUME and self.frozen:
            raise Refusal("You cannot unpause: the director has stopped all clocks.")
        if action is Action.RESUME and self._absent:
            raise Refusal("You cannot unpause until your opponent is back.")
        if reason := self.manager.why_not(action, seat, plies):
            raise Refusal(f"You cannot do that: {reason}.")
        if action is Action.ABORT and len(self.game.plies) < 2:
            self.manager.adjudicate(Result(Ending.ABORTED, detail=BreakOff.TOO_EARLY))
        elif action is Action.ADJOURN and self._absent:
            self.give_up_on(self.opponent_of(player))
        else:
            self.manager.offer(action, seat, plies)

    def forfeit(
        self, player: Participant, ending: Ending = Ending.DISCONNECTION, detail: str = ""
    ) -> None:
        color = self.seat_of(player).color
        self.manager.adjudicate(Result(ending, not color, culprit=color, detail=detail))

    def abandon(self, player: Participant) -> None:
        """A player leaves on purpose, or cannot come back."""
        opponent = self.opponent_of(player)
        if self.fixture:
            self.forfeit(player)
        elif self.color_of(opponent) in self._absent:  # Nobody has to sit out the wait.
            self.give_up_on(opponent)
        elif (player.registered and not self.conditions.rated) or not self.game.plies:
            self.give_up_on(player)
        else:
            self.forfeit(player)

    def break_off(self, why: BreakOff) -> None:
        ending = Ending.ABORTED if len(self.game.plies) < 2 else Ending.ADJOURNED
        self.manager.adjudicate(Result(ending, detail=why))

    def freeze(self, frozen: bool) -> None:
        if frozen != self.frozen:
            self.frozen = frozen
            self.thawed = self._services.timers.time()
            self.manager.set_paused(frozen)

    # A dropped line.

    def wait_for(self, player: Participant, seconds: float) -> None:
        color = self.seat_of(player).color
        if self.manager.clock.running == color and not self.fixture:
            self.manager.add_time(color, player.unheard)  # The line died before that was noticed.
        self._absent.add(color)
        self.tell_everyone(lambda each: each.on_dropped(self, player.handle, seconds))
        self._spare_absent_clock()

    def give_up_on(self, player: Participant) -> None:
        """Only a tournament, which has to go on, takes the game from an absent player."""
        if self.fixture:
            self.forfeit(player)
        else:
            ending = Ending.ADJOURNED if self.worth_resuming else Ending.ABORTED
            self.manager.adjudicate(Result(ending, culprit=self.seat_of(player).color))

    def seat_again(self, absent: Participant, player: Participant) -> None:
        color = self.seat_of(absent).color
        self.remove_spectator(player)
        self.tell_everyone(lambda each: each.on_back(self, player.handle))
        self._absent.remove(color)
        self.players[color] = player
        absent.server_game, player.server_game = None, self
        player.on_start(self)
        for offer in self.manager.offers:
            player.on_offer(self, offer)
        if color != self.game.board.turn:
            return
        if self._paused_for_absent:
            self._paused_for_absent = False
            self.manager.set_paused(False)
        elif not self.manager.paused:
            player.on_turn(self)

    def _spare_absent_clock(self) -> None:
        """In a casual game, a flag must not do what the drop may not."""
        if self.game.board.turn in self._absent and not (self.fixture or self.manager.paused):
            self._paused_for_absent = True
            self.manager.set_paused(True)

    # What the Manager announces.

    def on_move(self, ply: Ply) -> None:
        # Thousands of games share their moves and spellings, which are a third of a ply's memory.
        ply.move, ply.san = _MOVES.setdefault(ply.uci, ply.move), sys.intern(ply.san)
        self._note_position()
        for player in self.audience:
            player.on_move(self)
        if self._absent:
            self._spare_absent_clock()
        if len(self.game.board.move_stack) >= _PLIES_WORTH_SHEDDING and not self.holds_engine:
            self.game.shed_history()

    def on_takeback(self, plies: int) -> None:
        self._note_position()
        self.tell_everyone(lambda player: player.on_takeback(self))
        if self._paused_for_absent and self.game.board.turn not in self._absent:
            self.manager.set_paused(False)
        self._spare_absent_clock()

    def on_pause(self, paused: bool) -> None:
        self.tell_everyone(lambda player: player.on_pause(self))
        if not paused:
            self._paused_for_absent = False
            self._spare_absent_clock()

    def on_offer(self, offer: Offer) -> None:
        is_claim = offer.action is Action.DRAW and self.game.claim()
        if offer.action is not Action.RESIGN and not is_claim:
            self._shown_offers.add(offer)
            self.tell_everyone(lambda player: player.on_offer(self, offer))

    def on_offer_ended(self, offer: Offer) -> None:
        if offer in self._shown_offers:
            self._shown_offers.remove(offer)
            self.tell_everyone(lambda player: player.on_offer_ended(self, offer))

    def on_end(self, result: Result) -> None:
        self.tell_everyone(lambda player: player.on_end(self))
        self._ended(self, result)
        self._services.timers.call_later(0, self._let_go)

    def _let_go(self) -> None:
        """An engine may still call the Manager, and so may another try at storing the result."""
        if not (self.holds_engine or self._disk_error):
            self.manager.take_apart()

    def _note_position(self) -> None:
        self._fen = ""
        self.written.clear()
        if self.moved:
            self.moved(self)

    # A disk that fails.

    def on_fault(self, fault: Fault) -> None:
        """The Manager says nothing of a lock that soon passes."""
        if self._disk_error and not self._unstored:
            self._unstored = True
            self._services.report(str(self._disk_error))
            self.notice("The server cannot store the game, and will keep trying.")

    def _keep(self, manager: Manager) -> None:
        try:
            self.recorder(manager)
        except KnightsError as error:
            self._disk_error = error
            raise
        self._disk_error = None
        if self._unstored:
            self._unstored = False
            manager.set_paused(self.frozen)

"""One game on the server: a Manager, its two players and its spectators."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from chess import BLACK, COLORS, WHITE, Color, Move

from knights.game import Game, Ply
from knights.game.result import Ending, Result
from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal
from knights.lobby.player import Player
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.offers import Action, Offer
from knights.protocol import Observer, Protocol
from knights.store import StoredGame
from knights.text.errors import KnightsError
from knights.tournament.tournament import Fixture

if TYPE_CHECKING:
    from knights.lobby.lobby import Lobby

_NOT_IN_TOURNAMENTS = (Action.PAUSE, Action.ABORT, Action.ADJOURN)


class ServerGame(Observer):
    def __init__(
        self,
        lobby: "Lobby",
        number: int,
        players: tuple[Player, Player],
        conditions: Conditions,
        resumed: StoredGame | None,
        fixture: Fixture | None,
    ) -> None:
        white, black = players
        self.number = number
        self.players = [black, white]  # by colour
        self.spectators: list[Player] = []
        self.conditions = conditions
        self.fixture = fixture  # Its place in a tournament.
        self.resumed = resumed is not None
        self.game = resumed.game if resumed else Game(conditions.terms())
        self.recorder = lobby.records.recorder(white, black, resumed, fixture)
        self.started = datetime.fromisoformat(resumed.started) if resumed else datetime.now(UTC)
        self.fen = ""  # Worked out once for each position, however many are shown it.
        self._note_position()
        self._lobby = lobby
        self._shown_offers: set[Offer] = set()
        self._unstored = False
        self.manager = Manager(
            self.game,
            white.seat(self),
            black.seat(self),
            lobby.timers,
            keeper=self._keep,
            arbiter=LocalArbiter(forfeits=True),
        )
        self.manager.watch(self)

    @property
    def audience(self) -> list[Player]:
        """Everyone who is told of the game, the player who is to move first."""
        turn = self.game.board.turn
        return [self.players[turn], self.players[not turn], *self.spectators]

    @property
    def clocks_run(self) -> bool:
        """As on FICS, both first moves are free; but nobody may hold up a tournament."""
        return len(self.game.plies) >= 2 or self.fixture is not None

    @property
    def handles(self) -> tuple[str, str]:
        """White's, then Black's."""
        return self.players[WHITE].handle, self.players[BLACK].handle

    def color_of(self, player: Player) -> Color | None:
        return next((color for color in COLORS if self.players[color] is player), None)

    def seat_of(self, player: Player) -> Protocol:
        color = self.color_of(player)
        if color is None:
            raise Refusal("You are not playing a game.")
        return self.manager.seats[color]

    def opponent_of(self, player: Player) -> Player:
        return self.players[not self.seat_of(player).color]

    def tell_everyone(self, event: Callable[[Player], None]) -> None:
        for player in self.audience:
            event(player)

    def notice(self, text: str) -> None:
        self.tell_everyone(lambda player: player.on_notice(f"Game {self.number}: {text}"))

    # What players do.

    def move(self, player: Player, move: Move, lag: float = 0.0) -> None:
        self.manager.move(self.seat_of(player), move, lag=lag)

    def offer(self, player: Player, action: Action, plies: int = 0) -> None:
        seat = self.seat_of(player)
        if self.fixture and action in _NOT_IN_TOURNAMENTS:
            raise Refusal(f"You cannot {action} a tournament game.")
        can_meet_again = self._lobby.rooms.shared(*self.players) or all(
            each.key for each in self.players
        )
        if action is Action.ADJOURN and not can_meet_again:
            raise Refusal('All players must be registered to adjourn a game.  Use "abort".')
        if reason := self.manager.why_not(action, seat, plies):
            raise Refusal(f"You cannot do that: {reason}.")
        if action is Action.ABORT and len(self.game.plies) < 2:
            self.manager.adjudicate(Result(Ending.ABORTED, detail="on move 1"))
        else:
            self.manager.offer(action, seat, plies)

    def forfeit(
        self, player: Player, ending: Ending = Ending.DISCONNECTION, detail: str = ""
    ) -> None:
        color = self.seat_of(player).color
        self.manager.adjudicate(Result(ending, not color, culprit=color, detail=detail))

    def abandon(self, player: Player) -> None:
        """A player has left a casual game."""
        color = self.seat_of(player).color
        if not self.game.plies:
            self.manager.adjudicate(Result(Ending.ABORTED, culprit=color))
        elif player.registered:
            self.manager.adjudicate(Result(Ending.ADJOURNED, culprit=color))
        else:
            self.forfeit(player)

    def seat_again(self, player: Player, color: Color) -> None:
        """A player who dropped out is back."""
        self._lobby.unobserve(player, self)
        self.players[color] = player
        player.table = self
        player.on_start(self)
        for offer in self.manager.offers:
            player.on_offer(self, offer)
        if color == self.game.board.turn and not self.manager.paused:
            player.on_turn(self)

    # What the Manager announces.

    def on_move(self, ply: Ply) -> None:
        self._note_position()
        for player in self.audience:
            player.on_move(self)

    def on_takeback(self, plies: int) -> None:
        self._note_position()
        self.tell_everyone(lambda player: player.on_takeback(self))

    def on_pause(self, paused: bool) -> None:
        self.tell_everyone(lambda player: player.on_pause(self))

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
        self._lobby.clear_table(self, result)

    def _note_position(self) -> None:
        self.fen = self.game.board.fen(en_passant="fen")

    # A disk that fails.

    def _keep(self, manager: Manager) -> None:
        try:
            self.recorder(manager)
        except KnightsError as error:
            if not self._unstored:
                self._unstored = True
                self._lobby.report(str(error))
                self.notice("The server cannot store the game, and will keep trying.")
            raise
        if self._unstored:
            self._unstored = False
            manager.set_paused(False)

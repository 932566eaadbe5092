"""The games that we play and watch: which lines start one, and which belong to which."""

from collections.abc import Callable
from dataclasses import replace

from chess import BLACK, WHITE

from knights.game import Game
from knights.game.timecontrol import MINUTES
from knights.manager import Manager
from knights.manager.mirror import Mirror
from knights.manager.timers import Timers
from knights.offers import State
from knights.protocol import Fault
from knights.text.language import _
from protocols.fics.follower import EXAMINED, Follower
from protocols.fics.pending import MATCH, PendingRequests, Request
from protocols.fics.positions import ListedGame
from protocols.fics.seat import FicsSeat
from protocols.fics.wire import commands, extensions, listing
from protocols.fics.wire import messages as m
from protocols.fics.wire.variants import online_terms
from protocols.online.events import Listener
from protocols.online.game import OnlineGame, WatchedSeat

Seating = Callable[[Game, FicsSeat, bool, bool], Manager]
"""Builds a Manager from our game, the opponent's seat, our colour and whether it is continued."""

_NO_GAME = (m.Relation.STARTING_POSITION, m.Relation.ISOLATED)  # Their numbers mean nothing.
_PLAYING = (m.Relation.MY_MOVE, m.Relation.OPPONENT_TO_MOVE)


class Games:
    def __init__(
        self,
        handle: str,
        send: Callable[[str], None],
        timers: Timers,
        pending: PendingRequests,
        seating: Seating,
        listener: Listener,
        on_past_game: Callable[[ListedGame], None],
    ) -> None:
        self.send = send
        self.timers = timers
        self.ours: Follower | None = None  # Kept after its end, for a rematch.
        self._handle = handle
        self._pending = pending
        self._seating = seating
        self._listener = listener
        self._on_past_game = on_past_game
        self._followed: dict[int, Follower] = {}
        self._expected: dict[int, m.Pairing | None] = {}  # Announced, with no board yet.
        self._shunned: int | None = None  # A game of ours that we cannot show.
        self._creating: m.Pairing | None = None
        self._list: ListedGame | None = None
        self._full: m.FullPosition | None = None  # For the next board.
        self._early: list[Request] = []  # Offers that came before our game had its Manager.

    @property
    def watched(self) -> list[int]:
        return [number for number, game in self._followed.items() if game.color is None]

    @property
    def opponent(self) -> str:
        playing = self._playing()
        return playing.names[not playing.color] if playing else ""

    @property
    def resumed(self) -> bool:
        playing = self._playing()
        return bool(playing and playing.resumed)

    def unobserve(self, number: int) -> None:
        if number in self.watched:
            self.send(_stop_following(self._followed[number]))

    def receive(self, message: m.Message) -> None:
        if self._full and isinstance(message, m.Style12):
            message, self._full = replace(message, fen=self._full.fen, odds=self._full.odds), None
        if self._list and self._list.add(message):
            return
        seat = self.ours.seat if self.ours else None
        match message:
            case m.Style12() if message.relation not in _NO_GAME:
                self._board(message)
            case m.FullPosition():
                self._full = message
            case m.Holdings(game) if game in self._followed:
                self._followed[game].holdings(message)
            case m.Creating(pairing):
                self._creating = pairing
            case m.GameStart() if self._handle in (message.white, message.black):
                self._announced(message)
            case m.Observing(game):
                self._expected[game] = None
            case m.GameHeader(game, pairing) if game in self._expected:
                self._expected[game] = pairing
            case m.Unobserving(game) if game in self.watched:
                self._leave(self._followed[game])
            case m.GameEnd():
                self._end(message)
            case listing.ListPlayers():
                self._list = ListedGame(message)
            case listing.ListEnd() if self._list:
                listed, self._list = self._list, None
                listed.close(message)
                self._take_list(listed)
            case m.ClockState(game, paused):
                if follower := self._followed.get(game) if game else self._playing():
                    follower.pause(paused)
            case extensions.PlayerDropped(game, name, seconds):
                self._absence(game, name, seconds)
            case extensions.PlayerBack(game, name):
                self._absence(game, name, None)
            case m.TimeAdded() if self.ours:
                self.send(commands.refresh(self.ours.number))
            case m.MoveRefused() if seat:
                seat.move_refused(message)
            case m.Error(text) if seat:
                seat.command_refused(text)

    def request_opened(self, request: Request) -> None:
        ours = self.ours
        if not ours or (request.kind == MATCH and not _is_rematch(request, ours)):
            return
        if ours.seat:
            ours.seat.request_opened(request)
        else:
            self._early.append(request)

    def request_ended(self, request: Request, state: State) -> None:
        if self.ours and self.ours.seat:
            self.ours.seat.request_ended(request, state)

    def drop(self, fault: Fault | None) -> None:
        """The connection is gone, and with it any news of how the games go on."""
        if fault and self.ours and self.ours.game and self.ours.seat:
            self.ours.game.manager.report_fault(self.ours.seat, fault)
        for follower in list(self._followed.values()):
            self._leave(follower)
        if self.ours:
            self.ours.leave()

    # For the followers.

    def manage(self, follower: Follower, game: Game) -> Manager:
        if follower.color is None:
            white, black = (WatchedSeat(name) for name in follower.names.values())
            follower.mirror = Mirror()
            return Manager(game, white, black, self.timers, arbiter=follower.mirror)
        opponent = follower.names[not follower.color]
        follower.seat = FicsSeat(opponent, self.send, self._pending, self.timers)
        follower.mirror = follower.seat.mirror
        return self._seating(game, follower.seat, follower.color, follower.continued)

    def game_ready(self, follower: Follower, game: OnlineGame) -> None:
        self._listener.on_game(game)
        game.manager.start()
        if follower is self.ours:
            early, self._early = self._early, []
            for request in early:
                if not request.gone:
                    self.request_opened(request)

    def give_up(self, follower: Follower, reason: str) -> None:
        self._leave(follower)
        if follower.color is None:
            self.send(_stop_following(follower))
            words = _("Game {number} cannot be shown: {reason}.")
            self._listener.on_notice(words.format(number=follower.number, reason=reason))
        else:
            self._shunned = follower.number
            self.send(commands.offer("abort"))
            words = _("This game cannot be played: {reason}. Asking to abort it.")
            self._listener.on_notice(words.format(reason=reason))

    def _playing(self) -> Follower | None:
        return self.ours if self.ours in self._followed.values() else None

    def _take_list(self, listed: ListedGame) -> None:
        if listed.result:  # It is of an earlier game, though the players be the same.
            self._on_past_game(listed)
            return
        for follower in list(self._followed.values()):
            follower.move_list(listed)

    def _absence(self, number: int, name: str, seconds: int | None) -> None:
        follower = self._followed.get(number)
        if follower and follower.game and name != self._handle:
            self._listener.on_absence(follower.game, name, seconds)

    def _announced(self, start: m.GameStart) -> None:
        terms = m.ServerTerms(start.rated, start.category, 0, 0)
        creating = self._creating
        if not creating or (creating.first, creating.second) != (start.white, start.black):
            creating = m.Pairing(start.white, None, start.black, None, terms)
        self._expected[start.game] = replace(creating, terms=terms, adjourned=start.resumed)
        self._shunned = None

    def _board(self, state: m.Style12) -> None:
        follower = self._followed.get(state.game)
        examined = follower and follower.color is None and state.relation in EXAMINED
        if follower and (examined or (state.white, state.black) == tuple(follower.names.values())):
            self._expected.pop(state.game, None)
            follower.board(state)
            return
        if follower:  # Its number has gone to another game without our hearing of its end.
            self._leave(follower)
        if state.relation in _PLAYING and self._handle in (state.white, state.black):
            if state.game != self._shunned:
                self._start_ours(state)
        elif state.game in self._expected:
            self._follow(Follower(self, state, None, self._expected.pop(state.game)))
        elif state.relation is m.Relation.EXAMINING:  # Nothing announces it.
            self._follow(Follower(self, state, None, None))

    def _start_ours(self, state: m.Style12) -> None:
        color = WHITE if state.white == self._handle else BLACK
        self._pending.clear(opponent=state.black if color else state.white)
        if unfinished := self._playing():
            self._leave(unfinished)
        elif self.ours:
            self.ours.leave()
        self.ours = Follower(self, state, color, self._expected.pop(state.game, None))
        self._follow(self.ours)

    def _follow(self, follower: Follower) -> None:
        self._followed[follower.number] = follower
        follower.start()

    def _end(self, message: m.GameEnd) -> None:
        self._expected.pop(message.game, None)
        follower = self._followed.get(message.game)
        if follower and (message.white, message.black) == tuple(follower.names.values()):
            del self._followed[message.game]
            follower.end(message)

    def _leave(self, follower: Follower) -> None:
        self._followed.pop(follower.number, None)
        follower.leave()
        if follower.game:
            self._listener.on_game_left(follower.game)


def _stop_following(follower: Follower) -> str:
    return commands.UNEXAMINE if follower.examining else commands.unobserve(follower.number)


def _is_rematch(challenge: Request, ours: Follower) -> bool:
    """A challenge between the players of the game just finished, on the same terms."""
    game, pairing = ours.game, challenge.pairing
    if not (game and pairing and game.manager.game.result) or game.manager.closed:
        return False
    if pairing.adjourned or {pairing.first, pairing.second} != set(ours.names.values()):
        return False
    asked, played = online_terms(pairing.terms), game.manager.game.terms
    if played.white_clock == played.black_clock:
        return asked == game.terms
    # At time odds a game's terms give White's clock, and a challenge its sender's.
    own = played.control(pairing.first == ours.names[WHITE])
    clock = (own.initial // MINUTES, own.stages[0].increment) if own.timed else (0, 0)
    same_kind = (asked.variant, asked.rated) == (game.terms.variant, game.terms.rated)
    return same_kind and (asked.minutes, asked.increment) == clock

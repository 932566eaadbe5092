"""A player at the bot door: what happens in the lobby, as the calls that it is made."""

from dataclasses import dataclass
from functools import partial

from chess import Move

from knights.game.result import Ending
from knights.game.timecontrol import UNTIMED, Stage, TimeControl
from knights.game.variant import CHESS960, STANDARD
from knights.lobby.conditions import Conditions
from knights.lobby.lobby import Lobby
from knights.lobby.names import Refusal
from knights.lobby.player import Challenge, ChallengeOutcome, Player
from knights.lobby.server_game import ServerGame
from knights.manager.timers import Alarm
from knights.offers import Offer, State
from knights.offers.reasons import MoveRefusal
from protocols.server.bots import calls
from protocols.server.bots.caller import Caller

POLL_SECONDS = 0.25
REST_AFTER_DECLINE = 60.0


@dataclass(eq=False)
class Turn:
    """One request for a move. A takeback or the game's end makes it void."""

    server_game: ServerGame
    move: Move | None = None  # Answered, but not yet played.


class Bot(Player):
    computer = True
    takes_any_challenge = True
    first_move_free = False  # Its limit holds for every move.

    def __init__(
        self, lobby: Lobby, caller: Caller, handle: str, name: str, key: str, casual: bool
    ) -> None:
        super().__init__(handle, name, key)
        self.ready = False
        self.casual = casual
        # Those that it plays from any position. From version 3 on, it is asked.
        self.variants = [STANDARD, CHESS960] if caller.version == calls.SET_POSITION.version else []
        self._lobby = lobby
        self._caller = caller
        self._turn: Turn | None = None
        self._untold: Move | None = None  # The opponent's move, until a call carries it.
        self._waiting_told: list[str] | None = None
        self._declined: dict[str, float] = {}  # When, by handle.
        self._poll = Alarm(lobby.timers, lambda: caller.then(self._visit_lobby))

    @property
    def lag_allowance(self) -> float:
        """A turn takes one round trip, and another for `legalMoves`."""
        return self._caller.delay * (2 if self._caller.version >= calls.LEGAL_MOVES.version else 1)

    @property
    def unheard(self) -> float:
        return self._caller.line.unheard

    def can_play(self, conditions: Conditions) -> bool:
        return super().can_play(conditions) or conditions.variant in self.variants

    def dismiss(self, reason: str) -> None:
        self._caller.hang_up(reason)

    def lost(self) -> None:
        self._lobby.drop(self)
        self._poll.discard()

    def garbled(self, problem: str) -> None:
        self._caller.tell(calls.ERROR, problem)
        if self.server_game:
            self.server_game.forfeit(self, Ending.ILLEGAL_MOVE)
        else:
            self.on_free()

    # The lobby.

    def on_free(self) -> None:
        if self.casual:
            self._poll.set_in(0 if self._waiting_told is None else POLL_SECONDS)
        elif not self._lobby.entries.entered(self):
            self._caller.then(self._caller.hang_up)

    def on_challenge_ended(self, challenge: Challenge, outcome: ChallengeOutcome) -> None:
        if challenge.sender is self and outcome is ChallengeOutcome.DECLINED:
            self._declined[challenge.receiver.handle] = self._lobby.timers.time()

    def _visit_lobby(self) -> None:
        if self.server_game or self._lobby.entries.keeping(self):
            return
        waiting = self._lobby.roster.waiting_names()
        if waiting is not self._waiting_told and waiting != self._waiting_told:
            self._waiting_told = waiting
            self._caller.ask(calls.WAITING_PLAYERS_CHANGED, *waiting, answer=self._ask_action)
        else:
            self._ask_action(None)

    def _ask_action(self, _: None) -> None:
        if not self.server_game:
            self._caller.ask(calls.GET_LOBBY_ACTION, answer=self._act)

    def _act(self, action: calls.Play | str) -> None:
        if action == "!quit":
            self._lobby.leave(self)
            self.dismiss("")
            return
        self._poll.set_in(POLL_SECONDS)
        if isinstance(action, calls.Play) and not self.server_game:
            try:
                self._challenge(action)
            except Refusal as refusal:
                self._caller.tell(calls.ERROR, refusal)

    def _challenge(self, wish: calls.Play) -> None:
        opponent = self._lobby.roster.find(wish.opponent)
        declined = self._declined.get(opponent.handle)
        if declined is not None and self._lobby.timers.time() - declined < REST_AFTER_DECLINE:
            raise Refusal(f"{opponent.name} has declined.")
        conditions = Conditions(UNTIMED)
        if wish.seconds and wish.forced:
            conditions = Conditions(TimeControl((Stage(wish.seconds),), per_move=True))
        elif wish.seconds:
            conditions = Conditions(UNTIMED, pace=wish.seconds)
        self._lobby.challenges.issue(self, opponent, conditions, wish.color)

    # A game.

    def on_start(self, server_game: ServerGame) -> None:
        self._waiting_told = None
        self._caller.line.game_began(server_game, self)
        color = calls.color_word(server_game.color_of(self))
        self._caller.tell(calls.SET_VARIANT, server_game.game.terms.variant.name)
        self._caller.tell(calls.OPEN_GAME, color, server_game.opponent_of(self).name)
        conditions = server_game.conditions
        if server_game.game.plies or conditions.fen or conditions.variant is not STANDARD:
            self.on_takeback(server_game)

    def on_takeback(self, server_game: ServerGame) -> None:
        self._turn = self._untold = None
        game = server_game.game
        self._caller.tell(calls.SET_POSITION, game.terms.fen, *(ply.move for ply in game.plies))

    def on_move(self, server_game: ServerGame) -> None:
        ply = server_game.game.plies[-1]
        self._turn = None
        self._untold = None if ply.color == server_game.color_of(self) else ply.move

    def on_turn(self, server_game: ServerGame) -> None:
        self._caller.line.turn_began()
        if turn := self._turn:  # The game was paused, and the bot has been asked already.
            self._caller.then(partial(self._play, turn))
            return
        turn = self._turn = Turn(server_game)
        if self._caller.version >= calls.LEGAL_MOVES.version:
            self._caller.then(partial(self._list_moves, turn))
        self._caller.then(partial(self._ask_move, turn))

    def on_refusal(self, server_game: ServerGame, move: Move, reason: str) -> None:
        if reason is MoveRefusal.ILLEGAL:
            self._caller.tell(calls.ERROR, f"Illegal move: {move}")
            server_game.forfeit(self, Ending.ILLEGAL_MOVE, move.uci())

    def on_offer(self, server_game: ServerGame, offer: Offer) -> None:
        if offer.sender is not server_game.seat_of(self):
            self._caller.then(partial(self._consider, server_game, offer))

    def on_end(self, server_game: ServerGame) -> None:
        assert server_game.game.result
        self._caller.line.game_ended()
        if self._untold:
            self._caller.tell(calls.TRACK_MOVE, self._untold)
        self._turn = self._untold = None
        self._caller.tell(calls.CLOSE_GAME, calls.color_word(server_game.game.result.winner))

    def _list_moves(self, turn: Turn) -> None:
        if turn is self._turn:
            self._caller.ask(calls.LEGAL_MOVES, *turn.server_game.game.board.legal_moves)

    def _ask_move(self, turn: Turn) -> None:
        if turn is not self._turn:
            return
        server_game = turn.server_game
        clock = server_game.conditions.clock
        seconds = server_game.conditions.pace
        if clock.per_move:
            seconds = clock.initial
        elif clock.timed:
            seconds = server_game.manager.clock.left(server_game.game.board.turn)
        limit = max(1, int(seconds * 1000))
        untold, self._untold = self._untold, None
        self._caller.ask(
            calls.TRACK_AND_COMPUTE_MOVE if untold else calls.COMPUTE_MOVE,
            *((untold, limit) if untold else (limit,)),
            answer=partial(self._take_move, turn),
            seconds=seconds,
        )

    def _take_move(self, turn: Turn, move: Move) -> None:
        # Offers that came while it thought are ahead in the queue; its move would decline them.
        turn.move = move
        self._caller.then(partial(self._play, turn))

    def _play(self, turn: Turn) -> None:
        if turn is self._turn and turn.move and not turn.server_game.manager.paused:
            turn.server_game.move(self, turn.move, self.lag_allowance)

    def _consider(self, server_game: ServerGame, offer: Offer) -> None:
        if offer.state is not State.PENDING:
            return
        seat = server_game.seat_of(self)
        if self._caller.version < calls.CONSIDER_OFFER.version:
            offer.decline(seat)
            return

        def answer(agrees: bool) -> None:
            if offer.state is State.PENDING:  # An ended game takes no more calls.
                (offer.accept if agrees else offer.decline)(seat)

        self._caller.ask(calls.CONSIDER_OFFER, offer.action, answer=answer)

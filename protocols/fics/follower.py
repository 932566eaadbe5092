"""Keeps a Manager in step with one game on the server."""

import typing
from dataclasses import replace

from chess import BLACK, WHITE, Color

from knights.game import Game
from knights.game.rules import final_result
from knights.game.variant import CRAZYHOUSE
from knights.manager import Manager
from knights.manager.mirror import Mirror
from knights.manager.timers import Alarm, Timers
from knights.text.language import _
from protocols.fics import positions
from protocols.fics.positions import ListedGame
from protocols.fics.seat import FicsSeat
from protocols.fics.wire import commands
from protocols.fics.wire import messages as m
from protocols.fics.wire.endings import result_of
from protocols.fics.wire.variants import online_terms, variant_in
from protocols.online.game import OnlineGame

LIST_WAIT = 3.0
"""Seconds to wait for a move list. After that the game goes on from the board alone."""

EXAMINED = (m.Relation.EXAMINING, m.Relation.OBSERVING_EXAMINED)


class GameRegistry(typing.Protocol):
    timers: Timers

    def send(self, command: str) -> None: ...

    def manage(self, follower: "Follower", game: Game) -> Manager: ...

    def game_ready(self, follower: "Follower", game: OnlineGame) -> None: ...

    def give_up(self, follower: "Follower", reason: str) -> None: ...


class Follower:
    """A board is a state: it may repeat, go one ply on, go back, or need the move list."""

    def __init__(
        self, session: GameRegistry, first: m.Style12, color: Color | None, header: m.Pairing | None
    ) -> None:
        self.number = first.game
        self.names = {WHITE: first.white, BLACK: first.black}
        self.color = color
        self.resumed = bool(first.san or (header and header.adjourned))
        self.game: OnlineGame | None = None
        self.seat: FicsSeat | None = None
        self.mirror = Mirror()  # The arbiter of the present Manager.
        self._session = session
        self._state = first
        self._header = header
        self._paused = False
        self._waiting = False
        self._list_due = False  # Asked for. It is still welcome after `LIST_WAIT`.
        self._patience = Alarm(session.timers, self._go_on_from_board)

    @property
    def examining(self) -> bool:
        return self._state.relation is m.Relation.EXAMINING

    @property
    def continued(self) -> bool:
        """Whether the game may have been followed, and stored, before."""
        return self.resumed or self.game is not None

    def start(self) -> None:
        if self._header and not variant_in(self._header.terms.category):
            self._refuse_variant()
        elif self._header and self._state.san is None:
            self._go_on_from_board()
        else:
            self._ask_for_list()

    def board(self, state: m.Style12) -> None:
        self._state = state
        renamed = (state.white, state.black) != tuple(self.names.values())  # By an examiner.
        self.names = {WHITE: state.white, BLACK: state.black}
        if self._waiting:
            return
        if not self.game:
            self._go_on_from_board()
            return
        if renamed or self.examining != self.game.examining:
            self._open(self.game.manager.game)
        manager = self.game.manager
        board, mirror = manager.game.board, self.mirror
        clocks = positions.clocks(state, manager.game)
        ahead = state.plies - board.ply()
        if ahead == 0 and positions.shows(state, board):
            mirror.clocks(*clocks)
        elif ahead == 1 and (move := positions.move_to(state, board)):
            self._paused = False
            thought = self.seat.thought if self.seat and board.turn == self.color else None
            mirror.move(move, state.move_time, *clocks, thought)
        elif ahead < 0 and positions.stood(state, board, -ahead):
            mirror.takeback(-ahead, *clocks)
        else:
            self._ask_for_list()
        self._watch_flag()

    def holdings(self, holdings: m.Holdings) -> None:
        """They matter only if the game has to go on from a board, without its move list."""
        if variant_in(self._terms.category) is CRAZYHOUSE:  # Capablanca sends them for wild, too.
            self._state = positions.with_holdings(self._state, holdings)

    def move_list(self, listed: ListedGame) -> None:
        """Every board so far was sent before this list, which must lead to the last of them."""
        players = listed.players
        if not self._list_due or (players.white, players.black) != tuple(self.names.values()):
            return
        self._list_due = False
        if listed.terms and not self._header:
            self._header = m.Pairing(
                players.white,
                players.white_rating,
                players.black,
                players.black_rating,
                listed.terms,
            )
        if not variant_in(self._terms.category):
            self._refuse_variant()
        elif game := positions.game_from_list(listed, self._state, self._terms.category):
            self._open(game)
        elif self._waiting:
            self._go_on_from_board()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if self.game:
            self.mirror.pause(paused, running=self._state.ticking)
            self._watch_flag()

    def end(self, message: m.GameEnd) -> None:
        self._patience.cancel()
        if not self.game:
            self._go_on_from_board()
        if self.game:
            result, board = result_of(message), self.game.manager.game.board
            if board.is_variant_end() and (by_rule := final_result(board)).score == result.score:
                result = replace(by_rule, detail=result.detail)  # Servers call it checkmate.
            self.mirror.end(result)

    def leave(self) -> None:
        self._patience.cancel()
        if self.game:
            self.game.manager.close()

    @property
    def _terms(self) -> m.ServerTerms:
        known = self._header.terms if self._header else m.ServerTerms(False, "standard", 0, 0)
        return replace(known, minutes=self._state.minutes, increment=self._state.increment)

    def _ask_for_list(self) -> None:
        self._waiting = self._list_due = True
        self._patience.set_in(LIST_WAIT)
        self._session.send(commands.moves(self.number))

    def _go_on_from_board(self) -> None:
        if game := positions.game_from_board(self._state, self._terms.category):
            self._open(game)
        elif self._state.relation in EXAMINED:  # Its examiner is still setting the pieces up.
            self._waiting = False
        else:
            self._session.give_up(self, _("its position is not legal in chess"))

    def _refuse_variant(self) -> None:
        words = _("Knights does not play {variant}")
        self._session.give_up(self, words.format(variant=self._terms.category))

    def _open(self, game: Game) -> None:
        """Give the game a Manager, in place of one that has lost track of it."""
        self.leave()
        self._waiting = False
        header = self._header
        ratings = (header.first_rating, header.second_rating) if header else (None, None)
        manager = self._session.manage(self, game)
        terms = online_terms(self._terms)
        self.game = OnlineGame(self.number, manager, terms, ratings, self.color, self.examining)
        self.mirror.clocks(*positions.clocks(self._state, game))
        self.mirror.keep()
        self._session.game_ready(self, self.game)
        if self._paused:
            self.pause(True)
        self._watch_flag()

    def _watch_flag(self) -> None:
        if self.seat:
            self.seat.watch_flag()

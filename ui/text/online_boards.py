"""Which online game is in view in the terminal, and so takes what is typed."""

import asyncio
from contextlib import suppress

from knights.text.language import _
from protocols.online.client import AnyClient
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id
from protocols.online.session import Capability
from ui.text.board import TextBoard
from ui.text.console import say
from ui.text.early_moves import EarlyMoves
from ui.text.online_report import GameReport
from ui.text.online_words import list_own_games
from ui.wording.moves import is_typed_move

_OPENING_WAIT = 5.0


class OnlineBoards:
    def __init__(self, client: AnyClient, unattended: bool) -> None:
        self.game: OnlineGame | None = None  # Ours, or the one that we examine.
        self.wanted: Id | None = None  # The game that the user has asked to open.
        self._client = client
        self._unattended = unattended
        self._several = Capability.SEVERAL_GAMES in client.capabilities
        self._boards: dict[str, TextBoard] = {}  # By game id, the newest last.
        self._ours: TextBoard | None = None
        self._early: EarlyMoves | None = None
        self._game_shown = asyncio.Event()

    @property
    def takes_answers(self) -> bool:
        """Whether `accept` and its like are meant for the game, and not for a challenge."""
        if not self._several:
            game = self._client.session.game
            return game is not None and game.live
        game = self.game
        return bool(game and (game.manager.offers or (game.live and not game.correspondence)))

    def add(self, game: OnlineGame) -> None:
        aside = self._several and game.id != self.wanted
        aside = aside and (self._unattended or self._is_busy(game))
        if self._several:
            report = GameReport(game, lambda: game is self.game)
            game.manager.watch(report)
            if aside:
                report.introduce()
        if not aside:
            self._bring_forward(game)

    def remove(self, game: OnlineGame) -> None:
        self._boards.pop(str(game.id), None)
        if game is self.game and self._early:
            self._early.forget()

    def turn_to(self, game_id: Id) -> None:
        session = self._client.session
        if game := next((each for each in session.games if each.id == game_id), None):
            self._bring_forward(game)
        else:
            session.open_game(game_id)
            self.wanted = game_id

    async def open_most_urgent(self) -> None:
        """Before any input, which may be meant for it."""
        if self._unattended or not self._several:
            return
        session = self._client.session
        games = sorted(session.lobby.ours.values(), key=lambda game: game.correspondence)
        if len(games) > 1:
            list_own_games(session)
        if games and not (self.game and self.game.id == games[0].id):
            self.turn_to(games[0].id)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._game_shown.wait(), _OPENING_WAIT)

    async def early_moves_played(self) -> None:
        if self._early:
            await self._early.none_left.wait()

    def handle(self, line: str) -> bool:
        """False if the line is not for the board."""
        game = self.game
        if not (game and self._ours) or game.manager.closed or game.examining:
            return False
        if self._early and game.live and is_typed_move(line):
            self._early.add(line)
            return True
        return self._ours.handle(line)

    def show(self, word: str, game_id: str) -> None:
        """The game named, else our own while it lasts, else the one that began last."""
        board = next(reversed(self._boards.values()), self._ours)
        if game_id:
            board = self._boards.get(game_id)
        elif self.game and self.game.live:
            board = self._ours
        if board:
            board.handle(word)
        else:
            say(_("There is no game to show."))

    def _is_busy(self, new: OnlineGame) -> bool:
        """A move that is being typed must not land in another game."""
        shown = self.game
        if not (shown and shown.live):
            return self.wanted is not None
        return new.correspondence or not shown.correspondence

    def _bring_forward(self, game: OnlineGame) -> None:
        if self._several and self.game and self._ours:
            self.game.manager.unwatch(self._ours)
            self._boards.clear()
        board = TextBoard(game.manager)
        self._boards.pop(str(game.id), None)
        self._boards[str(game.id)] = board
        if game.seat or game.examining:
            self.game, self._ours, self.wanted = game, board, None
            if self._early:
                self._early.forget()
            self._early = EarlyMoves.of(game, board)
            self._game_shown.set()
        board.introduce()

"""Analysis and review: which game is open, saving it, and running its review."""

import asyncio
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import chess
from chess.pgn import ChildNode, GameNode
from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QStackedLayout, QWidget

from knights.game import Game
from knights.library.library import Library
from knights.library.review import annotate, positions
from knights.library.study import Study
from knights.pgn.played import played_text
from knights.pgn.source import split_games_or_positions
from knights.pgn.tree import parse_game
from knights.store import Store
from knights.store.database import PATIENCE
from knights.text.errors import BusyError, KnightsError
from protocols.engines.review import Reviewer
from ui.qt.analysis.view import StudyView
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import set_tip
from ui.wording.guard import why_no_engines

if TYPE_CHECKING:
    from ui.qt.analysis.retry import RetryScreen
    from ui.qt.editor.screen import PositionEditor

AUTOSAVE_MS = 800


class AnalysisPage(Page):
    """A stored game saves itself after each change; any other is kept when it is left changed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.view = view = StudyView(shell)
        self._screens = QStackedLayout(self)
        self._screens.addWidget(view)
        self.setFocusProxy(view)
        self._review: asyncio.Task[None] | None = None
        self._reviewed_moves: list[chess.Move] = []
        self._autosave = QTimer(self)
        self._autosave.setSingleShot(True)
        self._autosave.timeout.connect(self.save)

        view.edited.connect(self._edited)
        view.save_button.clicked.connect(self._save_all)
        view.reviewing.asked.connect(self.review)
        view.reviewing.cancelled.connect(self._stop_review)
        view.retry_asked.connect(self._retry)
        view.game_chosen.connect(self._open_here)
        shell.guard_changed.connect(self._follow_state)
        set_tip(view.save_button, tr("Keep this in the library (Ctrl+S)"))
        view.offer(tr("Review the game"), "Ctrl+R", self.review)
        view.offer(tr("Save in the library"), "Ctrl+S", self._save_all)
        view.offer(tr("New analysis"), "Ctrl+N", lambda: self._open(Study()))
        view.offer(tr("Set up a position"), "Ctrl+P", self._set_up)
        view.menu.addSeparator()
        view.menu.addAction(tr("Copy the position (FEN)\tCtrl+Shift+C"), shell.copy_fen)
        view.menu.addAction(tr("Copy the game (PGN)\tCtrl+C"), shell.copy_pgn)
        view.menu.addAction(tr("Play from here"), lambda: shell.play_from(view.study.board))
        self._follow_state()
        self._open(view.study)

    @cached_property
    def library(self) -> Library:
        return Library(Store(patience=0))  # An import must not freeze the window.

    @cached_property
    def editor(self) -> "PositionEditor":
        from ui.qt.editor.screen import PositionEditor

        editor = PositionEditor()
        editor.accepted.connect(lambda board: self._open(Study.at(board)))
        editor.cancelled.connect(lambda: self._show_screen(self.view))
        self._screens.addWidget(editor)
        return editor

    @cached_property
    def retrying(self) -> "RetryScreen":
        from ui.qt.analysis.retry import RetryScreen

        screen = RetryScreen(self.shell)
        screen.left.connect(self._end_retry)
        self._screens.addWidget(screen)
        return screen

    def open_stored(self, game_id: int, review: bool = False, plies: int = 0) -> None:
        self._leave()
        study = Study.from_library(self.library, game_id)
        study.step(plies)
        self._open(study, review)

    def prepare_against(self, name: str, color: chess.Color, board: chess.Board) -> None:
        """Opens this line, with the explorer set to that player's games with that colour."""
        self._open(Study.at(board))
        self.view.board.set_orientation(not color)
        self.view.explorer.set_player(name, color)
        self.view.show_explorer()

    def open_game(self, game: Game, review: bool = False, below: chess.Color = chess.WHITE) -> None:
        if game.id and any(self.library.describe([game.id])):  # It may have been deleted.
            self.open_stored(game.id, review)
        else:
            [raw] = split_games_or_positions(played_text(game, {}))
            self._open(Study(parse_game(raw)), review)
        self.view.board.set_orientation(below)
        self.view.go(self.view.study.game.end())

    def open_text(self, text: str) -> None:
        """A position or a game. Several go to the library."""
        games = list(islice(split_games_or_positions(text), 2))
        if not games:
            raise KnightsError(tr("That is neither a game in PGN nor a position in FEN."))
        if len(games) > 1:
            self.shell.import_text(text)
            return
        notices: list[str] = []
        self._open(Study(parse_game(games[0], notices)))
        if notices:
            self.shell.notify("\n".join([tr("The game was mended:"), *notices]), error=True)

    def fen(self) -> str:
        return self.view.study.board.fen()

    def pgn(self) -> str:
        self.view.keep_comment()
        return self.view.study.text()

    def save(self) -> None:
        """While another program writes to the store, it tries again in a moment."""
        try:
            self._save_now()
        except BusyError:
            self._autosave.start(AUTOSAVE_MS)

    def _save_all(self) -> None:
        self.view.keep_comment()
        self.save()
        self.view.show_tree()  # It may have gained its date and place.

    def _save_now(self) -> None:
        study = self.view.study
        self._autosave.stop()
        before = study.stored_as
        if study.take_stored_review(self.library):
            self.view.keep_comment()
            self.view.show_tree()
        study.save(self.library)
        if before and study.stored_as != before:
            self.shell.notify(tr("The main line has changed, so this is saved as a new game."))
        self._follow_state()

    def review(self) -> None:
        if refusal := why_no_engines():
            self.shell.notify(refusal)
        elif self.view.study.game.variations and not self._review:
            self._reviewed_moves = [*self.view.study.game.mainline_moves()]
            self._review = self.shell.spawn(self._run_review(self.view.study))
            self.view.reviewing.show_progress(0, 1)
            self._follow_state()

    async def shut_down(self) -> None:
        self._stop_review()
        await self.view.engine.shut_down()
        self._leave()
        await self.view.close_explorer()

    def showEvent(self, event: QShowEvent | None) -> None:
        study = self.view.study
        if study.stored_as and not self._review and study.is_outdated(self.library):
            self._open_here(study.stored_as)
        self._follow_state()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._follow_state()
        if self._autosave.isActive():
            self.save()

    def _open(self, study: Study, review: bool = False) -> None:
        self._leave()
        self._stop_review()
        self.view.show_study(study)
        self._show_screen(self.view)
        if review and not self.view.review:
            self.review()

    def _open_here(self, game_id: int) -> None:
        """At the position that is on the board."""
        board, below = self.view.study.board, self.view.board.state.orientation
        self._leave()
        study = Study.from_library(self.library, game_id)
        study.find(board)
        self._open(study)
        self.view.board.set_orientation(below)

    def _set_up(self) -> None:
        self.view.keep_comment()
        self.editor.edit(self.view.study.board, self.view.board.state.orientation)
        self._show_screen(self.editor)

    def _retry(self, faults: list[ChildNode]) -> None:
        self._stop_review()
        self._show_screen(self.retrying)
        self.retrying.begin(faults)

    def _end_retry(self, node: GameNode) -> None:
        self.view.go(node)
        self._show_screen(self.view)

    def _show_screen(self, screen: QWidget) -> None:
        if screen is not self._screens.currentWidget():
            self._screens.setCurrentWidget(screen)
            self.setFocusProxy(screen)
            screen.setFocus()
        self._follow_state()

    def _leave(self) -> None:
        """Raises if work cannot be saved, so that it stays on the screen."""
        self.view.keep_comment()
        study = self.view.study
        worth_keeping = study.stored_as or study.game.variations or study.comment
        worth_keeping = worth_keeping or study.has_players
        if self._autosave.isActive() or (study.unsaved and worth_keeping):
            is_new = not study.stored_as
            self.library.store.patience = PATIENCE  # There is no later moment for this study.
            try:
                self._save_now()
            finally:
                self.library.store.patience = 0
            if is_new:
                self.shell.notify(tr("Your last analysis is in the library."))
        self._autosave.stop()

    def _edited(self) -> None:
        study = self.view.study
        if study.unsaved and study.stored_as:
            self._autosave.start(AUTOSAVE_MS)
        if self._review and self._reviewed_moves != [*study.game.mainline_moves()]:
            self._stop_review()
        self._follow_state()

    async def _run_review(self, study: Study) -> None:
        try:
            async with Reviewer(self.shell.settings) as reviewer:
                boards = positions(study.game)
                thoughts = await reviewer.follow(boards, self.view.reviewing.show_progress)
            self.view.keep_comment()
            study.checkpoint()
            annotate(study.game, thoughts, reviewer.name)
            if study.node not in [study.game, *study.game.mainline()]:
                study.go(study.game)  # Its variation may have been the last review's, now gone.
            self.save()
            self.shell.announce(tr("The review is ready."))
        finally:
            if self._review is asyncio.current_task():
                self._review = None
                self._review_ended()

    def _stop_review(self) -> None:
        if self._review:
            self._review.cancel()
            self._review = None
            self._review_ended()

    def _review_ended(self) -> None:
        self.view.keep_comment()
        self.view.reviewing.end_progress()
        self.view.show_tree()
        self._follow_state()

    def _follow_state(self) -> None:
        view, refusal = self.view, why_no_engines()
        view.setEnabled(not refusal)
        screen = self._screens.currentWidget()
        if refusal and screen is not view and screen is self.retrying:
            self.retrying.leave()
        if refusal:
            self._stop_review()
            view.engine.hold(refusal)
        elif self._review:
            view.engine.hold(tr("Busy with the review"))
        else:
            in_view = self.isVisible() and self._screens.currentWidget() is view
            view.engine.hold("" if in_view else tr("Paused"))
        saved = view.study.stored_as is not None and not view.study.unsaved
        view.save_button.setText(tr("Saved") if saved else tr("Save"))
        view.save_button.set_icon("check" if saved else "adjourn")
        view.save_button.setEnabled(not saved)

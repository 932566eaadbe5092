"""Games on this machine: against an engine, between two people, or between two engines."""

import asyncio
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import chess
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from knights.game.result import Ending
from knights.game.variant import STANDARD, variant_named
from knights.manager import Manager
from knights.offers import Action
from knights.store import Store
from knights.store.lock import GameLocked
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from protocols.engines.opponent import seat_name
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from protocols.local import LocalProtocol
from ui.qt.game.view import PAUSED, GameView
from ui.qt.pages import Page
from ui.qt.play.console import Console
from ui.qt.play.defaults import usual_setup
from ui.qt.play.hint import Hint
from ui.qt.play.thinking import Thinking
from ui.qt.shell import Shell
from ui.qt.translation import key_names, tr
from ui.qt.widgets import Button, add_shortcut, icon_button, set_tip
from ui.wording.guard import why_no_engines

if TYPE_CHECKING:
    from ui.qt.play.new_game import NewGame

WATCHING_PACE = 0.5  # seconds a move at least between two engines, so that the eye can follow


class PlayPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.table: Table | None = None
        self._store: Store | None = None
        self._starting: asyncio.Task[None] | None = None
        self._leaving: set[asyncio.Task[None]] = set()
        self._paused_for_form = False

        view = self.view = GameView(shell)
        self.thinking = Thinking()
        self.console = Console()
        self.hint = Hint(view)
        self.console_button = icon_button("console", tr("Engine console"))
        self.console_button.setCheckable(True)
        self.console_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.console_button.toggled.connect(self.console.setVisible)
        self.new_button = Button(tr("New game"), on_click=self.offer_new_game)
        self.take_up = Button(tr("Resume"), role="primary", on_click=self._take_up)
        set_tip(self.new_button, key_names("Ctrl+N"))
        view.add_panel(self.thinking)
        view.add_panel(self.console)
        view.status.buttons.insertWidget(0, self.take_up)
        for button in (self.hint.button, self.console_button, self.new_button):
            view.footer.addWidget(button)
        view.changed.connect(self._show_adjournment)
        view.resume_wanted.connect(self._take_up)
        self.take_up.hide()
        shell.guard_changed.connect(self._follow_guard)
        self._follow_guard()

        self._screens = QStackedLayout(self)
        self._screens.addWidget(view)
        self.setFocusProxy(view)
        add_shortcut(self, "Ctrl+N", self.offer_new_game)
        add_shortcut(self.console_button, "Ctrl+E", self.console_button.click)

    @property
    def store(self) -> Store:
        self._store = self._store or Store(patience=0)
        return self._store

    @cached_property
    def new_game(self) -> "NewGame":
        from ui.qt.play.new_game import NewGame

        screen = NewGame(self.shell)
        screen.wanted.connect(self._start_chosen)
        screen.cancelled.connect(self._back_to_game)
        self._screens.addWidget(screen)
        return screen

    def start(self, setup: Setup) -> None:
        self._sit_at(Table(self.store, setup))

    def resume(self, game_id: int) -> None:
        """It opens paused."""
        if self.table and self.table.id == game_id:
            if not self._adjourned():
                self._show(self.view)
                return
            self._leave_table()
        self._sit_at(Table.resume(self.store, game_id))
        self.view.status.say(tr("The game is as you left it."), speaker=PAUSED)

    def offer_new_game(self, position: chess.Board | None = None) -> None:
        """The game in progress pauses meanwhile, so that no flag falls unseen."""
        manager = self.view.manager
        if manager and not manager.why_not(Action.PAUSE):
            self._paused_for_form = True
            manager.offer(Action.PAUSE)
        if position is None:
            self.new_game.begin()
        else:
            self.new_game.use(position)
        self._show(self.new_game)

    def fen(self) -> str | None:
        return self.view.fen() if self.view.isVisible() else self.new_game.fen()

    def pgn(self) -> str | None:
        return self.view.pgn()

    def paste(self, text: str) -> bool:
        from knights.pgn.positions import looks_like_position, parse_position

        if not looks_like_position(text):
            return False
        variant = self.new_game.form.chosen_variant if self.new_game.isVisible() else STANDARD
        self.offer_new_game(parse_position(text, variant))
        return True

    async def shut_down(self) -> None:
        if self._starting:
            self._starting.cancel()
        self._leave_table()
        await asyncio.gather(*self._leaving)
        if self._store:
            self._store.close()

    def showEvent(self, event: QShowEvent | None) -> None:
        if not self.table:
            self._open_usual()

    def _open_usual(self) -> None:
        """The last game if it is unfinished, or else a new one that waits for a first move."""
        try:
            last = self.store.last_played("local", wait=False)
            if last is not None and last in self.store.unfinished("local", wait=False):
                self.resume(last)
                return
        except GameLocked:
            pass  # This is a second window.
        except KnightsError as error:
            self.shell.report(error)
        settings = self.shell.settings
        if settings.players == "engines":
            settings = replace(settings, players="engine")
        try:
            self.start(usual_setup(settings, variant_named(settings.variant).start_position()))
        except KnightsError as error:
            self.offer_new_game()
            self.new_game.form.complain(str(error))

    def _start_chosen(self) -> None:
        if not self._starting or self._starting.done():
            self.new_game.form.complain("")
            self._starting = self.shell.spawn(self._check_and_start())

    async def _check_and_start(self) -> None:
        """The present game stays until the next one's engines have answered."""
        form, table = self.new_game.form, None
        choices = form.choices()
        form.start.setText(tr("Starting…"))
        try:
            setup = usual_setup(replace(self.shell.settings, **choices), self.new_game.position)
            table = Table(self.store, setup)
            self._listen(table)
            await table.check_engines()
            self.shell.change_settings(**choices)
            self._sit_at(table)
        except KnightsError as error:
            form.complain(str(error))
        finally:
            form.start.setText(pgettext("a game", "Start"))
            if table and table is not self.table:
                await table.closed()

    def _sit_at(self, table: Table) -> None:
        self._leave_table()
        self.table, self._paused_for_form = table, False
        self._listen(table)
        table.pace, table.natural_pace = WATCHING_PACE, self.shell.settings.natural_pace
        table.person_name = self.shell.settings.name
        table.start(self._show_game)
        self.view.refresh()  # A game that starts paused does so unannounced.

    def _leave_table(self) -> None:
        if table := self.table:
            self.table = None
            self.view.clear()
            table.close()
            leaving = self.shell.spawn(table.closed())
            self._leaving.add(leaving)
            leaving.add_done_callback(self._leaving.discard)

    def _listen(self, table: Table) -> None:
        for engine in table.engines.values():
            speaker = f"{seat_name(engine.spec)} " if len(table.engines) > 1 else ""
            engine.tap = partial(self.console.hear, speaker)

    def _show_game(self, manager: Manager) -> None:
        people = [seat for seat in manager.seats if isinstance(seat, LocalProtocol)]
        self.view.show_game(manager, people)
        self.thinking.follow(manager)
        self.hint.button.setVisible(bool(people))
        self.console_button.setVisible(len(people) < 2)
        self.console_button.setChecked(self.console_button.isChecked() and len(people) < 2)
        self._show(self.view)

    def _back_to_game(self) -> None:
        if self._starting:
            self._starting.cancel()
        self._show(self.view)
        if self._paused_for_form and self.view.manager:
            self._paused_for_form = False
            self.view.manager.offer(Action.RESUME)
            self.view.status.say("")

    def _show(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        self.setFocusProxy(screen)
        screen.setFocus()

    def _follow_guard(self) -> None:
        """A game with an engine pauses by itself, and says why."""
        refusal = why_no_engines()
        self.thinking.start_afresh()
        self.console_button.setEnabled(not refusal)
        set_tip(self.console_button, refusal or tr("Engine console"))
        if refusal:
            self.console_button.setChecked(False)
        else:
            self.view.status.show_fault("")

    def _adjourned(self) -> bool:
        result = self.view.manager.game.result if self.view.manager else None
        return result is not None and result.ending is Ending.ADJOURNED

    def _show_adjournment(self) -> None:
        self.take_up.setVisible(self._adjourned())

    def _take_up(self) -> None:
        if self._adjourned() and self.table and self.table.id is not None:
            self.resume(self.table.id)
            self.view.ask(Action.RESUME)

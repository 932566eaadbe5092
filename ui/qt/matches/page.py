"""Engine matches in the window: a form, and the match that is being played or followed."""

import asyncio
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QStackedLayout

from knights.match.journal import has_games
from knights.match.manifest import manifest_to_resume
from knights.match.trust import is_own, what_it_would_run
from knights.text.errors import KnightsError
from protocols.engines.guard import GUARD
from ui.qt.game.offer_bar import OfferBar
from ui.qt.matches.following import follow
from ui.qt.matches.form import MatchForm, choose_file, matches_folder
from ui.qt.matches.run import MatchRun
from ui.qt.matches.view import MatchView
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import tr

_REFRESH_MS = 200


class MatchesPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.form, self.view = MatchForm(shell.settings.opponent or "builtin"), MatchView()
        self.question = OfferBar()
        self.view.questions.addWidget(self.question)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.form)
        self._stack.addWidget(self.view)
        self._following: asyncio.Task[None] | None = None
        self._is_new = False  # Whether the run came from the form.
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.form.submitted.connect(self.start)
        self.form.opening.connect(self._choose_match)
        self.form.left.connect(lambda: self._turn_to(self.view))
        self.view.new.clicked.connect(lambda: self._turn_to(self.form))
        self.view.stop.clicked.connect(self.stop)
        self.view.resume.clicked.connect(self.resume)
        self.view.analyse.clicked.connect(self.analyse)
        self.view.games.opened.connect(self.analyse)
        shell.guard_changed.connect(self.view.refresh)
        self._turn_to(self.form)

    def start(self) -> None:
        if GUARD.refusal:
            self.form.say(tr(GUARD.refusal))
            return
        try:
            path = self.form.file()
            if has_games(path):
                raise KnightsError(
                    tr("{path} already has games. Open that match, or name another file.").format(
                        path=path
                    )
                )
            run = MatchRun([f"--pgn={path}", *self.form.arguments()])
        except (KnightsError, OSError, ValueError, RuntimeError) as error:
            self.form.say(str(error))
            return
        self.form.say("")
        self._is_new = True
        self.open_match(path, run)

    def open_match(self, path: Path, run: MatchRun | None = None) -> None:
        """Without `run`, it only follows the file."""
        self.question.dismiss()
        self.view.open(path, run)
        self._follow()
        self._turn_to(self.view)
        if run:
            self._timer.start(_REFRESH_MS)

    def stop(self) -> None:
        if self.view.run:
            self.shell.spawn(self.view.run.stop())

    def resume(self) -> None:
        path = self.view.path
        try:
            manifest = manifest_to_resume(path)
            commands = "" if is_own(manifest, path) else what_it_would_run(manifest, path)
        except (KnightsError, OSError) as error:
            self.view.say(str(error))
            return
        if not commands:
            self._resume()
            return
        self.question.confirm(commands, tr("Run them"), partial(self._resume, "--trust"))
        if refuse := self.question.questions["confirmation"].no:
            refuse.setText(tr("Cancel"))
            refuse.setFocus()

    def _resume(self, *flags: str) -> None:
        view = self.view
        if view.running or GUARD.refusal:
            return
        longer = [f"--games={view.length.value()}"] if view.lengthened else []
        view.run = MatchRun([f"--pgn={view.path}", "--resume", *longer, *flags])
        self._is_new = False
        view.say("")
        view.refresh()
        view.stop.setFocus()
        if self._following and self._following.done():
            self._follow()
        self._timer.start(_REFRESH_MS)

    def analyse(self) -> None:
        if text := self.pgn():
            self.shell.analyse_text(text)

    def fen(self) -> str | None:
        boards = self.view.grid.boards
        return boards[0].position.fen() if boards and self.view.isVisible() else None

    def pgn(self) -> str | None:
        try:
            return self.view.pgn() if self.view.isVisible() else None
        except OSError as error:
            self.view.say(str(error))
            return None

    def ask_before_quitting(self) -> bool:
        if self.view.running:
            question = tr("Quit? The match stops. Its finished games are kept, and it can go on.")
            self.question.confirm(question, tr("Quit"), self.shell.quit)
        return self.view.running

    async def shut_down(self) -> None:
        self._timer.stop()
        if self.view.run:
            await self.view.run.stop()
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])

    def showEvent(self, event: QShowEvent | None) -> None:
        self.view.refresh()

    def _follow(self) -> None:
        async def keep_up(path: Path) -> None:
            try:
                await follow(path, self.view.show_progress)
            except KnightsError as error:
                self.view.say(str(error))

        if self._following:
            self._following.cancel()
        self._following = self.shell.spawn(keep_up(self.view.path))

    def _tick(self) -> None:
        run, running = self.view.run, self.view.running
        self.view.refresh()
        if running or not run:
            return
        self._timer.stop()
        self.question.dismiss()
        if run.failure and self._is_new and not run.has_begun:
            if self._following:
                self._following.cancel()
            self._following = None
            self.form.say(run.failure)
            self._turn_to(self.form)
        elif run.failure:
            self.view.say(run.failure)
        if not (self.isVisible() or run.stopping):
            self.shell.notify(run.failure or tr("The match is over"), error=bool(run.failure))

    def _turn_to(self, screen: MatchForm | MatchView) -> None:
        self.form.back.setVisible(self._following is not None)
        self._stack.setCurrentWidget(screen)
        self.setFocusProxy(screen)
        self.view.refresh()
        if self.isVisible():
            screen.setFocus()

    def _choose_match(self) -> None:
        dialog = choose_file(self, tr("Open a match"), lambda name: self.open_match(Path(name)))
        dialog.setNameFilters([tr("Games (*.pgn)"), tr("All files (*)")])
        if matches_folder().is_dir():
            dialog.setDirectory(str(matches_folder()))
        dialog.open()

"""One match: its boards on the left, and its figures and games on the right."""

from contextlib import suppress
from pathlib import Path

from chess import Move
from PyQt6.QtWidgets import QWidget

from knights.game import Game, Terms
from knights.game.variant import variant_named, variant_of
from knights.match.follow import GameRow, MatchProgress, text_of
from knights.match.live import LiveGame, LiveSide
from knights.match.stats.wording import games_text
from knights.pgn.replay import mainline
from knights.pgn.split import split_games
from knights.pgn.tags import position_tags
from knights.pgn.write import game_text
from knights.text.errors import KnightsError
from knights.text.language import ngettext
from knights.text.printable import printable
from protocols.engines.guard import GUARD
from ui.qt.matches.boards import BoardGrid
from ui.qt.matches.form import spin_box
from ui.qt.matches.run import MatchRun
from ui.qt.matches.standing import StandingPanel
from ui.qt.matches.tables import MatchGames
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, ElidedLabel, card, column, label, row, set_tip


class MatchView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.path = Path()
        self.run: MatchRun | None = None
        self.progress: MatchProgress | None = None
        self.title, self.status = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.message = label(role="error", wrap=True)
        self.stop = Button(tr("Stop"), "pause")
        self.resume = Button(tr("Resume"), "resume", "primary")
        self.length = spin_box(1, 10**6, 1)
        self.length.setAccessibleName(tr("Games per pairing"))
        self.length.setSuffix(" " + tr("per pairing"))
        set_tip(self.length, tr("Raise the games per pairing to lengthen the match"))
        self.new = Button(tr("New match"), "plus")
        self.grid, self.standing, self.games = BoardGrid(), StandingPanel(), MatchGames()
        self.analyse = Button(tr("Analyse"), "analysis")
        self.show_all = Button(tr("All boards"), on_click=self.games.choose_none)
        self.questions = column()
        self._final: tuple[GameRow, LiveGame | None] | None = None
        self._notices: list[str] = []
        self._lay_out()
        self.games.picked.connect(self.refresh)
        self.length.valueChanged.connect(self.refresh)
        self.setFocusProxy(self.games)

    @property
    def running(self) -> bool:
        return bool(self.run and self.run.running)

    @property
    def lengthened(self) -> bool:
        return bool(self.progress and 0 < (self.progress.games_each or 0) < self.length.value())

    def open(self, path: Path, run: MatchRun | None) -> None:
        self.path, self.run, self.progress, self._final = path, run, None, None
        self.title.setText(printable(path.name))
        set_tip(self.title, str(path))
        self.games.show_finished(0, [])
        self.standing.show_progress(None, [])
        self.say("")
        self.games.choose_none()

    def say(self, trouble: str) -> None:
        self.message.setText(sentence(trouble[:600]))
        self.message.setVisible(bool(trouble))

    def show_progress(self, progress: MatchProgress) -> None:
        before, self.progress = self.progress, progress
        self.games.show_finished(progress.kept, progress.rows)
        self.standing.show_progress(progress, self._notices)
        if progress.games_each and (not before or before.games_each != progress.games_each):
            self.length.setRange(progress.games_each, max(10**6, progress.games_each))
            self.length.setValue(progress.games_each)
        set_tip(self.resume, "\n".join(progress.commands))
        self.refresh()

    def refresh(self) -> None:
        run, progress, running = self.run, self.progress, self.running
        if (notices := list(run.notices) if run else []) != self._notices:
            self._notices = notices
            self.standing.show_progress(progress, notices)
        self.games.show_live([game for _number, game in sorted(run.boards.items())] if run else [])
        if self.isVisible() or GUARD.refusal:
            self._show_boards()
        self.status.setText(self._status())
        over = progress and (progress.summary.complete or progress.summary.only_repeats)
        can_resume = bool(progress and progress.commands and not running)
        can_grow = bool(progress and progress.games_each and not progress.summary.only_repeats)
        self.stop.setVisible(running)
        self.stop.setEnabled(bool(run and not run.stopping))
        self.length.setVisible(can_resume and can_grow)
        self.resume.setVisible(can_resume and (can_grow or not over))
        self.resume.setEnabled(not GUARD.refusal and (self.lengthened or not over))
        self.new.setEnabled(not running)
        self.show_all.setEnabled(self.games.chosen is not None)
        self.analyse.setEnabled(bool(self._in_focus()))

    def pgn(self) -> str | None:
        """Of the chosen game, or else of the first board. Raises `OSError`."""
        game = self._in_focus()
        if not isinstance(game, LiveGame):
            return game and text_of(self.path, game)
        variant = variant_named(game.variant)
        played = Game(Terms(game.start, variant), map(Move.from_uci, game.moves))
        tags = {"White": game.white.name, "Black": game.black.name, "Result": "*"}
        tags |= position_tags(played.terms, variant.pgn)
        sans = [ply.san for ply in played.plies]
        return game_text(tags, sans, first_ply=played.board.ply() - len(sans))

    def _in_focus(self) -> LiveGame | GameRow | None:
        if GUARD.refusal:
            return None
        first = self.grid.boards[0].game if self.grid.boards else None
        live = next((game for game in self.games.live if game == first), None)
        return self.games.chosen_game() or live or next(reversed(self.games.finished), None)

    def _show_boards(self) -> None:
        """Not during an online game: a book can lead the engines to its very position."""
        game = self.games.chosen_game()
        if GUARD.refusal:
            self.grid.show_games([], tr("The boards are hidden while you are playing online."))
        elif not game and self.games.live:
            self.grid.show_games(self._with_last_boards(self.games.live))
        elif isinstance(game, LiveGame):
            self.grid.show_games([game])
        elif game or self.games.finished:
            shown = self._final_position(game or self.games.finished[-1])
            self.grid.show_games([shown] if shown else [], tr("This game cannot be read."))
        else:
            self.grid.show_games([], tr("No game has been played yet."))

    def _with_last_boards(self, live: list[LiveGame]) -> list[LiveGame]:
        """Between two games a board stays, or the others would grow and shrink each time."""
        assert self.run
        numbers = {game.number for game in live}
        last = [board.game for board in self.grid.boards if board.game]
        ended = [game for game in last if game.number not in numbers]
        return [*live, *ended][: max(len(live), self.run.most_boards)]

    def _final_position(self, game: GameRow) -> LiveGame | None:
        if not self._final or self._final[0] != game:
            self._final = game, None
            with suppress(KnightsError, OSError, StopIteration):
                board = mainline(next(split_games(text_of(self.path, game))))
                moves = [move.uci() for move in board.move_stack]
                sides = (LiveSide(name, None, None) for name in (game.white, game.black))
                variant, start = variant_of(board).name, board.root().fen()
                self._final = game, LiveGame(game.number, variant, start, moves, *sides)
        return self._final[1]

    def _status(self) -> str:
        if not (progress := self.progress):
            return tr("Starting…") if self.running else ""
        games = progress.summary.games
        count = games_text(games)
        if total := progress.total:
            count = ngettext("{count:,} of {total:,} game", "{count:,} of {total:,} games", total)
            count = count.format(count=games, total=total)
        if self.running:
            state = tr("Playing: {games}")
        elif progress.summary.complete:
            state = tr("Finished: {games}")
        else:
            state = tr("Stopped: {games}") if self.run else tr("Following the file: {games}")
        return state.format(games=count)

    def _lay_out(self) -> None:
        top = row(column(self.title, self.status, spacing=0), self.length, self.resume)
        top.addWidget(self.stop)
        top.addWidget(self.new)
        top.setStretch(0, 1)
        games = column(self.games, row(self.show_all, STRETCH, self.analyse))
        panel = column(card(column(self.standing), 10), card(games, 10), spacing=10)
        panel.setStretch(0, 1)
        panel.setStretch(1, 1)
        body = row(self.grid, panel, spacing=16)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        whole = column(top, self.message, self.questions, body, spacing=10, margin=16)
        whole.setContentsMargins(16, 16, 16, 20)  # Notices lie in the last 20 pixels.
        whole.setStretch(3, 1)
        self.setLayout(whole)

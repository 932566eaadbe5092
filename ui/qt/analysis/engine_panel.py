"""An engine's running opinion of the position on the board."""

import asyncio
from functools import partial

import chess
from PyQt6.QtCore import QRect, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QAbstractButton, QCheckBox, QWidget

from knights.game.thought import Thought, score_text, white_score
from knights.game.variant import variant_of
from knights.text.errors import KnightsError
from protocols.engines.analysis import analyse
from protocols.engines.choice import engine_for
from protocols.engines.engine import Engine
from protocols.engines.spec import EngineSpec, Limits
from ui.qt.shell import Shell
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.qt.widgets import ElidedLabel, column, label, row, set_tip
from ui.wording.moves import shown_move

# Bounded, so that a window left open on a position lets the machine rest.
LIMITS = Limits(seconds=15)
REDRAW_MS = 100
SHOWN_PLIES = 12


class LineButton(QAbstractButton):
    """One of the engine's lines. Pressing it plays the first move."""

    def __init__(self) -> None:
        super().__init__()
        self.first: chess.Move | None = None
        self._score = ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_line(self, board: chess.Board, thought: Thought | None) -> None:
        moves = thought.moves(board)[:SHOWN_PLIES] if thought else []
        self.first = moves[0] if moves else None
        self._score = score_text(white_score(thought, board)) if thought and moves else ""
        self.setText(shown_move(board.variation_san(moves)))
        self.setAccessibleName(f"{self._score} {self.text()}")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 8)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            if self.hasFocus() or (self.underMouse() and self.first):
                painter.fillRect(self.rect(), QColor(colors().wash))
            left = self.fontMetrics().horizontalAdvance("+00.00") + 20
            area = QRect(left, 0, self.width() - left - 8, self.height())
            text = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, area.width()
            )
            painter.setPen(QColor(colors().muted))
            painter.drawText(area, middle, text)
            painter.setPen(QColor(colors().text))
            painter.drawText(QRect(8, 0, left, self.height()), middle, self._score)


class EnginePanel(QWidget):
    changed = pyqtSignal()  # `thoughts`, or whether it is running
    chosen = pyqtSignal(chess.Move)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.thoughts: list[Thought] = []
        self.engine: Engine | None = None
        self.lines: list[LineButton] = []
        self._shell = shell
        self._board = chess.Board()
        self._held = ""  # Why it must not think now.
        self._spec: EngineSpec | None = None
        self._task: asyncio.Task[None] | None = None
        self._choice = self._chosen_settings()

        self.switch = QCheckBox(tr("Engine"))
        self.switch.setChecked(True)
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_tip(self.switch, tr("Analyse the position (Ctrl+E)"))
        self.status = ElidedLabel(role="caption")
        self.score = label(role="heading")
        self.score.setMinimumHeight(self.score.fontMetrics().height() + 10)
        heading = row(self.switch, self.status, self.score, spacing=10)
        heading.setStretchFactor(self.status, 1)
        heading.setContentsMargins(8, 0, 8, 0)
        self._rows = column(heading, spacing=0)
        self.setLayout(self._rows)

        self._redraw = QTimer(self)
        self._redraw.setSingleShot(True)
        self._redraw.timeout.connect(self._show)
        self.switch.toggled.connect(self._restart)
        shell.settings_changed.connect(self._follow_settings)

    @property
    def running(self) -> bool:
        return self.switch.isChecked() and not self._held

    @property
    def white_score(self) -> int | None:
        return white_score(self.thoughts[0], self._board) if self.thoughts else None

    def show_position(self, board: chess.Board) -> None:
        if board != self._board or self._task is None:
            self._board = board
            self._restart()

    def hold(self, reason: str) -> None:
        """Stops thinking until it is called without a reason."""
        if reason != self._held:
            self._held = reason
            self._restart()

    async def shut_down(self) -> None:
        self.hold(tr("Off"))
        if self.engine:
            await self.engine.closed()

    def _chosen_settings(self) -> tuple[str, int]:
        return self._shell.settings.analysis_engine, self._shell.settings.analysis_lines

    def _follow_settings(self) -> None:
        if self._choice != self._chosen_settings():
            self._choice = self._chosen_settings()
            self._restart()

    def _restart(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self.thoughts = None, []
        if self.running:
            self._task = self._shell.spawn(self._think(self._board))
        elif self.engine:
            self.engine.close()  # It may hold hundreds of megabytes, and restarts when asked.
        self._show()

    async def _think(self, board: chess.Board) -> None:
        try:
            spec = await engine_for(self._shell.settings, variant_of(board))
            if self.engine is None or spec != self._spec:
                if self.engine:
                    self.engine.close()
                self.engine, self._spec = Engine(spec), spec
            lines = self._shell.settings.analysis_lines
            self._hear(await analyse(self.engine, board, LIMITS, lines, self._hear))
        except KnightsError:
            self._task = None
            self.switch.setChecked(False)
            raise

    def _hear(self, thoughts: list[Thought]) -> None:
        self.thoughts = thoughts
        if not self._redraw.isActive():
            self._redraw.start(REDRAW_MS)

    def _show(self) -> None:
        """The rows stay while the engine runs, so that the moves below them do not jump."""
        info = self.engine.info if self.engine else None
        wanted = 1 if info and info.dialect == "xboard" else self._shell.settings.analysis_lines
        while len(self.lines) < wanted:
            self.lines.append(line := LineButton())
            line.clicked.connect(partial(self.play_line, len(self.lines) - 1))
            self._rows.addWidget(line)
        for index, line in enumerate(self.lines):
            line.setVisible(self.running and index < wanted)
            line.show_line(self._board, next(iter(self.thoughts[index:]), None))
        words = [info.name] if info else []
        if self.thoughts and self.thoughts[0].depth:
            words.append(tr("depth {depth}").format(depth=self.thoughts[0].depth))
        self.status.setText(" · ".join(words) if self.running else self._held)
        self.score.setText("" if self.white_score is None else score_text(self.white_score))
        self.changed.emit()

    def play_line(self, index: int = 0) -> None:
        if self.lines and (move := self.lines[index].first):
            self.chosen.emit(move)

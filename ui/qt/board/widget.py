"""The board: shows the position that it is given, and reports the move that a person makes."""

from collections.abc import Collection, Iterable

import chess
from PyQt6.QtCore import QEasingCurve, QEvent, QRectF, Qt, QTimer, QVariantAnimation, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QApplication, QWidget

from ui.qt.board.animation import Motion, plan
from ui.qt.board.choices import PROMOTIONS, Choices
from ui.qt.board.geometry import WITH_POCKETS, Geometry
from ui.qt.board.keyboard import Keyboard
from ui.qt.board.marks import VariantMarks
from ui.qt.board.pockets import IN_SLOT, move_between, pocket_counts
from ui.qt.board.pointer import Pointer
from ui.qt.board.render import Renderer
from ui.qt.board.render_variants import BLAST
from ui.qt.board.shapes import toggled
from ui.qt.board.state import BoardState, Promotion, Shape
from ui.qt.shell import settings_around
from ui.qt.translation import tr

SLIDE_MS = 180
EXPLOSION_MS = 420
WHEEL_NOTCH = 120


class BoardWidget(QWidget):
    moved = pyqtSignal(chess.Move)
    typed = pyqtSignal(str)
    stepped = pyqtSignal(int)
    flipped = pyqtSignal()
    reshaped = pyqtSignal()  # `squares_across` has changed.
    drawn_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.state = BoardState()
        self.choices = Choices(chess.Board.empty())
        self.motion = Motion()
        self.keyboard = Keyboard(self)
        self._pointer = Pointer(self)
        self._dropped_on: chess.Square | None = None
        self._wheel = 0
        self._slide: QVariantAnimation | None = None

        # A premove waits until whoever showed the position has finished announcing it.
        self._premove_due = QTimer(self)
        self._premove_due.setSingleShot(True)
        self._premove_due.timeout.connect(self._play_premove)

        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(160, 160)
        self.setAccessibleName(tr("Chess board"))
        self.setAccessibleDescription(
            tr("Type a move, or press Space and walk the squares with the arrow keys.")
        )

    @property
    def grid(self) -> Geometry:
        state, ratio = self.state, self.devicePixelRatioF()
        return Geometry.fitting(self.size(), ratio, state.orientation, bool(state.pockets))

    @property
    def squares_across(self) -> float:
        """Pockets need room beside the board."""
        return WITH_POCKETS if self.state.pockets else 8

    @property
    def drawn(self) -> list[Shape]:
        return self.state.drawn

    # What the program does.

    def show_position(self, board: chess.Board, movable: Collection[chess.Color] = ()) -> None:
        """`movable` are the person's colours: the side to move moves, and the other premoves."""
        state, before = self.state, self.choices
        self.choices = Choices(board.copy(stack=False), movable, settings_around(self).premoves)
        pieces, advanced = board.piece_map(), board.ply() - before.position.ply()
        self._show_pockets(pocket_counts(board))
        state.marks = VariantMarks.of(board)
        if pieces != state.pieces:
            motion = plan(state.pieces, pieces)
            motion.exploding = advanced == 1 and state.marks.explosion is not None
            self._animate(motion)
            state.pieces, state.drawn, state.promotion = pieces, [], None
        if not movable or advanced not in (0, 1):
            state.premove = state.promotion = None
        state.sent = None
        state.last_move = board.peek() if board.move_stack else None
        state.check = board.king(board.turn) if board.is_check() else None
        # A piece picked up during the opponent's turn stays in the hand.
        held = state.selected
        keeps = held is not None and before.piece_on(held) == state.piece_on(held)
        self.select(held if keeps else None)
        if state.premove and self.choices.on_turn:
            self._premove_due.start()

    def set_orientation(self, color: chess.Color) -> None:
        if color != self.state.orientation:
            self.state.orientation = color
            self._changed()
            self.flipped.emit()

    def flip(self) -> None:
        self.set_orientation(not self.state.orientation)

    def set_shapes(self, shapes: Iterable[Shape]) -> None:
        shapes = list(shapes)
        if shapes != self.state.shapes:
            self.state.shapes = shapes
            self.update()

    def set_drawn(self, shapes: Iterable[Shape]) -> None:
        self.state.drawn = list(shapes)
        self.update()

    # What a person does, by mouse or by key.

    def touch(self, square: chess.Square) -> None:
        state = self.state
        if state.promotion:
            self.promote(state.promotion.choices().get(square))
        elif state.selected is not None and square in state.targets and not self._reselects(square):
            self.attempt(state.selected, square)
        elif self.choices.can_lift(square):
            self.select(square)
        elif not self.cancel() and state.drawn:
            self.set_drawn([])
            self.drawn_changed.emit()

    def select(self, square: chess.Square | None) -> None:
        state = self.state
        if square is None or not self.choices.can_lift(square):
            state.selected, state.targets, state.dragged_to = None, frozenset(), None
        else:
            state.selected, state.targets = square, self.choices.targets(square)
        state.premoving = not self.choices.on_turn
        self._changed()

    def drop(self, origin: chess.Square, target: chess.Square | None) -> None:
        if target is not None and target in self.state.targets:
            self._dropped_on = target
            self.attempt(origin, target)
        else:
            self.select(None)

    def attempt(self, origin: chess.Square, target: chess.Square) -> None:
        state = self.state
        kinds = self.choices.promotions(origin, target)
        if not kinds:
            self.play(move_between(origin, target))
        elif kinds == PROMOTIONS and self._queens():
            self.play(chess.Move(origin, target, chess.QUEEN))
        else:
            state.promotion = Promotion(origin, target, state.pieces[origin].color, kinds)
            self.select(None)

    def promote(self, kind: chess.PieceType | None) -> None:
        promotion, self.state.promotion = self.state.promotion, None
        if promotion and kind:
            self.play(chess.Move(promotion.origin, promotion.target, kind))
        self._changed()

    def play(self, move: chess.Move) -> None:
        self.select(None)
        if not self.choices.on_turn:
            self.state.premove = move
        elif legal := self.choices.legal(move):
            self.state.sent = legal
            self.moved.emit(legal)

    def cancel(self) -> bool:
        """Lets go of whatever was begun, and says whether there was anything."""
        state = self.state
        begun = state.selected is not None or bool(state.premove or state.promotion)
        state.premove = state.promotion = None
        self.select(None)
        return begun

    def toggle_shape(self, shape: Shape) -> None:
        self.set_drawn(toggled(self.state.drawn, shape))
        self.drawn_changed.emit()

    def _queens(self) -> bool:
        """Whether to promote without asking. Ctrl asks all the same."""
        asks = Qt.KeyboardModifier.ControlModifier in QApplication.keyboardModifiers()
        return settings_around(self).auto_queen and not asks

    def _show_pockets(self, pockets: dict[int, int]) -> None:
        had, self.state.pockets = self.state.pockets, pockets
        if bool(had) != bool(pockets):
            if self.state.cursor in IN_SLOT:
                self.keyboard.leave()
            self.reshaped.emit()

    def _reselects(self, square: chess.Square) -> bool:
        """Whether a click on one's own piece picks it up, though it is a premove's target."""
        return self.state.premoving and self.choices.can_lift(square)

    def _play_premove(self) -> None:
        move, self.state.premove = self.state.premove, None
        if move and self.choices.on_turn and (legal := self.choices.legal(move)):
            self.state.sent = legal
            self.moved.emit(legal)
        self.update()

    # Drawing.

    def redraw(self, area: QRectF) -> None:
        self.update(area.toAlignedRect().adjusted(-1, -1, 1, 1))

    def _changed(self) -> None:
        self.keyboard.describe()
        self.update()

    def _animate(self, motion: Motion) -> None:
        dropped, self._dropped_on = self._dropped_on, None
        if dropped is not None:  # The hand has already carried that piece.
            motion.slides.pop(dropped, None)
            motion.fading.pop(dropped, None)
        if self._slide:
            self._slide.stop()
        self.motion = Motion()
        if settings_around(self).animation and self.isVisible():
            self._slide = self._slide or self._new_slide()
            self._slide.setDuration(EXPLOSION_MS if motion.exploding else SLIDE_MS)
            self._slide.start()
            self.motion = motion

    def _new_slide(self) -> QVariantAnimation:
        slide = QVariantAnimation(self)
        slide.setStartValue(0.0)
        slide.setEndValue(1.0)
        slide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        slide.valueChanged.connect(self._advance)
        return slide

    def _advance(self, progress: float) -> None:
        motion, grid = self.motion, self.grid
        for target, origin in motion.slides.items():
            self.redraw(grid.rect(origin).united(grid.rect(target)))
        for square in motion.fading:
            self.redraw(grid.rect(square))
        if motion.exploding and self.state.marks.explosion is not None:
            self.redraw(grid.around(grid.center(self.state.marks.explosion), BLAST))
        motion.progress = progress
        if progress >= 1:
            self.motion = Motion()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        assert event
        settings = settings_around(self)
        with QPainter(self) as painter:
            renderer = Renderer(painter, self.grid, self.state, QRectF(event.rect()))
            renderer.paint(settings.board, settings.coordinates, self.motion)

    # Qt's events.

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.keyboard.describe()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self.keyboard.leave()
        self._pointer.press(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._pointer.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._pointer.release(event)

    def leaveEvent(self, event: QEvent | None) -> None:
        self._pointer.hover(None)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        event.setAccepted(self.keyboard.press(event))

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        self._wheel += event.angleDelta().y()
        if notches := int(self._wheel / WHEEL_NOTCH):
            self._wheel = 0
            self.stepped.emit(-1 if notches > 0 else 1)

"""Draws a `BoardState`."""

import chess
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QRadialGradient

from ui.qt.board.animation import Motion
from ui.qt.board.geometry import Geometry
from ui.qt.board.pieces import piece_pixmap
from ui.qt.board.render_variants import paint_checks, paint_explosion, paint_goal, paint_pockets
from ui.qt.board.shapes import paint_shape
from ui.qt.board.state import BoardState, Promotion
from ui.qt.theme import BOARDS, colors

SELECTED = QColor(20, 85, 30, 125)
HOVER = QColor(20, 85, 30, 75)
PREMOVE = QColor(25, 40, 110, 115)
CURSOR = QColor("#1c6bba")
CORNER = 6
SMALLEST_LABELLED = 30  # pixels a square


class Renderer:
    """One frame. Only what lies in `dirty` is drawn, which keeps a drag cheap."""

    def __init__(
        self, painter: QPainter, geometry: Geometry, state: BoardState, dirty: QRectF
    ) -> None:
        self.painter = painter
        self.geometry = geometry
        self.state = state
        rects = ((square, geometry.rect(square)) for square in chess.SQUARES)
        self.rects = {square: rect for square, rect in rects if rect.intersects(dirty)}

    def paint(self, board_colors: str, coordinates: bool, motion: Motion) -> None:
        *shades, last_move = (QColor(shade) for shade in BOARDS[board_colors])
        for square, rect in self.rects.items():
            self.painter.fillRect(rect, shades[_is_dark(square)])
        self._marks(last_move)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.setPen(Qt.PenStyle.NoPen)
        state, marks = self.state, self.state.marks
        if marks.goal:
            paint_goal(self.painter, self.geometry, marks.goal)
        if marks.explosion is not None:
            progress = motion.progress if motion.exploding else 1
            paint_explosion(self.painter, self.geometry, marks.explosion, progress)
        self._check()
        self._targets()
        self._pieces(motion)
        if coordinates and self.geometry.cell >= SMALLEST_LABELLED:
            self._coordinates(shades)
        for king, suffered in marks.checks.items():
            paint_checks(self.painter, self.geometry.rect(king), suffered)
        if state.pockets:
            chosen = PREMOVE if state.premoving else SELECTED
            paint_pockets(self.painter, self.geometry, state, chosen)
        for shape in (*state.shapes, *state.drawn, *([state.sketch] if state.sketch else [])):
            paint_shape(self.painter, self.geometry, shape)
        if state.promotion:
            self._promotion(state.promotion)
        self._cursor()
        self._round_corners()
        held = None if state.selected is None else state.piece_on(state.selected)
        if held and state.dragged_to is not None:
            self._piece(held, self.geometry.around(state.dragged_to))

    def _fill(self, square: chess.Square | None, brush: QColor | QBrush) -> None:
        if square is not None and square in self.rects:
            self.painter.fillRect(self.rects[square], brush)

    def _marks(self, last_move: QColor) -> None:
        state = self.state
        for move, color in ((state.last_move, last_move), (state.premove or state.sent, PREMOVE)):
            if move:
                for square in {move.from_square, move.to_square}:  # A drop has one.
                    self._fill(square, color)
        self._fill(state.selected, PREMOVE if state.premoving else SELECTED)
        if state.hover in state.targets:
            self._fill(state.hover, PREMOVE if state.premoving else HOVER)

    def _check(self) -> None:
        if self.state.check is None:
            return
        glow = QRadialGradient(self.geometry.center(self.state.check), self.geometry.cell * 0.66)
        glow.setStops([(0.25, QColor(235, 10, 10)), (1.0, QColor(200, 0, 0, 0))])
        self._fill(self.state.check, QBrush(glow))

    def _targets(self) -> None:
        """A dot on an empty square; the corners of an occupied one."""
        color = PREMOVE if self.state.premoving else SELECTED
        for square in self.state.targets & self.rects.keys() - {self.state.hover}:
            rect = self.rects[square]
            occupied = square in self.state.pieces
            radius = self.geometry.cell * (0.56 if occupied else 0.135)
            mark = QPainterPath()
            mark.addEllipse(rect.center(), radius, radius)
            self.painter.fillPath(_outside(mark, rect) if occupied else mark, color)

    def _coordinates(self, shades: list[QColor]) -> None:
        """Over the pieces, with a rim in the square's colour, for a rook's foot fills a corner."""
        font = self.painter.font()
        font.setPixelSize(max(9, round(self.geometry.cell * 0.15)))
        font.setBold(True)
        metrics = QFontMetricsF(font)
        for square, rect in self.rects.items():
            column, row = self.geometry.place(square)
            if row < 7 and column < 7:
                continue
            file, rank = chess.square_name(square)[0], chess.square_name(square)[1]
            text = QPainterPath()
            if row == 7:
                text.addText(rect.left() + 3, rect.bottom() - metrics.descent() - 1, font, file)
            if column == 7:
                left = rect.right() - metrics.horizontalAdvance(rank) - 3
                text.addText(left, rect.top() + metrics.ascent() + 1, font, rank)
            dark = _is_dark(square)
            if square in self.state.pieces:
                rim = QPen(shades[dark], 2.5, join=Qt.PenJoinStyle.RoundJoin)
                self.painter.strokePath(text, rim)
            self.painter.fillPath(text, shades[0].lighter(108) if dark else shades[1].darker(135))

    def _pieces(self, motion: Motion) -> None:
        state = self.state
        for square, piece in motion.fading.items():
            self._piece(piece, self.geometry.rect(square), 1 - motion.progress)
        lifted = state.selected if state.dragged_to is not None else None
        for square, rect in self.rects.items():
            if square in state.pieces and square not in motion.slides:
                self._piece(state.pieces[square], rect, 0.3 if square == lifted else 1)
        for square, origin in motion.slides.items():
            start, end = self.geometry.center(origin), self.geometry.center(square)
            place = start + (end - start) * motion.progress
            self._piece(state.pieces[square], self.geometry.around(place))

    def _piece(self, piece: chess.Piece, rect: QRectF, opacity: float = 1) -> None:
        pixmap = piece_pixmap(piece.symbol(), rect.width(), self.geometry.ratio)
        self.painter.setOpacity(opacity)
        self.painter.drawPixmap(rect.topLeft(), pixmap)
        self.painter.setOpacity(1)

    def _promotion(self, promotion: Promotion) -> None:
        self.painter.fillRect(self.geometry.whole(), QColor(22, 21, 18, 165))
        for square, kind in promotion.choices().items():
            rect = self.geometry.rect(square)
            hovered = square == self.state.hover
            radius = rect.width() * (0.14 if hovered else 0.5)
            plate = QPainterPath()
            plate.addRoundedRect(rect.adjusted(1, 1, -1, -1), radius, radius)
            self.painter.fillPath(plate, QColor("#a9cdf0" if hovered else "#e4e1dc"))
            inset = round(rect.width() * 0.09)
            self._piece(
                chess.Piece(kind, promotion.color), rect.adjusted(inset, inset, -inset, -inset)
            )

    def _cursor(self) -> None:
        if self.state.cursor is not None:
            rect = self.geometry.rect(self.state.cursor)
            hole = QPainterPath()
            hole.addRoundedRect(rect.adjusted(4, 4, -4, -4), 3, 3)
            self.painter.fillPath(_outside(hole, rect), CURSOR)

    def _round_corners(self) -> None:
        if self.rects.keys() & {chess.A1, chess.A8, chess.H1, chess.H8}:
            whole = self.geometry.whole()
            corners = QPainterPath(QPointF())
            corners.addRect(whole)
            corners.addRoundedRect(whole, CORNER, CORNER)
            self.painter.fillPath(corners, QColor(colors().window))


def _is_dark(square: chess.Square) -> bool:
    return bool(chess.BB_SQUARES[square] & chess.BB_DARK_SQUARES)


def _outside(hole: QPainterPath, rect: QRectF) -> QPainterPath:
    whole = QPainterPath()
    whole.addRect(rect)
    return whole.subtracted(hole)

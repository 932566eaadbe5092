"""The game that a room's host chooses: clocks, colour, variant and position."""

import chess
from PyQt6.QtWidgets import QCheckBox, QLineEdit, QWidget

from knights.game.variant import variant_named, variant_of
from knights.pgn.positions import parse_position
from knights.text.errors import UsageError
from protocols.online.lobby import MOST_TIME, Wish
from protocols.server.room import RoomTerms
from ui.qt.club.forms import spin_box, variant_box
from ui.qt.translation import tr
from ui.qt.widgets import Segmented, column, field, frame, row


class RoomTermsForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.minutes, self.increment = spin_box(10, MOST_TIME), spin_box(5, MOST_TIME)
        self.odds = QCheckBox(tr("My friend has another clock"))
        self.their_minutes, self.their_increment = spin_box(15, MOST_TIME), spin_box(5, MOST_TIME)
        sides = {chess.WHITE: tr("White"), chess.BLACK: tr("Black"), None: tr("Either")}
        self.color = Segmented(sides, tr("Your colour"))
        self.variant = variant_box()
        self.position = QLineEdit()
        self.position.setPlaceholderText(tr("The usual one, or paste a FEN"))
        ours = row(field(tr("Minutes"), self.minutes), field(tr("Increment"), self.increment))
        theirs = row(
            field(tr("Friend's minutes"), self.their_minutes),
            field(tr("Friend's increment"), self.their_increment),
        )
        for pair in (ours, theirs):
            pair.setStretch(0, 1)
            pair.setStretch(1, 1)
        odds = frame(theirs)
        odds.hide()
        self.odds.toggled.connect(odds.setVisible)
        self.setLayout(
            column(
                field(tr("Your colour"), self.color), field(tr("Variant"), self.variant),
                field(tr("Position"), self.position), ours, self.odds, odds, spacing=12,
            )
        )  # fmt: skip

    def terms(self) -> RoomTerms:
        """Raises `UsageError`."""
        variant, fen = variant_named(self.variant.currentData()), ""
        if self.position.text().strip():
            board = parse_position(self.position.text(), variant)
            if board.is_game_over():
                raise UsageError(tr("The game is already over in that position."))
            variant, fen = variant_of(board), board.fen()
        ours = self.minutes.value(), self.increment.value()
        theirs = self.their_minutes.value(), self.their_increment.value()
        if self.odds.isChecked() and any(ours) != any(theirs):
            raise UsageError(tr("Either both of you have a clock, or neither."))
        wish = Wish(*ours, color=self.color.value, variant=variant)
        return RoomTerms(wish, theirs if self.odds.isChecked() else None, fen)

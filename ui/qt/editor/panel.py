"""The position editor's panel: pieces to place, the side to move, castling and the FEN."""

from collections.abc import Callable

import chess
from PyQt6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from knights.game.variant import VARIANTS, variant_named, variant_of
from knights.pgn.positions import parse_position
from knights.text.errors import KnightsError
from ui.qt.editor.board import EditorBoard
from ui.qt.editor.palette import Palette
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    Segmented,
    card,
    choice_box,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
)  # fmt: skip

LONGEST_FEN = 160


class EditorPanel(QWidget):
    def __init__(
        self, board: EditorBoard, done: Callable[[], object], cancel: Callable[[], object]
    ) -> None:
        super().__init__()
        self._board = board
        self.position = chess.Board()
        self.variant = choice_box({each.name: tr(each.title) for each in VARIANTS})
        self.tools = Palette(board)
        self.turn = Segmented({chess.WHITE: tr("White"), chess.BLACK: tr("Black")}, "")
        self.castling = {
            "K": QCheckBox(tr("White O-O")),
            "Q": QCheckBox(tr("White O-O-O")),
            "k": QCheckBox(tr("Black O-O")),
            "q": QCheckBox(tr("Black O-O-O")),
        }
        self.fen = QLineEdit()
        self.fen.setMaxLength(LONGEST_FEN)
        self.problem = label(role="error", wrap=True)
        self.clear = Button(tr("Empty board"), on_click=self._empty)
        self.reset = Button(tr("Starting position"), on_click=self._start_over)
        self.done = Button(tr("Use this position"), role="primary", on_click=done)
        self.cancel = Button(tr("Cancel"), on_click=cancel)

        rights = QGridLayout()
        rights.setContentsMargins(0, 0, 0, 0)
        for index, box in enumerate(self.castling.values()):
            rights.addWidget(box, *divmod(index, 2))
            box.clicked.connect(self._edit_rights)
        rules = row(field(tr("Side to move"), self.turn), field(tr("Variant"), self.variant))
        rules.setStretch(0, 1)
        rules.setStretch(1, 1)
        fields = column(
            field(tr("Drag a piece, or pick it and then its squares"), self.tools),
            row(self.reset, self.clear),
            rules,
            field(tr("Castling"), frame(rights)),
            field(tr("FEN"), self.fen),
            STRETCH,
            spacing=12,
        )
        title = label(tr("Set up a position"), "title")
        buttons = row(self.cancel, self.done)
        buttons.setStretch(0, 1)
        buttons.setStretch(1, 2)
        layout = column(title, scrolling(frame(fields)), self.problem, buttons, spacing=10)
        self.setLayout(row(card(layout, 18)))
        board.edited.connect(self._edit_pieces)
        self.variant.activated.connect(self._edit_variant)
        self.turn.chosen.connect(self._edit_rights)
        self.fen.textEdited.connect(self._edit_fen)

    def load(self, position: chess.Board) -> None:
        self._adopt(position.copy(stack=False))
        self._write_fen()

    def _empty(self) -> None:
        self.position.clear()
        self.load(self.position)

    def _start_over(self) -> None:
        self.load(variant_of(self.position).board())

    def _edit_variant(self) -> None:
        """A start position gives way to the other variant's; any other stays as it is."""
        old, variant = self.position, variant_named(self.variant.currentData())
        position = variant.board()
        if old.board_fen() != variant_of(old).board().board_fen():
            position.set_piece_map(old.piece_map())
            position.turn, position.castling_rights = old.turn, old.castling_rights
            position.castling_rights = position.clean_castling_rights()
        self.load(position)

    def _edit_pieces(self, position: chess.Board) -> None:
        self.position = position
        self._edit_rights()

    def _edit_rights(self) -> None:
        position = self.position
        position.turn = self.turn.value
        position.ep_square, position.halfmove_clock = None, 0
        wanted = "".join(letter for letter, box in self.castling.items() if box.isChecked())
        position.set_castling_fen(wanted or "-")
        position.castling_rights = position.clean_castling_rights()
        self.load(position)

    def _edit_fen(self, text: str) -> None:
        if position := self._checked(text):
            self._adopt(position)

    def _adopt(self, position: chess.Board) -> None:
        self.position = position
        self.turn.set_value(position.turn)
        self.variant.setCurrentIndex(self.variant.findData(variant_of(position).name))
        possible = position.copy()
        possible.set_castling_fen("KQkq")
        for letter, box in self.castling.items():
            box.setChecked(_may_castle(position, letter))
            box.setEnabled(_may_castle(possible, letter))
        self._board.show_setup(position)

    def _write_fen(self) -> None:
        self.fen.setText(self.position.fen())
        self.fen.setCursorPosition(0)
        self._checked(self.position.fen())

    def _checked(self, fen: str) -> chess.Board | None:
        try:
            position, problem = parse_position(fen, variant_of(self.position)), ""
        except KnightsError as error:
            position, problem = None, sentence(str(error))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.done.setEnabled(not problem)
        return position


def _may_castle(position: chess.Board, letter: str) -> bool:
    if letter in "Kk":
        return position.has_kingside_castling_rights(letter.isupper())
    return position.has_queenside_castling_rights(letter.isupper())

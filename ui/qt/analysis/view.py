"""Shows a Study, and edits it as the person asks."""

from collections.abc import Callable
from functools import cached_property, partial

import chess
from chess.pgn import Arrow, ChildNode, GameNode
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QTextCursor
from PyQt6.QtWidgets import QMenu, QStackedWidget, QTabWidget, QWidget

from knights.game import Ply
from knights.game.variant import variant_of
from knights.library.details import shown_details
from knights.library.review import MoveVerdict, Review, better_line, recorded_score
from knights.library.study import Study
from knights.text.errors import UsageError
from ui.qt.analysis.details import DetailsForm
from ui.qt.analysis.engine_panel import EnginePanel
from ui.qt.analysis.gauges import EvaluationBar
from ui.qt.analysis.notes import CommentBox, MarkBar
from ui.qt.analysis.review_panel import ReviewPanel
from ui.qt.analysis.tree_view import TreeView
from ui.qt.board.area import BoardArea
from ui.qt.board.state import Shape
from ui.qt.board.widget import BoardWidget
from ui.qt.game.move_entry import MoveEntry
from ui.qt.game.navigation import Navigation
from ui.qt.game.opening import OpeningLabel
from ui.qt.library.explorer import ExplorerPanel
from ui.qt.shell import Shell
from ui.qt.translation import key_names, tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    add_shortcut,
    card,
    column,
    frame,
    icon_button,
    row,
    rule,
    set_tip,
    splitter,
)
from ui.wording.game import UNNAMED, side
from ui.wording.moves import ply_in_words


class StudyView(QWidget):
    edited = pyqtSignal()
    retry_asked = pyqtSignal(list)  # the faulty moves
    game_chosen = pyqtSignal(int)  # in the explorer

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.study = Study()
        self.review: Review | None = None
        self._missed: chess.Move | None = None

        self.board = BoardWidget()
        self.bar = EvaluationBar()
        self.title, self.subtitle = ElidedLabel(role="heading"), ElidedLabel(role="caption")
        self.save_button = Button(tr("Save"), "adjourn", "flat")
        self.engine = EnginePanel(shell)
        self.opening = OpeningLabel()
        self.tree = TreeView()
        self.navigation = Navigation(self, self.step)
        self.reviewing = ReviewPanel()
        self.entry = MoveEntry(self.board)
        self.comment = CommentBox()
        self.marks = MarkBar(self)
        self.retry = Button(tr("Find a better move"), "hint", on_click=self._retry)
        set_tip(self.retry, tr("Play the faulty moves again (Ctrl+B)"))
        self._explorer: ExplorerPanel | None = None
        self._explorer_tab = row()
        self.tabs = QTabWidget()
        self.details_button = icon_button("edit", tr("Game details (Ctrl+I)"), self._ask_details)
        self._panels = QStackedWidget()
        self._panels.addWidget(self._panel())
        self.menu = QMenu(self)
        self.setLayout(row(BoardArea(self.board, self._panels, self.bar)))
        self.setFocusProxy(self.board)
        self._connect()

    @cached_property
    def details(self) -> DetailsForm:
        form = DetailsForm()
        form.accepted.connect(self._set_details)
        form.cancelled.connect(self._close_details)
        self._panels.addWidget(form)
        return form

    @property
    def explorer(self) -> ExplorerPanel:
        if self._explorer is None:
            self._explorer = panel = ExplorerPanel(self.shell)
            panel.move_chosen.connect(lambda move: self._play(move, Study.browse))
            panel.game_chosen.connect(self.game_chosen)
            panel.show_position(self.study.board)
            self._explorer_tab.addWidget(panel)
        return self._explorer

    async def close_explorer(self) -> None:
        if self._explorer:
            await self._explorer.shut_down()

    def show_study(self, study: Study) -> None:
        self.study = study
        self.board.cancel()
        self._panels.setCurrentIndex(0)
        # A position on its own is a problem for the side to move.
        self.board.set_orientation(chess.WHITE if study.game.variations else study.game.turn())
        self.show_tree()
        self._share_room()

    def offer(self, text: str, keys: str, action: Callable[[], object]) -> None:
        """Adds an action to the menu, with its shortcut."""
        self.menu.addAction(f"{text}\t{key_names(keys)}", action)
        add_shortcut(self, keys, action)

    def go(self, node: GameNode) -> None:
        self._travel(partial(self.study.go, node))

    def step(self, plies: int) -> None:
        self._travel(partial(self.study.step, plies))

    def keep_comment(self) -> None:
        """Takes what is typed in the box, before anything else moves or saves the study."""
        if (text := self.comment.take_change()) is not None:
            self._edit(lambda study: study.set_comment(text))

    def show_explorer(self) -> None:
        self.tabs.setCurrentIndex(1)

    def show_tree(self) -> None:
        game, tags = self.study.game, self.study.game.headers
        self.review = Review.of(game)
        names = {chess.WHITE: tags["White"], chess.BLACK: tags["Black"]}
        named = any(name != "?" for name in names.values())
        for color, name in names.items():
            names[color] = (tr(name) if name in UNNAMED else name) if named else side(color)
        self.title.setText(" – ".join(names.values()) if named else tr("Analysis"))
        details = map(shown_details(tags).get, ("Event", "Site", "Date"))
        self.subtitle.setText(" · ".join(filter(None, details)))
        self.subtitle.setVisible(bool(self.subtitle.text()))
        self.tree.show_game(game)
        self.reviewing.show_review(self.review, names)
        self.reviewing.start.setEnabled(bool(game.variations))
        self.retry.setVisible(bool(self._faults()))
        self._show_position()

    def _connect(self) -> None:
        self.board.moved.connect(self._play)
        self.board.stepped.connect(self.step)
        self.board.drawn_changed.connect(self._keep_arrows)
        self.board.flipped.connect(lambda: self.bar.set_orientation(self.board.state.orientation))
        self.engine.chosen.connect(self._play)
        self.engine.changed.connect(self._show_opinion)
        self.tree.chosen.connect(self.go)
        self.tree.menu_asked.connect(self.menu.popup)
        self.reviewing.graph.chosen.connect(self._go_along_main_line)
        self.reviewing.fault_asked.connect(self._go_to_fault)
        self.comment.left.connect(self.keep_comment)
        self.comment.escaped.connect(self.board.setFocus)
        self.marks.chosen.connect(lambda nag: self._edit(lambda study: study.toggle_mark(nag)))
        add_shortcut(self, "Ctrl+B", self._retry)
        add_shortcut(self, "Ctrl+F", self.board.flip)
        add_shortcut(self, "Ctrl+E", self.engine.switch.toggle)
        add_shortcut(self, "Alt+Up", partial(self._switch_line, -1))
        self.offer(tr("Next variation"), "Alt+Down", partial(self._switch_line, 1))
        self.offer(tr("Play the engine's move"), "Ctrl+Return", self.engine.play_line)
        self.offer(tr("Comment on this move"), "Ctrl+M", self._write_comment)
        self.offer(tr("Game details"), "Ctrl+I", self._ask_details)
        self.offer(tr("Explorer"), "Ctrl+L", self._toggle_explorer)
        self.offer(tr("Promote this variation"), "Ctrl+Up", partial(self._edit, Study.promote))
        self.offer(tr("Delete from this move"), "Del", partial(self._edit, Study.delete))
        self.offer(tr("Undo the last change"), "Ctrl+Z", partial(self._edit, Study.undo))
        self.menu.addSeparator()

    def _write_comment(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.comment.setFocus()
        self.comment.moveCursor(QTextCursor.MoveOperation.End)

    def _toggle_explorer(self) -> None:
        self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())

    def _follow_tab(self) -> None:
        self.explorer.setVisible(bool(self.tabs.currentIndex()))  # Hidden, it asks for no room.
        self._share_room()

    def _share_room(self) -> None:
        """Notes take what they need, and the explorer the larger share."""
        for place in range(self.tabs.count()):
            if (tab := self.tabs.widget(place)) and (layout := tab.layout()) is not None:
                layout.activate()  # Its least height may just have shrunk.
        self.tabs.updateGeometry()
        self._split.setSizes([3500, 6500] if self.tabs.currentIndex() else [10_000, 1])

    def _ask_details(self) -> None:
        self.keep_comment()
        today = {"Date": date} if (date := self.study.missing_details().get("Date")) else {}
        self.details.edit(shown_details({**self.study.game.headers, **today}))
        self._panels.setCurrentWidget(self.details)
        self.details.setFocus()

    def _set_details(self, typed: dict[str, str]) -> None:
        try:
            if typed:
                self._edit(lambda study: study.set_details(typed))
        except UsageError as error:
            self.details.refuse(error)
        else:
            self._close_details()

    def _close_details(self) -> None:
        self._panels.setCurrentIndex(0)
        self.board.setFocus()

    def _faults(self) -> list[ChildNode]:
        """From the current move if it is one, and then that side's; else of the side below."""
        faults = [move for move in self.review.moves if move.verdict] if self.review else []
        for place, fault in enumerate(faults):
            if fault.node is self.study.node:
                return [move.node for move in faults[place:] if move.color == fault.color]
        below = [move for move in faults if move.color == self.board.state.orientation]
        return [move.node for move in below or faults]

    def _retry(self) -> None:
        self.keep_comment()
        if faults := self._faults():
            self.retry_asked.emit(faults)

    def _travel(self, move_about: Callable[[], None]) -> None:
        self.keep_comment()
        move_about()
        self._show_position()
        self._announce()

    def _edit(self, change: Callable[[Study], object]) -> None:
        self.keep_comment()
        change(self.study)
        self.show_tree()
        self.edited.emit()

    def _play(
        self, move: chess.Move, add: Callable[[Study, chess.Move], object] = Study.play
    ) -> None:
        if self.study.node.has_variation(move):
            self.go(self.study.node.variation(move))
        else:
            self._edit(lambda study: add(study, move))
            self._announce()

    def _switch_line(self, places: int) -> None:
        self._travel(partial(self.study.switch_line, places))

    def _keep_arrows(self) -> None:
        arrows = [Arrow(tail, head, color=color) for tail, head, color in self.board.drawn]
        self._edit(lambda study: study.set_arrows(arrows))

    def _go_along_main_line(self, plies: int) -> None:
        self.go([self.study.game, *self.study.game.mainline()][plies])

    def _go_to_fault(self, color: chess.Color, verdict: MoveVerdict) -> None:
        if self.review and (faults := self.review.faults(color, verdict)):
            later = (node for node in faults if node.ply() > self.study.node.ply())
            self.go(next(later, faults[0]))

    def _show_position(self) -> None:
        node, board = self.study.node, self.study.board
        self.board.show_position(board, chess.COLORS)
        self.board.set_drawn(Shape(arrow.tail, arrow.head, arrow.color) for arrow in node.arrows())
        self.tree.mark(node)
        self.navigation.allow(back=node.parent is not None, forward=bool(node.variations))
        self.opening.show_position(board, tr(variant_of(board).title))
        self.reviewing.graph.mark(len(board.move_stack) if node.is_mainline() else None)
        self.comment.show_comment(self.study.comment)
        self.marks.show_node(node)
        if self._explorer:
            self._explorer.show_position(board)
        self._missed = self._missed_move()
        self.engine.show_position(board)
        self._show_opinion()

    def _show_opinion(self) -> None:
        score = self.engine.white_score
        if score is None and self.isEnabled():
            score = recorded_score(self.study.node)
        if score is not None or not self.engine.running:  # Else the engine is about to say.
            self.bar.show_score(score)
        best = self.engine.lines[0].first if self.engine.lines else None
        arrows = ((self._missed, "green"), (best, "blue"))
        self.board.set_shapes(
            Shape(move.from_square, move.to_square, color) for move, color in arrows if move
        )

    def _missed_move(self) -> chess.Move | None:
        node = self.study.node
        if not (self.review and isinstance(node, ChildNode)):
            return None
        before = self.study.board.copy(stack=1)
        before.pop()
        return next(iter(better_line(node, before)), None)

    def _announce(self) -> None:
        node = self.study.node
        if isinstance(node, ChildNode) and node.move:
            words = ply_in_words(Ply(node.move, node.san(), not node.turn()))
            self.shell.announce(f"{words}. {self.study.comment}".strip())

    def _panel(self) -> QWidget:
        more = icon_button("more", tr("More"))
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        flip = icon_button("flip", tr("Flip the board (Ctrl+F)"), self.board.flip)
        tools = row(flip, self.navigation, more, spacing=0)
        tools.setStretch(1, 1)
        self.opening.setContentsMargins(8, 2, 8, 2)
        inside = column(
            self.opening, rule(), self.engine, rule(), self.tree, rule(), tools, spacing=4
        )
        inside.setStretchFactor(self.tree, 1)
        heading = row(
            column(self.title, self.subtitle, spacing=1),
            self.details_button,
            self.save_button,
            spacing=2,
        )
        heading.setStretch(0, 1)
        heading.setContentsMargins(4, 0, 0, 0)
        notes = column(
            self.reviewing, row(self.marks, STRETCH, self.retry), self.comment, spacing=4
        )
        notes.setContentsMargins(0, 6, 0, 0)
        notes.setStretchFactor(self.comment, 1)
        self._explorer_tab.setContentsMargins(0, 6, 0, 0)
        self.tabs.addTab(frame(notes), tr("Notes"))
        self.tabs.addTab(frame(self._explorer_tab), tr("Explorer"))
        self.tabs.setCornerWidget(frame(row(self.entry)), Qt.Corner.TopRightCorner)
        self.entry.setFixedWidth(11 * self.fontMetrics().height())
        self._split = splitter(card(inside, 8), self.tabs, vertical=True)
        self._split.setHandleWidth(6)
        self._split.setSizes([10_000, 1])
        self.tabs.currentChanged.connect(self._follow_tab)
        layout = column(heading, self._split, spacing=6)
        layout.setStretch(1, 1)
        return frame(layout)

"""A match's boards, each with its engines' clocks, scores and lines."""

from collections.abc import Sequence

import chess
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QWidget

from knights.game.thought import Thought, score_text, white_score
from knights.game.variant import variant_named
from knights.match.live import LiveGame, LiveSide
from knights.text.printable import printable
from ui.qt.board.widget import BoardWidget
from ui.qt.translation import tr
from ui.qt.widgets import ElidedLabel, column, label, row
from ui.wording.game import clock_face
from ui.wording.moves import shown_move

MOST_BOARDS = 9
_SMALLEST = 160
_GAP = 12
_LONGEST_LINE = 200  # Characters of an engine's line that are read.


class SideBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.clock = ElidedLabel(), label()
        self.line = ElidedLabel(role="caption")
        top = row(self.name, self.clock)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.line, spacing=0))
        self._shown: object = None

    def show_side(self, side: LiveSide, position: chess.Board) -> None:
        self.name.setText(printable(side.name))
        self.clock.setText("" if side.clock is None else clock_face(max(0.0, side.clock)))
        if side.search != self._shown or not side.search:
            self._shown = side.search
            self.line.setText(_search_in_words(side, position))


def _search_in_words(side: LiveSide, position: chess.Board) -> str:
    """The score is from White's side, as in analysis."""
    if not (search := side.search):
        return ""
    board = position.copy()
    while len(board.move_stack) > search.ply:
        board.pop()
    thought = Thought(search.score, search.depth, variation=search.line[:_LONGEST_LINE])
    line = shown_move(board.variation_san(thought.moves(board)))
    return f"{score_text(white_score(thought, board))}/{search.depth}  {line}"


class MatchBoard(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.game: LiveGame | None = None
        self.position = chess.Board()
        self.board = BoardWidget()
        self.board.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.black, self.white = SideBar(), SideBar()
        layout = column(self.black, self.board, self.white, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_game(self, game: LiveGame) -> None:
        before, self.game = self.game, game
        if game == before:
            return
        played = before.moves if before else []
        goes_on = before and (before.start, before.variant) == (game.start, game.variant)
        if not goes_on or game.moves[: len(played)] != played:
            self.position, played = variant_named(game.variant).board(game.start), []
        for move in game.moves[len(played) :]:
            self.position.push(chess.Move.from_uci(move))
        self.board.show_position(self.position)
        self.board.setAccessibleName(tr("Game {number}").format(number=game.number))
        self.white.show_side(game.white, self.position)
        self.black.show_side(game.black, self.position)


class BoardGrid(QWidget):
    """As many boards as there is room for. A game keeps its place while it lasts."""

    def __init__(self) -> None:
        super().__init__()
        self.boards: list[MatchBoard] = []
        self.note = label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self.note))
        self.setMinimumWidth(2 * _SMALLEST + _GAP)
        self._bars = 2 * (SideBar().sizeHint().height() + 2)

    def show_games(self, games: Sequence[LiveGame], note: str = "") -> None:
        count = min(len(games), MOST_BOARDS)
        while count > 1 and self._best_fit(count)[0] < _SMALLEST:
            count -= 1
        for board in self.boards[count:]:
            board.hide()
            board.deleteLater()
        self.boards[count:] = [MatchBoard(self) for _new in range(count - len(self.boards))]
        waiting = {game.number: game for game in games}
        own = [board.game and waiting.pop(board.game.number, None) for board in self.boards]
        for board, game in zip(self.boards, own, strict=True):
            board.show_game(game or waiting.pop(min(waiting)))
        self.note.setText(note)
        self.note.setVisible(not games)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _best_fit(self, count: int) -> tuple[int, int]:
        """The side of the largest boards, and the number of columns that gives it."""

        def side(columns: int) -> int:
            rows = -(-count // columns)
            high = (self.height() + _GAP) // rows - _GAP - self._bars
            return min((self.width() + _GAP) // columns - _GAP, high) // 8 * 8

        return max((side(columns), columns) for columns in range(1, count + 1))

    def _arrange(self) -> None:
        if not self.boards:
            return
        side, columns = self._best_fit(len(self.boards))
        left = (self.width() + _GAP - columns * (side + _GAP)) // 2
        for place, board in enumerate(self.boards):
            down, across = divmod(place, columns)
            top = down * (side + self._bars + _GAP)
            board.setGeometry(left + across * (side + _GAP), top, side, side + self._bars)
            board.show()

"""All of a round's boards at a glance."""

from contextlib import suppress

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QGridLayout, QWidget

from knights.game.variant import STANDARD, Variant
from knights.lobby.news import BoardNews
from protocols.fics.club import ClubMirror
from ui.qt.board.widget import BoardWidget
from ui.qt.translation import tr
from ui.qt.widgets import Button, ElidedLabel, column, label

SIDE = 160
GAP = 12
MOST_SHOWN = 128  # Those of the largest tournament.


class SmallBoard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.news: BoardNews | None = None
        self.board = BoardWidget()
        self.board.setFixedSize(SIDE, SIDE)
        self.board.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.board.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.black, self.white = ElidedLabel(), ElidedLabel()
        self.watch = Button(tr("Watch"))
        self.setFixedWidth(SIDE)
        self.setLayout(column(self.black, self.board, self.white, self.watch, spacing=3))

    def show_news(self, news: BoardNews, variant: Variant, club: ClubMirror) -> None:
        white, black = club.name_of(news.white), club.name_of(news.black)
        self.white.setText(white)
        self.black.setText(black)
        self.watch.setAccessibleDescription(f"{white} – {black}")
        self.watch.setEnabled(club.handle not in (news.white, news.black))
        if news != self.news:
            self.news = news
            with suppress(ValueError):  # The server's fault. The last position stays.
                self.board.show_position(variant.board(news.fen))


class BoardWall(QWidget):
    chosen = pyqtSignal(int)  # A game's number.

    def __init__(self) -> None:
        super().__init__()
        self.boards: list[SmallBoard] = []
        self._empty = label(tr("No game is on."), "muted")
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
        layout = column(self._empty, self._grid, None)
        self.setLayout(layout)
        self.setMinimumWidth(SIDE)

    def show_games(self, games: list[BoardNews], variant: Variant | None, club: ClubMirror) -> None:
        games = sorted(games, key=lambda game: game.number)[:MOST_SHOWN]
        before = len(self.boards)
        while len(self.boards) > len(games):
            self._grid.removeWidget(self.boards[-1])
            self.boards.pop().deleteLater()
        while len(self.boards) < len(games):
            self.boards.append(self._new_board())
        for board, game in zip(self.boards, games, strict=True):
            board.show_news(game, variant or STANDARD, club)
        self._empty.setVisible(not games)
        if len(games) != before:
            self._arrange()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _new_board(self) -> SmallBoard:
        board = SmallBoard()
        board.watch.clicked.connect(
            lambda: self.chosen.emit(board.news.number) if board.news else None
        )
        return board

    def _arrange(self) -> None:
        columns = max(1, (self.width() + GAP) // (SIDE + GAP))
        for index, board in enumerate(self.boards):
            self._grid.addWidget(board, *divmod(index, columns))

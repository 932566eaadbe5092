"""The seeks to answer and the games to watch."""

from operator import attrgetter

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QStackedWidget, QWidget

from knights.text.language import ngettext
from protocols.online.client import AnyClient
from protocols.online.events import Status
from protocols.online.lobby import GameInProgress, OnlineSeek, OnlineTerms
from protocols.online.session import Capability
from ui.qt.listing import Column, Listing
from ui.qt.online.seek_graph import SeekGraph, duration
from ui.qt.theme import scale
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, column, frame, label, row
from ui.wording.online import kind_in_words, player_in_words, time_in_words

REFRESH_MS = 150
WIDTH_FOR_GRAPH = 780  # In less, the graph would leave the table no room for the names.
WIDTH_FOR_WANTS = 520
_WANTS = 4  # The column of the colour that a seeker wants.


class Finder(QWidget):
    def __init__(self, client: AnyClient) -> None:
        super().__init__()
        self._client = client
        self.view = Segmented({0: tr("Seeks"), 1: tr("Games")}, tr("Lobby"))
        self.view.setFixedWidth(round(190 * scale()))
        if Capability.WATCHING not in client.capabilities:
            self.view.hide()
        self.count = label(role="muted")
        self.reload = Button(tr("Refresh"), on_click=lambda: client.session.list_games())
        self.go = Button("", role="primary", on_click=lambda: self._shown().choose())
        self.seeks: Listing[OnlineSeek] = Listing(
            tr("Seeks"), _seek_columns(), 2, tr("Nobody is seeking a game. Post a seek.")
        )
        self.games: Listing[GameInProgress] = Listing(
            tr("Games"), _game_columns(), 0, tr("No games are being played.")
        )
        self.graph = SeekGraph()
        self._stack = QStackedWidget()
        both = row(self.seeks, self.graph, spacing=12)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        self._stack.addWidget(frame(both))
        self._stack.addWidget(self.games)
        bar = row(self.view, self.count, STRETCH, self.reload, self.go, spacing=12)
        self.setLayout(row(card(column(bar, self._stack))))
        self.setFocusProxy(self.seeks)

        # However fast the seeks change, the table and then the graph follow at this pace.
        self._pace, self._graph_turn = self._timer(REFRESH_MS), self._timer(REFRESH_MS // 2)
        self._pace.timeout.connect(self._refresh)
        self._graph_turn.timeout.connect(lambda: self.graph.show_seeks(self.seeks.rows.items))
        self.view.chosen.connect(self._switch)
        self.seeks.picked.connect(self._show_choice)
        self.games.picked.connect(self._show_choice)
        self.graph.picked.connect(self.seeks.pick)
        self.seeks.chosen.connect(self._play)
        self.graph.chosen.connect(self._play)
        self.games.chosen.connect(lambda game: client.session.observe(game.id))
        self._switch()

    def changed(self) -> None:
        if not self._pace.isActive() and self.isVisible():
            self._pace.start()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.graph.setVisible(self.width() >= WIDTH_FOR_GRAPH * scale())
        self.seeks.setColumnHidden(_WANTS, self.width() < WIDTH_FOR_WANTS * scale())

    def _timer(self, milliseconds: int) -> QTimer:
        timer = QTimer(self)
        timer.setSingleShot(True)
        timer.setInterval(milliseconds)
        return timer

    def _shown(self) -> "Listing[OnlineSeek] | Listing[GameInProgress]":
        return self.games if self.view.value else self.seeks

    def _switch(self) -> None:
        self._stack.setCurrentIndex(self.view.value)
        self.reload.setVisible(bool(self.view.value))
        self._refresh()
        if self.view.value:
            self._client.session.list_games()

    def _refresh(self) -> None:
        lobby = self._client.session.lobby if self._client.status is Status.ONLINE else None
        if self.view.value:
            games = list(lobby.games.values()) if lobby else []
            self.games.show_items(games)
            self.count.setText(tr("Games: {count}").format(count=len(games)))
        else:
            offered = list(lobby.seeks.values()) if lobby else []
            playable = [seek for seek in offered if seek.terms.variant]
            self.seeks.show_items(playable)
            self._graph_turn.start()
            words = tr("Seeks: {count}")
            if others := len(offered) - len(playable):
                words = ngettext(
                    "Seeks: {count}, and {others} for another variant",
                    "Seeks: {count}, and {others} for other variants",
                    others,
                )
            self.count.setText(words.format(count=len(playable), others=others))
        self._show_choice()

    def _show_choice(self) -> None:
        seek = self.seeks.current
        self.graph.mark(seek)
        answer = tr("Withdraw") if seek and seek.own else tr("Play")
        self.go.setText(tr("Watch") if self.view.value else answer)
        self.go.setEnabled(self._shown().current is not None)

    def _play(self, seek: OnlineSeek) -> None:
        if seek.own:
            self._client.session.unseek()
        else:
            self._client.session.play(seek)


def _seeker(seek: OnlineSeek) -> str:
    if seek.own:
        return tr("{name} (you)").format(name=seek.name)
    return f"{seek.name} (C)" if seek.computer else seek.name


def _kind(terms: OnlineTerms) -> str:
    kind = sentence(kind_in_words(terms))
    return tr("{kind}, rated").format(kind=kind) if terms.rated else kind


def _color(seek: OnlineSeek) -> str:
    return "" if seek.color is None else tr("White") if seek.color else tr("Black")


def _seek_columns() -> list[Column]:
    return [
        Column(tr("Player"), 0, _seeker, lambda seek: seek.name.lower()),
        Column(tr("Rating"), 66, lambda s: str(s.rating or "–"), lambda s: -(s.rating or 0)),
        Column(tr("Time"), 78, lambda s: time_in_words(s.terms), lambda s: duration(s.terms)),
        Column(tr("Game"), 136, lambda s: _kind(s.terms), attrgetter("terms.category")),
        Column(tr("Wants"), 64, _color, lambda seek: 2 if seek.color is None else seek.color),
    ]


def _game_columns() -> list[Column]:
    def white(game: GameInProgress) -> str:
        return player_in_words(game.white, game.white_rating)

    def black(game: GameInProgress) -> str:
        return player_in_words(game.black, game.black_rating)

    return [
        Column(tr("White"), 0, white, lambda game: -(game.white_rating or 0)),
        Column(tr("Black"), 0, black, lambda game: -(game.black_rating or 0)),
        Column(tr("Time"), 90, lambda g: time_in_words(g.terms), lambda g: duration(g.terms)),
        Column(tr("Game"), 150, lambda g: _kind(g.terms), lambda g: g.terms.category),
    ]

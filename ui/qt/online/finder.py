"""The seeks to answer and the games to watch."""

from operator import attrgetter

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QStackedWidget, QWidget

from protocols.fics.events import Status
from protocols.fics.wire.messages import Pairing, SeekNotice, ServerTerms, TitleBits
from protocols.fics.wire.variants import is_playable
from protocols.fics.wording import kind_in_words, player_in_words, time_in_words
from protocols.hosting.fics import FicsClient
from ui.qt.online.listing import Column, Listing
from ui.qt.online.seek_graph import SeekGraph, duration
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, column, frame, label, row

REFRESH_MS = 150
Game = tuple[int, Pairing]


class Finder(QWidget):
    def __init__(self, client: FicsClient) -> None:
        super().__init__()
        self._client = client
        self.view = Segmented({0: tr("Seeks"), 1: tr("Games")}, tr("Lobby"))
        self.view.setFixedWidth(190)
        self.count = label(role="muted")
        self.reload = Button(tr("Refresh"), on_click=lambda: client.session.list_games())
        self.go = Button("", role="primary", on_click=lambda: self._shown().choose())
        self.seeks: Listing[SeekNotice] = Listing(
            tr("Seeks"), _seek_columns(), 2, tr("Nobody is seeking a game. Post a seek.")
        )
        self.games: Listing[Game] = Listing(
            tr("Games"), _game_columns(), 0, tr("No games are being played.")
        )
        self.graph = SeekGraph()
        self._known_games: dict[int, Game] = {}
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
        self.games.chosen.connect(lambda game: client.session.observe(game[0]))
        self._switch()

    def changed(self) -> None:
        if not self._pace.isActive() and self.isVisible():
            self._pace.start()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def _timer(self, milliseconds: int) -> QTimer:
        timer = QTimer(self)
        timer.setSingleShot(True)
        timer.setInterval(milliseconds)
        return timer

    def _shown(self) -> "Listing[SeekNotice] | Listing[Game]":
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
            # The same tuple for the same game, since a selection follows its item by identity.
            listed = lobby.games.items() if lobby else ()
            known = self._known_games
            self._known_games = {g[0]: known[g[0]] if known.get(g[0]) == g else g for g in listed}
            self.games.show_items(list(self._known_games.values()))
            self.count.setText(tr("Games: {count}").format(count=len(self._known_games)))
        else:
            offered = list(lobby.seeks.values()) if lobby else []
            playable = [seek for seek in offered if is_playable(seek.terms.category)]
            self.seeks.show_items(playable)
            self._graph_turn.start()
            words = tr("Seeks: {count}").format(count=len(playable))
            if others := len(offered) - len(playable):
                words += tr(", and {count} for other variants").format(count=others)
            self.count.setText(words)
        self._show_choice()

    def _show_choice(self) -> None:
        seek = self.seeks.current
        self.graph.mark(seek)
        answer = tr("Withdraw") if seek and seek.own else tr("Play")
        self.go.setText(tr("Watch") if self.view.value else answer)
        self.go.setEnabled(self._shown().current is not None)

    def _play(self, seek: SeekNotice) -> None:
        if seek.own:
            self._client.session.unseek()
        else:
            self._client.session.play(seek)


def _seeker(seek: SeekNotice) -> str:
    if seek.own:
        return tr("{name} (you)").format(name=seek.name)
    return f"{seek.name} (C)" if seek.titles & TitleBits.COMPUTER else seek.name


def _kind(terms: ServerTerms) -> str:
    kind = sentence(tr(kind_in_words(terms)))
    return tr("{kind}, rated").format(kind=kind) if terms.rated else kind


def _color(seek: SeekNotice) -> str:
    return "" if seek.color is None else tr("White") if seek.color else tr("Black")


def _seek_columns() -> list[Column]:
    return [
        Column(tr("Player"), 0, _seeker, lambda seek: seek.name.lower()),
        Column(tr("Rating"), 66, lambda s: str(s.rating or "–"), lambda s: -(s.rating or 0)),
        Column(tr("Time"), 78, lambda s: tr(time_in_words(s.terms)), lambda s: duration(s.terms)),
        Column(tr("Game"), 136, lambda s: _kind(s.terms), attrgetter("terms.category")),
        Column(tr("Wants"), 64, _color, lambda seek: 2 if seek.color is None else seek.color),
    ]


def _game_columns() -> list[Column]:
    def white(game: Game) -> str:
        return player_in_words(game[1].first, game[1].first_rating)

    def black(game: Game) -> str:
        return player_in_words(game[1].second, game[1].second_rating)

    return [
        Column(tr("White"), 0, white, lambda game: -(game[1].first_rating or 0)),
        Column(tr("Black"), 0, black, lambda game: -(game[1].second_rating or 0)),
        Column(
            tr("Time"), 90, lambda g: tr(time_in_words(g[1].terms)), lambda g: duration(g[1].terms)
        ),
        Column(tr("Game"), 150, lambda g: _kind(g[1].terms), lambda g: g[1].terms.category),
    ]

"""The Tournaments tab, which appears once a server turns out to be a Knights server."""

from pathlib import Path

from PyQt6 import sip
from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFileDialog, QStackedLayout, QTabWidget, QWidget

from knights.files.replace import replacing
from knights.game.variant import find_variant
from knights.lobby import news
from knights.lobby.export import EXPORTS
from knights.text.errors import KnightsError
from knights.tournament.tournament import Phase, System
from protocols.hosting.fics import FicsClient
from protocols.online.client import AnyClient
from protocols.online.game import OnlineGame
from ui.qt.club.boards import BoardWall
from ui.qt.club.companion import Companion
from ui.qt.club.desk import DirectorDesk
from ui.qt.club.forms import AccountForm, TournamentForm, refill
from ui.qt.club.tables import pairing_table, standing_table
from ui.qt.club.words import summary, what_next
from ui.qt.game.view import GameView
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    Segmented,
    choice_box,
    column,
    frame,
    label,
    row,
    scrolling,
    set_role,
)

REFRESH_MS = 50
DESK_WIDTH = 244


def club_pane(shell: Shell, client: AnyClient, tabs: QTabWidget) -> "ClubPane | None":
    return ClubPane(shell, client, tabs) if isinstance(client, FicsClient) else None


class ClubPane(QWidget):
    terms_changed = pyqtSignal()  # There are more variants to ask for, or rated games.

    def __init__(self, shell: Shell, client: FicsClient, tabs: QTabWidget) -> None:
        super().__init__(tabs)
        self.hide()
        self._shell, self._client, self._club, self._tabs = shell, client, client.club, tabs
        self.companions: dict[GameView, Companion] = {}
        self._known: dict[str, news.TournamentNews] = {}
        self._wanted = ""  # A tournament to show as soon as the server has it.
        self._followed = ""
        self.choice = choice_box({})
        self.choice.setAccessibleName(tr("Tournament"))
        self.choice.currentIndexChanged.connect(self._chosen)
        self.join = Button(tr("Join"), role="primary", on_click=lambda: self._ask("join"))
        self.leave = Button(tr("Withdraw"), on_click=self._withdraw)
        self.new = Button(tr("New…"), on_click=lambda: self._open(self.form))
        self.account = Button(tr("Account…"), on_click=lambda: self._open(self.account_form))
        self.save = Button(tr("Save…"), on_click=self._ask_where)
        self.summary = label(role="muted", wrap=True)
        self.next, self.announcement = label(wrap=True), label(role="heading", wrap=True)
        self.view = Segmented({False: tr("Tables"), True: tr("Boards")}, tr("View"))
        self.view.chosen.connect(self.refresh)
        self.pairings, self.standings = pairing_table(self._club), standing_table()
        self.pairings.picked.connect(self._show_desk)
        self.pairings.chosen.connect(self._watch_pairing)
        self.wall, self.desk = BoardWall(), DirectorDesk(self._club)
        self.wall.chosen.connect(lambda number: client.session.observe(number))
        self.form = TournamentForm(client, self._form_done)
        self.account_form = AccountForm(client, self._form_done)
        self._leaving = ""  # The tournament for which Withdraw has been pressed once.
        self._lay_out()
        self._pace = QTimer(self)
        self._pace.setSingleShot(True)
        self._pace.timeout.connect(self.refresh)
        self._club.watchers.append(self._hear)

    @property
    def shown(self) -> news.TournamentNews | None:
        return self._club.tournament(self.choice.currentData() or "")

    def accompany(self, view: GameView, game: OnlineGame) -> None:
        """Call it for each game that is shown."""
        if not self._club.known:
            return
        if view not in self.companions:
            self.companions[view] = Companion(self._club, view, self._come_forward)
        self.companions[view].follow(game)

    def refresh(self) -> None:
        self._note_changes()
        events = self._club.all(news.TournamentNews)[::-1]
        events.sort(key=lambda each: each.stage is Phase.FINISHED)
        refill(self.choice, {each.name: each.name for each in events})
        if (wanted := self.choice.findData(self._wanted)) >= 0:
            self._wanted = ""
            self.choice.setCurrentIndex(wanted)
        if (event := self.shown) and event.name != self._followed and self._club.online:
            self._followed = event.name
            self._club.ask("follow", event.name)
        for companion in self._live_companions():
            companion.refresh()
        if self.isVisible():
            self._show_event(self.shown)

    def save_standings(self, path: Path) -> None:
        """As CSV if the file's name says so, and else as a page."""
        event = self.shown
        assert event
        export = EXPORTS.get(path.suffix.lower(), EXPORTS[".html"])
        try:
            with replacing(path) as file:
                file.write(export(event.name, self._club.standings(event.name)))
        except OSError as error:
            words = tr("Cannot write {path}: {cause}")
            raise KnightsError(words.format(path=path, cause=error.strerror)) from error
        self._shell.notify(tr("Saved {path}").format(path=path))

    def showEvent(self, event: QShowEvent | None) -> None:
        self.refresh()

    def _hear(self, record: news.News) -> None:
        if sip.isdeleted(self):
            return
        if isinstance(record, news.ClubNews):
            self._followed = ""
            if self._tabs.indexOf(self) < 0:
                self._tabs.insertTab(1, self, tr("Tournaments"))
            self.terms_changed.emit()
            if record.director and self._tabs.currentIndex() == 0:  # What a club meets for.
                self._tabs.setCurrentWidget(self)
        elif isinstance(record, news.MemberNews) and record.handle == self._club.handle:
            self.terms_changed.emit()
        elif isinstance(record, news.RatingNews):
            for companion in self._live_companions():
                companion.rated(record)
        if not self._pace.isActive():
            self._pace.start(REFRESH_MS)

    def _live_companions(self) -> list[Companion]:
        self.companions = {
            view: it for view, it in self.companions.items() if not sip.isdeleted(it)
        }
        return list(self.companions.values())

    def _note_changes(self) -> None:
        club, before = self._club, self._known
        if not club.online:
            return
        self._known = {each.name: each for each in club.all(news.TournamentNews)}
        own = club.own_tournament
        for event in self._known.values():
            earlier = before.get(event.name)
            if not earlier and event.stage is not Phase.FINISHED:
                self._announce_new(event)
            is_news = earlier and event.announcement not in ("", earlier.announcement)
            if is_news and (event == own or club.club_director):
                self._shell.announce(event.announcement)

    def _announce_new(self, event: news.TournamentNews) -> None:
        game = self._client.session.game
        if not self._wanted and (not self.shown or self.shown.stage is Phase.FINISHED):
            self._wanted = event.name
        if not (game and game.live) and not self._club.directs(event):
            if event.stage is Phase.OPEN:
                words = tr("{name} is open for entries: see Tournaments")
            else:
                words = tr("{name} is on: see Tournaments")
            self._shell.notify(words.format(name=event.name))

    def _chosen(self) -> None:
        self._leaving = ""
        self.refresh()

    def _show_event(self, event: news.TournamentNews | None) -> None:
        club = self._club
        self.new.setVisible(club.may_create)
        self.form.rated.setVisible(bool(club.club_director))
        self.account.setVisible(club.online and self._client.session.guest)
        for widget in (self.choice, self.save, self.view, self._body):
            widget.setVisible(event is not None)
        self._blank.setVisible(event is None)
        self.summary.setText(summary(event) if event else tr("No tournament is on yet."))
        self.announcement.setText(event.announcement if event else "")
        self.next.setText(what_next(club, event) if event else "")
        for line in (self.announcement, self.next):
            line.setVisible(bool(line.text()))
        self._show_entry(event)
        if event:
            self._show_tables(event)
            self._show_desk()

    def _show_entry(self, event: news.TournamentNews | None) -> None:
        if not event or event.stage is Phase.FINISHED:
            self.join.hide()
            self.leave.hide()
            return
        club = self._club
        own = club.own_standing(event.name)
        entered = bool(own and not own.withdrawn)
        applied = any(it.handle == club.handle for it in club.all(news.ApplicantNews, event.name))
        admits = event.stage is Phase.OPEN or event.system is System.SWISS or own is not None
        self.join.setVisible(admits and not (entered or applied))
        set_role(self.join, "" if club.directs(event) else "primary")  # A director's is Start.
        self.leave.setVisible(entered or applied)
        self.leave.setText(tr("Really withdraw?") if self._leaving else tr("Withdraw"))

    def _show_tables(self, event: news.TournamentNews) -> None:
        club, picked = self._club, self.pairings.current
        self._tables.setVisible(not self.view.value)
        self._boards.setVisible(self.view.value)
        pairings = club.pairings(event.name)
        self.pairings.show_items(pairings)
        self.pairings.pick(next((it for it in pairings if picked and it.key == picked.key), None))
        self.standings.show_items(club.standings(event.name))
        if self.view.value:
            games = club.all(news.BoardNews, event.name)
            self.wall.show_games(games, find_variant(event.variant), club)

    def _show_desk(self) -> None:
        event = self.shown
        self._side.setVisible(bool(event and self._club.directs(event)))
        if event and self._club.directs(event):
            self.desk.show_event(event, self.pairings.current)

    def _ask(self, action: str) -> None:
        self._club.ask(action, self.choice.currentData())

    def _withdraw(self) -> None:
        """Once play has begun it loses games, so it takes a second press."""
        event = self.shown
        if event and event.stage is Phase.RUNNING and not self._leaving:
            self._leaving = event.name
        else:
            self._leaving = ""
            self._ask("leave")
        self.refresh()

    def _watch_pairing(self, pairing: news.PairingNews) -> None:
        if pairing.score is None:
            self._client.session.observe(pairing.white)

    def _come_forward(self) -> None:
        own = self._club.own_tournament
        self._wanted = own.name if own else ""
        self._tabs.setCurrentWidget(self)

    def _open(self, form: QWidget) -> None:
        self._stack.setCurrentWidget(form)
        form.setFocus()

    def _form_done(self, created: str) -> None:
        self._wanted = created
        self._stack.setCurrentIndex(0)
        self.refresh()

    def _ask_where(self) -> None:
        dialog = QFileDialog(self, tr("Save the standings"))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        kinds = {tr("Web page (*.html)"): "html", tr("Spreadsheet (*.csv)"): "csv"}
        dialog.setNameFilters(kinds)
        dialog.setDefaultSuffix("html")
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.selectFile(self.choice.currentData())
        dialog.fileSelected.connect(lambda name: self.save_standings(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _lay_out(self) -> None:
        self._tables = frame(column(self.standings, self.pairings))
        self._boards, self._side = scrolling(self.wall), scrolling(self.desk)
        self._side.setFixedWidth(DESK_WIDTH)
        self._blank = frame(column(STRETCH))
        top = row(self.choice, self.join, self.leave, STRETCH, self.account, self.save, self.new)
        top.setStretch(0, 2)
        facts = row(self.summary, self.view)
        facts.setStretch(0, 1)
        self._body = frame(row(column(self._tables, self._boards), self._side, spacing=16))
        whole = column(top, facts, self.announcement, self.next, self._body, self._blank)
        for filling in (self._body, self._blank):
            whole.setStretchFactor(filling, 1)
        whole.setContentsMargins(0, 12, 0, 20)
        self._stack = QStackedLayout(self)
        for page in (frame(whole), self.form, self.account_form):
            self._stack.addWidget(page)
        self.setFocusProxy(self.choice)

"""The director's controls."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QCheckBox, QLineEdit, QWidget

from knights.lobby import news
from knights.lobby.news import LONGEST_ANNOUNCEMENT
from knights.tournament.tournament import Phase
from protocols.fics.club import ClubMirror
from ui.qt.club.forms import refill
from ui.qt.club.words import SCORES
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, choice_box, column, field, frame, label, row


class DirectorDesk(QWidget):
    def __init__(self, club: ClubMirror) -> None:
        super().__init__()
        self._club = club
        self._event: news.TournamentNews | None = None
        self._pairing: news.PairingNews | None = None
        self.start = Button(tr("Start"), role="primary", on_click=partial(self._ask, "start"))
        self.next = Button(tr("Next round"), role="primary", on_click=partial(self._ask, "next"))
        self.hold = QCheckBox(tr("Hold each round"))
        self.hold.clicked.connect(lambda held: self._ask("hold", "on" if held else "off"))
        self.pause = Button("", on_click=self._pause)
        self.person = choice_box({})
        self.person.currentIndexChanged.connect(self._show_person)
        self.enter = Button(tr("Enter"), on_click=self._about_person("join"))
        self.remove = Button(tr("Remove"), on_click=self._about_person("leave"))
        self.mute = Button("", on_click=self._mute)
        self.admit = Button("", role="primary", on_click=self._admit)
        self.game = label(role="caption", wrap=True)
        self.scores = {
            score: Button(text, role="segment", on_click=partial(self._correct, score))
            for score, text in SCORES.items()
        }
        self.announcement = QLineEdit()
        self.announcement.setMaxLength(LONGEST_ANNOUNCEMENT)
        self.announcement.returnPressed.connect(self._announce)
        self.announce = Button("", on_click=self._announce)
        self.announcement.textChanged.connect(self._show_announce)
        self.end = Button("", on_click=partial(self._ask_whether, True))
        self.really_end = Button(tr("Yes"), role="danger", on_click=self._end)
        self._question = label(wrap=True)
        self._confirmation = frame(
            column(
                self._question,
                row(self.really_end, Button(tr("No"), on_click=partial(self._ask_whether, False))),
            )
        )
        self._confirmation.hide()
        self._people = frame(
            column(
                field(tr("Player"), self.person),
                row(self.enter, self.remove, self.mute, spacing=4),
                spacing=4,
            )
        )
        self._results = frame(
            column(
                self.game,
                frame(row(*self.scores.values(), spacing=2, margin=2), "segments"),
                spacing=4,
            )
        )
        speech = column(field(tr("Announcement"), self.announcement), self.announce, spacing=4)
        self.setLayout(
            column(
                self.admit, self.start, self.next, self.hold, self.pause, self._people,
                self._results, speech, self.end, self._confirmation, STRETCH,
            )
        )  # fmt: skip

    def show_event(self, event: news.TournamentNews, pairing: news.PairingNews | None) -> None:
        """`pairing` is the one that is selected."""
        if not self._event or (event.name, event.stage) != (self._event.name, self._event.stage):
            self._confirmation.hide()
        club, self._event, self._pairing = self._club, event, pairing
        is_open, runs = event.stage is Phase.OPEN, event.stage is Phase.RUNNING
        between = all(each.score for each in club.pairings(event.name))
        self.start.setVisible(is_open)
        self.start.setEnabled(event.entered >= 2)
        self.next.setVisible(runs)
        self.next.setEnabled(between and not event.paused)
        self.hold.setChecked(event.held)
        self.pause.setVisible(runs)
        self.pause.setText(tr("Start the clocks") if event.paused else tr("Pause all clocks"))
        self.end.setText(tr("Cancel the tournament") if is_open else tr("End early"))
        self.end.setVisible((is_open or runs) and self._confirmation.isHidden())
        for control in (self.hold, self._people):
            control.setVisible(is_open or runs)
        self._show_people(event)
        self._show_result(event, pairing)
        self._show_announce()

    def _show_people(self, event: news.TournamentNews) -> None:
        club = self._club
        handles = {each.handle for each in club.all(news.MemberNews)}
        handles |= {each.handle for each in club.all(news.StandingNews, event.name)}
        handles |= {each.handle for each in club.all(news.MutedNews, event.name)}
        refill(self.person, {it: club.name_of(it) for it in sorted(handles, key=str.lower)})
        self._show_person()
        applicants = club.all(news.ApplicantNews, event.name)
        self.admit.setVisible(bool(applicants))
        if applicants:
            name = club.name_of(applicants[0].handle)
            self.admit.setText(tr("Let {name} in").format(name=name[:16]))

    def _show_person(self) -> None:
        club, handle, name = self._club, self.person.currentData(), self._shown.name
        entered = any(it.handle == handle and not it.withdrawn for it in club.standings(name))
        applies = any(it.handle == handle for it in club.all(news.ApplicantNews, name))
        self.enter.setVisible(not entered)
        self.remove.setVisible(entered or applies)
        self.mute.setText(tr("Unmute") if self._is_muted() else tr("Mute"))

    def _show_result(self, event: news.TournamentNews, pairing: news.PairingNews | None) -> None:
        self._results.setVisible(event.stage is not Phase.OPEN)
        if pairing and pairing.black:
            white, black = self._club.name_of(pairing.white), self._club.name_of(pairing.black)
            self.game.setText(tr("Result of {white} – {black}").format(white=white, black=black))
        else:
            self.game.setText(tr("To set a result, select its game."))
        for button in self.scores.values():
            button.setEnabled(bool(pairing and pairing.black))

    def _show_announce(self) -> None:
        takes_down = self._shown.announcement and not self.announcement.text()
        self.announce.setText(tr("Take it down") if takes_down else tr("Announce"))
        self.announce.setEnabled(bool(takes_down or self.announcement.text()))

    @property
    def _shown(self) -> news.TournamentNews:
        assert self._event
        return self._event

    def _is_muted(self) -> bool:
        muted = self._club.all(news.MutedNews, self._shown.name)
        return any(each.handle == self.person.currentData() for each in muted)

    def _ask(self, action: str, *words: str) -> None:
        self._club.ask(action, self._shown.name, *words)

    def _about_person(self, action: str) -> Callable[[], None]:
        return lambda: self._ask(action, self.person.currentData())

    def _mute(self) -> None:
        self._ask("unmute" if self._is_muted() else "mute", self.person.currentData())

    def _admit(self) -> None:
        for applicant in self._club.all(news.ApplicantNews, self._shown.name)[:1]:
            self._ask("join", applicant.handle)

    def _pause(self) -> None:
        self._ask("unpause" if self._shown.paused else "pause")

    def _correct(self, score: str) -> None:
        if self._pairing:
            self._ask("result", str(self._pairing.round), self._pairing.white, score)

    def _announce(self) -> None:
        self._ask("announce", self.announcement.text().strip())
        self.announcement.clear()

    def _ask_whether(self, asking: bool) -> None:
        self._question.setText(
            tr("Cancel it, with all its entries?")
            if self._shown.stage is Phase.OPEN
            else tr("End it now? Games that are still on will not count.")
        )
        self._confirmation.setVisible(asking)
        self.end.setVisible(not asking)

    def _end(self) -> None:
        self._ask("cancel" if self._shown.stage is Phase.OPEN else "end")

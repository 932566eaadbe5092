"""What waits for somebody's answer: challenges, our own seeks and adjourned games."""

from functools import partial

from PyQt6.QtWidgets import QWidget

from protocols.online.session import OnlineSession
from ui.qt.game.offer_bar import Choice, Question
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, column
from ui.wording.online import challenge_in_words, terms_in_words

MOST_SHOWN = 12
_Asked = tuple[str, Choice | None, Choice | None]


class Invitations(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.questions: dict[object, Question] = {}
        self._layout = column(spacing=8)
        self.setLayout(column(self._layout, STRETCH))

    def show_session(self, session: OnlineSession | None) -> None:
        wanted = dict(list(_waiting(session).items())[:MOST_SHOWN]) if session else {}
        for key in self.questions.keys() - wanted.keys():
            gone = self.questions.pop(key)
            gone.hide()
            gone.deleteLater()
        for key, asked in wanted.items():
            if key not in self.questions:
                self.questions[key] = Question(*asked)
                self._layout.addWidget(self.questions[key])

    def answer(self, yes: bool) -> None:
        """Presses that button of the newest question that has one."""
        buttons = [each.yes if yes else each.no for each in reversed(self.questions.values())]
        if button := next(filter(None, buttons), None):
            button.click()


def _waiting(session: OnlineSession) -> dict[object, _Asked]:
    waiting: dict[object, _Asked] = {}
    challenges = session.challenges
    for challenge in challenges:
        words = challenge_in_words(challenge)
        answers = session.accept, session.decline, session.withdraw
        accept, decline, withdraw = (partial(answer, challenge) for answer in answers)
        if challenge.incoming:
            waiting[challenge] = words, (tr("Accept"), accept), (tr("Decline"), decline)
        else:
            waiting[challenge] = words, None, (tr("Withdraw"), withdraw)
    if own := [terms_in_words(seek.terms) for seek in session.lobby.seeks.values() if seek.own]:
        words = tr("You are seeking: {terms}").format(terms="; ".join(own[:MOST_SHOWN]))
        waiting[words] = words, None, (tr("Withdraw"), session.unseek)
    challenged = {challenge.name.lower() for challenge in challenges}
    for name in session.lobby.stored:
        if name.lower() not in challenged:
            words = tr("You have an adjourned game with {name}").format(name=name)
            waiting[words] = words, (tr("Resume"), partial(session.resume, name)), None
    return waiting

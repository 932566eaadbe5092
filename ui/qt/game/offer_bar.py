"""The offers that wait for an answer, each with the buttons that can give one."""

from collections.abc import Callable, Mapping

from PyQt6.QtWidgets import QFrame, QWidget

from knights.manager import Manager
from knights.offers import Offer
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, add_shortcut, column, label, row, set_role, set_tip
from ui.wording.offers import offer_in_words, waiting_in_words

Choice = tuple[str, Callable[[], object]]
YES_KEYS, NO_KEYS = "Alt+Y", "Alt+N"


class Question(QFrame):
    def __init__(self, text: str, yes: Choice | None, no: Choice | None, role: str = "primary"):
        super().__init__()
        set_role(self, "offer")
        self.text = label(text, wrap=True)
        self.yes = Button(yes[0], role=role, on_click=yes[1]) if yes else None
        self.no = Button(no[0], on_click=no[1]) if no else None
        layout = column(self.text, margin=10)
        buttons = []
        for button, keys in ((self.yes, YES_KEYS), (self.no, NO_KEYS)):
            if button:
                button.setAccessibleDescription(text)
                set_tip(button, keys)
                buttons.append(button)
        if buttons:
            layout.addLayout(row(*buttons) if self.yes else row(STRETCH, *buttons))
        self.setLayout(layout)


class OfferBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.questions: dict[object, Question] = {}
        self.names: Mapping[str, str] = {}
        self._layout = column(spacing=6)
        self.setLayout(self._layout)
        self.hide()
        add_shortcut(self, YES_KEYS, lambda: self._press([q.yes for q in self.questions.values()]))
        add_shortcut(self, NO_KEYS, lambda: self._press([q.no for q in self.questions.values()]))

    def show_offers(self, manager: Manager | None) -> None:
        pending = manager.offers if manager else ()
        wanted = {
            (offer, offer.asks_application, offer.answered, waiting_in_words(offer)): offer
            for offer in pending
        }
        in_play = manager and not manager.game.result
        for key in list(self.questions):
            if key not in wanted and not (key == "confirmation" and in_play):
                self._remove(key)
        for key, offer in wanted.items():
            if key not in self.questions:
                self._add(key, _question_for(offer, self.names))

    def confirm(self, text: str, verb: str, act: Callable[[], object]) -> None:
        """Asks before a step that ends the game, without holding the game up."""

        def agree() -> None:
            self.dismiss()
            act()

        self.dismiss()
        question = Question(text, (verb, agree), (tr("Play on"), self.dismiss), "danger")
        self._add("confirmation", question)

    def dismiss(self) -> None:
        if "confirmation" in self.questions:
            self._remove("confirmation")

    def _add(self, key: object, question: Question) -> None:
        self.questions[key] = question
        self._layout.addWidget(question)
        self.show()

    def _remove(self, key: object) -> None:
        question = self.questions.pop(key)
        question.hide()
        question.deleteLater()
        self.setVisible(bool(self.questions))

    def _press(self, buttons: list[Button | None]) -> None:
        """The keys answer the newest question that has such a button."""
        if button := next(filter(None, reversed(buttons)), None):
            button.click()


def _question_for(offer: Offer, names: Mapping[str, str]) -> Question:
    if offer.asks_application:
        accept, decline = (tr("Accept"), offer.accept), (tr("Decline"), offer.decline)
        return Question(offer_in_words(offer, names), accept, decline)
    if not offer.from_application:
        return Question(offer_in_words(offer, names), None, None)
    withdraw = (tr("Withdraw"), offer.withdraw) if offer.can_be_withdrawn else None
    return Question(waiting_in_words(offer), None, withdraw)

"""The console, and a tab for each person and channel."""

import re
from functools import partial

from PyQt6.QtGui import QFontDatabase
from PyQt6.QtWidgets import QLineEdit, QTabWidget, QWidget

from knights.text.errors import UsageError
from protocols.online.chat import ChatLine, Voice
from protocols.online.client import AnyClient
from ui.qt.online.chat_box import ChatBox
from ui.qt.online.tabs import add_close_button, mark_unread
from ui.qt.theme import scale
from ui.qt.translation import tr
from ui.qt.widgets import card, frame, row
from ui.wording.online import chat_in_words

MOST_TABS = 20  # Further people's tells go to the console.
_NAME = re.compile(r"[A-Za-z][\w-]{1,31}", re.ASCII)


class Talk(QWidget):
    def __init__(self, client: AnyClient) -> None:
        super().__init__()
        self._client = client
        self.console = ChatBox(tr("A command for the server"), self._command)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPointSizeF(self.font().pointSizeF() * 0.9)
        self.console.transcript.setFont(fixed)
        self.console.transcript.setPlaceholderText(tr("What the server says appears here."))
        self.conversations: dict[str | int, ChatBox] = {}  # By lower-case name, or channel.
        self.tabs = QTabWidget()
        self.tabs.addTab(self.console, tr("Console"))
        self.start = QLineEdit()
        self.start.setPlaceholderText(tr("Chat: a name or channel"))
        self.start.setAccessibleName(tr("Open a chat with a player, or a channel by its number"))
        self.start.setFixedWidth(round(200 * scale()))
        self.start.returnPressed.connect(self._start)
        self.tabs.setCornerWidget(frame(row(self.start, margin=4)))
        bar = self.tabs.tabBar()
        assert bar is not None
        self._bar = bar
        self.tabs.currentChanged.connect(lambda index: mark_unread(bar, index, False))
        self.setLayout(row(card(row(self.tabs), 10)))

    def hear(self, chat: ChatLine) -> None:
        is_personal = chat.voice in (Voice.TELL, Voice.SAY)
        source = chat.name if is_personal else chat.channel
        conversation = None if source is None else self._open(source)
        if conversation is None:
            self.console.add(chat_in_words(chat))
            return
        conversation.add(f"{chat.name}: {chat.text}")
        if conversation is not self.tabs.currentWidget():
            mark_unread(self._bar, self.tabs.indexOf(conversation), True)

    def _open(self, other: str | int) -> ChatBox | None:
        key = other.lower() if isinstance(other, str) else other
        if key not in self.conversations and len(self.conversations) < MOST_TABS:
            title = other if isinstance(other, str) else tr("Channel {number}").format(number=other)
            prompt = tr("A message for {name}").format(name=title)
            made = self.conversations[key] = ChatBox(prompt, partial(self._say, key))
            add_close_button(self._bar, self.tabs.addTab(made, title), partial(self._close, key))
        return self.conversations.get(key)

    def _close(self, key: str | int) -> None:
        conversation = self.conversations.pop(key)
        self.tabs.removeTab(self.tabs.indexOf(conversation))
        conversation.deleteLater()
        if isinstance(key, int):
            self._client.session.listen(key, on=False)

    def _start(self) -> None:
        text = self.start.text().strip()
        other = int(text) if text.isdecimal() and len(text) <= 3 else text
        if isinstance(other, int):
            self._client.session.listen(other)
        elif not _NAME.fullmatch(other):
            raise UsageError(tr("Type a player's name, or the number of a channel."))
        conversation = self._open(other)
        if conversation is None:
            raise UsageError(tr("Close a chat first."))
        self.start.clear()
        self.tabs.setCurrentWidget(conversation)
        conversation.setFocus()

    def _say(self, to: str | int, text: str) -> None:
        session = self._client.session
        if isinstance(to, int):  # A channel repeats it to us.
            session.chat(Voice.CHANNEL, to, text)
        else:
            said = session.chat(Voice.TELL, to, text)
            self.conversations[to].add(f"{session.handle}: {said}")

    def _command(self, line: str) -> bool:
        shown = self._client.session.command(line)
        self.console.add(f"> {shown}")
        return shown != line

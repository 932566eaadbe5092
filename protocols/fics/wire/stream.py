"""Turns the bytes from a server into messages, wherever the reads happen to end."""

import re

from protocols.fics.wire.messages import Message, Text
from protocols.fics.wire.read import read_line
from protocols.fics.wire.talk import Chat

LONGEST_LINE = 8192
"""Characters of one line, wrapped or not, that are kept. The rest is dropped."""

Line = tuple[str, Message]

_MAY_GO_ON = (Chat, Text)
_CONTINUATION = "\\   "
_PING_V1, _PING_V2 = "[G]", "[G]\0"
_TELNET = re.compile(r"\xff[\xfb-\xfe].", re.DOTALL)
_UNFINISHED = re.compile(r"(?:\xff[\xfb-\xfe]?|\[(?:G\]?)?)\Z")
_HIGHLIGHT = re.compile(r"\x1b\[[\d;]*m")
_PROMPTS = re.compile(r"(?:(?:\d\d:\d\d_)?fics% )+")
_QUESTION_STARTS = ("login", "password", "Press")
_QUESTION = re.compile(r'login: |password: |Press return to enter the server as "\w+":')


class Stream:
    """Strips what is not text, and rejoins wrapped lines.

    Only the next bytes tell whether a line goes on. Chat and unknown text wait for them, or for
    `flush`; everything else is delivered at once, so that no board waits for a later packet.
    """

    def __init__(self) -> None:
        self._pings = 0
        self._carried = ""  # What may be the start of a telnet command or of a ping.
        self._tail = ""
        self._previous = ""
        self._held: Line | None = None

    @property
    def holding(self) -> bool:
        return self._held is not None

    def feed(self, data: bytes) -> list[Line]:
        *whole, tail = (self._tail + self._text(data)).split("\n")
        lines: list[Line] = []
        for text in whole:
            if text.startswith(_QUESTION_STARTS):
                text = self._past_questions(text, lines)
            self._take(text[:LONGEST_LINE], lines)
        if not _CONTINUATION.startswith(tail[: len(_CONTINUATION)]):
            lines += self.flush()
        self._tail = self._past_questions(tail, lines)[:LONGEST_LINE]
        return lines

    def flush(self) -> list[Line]:
        """The line that waits for a continuation, when none seems to be coming."""
        held, self._held = self._held, None
        return [held] if held else []

    def take_pings(self) -> int:
        """How many timeseal pings have come since the last call."""
        pings, self._pings = self._pings, 0
        return pings

    def _text(self, data: bytes) -> str:
        text = self._carried + data.decode("latin-1")
        self._pings += text.count(_PING_V2)
        text = text.replace(_PING_V2, "")
        if "\xff" in text:
            text = _TELNET.sub("", text)
        unfinished = _UNFINISHED.search(text, max(0, len(text) - len(_PING_V1)))
        self._carried = unfinished[0] if unfinished else ""
        return text.removesuffix(self._carried).replace("\r", "").replace("\a", "")

    def _past_questions(self, text: str, lines: list[Line]) -> str:
        """The questions of a login have no line end: the answer is expected beside them."""
        while question := _QUESTION.match(text):
            lines += self.flush()
            lines.append((question[0], read_line(question[0])))
            text, self._previous = text[question.end() :], ""
        return text

    def _take(self, text: str, lines: list[Line]) -> None:
        if text.startswith(_CONTINUATION):
            if len(self._previous) >= LONGEST_LINE:
                return
            if self._previous.strip():  # With nothing to join, it keeps its mark and stays text.
                text = self._previous + text[len(_CONTINUATION) :]
            self._held = None
        elif self._held:
            lines += self.flush()
        if "\x1b" in text:
            text = _HIGHLIGHT.sub("", text)
        if "% " in text and (prompts := _PROMPTS.match(text)):
            text = text[prompts.end() :]
        self._previous = text
        if text == _PING_V1:
            self._pings += 1
        elif text and not text.isspace():
            message = read_line(text)
            if type(message) in _MAY_GO_ON:
                self._held = text, message
            else:
                lines.append((text, message))

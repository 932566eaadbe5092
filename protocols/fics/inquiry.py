"""Asks a server about past games, one question at a time."""

from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from datetime import datetime

from knights.manager.timers import Alarm, Timers
from protocols.fics.positions import ListedGame
from protocols.fics.wire import commands, listing
from protocols.fics.wire import messages as m

ANSWER_WAIT = 10.0
"""Seconds after which a server's silence is reported. Its answer is still welcome."""


@dataclass
class PastGames:
    """What the answer to one command held."""

    rows: list[listing.HistoryRow] = field(default_factory=list)
    lists: list[ListedGame] = field(default_factory=list)
    now: datetime = datetime.min  # By the server's clock.


Questions = Generator[str, PastGames, None]
"""Yields commands, and is sent the answer to each."""


class Inquiry:
    """A history has no last line, and refusals have many wordings. So `date` follows each command,
    and its reply ends the answer.
    """

    def __init__(self, send: Callable[[str], None], timers: Timers) -> None:
        self._send = send
        self._waiting: deque[tuple[Questions, Callable[[], None]]] = deque()
        self._answer = PastGames()
        self._after_local_time = False
        self._silence = Alarm(timers, lambda: self._waiting[0][1]())

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def run(self, questions: Questions, on_silence: Callable[[], None]) -> None:
        self._waiting.append((questions, on_silence))
        if len(self._waiting) == 1:
            self._go_on(None)

    def close(self) -> None:
        self._silence.cancel()
        self._waiting.clear()

    def listed(self, game: ListedGame) -> None:
        if self.busy:
            self._answer.lists.append(game)

    def receive(self, message: m.Message) -> None:
        repeated = self._after_local_time  # freechess.org goes on with the server's own.
        self._after_local_time = isinstance(message, m.ServerTime) and message.local
        if not self.busy:
            return
        if isinstance(message, listing.HistoryRow):
            self._answer.rows.append(message)
        elif isinstance(message, m.ServerTime) and (message.local or not repeated):
            self._answer.now = message.time
            self._go_on(self._answer)

    def _go_on(self, answer: PastGames | None) -> None:
        self._answer = PastGames()
        self._silence.cancel()
        questions, command = self._waiting[0][0], ""
        try:
            command = questions.send(answer) if answer else next(questions)
        except StopIteration:
            pass
        finally:  # After a failure too, or no other question would ever be asked.
            if command:
                self._silence.set_in(ANSWER_WAIT)
                self._send(command)
                self._send(commands.DATE)
            else:
                self._waiting.popleft()
                if self._waiting:
                    self._go_on(None)

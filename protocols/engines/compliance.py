"""Tests whether an engine follows its protocol, and says what to mend."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

import chess

from knights.text.language import _
from protocols.engines import probing
from protocols.engines.probing import CheckResult, ComplianceError, Grade, Interview, Puzzle
from protocols.engines.spec import EngineSpec

Trial = tuple[str, Callable[[], Awaitable[object]], str]  # A title, the test, and the remedy.

CLOCK = 2.0  # Seconds for the rest of the game.
_COMMANDS_SHOWN = 8


class Examiner(ABC):
    """Each trial gets a new process, so that one fault does not fail the trials after it."""

    talk: Interview

    def __init__(self, spec: EngineSpec, patience: float) -> None:
        self._spec = spec
        self._patience = patience
        self._in_time = max(CLOCK, patience / 2)  # The wait for a move under a time limit.

    @abstractmethod
    async def greet(self) -> None:
        """The handshake."""

    @abstractmethod
    def trials(self) -> list[Trial]:
        """The first is of the handshake, without which no other can be made."""

    @abstractmethod
    async def play(self, puzzle: Puzzle) -> chess.Move:
        """Ask for a move on a short clock, and check that it is legal and in time."""

    async def results(self) -> AsyncIterator[CheckResult]:
        for number, trial in enumerate(self.trials()):
            yield (result := await self._try(*trial))
            if not number and result.grade is Grade.FAILED:
                return

    def trials_of_rules(self) -> list[Trial]:
        rules = (
            (_("A list of moves"), probing.OPENING, _("Play each move that is given, in order.")),
            (_("A position"), probing.BY_FEN, _("Read every field of a FEN.")),
            (_("Castling"), probing.CASTLED, _("Read e1g1 and e8c8 as castling: move the rook.")),
            (_("En passant"), probing.EN_PASSANT, _("Allow that capture after a double step.")),
            (_("Underpromotion"), probing.PROMOTED, _("Read the piece in a move such as f7f8n.")),
        )
        return [(title, partial(self.play, puzzle), remedy) for title, puzzle, remedy in rules]

    def trial_of_quitting(self) -> Trial:
        async def leave() -> None:
            self.talk.send("quit")
            await self.talk.expect_exit()

        return _("Quitting"), leave, _("Exit at `quit`.")

    async def _try(
        self, title: str, test: Callable[[], Awaitable[object]], remedy: str
    ) -> CheckResult:
        self.talk = Interview(self._spec, self._patience)
        try:
            await self.greet()
            self.talk.sent.clear()
            await test()
        except ComplianceError as error:
            sent = tuple(self.talk.sent[-_COMMANDS_SHOWN:])
            return CheckResult(title, error.grade, str(error), error.remedy or remedy, sent)
        finally:
            await self.talk.close()
        return CheckResult(title)

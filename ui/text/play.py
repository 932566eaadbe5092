"""A local game in a terminal, from the first line to the last."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import closing

from chess import Move

from knights.files.settings import Settings
from knights.game import Ply
from knights.game.result import Ending, Result
from knights.manager import Manager
from knights.offers import Action
from knights.protocol import Fault, Observer
from knights.store import Store
from knights.text.language import _
from protocols import system
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from protocols.loop import cancel_on_error
from ui.text.board import TextBoard
from ui.text.console import say, typed_lines
from ui.text.words import english_word, help_text
from ui.wording.moves import is_typed_move

_NEVER_WAIT = {*Action, "withdraw", "help", ""}


async def run_text(setup: Setup | None, resume: int | None, settings: Settings) -> int:
    """Play `setup`, or without one resume a game. Returns the exit status."""
    with closing(Store()) as store:
        table = Table(store, setup) if setup else Table.resume(store, resume)
        table.natural_pace = settings.natural_pace and sys.stdin.isatty()
        table.person_name = settings.name
        sitting = _Sitting(table)
        playing = asyncio.create_task(sitting.run())
        sitting.leave = playing.cancel
        system.on_interrupt(playing.cancel)
        surprises = cancel_on_error(playing)
        try:
            await asyncio.wait([playing])
        finally:
            await table.closed()
        if surprises:
            raise surprises[0]
        if not playing.cancelled():
            playing.result()
        result = table.manager.game.result
        if table.id and (not result or result.ending is Ending.ADJOURNED):
            say(_("To go on with this game: knights resume {id}").format(id=table.id))
        return 1 if sitting.broken else 0


class _Sitting(Observer):
    def __init__(self, table: Table) -> None:
        self.broken = False  # A fault has stopped the game, and no move has followed.
        self.leave: Callable[[], object] = lambda: None
        self._table = table
        self._changed = asyncio.Event()

    async def run(self) -> None:
        await self._table.check_engines()
        scripted = not sys.stdin.isatty()
        self._table.start(self._show)
        if self._table.manager.paused:
            self._board.on_pause(True)
        async for line in typed_lines():
            word = english_word(line)
            # A move typed early waits for its turn. So does a script, except to make an offer.
            if self._table.person and (
                is_typed_move(line) or (scripted and word not in _NEVER_WAIT)
            ):
                await self._until(self._engines_done)
            if word == "quit":
                return
            if word == "help":
                say(help_text())
            elif line and not self._board.handle(line):
                words = _("{line} is neither a move nor a command. Type help for the list.")
                say(words.format(line=repr(line[:40])))
            # No line may overtake a move that waits for a locked store.
            await self._until(lambda: not self._board.move_on_its_way)
            await asyncio.sleep(0)  # An adjournment ends the sitting before the next line.
        if scripted:
            await self._until(self._engines_done)

    def on_move(self, ply: Ply) -> None:
        self.broken = False
        self._changed.set()

    def on_takeback(self, plies: int) -> None:
        self._changed.set()

    def on_pause(self, paused: bool) -> None:
        self._changed.set()

    def on_refusal(self, move: Move, reason: str) -> None:
        self._changed.set()

    def on_fault(self, fault: Fault) -> None:
        self.broken = True

    def on_end(self, result: Result) -> None:
        self._changed.set()
        if result.ending is Ending.ADJOURNED:
            self.leave()

    def _show(self, manager: Manager) -> None:
        self._board = TextBoard(manager)
        manager.watch(self)
        self._board.introduce()

    def _engines_done(self) -> bool:
        manager = self._table.manager
        return bool(
            manager.game.result or manager.paused or manager.seats[manager.game.board.turn].local
        )

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

"""A local game in a terminal, from the first line to the last."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import closing

from knights.game import Ply
from knights.game.result import Ending, Result
from knights.manager import Manager
from knights.offers import Action
from knights.pgn.move_input import looks_like_move
from knights.protocol import Fault, Observer
from knights.store import Store
from protocols import system
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from protocols.loop import cancel_on_error
from ui.text.board import HELP, TextBoard
from ui.text.console import say, typed_lines

_NEVER_WAIT = {*Action, "withdraw", "help", ""}


async def run_text(setup: Setup | None, resume: int | None) -> int:
    """Play `setup`, or without one resume a game. Returns the exit status."""
    with closing(Store()) as store:
        table = Table(store, setup) if setup else Table.resume(store, resume)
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
            say(f"To go on with this game: knights resume {table.id}")
        return 1 if sitting.broken else 0


class _Sitting(Observer):
    def __init__(self, table: Table) -> None:
        self.broken = False  # A fault has stopped the game, and no move has followed.
        self.leave: Callable[[], object] = lambda: None
        self._table = table
        self._changed = asyncio.Event()

    async def run(self) -> None:
        await self._table.check_engines()
        self._table.start(self._show)
        if self._table.manager.paused:
            self._board.on_pause(True)
        scripted = not sys.stdin.isatty()
        async for line in typed_lines():
            word = line.lower()
            # A move typed early waits for its turn. So does a script, except to make an offer.
            if self._table.person and (
                looks_like_move(line) or (scripted and word not in _NEVER_WAIT)
            ):
                await self._engines_done()
            if word in ("quit", "exit"):
                return
            if word in ("help", "?"):
                say(HELP)
            elif line and not self._board.handle(line):
                say(f"{line[:40]!r} is neither a move nor a command. Type help for the list.")
            await asyncio.sleep(0)  # An adjournment ends the sitting before the next line.
        if scripted:
            await self._engines_done()

    def on_move(self, ply: Ply) -> None:
        self.broken = False
        self._changed.set()

    def on_takeback(self, plies: int) -> None:
        self._changed.set()

    def on_pause(self, paused: bool) -> None:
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

    async def _engines_done(self) -> None:
        while True:
            manager = self._table.manager
            if (
                manager.game.result
                or manager.paused
                or manager.seats[manager.game.board.turn].local
            ):
                return
            self._changed.clear()
            await self._changed.wait()

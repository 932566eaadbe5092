"""An online service in a terminal."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable

from knights.offers import Action, State
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable
from protocols import system
from protocols.online.chat import ChatLine
from protocols.online.client import AnyClient
from protocols.online.events import LineKind, Listener, Status
from protocols.online.game import OnlineGame
from protocols.online.lobby import OnlineChallenge
from protocols.online.session import Capability
from ui.text.console import say, typed_lines
from ui.text.online_boards import OnlineBoards
from ui.text.online_input import handle_line
from ui.text.words import english_word
from ui.wording import online as wording


async def run_online(
    make_client: Callable[[Listener], AnyClient],
    logged_in: Callable[[], Awaitable[None]],
    unattended: bool,
    connect: Callable[[], Awaitable[None]] | None = None,
) -> int:
    """Returns the exit status. Where an engine plays `unattended`, the input may end early.

    `connect` takes the place of the client's own, where that may need several tries.
    """
    terminal = _Terminal(make_client, unattended)
    running = terminal.running = asyncio.create_task(terminal.run(connect, logged_in))
    if system.WINDOWS:  # Ctrl-C is all that it reports.
        system.on_interrupt(terminal.ctrl_c)
    else:
        system.on_interrupt(running.cancel)
        asyncio.get_running_loop().add_signal_handler(signal.SIGINT, terminal.ctrl_c)
    try:
        await asyncio.wait([running])
    finally:
        await terminal.leave()
    if not running.cancelled():
        running.result()
    if terminal.thrown_out:
        raise KnightsError(terminal.thrown_out)
    return 0


class _Terminal(Listener):
    running: asyncio.Task[None]

    def __init__(self, make_client: Callable[[Listener], AnyClient], unattended: bool) -> None:
        self.client = make_client(self)
        self.thrown_out = ""
        self._unattended = unattended
        self._boards = OnlineBoards(self.client, unattended)
        self._warned = False
        self._confirmed = False  # The user has said twice that the game may be lost.
        self._input_ended = False
        self._has_console = Capability.CONSOLE in self.client.capabilities

    async def run(
        self,
        connect: Callable[[], Awaitable[None]] | None,
        logged_in: Callable[[], Awaitable[None]],
    ) -> None:
        await (connect or self.client.connect)()
        await logged_in()
        await self._boards.open_most_urgent()
        while not await self._read_until_quit():
            if self._unattended or not sys.stdin.isatty():
                await self._go_on_without_input()
                return
            if self._may_leave(_("The server may count this game as lost. Press Ctrl-D again.")):
                return

    def ctrl_c(self) -> None:
        nobody_to_ask = self._unattended and self._input_ended
        warning = _("The server may count this game as lost. Press Ctrl-C again to leave it.")
        if nobody_to_ask or self._may_leave(warning):
            self.running.cancel()

    async def leave(self) -> None:
        """A closed terminal, or the end of a pipe, is no decision to give the game up."""
        breaks_off = self._has_game_to_lose() and not self._confirmed
        await self.client.close(on_purpose=not breaks_off)

    async def _read_until_quit(self) -> bool:
        """False if the input ended first."""
        async for line in typed_lines():
            if english_word(line) != "quit":
                self._warned = False
                try:
                    handle_line(line, self.client, self._boards)
                except KnightsError as error:
                    say(f"{str(error).removesuffix('.')}.")
            elif self._may_leave(
                _("The server may count this game as lost. Type quit again to leave it.")
            ):
                return True
        return False

    async def _go_on_without_input(self) -> None:
        self._input_ended = True
        if self._unattended:
            await self.client.closed()
        else:
            await self._boards.early_moves_played()
        if self._has_game_to_lose():
            say(_("The input has ended. Knights hangs up without resigning the game."))

    def _may_leave(self, warning: str) -> bool:
        if self._warned or not self._has_game_to_lose():
            self._confirmed = True
            return True
        say(warning)
        self._warned = True
        return False

    def _has_game_to_lose(self) -> bool:
        return any(
            game.live and not any(offer.action is Action.RESIGN for offer in game.manager.offers)
            for game in self.client.games
            if not game.correspondence
        )

    # What the client announces.

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            words = _("Logged in to {server} as {name}. Type help for the commands.")
            say(words.format(server=self.client.server, name=self.client.session.handle))
        elif status is Status.RECONNECTING:
            say(_("Offline: {reason}.").format(reason=reason))
        elif status is Status.OFFLINE and reason:
            self.thrown_out = reason
            self.running.cancel()

    def on_game(self, game: OnlineGame) -> None:
        terms = wording.terms_in_words(game.terms)
        say(_("Game {number}, {terms}").format(number=game.id, terms=terms))
        self._boards.add(game)
        self._warned = self._warned and not game.seat

    def on_game_left(self, game: OnlineGame) -> None:
        self._boards.remove(game)

    def on_game_stopped(self, game: OnlineGame, adjourned: bool) -> None:
        if not adjourned:  # Else `on_resumable` has said what to do.
            say(wording.no_result_in_words())

    def on_absence(self, game: OnlineGame, name: str, seconds: int | None) -> None:
        say(wording.absence_in_words(name, seconds))

    def on_challenge(self, challenge: OnlineChallenge) -> None:
        if challenge.incoming and not challenge.answered:
            words = wording.challenge_in_words(challenge)
            say(_("{challenge}. Type accept or decline.").format(challenge=words))
        elif not self._has_console:
            say(f"{wording.challenge_in_words(challenge)}.")

    def on_challenge_ended(self, challenge: OnlineChallenge, state: State) -> None:
        if state is State.ACCEPTED or (self._has_console and state is not State.LAPSED):
            return  # A console explains the other endings itself.
        if state is State.DECLINED and challenge.incoming:
            say(_("The challenge from {name} is declined.").format(name=challenge.name))
        elif state is State.DECLINED:
            say(wording.challenge_ending_in_words(challenge))
        elif challenge.incoming:
            say(_("The challenge from {name} has gone.").format(name=challenge.name))
        else:
            say(_("The challenge to {name} has gone.").format(name=challenge.name))

    def on_resumable(self, opponent: str) -> None:
        words = _("You have an adjourned game with {name}. Type resume {name} to go on.")
        say(words.format(name=opponent))

    def on_chat(self, chat: ChatLine) -> None:
        say(printable(wording.chat_in_words(chat)))

    def on_line(self, text: str, kind: LineKind) -> None:
        if kind is LineKind.REFUSAL:
            self._boards.wanted = None
        if kind is not LineKind.OFFER:
            say(text)

    def on_notice(self, text: str) -> None:
        say(text)

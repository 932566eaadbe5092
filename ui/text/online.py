"""An online service in a terminal."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from knights.offers import Action, State
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable
from protocols import system
from protocols.online.chat import ChatLine
from protocols.online.client import AnyClient
from protocols.online.events import LineKind, Listener, Status
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OnlineChallenge
from protocols.online.session import Capability
from ui.text.board import TextBoard
from ui.text.console import say, typed_lines
from ui.text.early_moves import EarlyMoves
from ui.text.online_report import GameReport
from ui.text.online_words import list_own_games, lobby_help, obey
from ui.text.words import help_text
from ui.wording import online as wording
from ui.wording.moves import is_typed_move

_OPENING_WAIT = 5.0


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
        self._boards: dict[str, TextBoard] = {}  # By game id, the newest last.
        self._game: OnlineGame | None = None  # Ours, or the one that we examine.
        self._ours: TextBoard | None = None
        self._early: EarlyMoves | None = None
        self._warned = False
        self._confirmed = False  # The user has said twice that the game may be lost.
        self._input_ended = False
        self._several = Capability.SEVERAL_GAMES in self.client.capabilities
        self._has_console = Capability.CONSOLE in self.client.capabilities
        self._game_shown = asyncio.Event()
        self._wanted: Id | None = None  # The game that the user has asked to open.

    async def run(
        self,
        connect: Callable[[], Awaitable[None]] | None,
        logged_in: Callable[[], Awaitable[None]],
    ) -> None:
        await (connect or self.client.connect)()
        await logged_in()
        if self._several and not self._unattended:
            await self._open_game_in_progress()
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

    async def _open_game_in_progress(self) -> None:
        """The most urgent, and before any input, which may be meant for it."""
        session = self.client.session
        games = sorted(session.lobby.ours.values(), key=lambda game: game.correspondence)
        if len(games) > 1:
            list_own_games(session)
        if games and not (self._game and self._game.id == games[0].id):
            self._turn_to(games[0].id)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._game_shown.wait(), _OPENING_WAIT)

    async def _read_until_quit(self) -> bool:
        """False if the input ended first."""
        async for line in typed_lines():
            if line.lower() not in ("quit", "exit"):
                self._warned = False
                try:
                    self._handle(line)
                except KnightsError as error:
                    say(f"{error}.")
            elif self._may_leave(
                _("The server may count this game as lost. Type quit again to leave it.")
            ):
                return True
        return False

    async def _go_on_without_input(self) -> None:
        self._input_ended = True
        if self._unattended:
            await self.client.closed()
        elif self._early:
            await self._early.none_left.wait()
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
        aside = self._several and game.id != self._wanted
        aside = aside and (self._unattended or self._is_busy(game))
        if self._several:
            report = GameReport(game, lambda: game is self._game)
            game.manager.watch(report)
            if aside:
                report.introduce()
        if not aside:
            self._bring_forward(game)

    def _is_busy(self, new: OnlineGame) -> bool:
        """A move that is being typed must not land in another game."""
        shown = self._game
        if not (shown and shown.live):
            return self._wanted is not None
        return new.correspondence or not shown.correspondence

    def _bring_forward(self, game: OnlineGame) -> None:
        if self._several and self._game and self._ours:
            self._game.manager.unwatch(self._ours)
            self._boards.clear()
        board = TextBoard(game.manager)
        self._boards.pop(str(game.id), None)
        self._boards[str(game.id)] = board
        if game.seat or game.examining:
            self._game, self._ours, self._warned, self._wanted = game, board, False, None
            if self._early:
                self._early.forget()
            self._early = EarlyMoves.of(game, board)
            self._game_shown.set()
        board.introduce()

    def _turn_to(self, game_id: Id) -> None:
        session = self.client.session
        if game := next((each for each in session.games if each.id == game_id), None):
            self._bring_forward(game)
        else:
            session.open_game(game_id)
            self._wanted = game_id

    def on_game_left(self, game: OnlineGame) -> None:
        self._boards.pop(str(game.id), None)
        if game is self._game and self._early:
            self._early.forget()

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
            self._wanted = None
        if kind is not LineKind.OFFER:
            say(text)

    def on_notice(self, text: str) -> None:
        say(text)

    # What the user types.

    def _handle(self, line: str) -> None:
        if not line:
            return
        word, *others = line.lower().split()
        rest = " ".join(others)
        if word in ("help", "?") and not rest:
            say(help_text())
            say(_server_help() if self._has_console else lobby_help())
        elif word in ("fen", "board"):
            self._show(word, rest)
        elif self._in_lobby(word, rest) or self._on_board(line):
            return
        elif self._has_console:
            self.client.session.command(line)
        else:
            obey(line, self.client.session, self._game, self._turn_to)

    def _in_lobby(self, word: str, rest: str) -> bool:
        session = self.client.session
        playing = session.game is not None and session.game.live
        if self._several:  # Beside a game that waits, these words are for challenges too.
            shown = self._game
            playing = bool(
                shown and (shown.manager.offers or (shown.live and not shown.correspondence))
            )
        answers = {
            "accept": session.accept,
            "decline": session.decline,
            "withdraw": session.withdraw,
        }
        if word == "seeks" and not rest and Capability.SEEK_LIST in self.client.capabilities:
            self._list_seeks()
        elif word == "play" and (
            seeks := [seek for seek in session.lobby.seeks.values() if str(seek.id) == rest]
        ):
            session.play(seeks[0])
        elif word == "resume" and not playing and (rest or session.lobby.stored):
            session.resume(rest or session.lobby.stored[0])
        elif word in answers and not rest and not playing:
            incoming = word != "withdraw"
            standing = [c for c in session.challenges if c.incoming == incoming and not c.answered]
            if not standing:
                return False
            answers[word](standing[-1])
        else:
            return False
        return True

    def _on_board(self, line: str) -> bool:
        game = self._game
        if not (game and self._ours) or game.manager.closed or game.examining:
            return False
        if self._early and game.live and is_typed_move(line):
            self._early.add(line)
            return True
        return self._ours.handle(line)

    def _show(self, word: str, game_id: str) -> None:
        """The game named, else our own while it lasts, else the one that began last."""
        board = next(reversed(self._boards.values()), self._ours)
        if game_id:
            board = self._boards.get(game_id)
        elif self._game and self._game.live:
            board = self._ours
        if board:
            board.handle(word)
        else:
            say(_("There is no game to show."))

    def _list_seeks(self) -> None:
        playable = [seek for seek in self.client.session.lobby.seeks.values() if seek.terms.variant]
        for seek in playable:
            who = wording.player_in_words(seek.name, seek.rating)
            say(f"{seek.id:>4}  {who:<25} {wording.terms_in_words(seek.terms)}")
        if playable:
            say(_("Type play and a number to answer one."))
        else:
            say(_("Nobody is seeking a game."))


def _server_help() -> str:
    return _(
        "On the server:\n"
        "  seeks, play N     list the seeks; answer one\n"
        "  seek 5 3, unseek  post a seek; withdraw it\n"
        "  match NAME 5 3    challenge a player; "
        "accept, decline and withdraw work on challenges too\n"
        "  resume [NAME]     go on with an adjourned game\n"
        "  games, observe N, unobserve N, board N   list, watch and show games\n"
        "  tell NAME TEXT, say TEXT, moretime 15, flag\n"
        "Any other line goes to the server too, as does `help TOPIC`."
    )

"""A FICS server in a terminal."""

import asyncio

from knights.offers import Action, State
from knights.pgn.move_input import looks_like_move
from knights.text.errors import KnightsError
from knights.text.printable import printable
from protocols import system
from protocols.engines.spec import EngineSpec
from protocols.fics import wording
from protocols.fics.account import Account, save_password
from protocols.fics.events import Listener, OnlineGame, Status
from protocols.fics.pending import Request
from protocols.fics.wire import messages as m
from protocols.fics.wire.talk import Chat
from protocols.fics.wire.variants import is_playable
from protocols.hosting.fics import FicsClient
from ui.text.board import HELP as BOARD_HELP
from ui.text.board import TextBoard
from ui.text.console import say, typed_lines
from ui.text.fics_moves import EarlyMoves

HELP = f"""\
{BOARD_HELP}
On the server:
  seeks, play N     list the seeks; answer one
  seek 5 3, unseek  post a seek; withdraw it
  match NAME 5 3    challenge a player; accept, decline and withdraw work on challenges too
  resume [NAME]     go on with an adjourned game
  games, observe N, unobserve N, board N   list, watch and show games
  tell NAME TEXT, say TEXT, moretime 15, flag
Any other line goes to the server too, as does `help TOPIC`."""


async def run_fics(
    account: Account, engine: EngineSpec | None, accept_all: bool, save: bool
) -> int:
    """Returns the exit status."""
    terminal = _Terminal(account, engine, accept_all)
    running = asyncio.create_task(terminal.run(save))
    terminal.running = running
    system.on_interrupt(running.cancel)
    try:
        await asyncio.wait([running])
    finally:
        await terminal.client.close()
    if not running.cancelled():
        running.result()
    if terminal.thrown_out:
        raise KnightsError(terminal.thrown_out)
    return 0


class _Terminal(Listener):
    def __init__(self, account: Account, engine: EngineSpec | None, accept_all: bool) -> None:
        self.client = FicsClient(account, self, engine=engine, accept_all=accept_all)
        self.running: asyncio.Task[None] | None = None
        self.thrown_out = ""
        self._boards: dict[int, TextBoard] = {}  # By game number, the newest last.
        self._ours: TextBoard | None = None
        self._early: EarlyMoves | None = None

    async def run(self, save: bool) -> None:
        await self.client.connect()
        if save and self.client.account.password:
            try:
                await asyncio.to_thread(save_password, self.client.account)
            except KnightsError as error:
                say(f"{error}.")
        warned = False
        async for line in typed_lines():
            if line.lower() in ("quit", "exit"):
                if warned or not self._has_game_to_lose():
                    return
                say("The server may count this game as lost. Type quit again to leave it.")
                warned = True
                continue
            warned = False
            try:
                self._handle(line)
            except KnightsError as error:
                say(f"{error}.")
        if self.client.engine:  # It needs no input, and plays until it is interrupted.
            await self.client.closed()
        elif self._early:
            await self._early.none_left.wait()

    # What the client announces.

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            handle, server = self.client.session.handle, self.client.account.server
            say(f"Logged in to {server} as {handle}. Type help for the commands.")
        elif status is Status.RECONNECTING:
            say(f"Offline: {reason}.")
        elif status is Status.OFFLINE and reason and self.running:
            self.thrown_out = reason
            self.running.cancel()

    def on_game(self, game: OnlineGame) -> None:
        board = TextBoard(game.manager)
        self._boards.pop(game.number, None)
        self._boards[game.number] = board
        if game.seat:
            self._ours = board
            if self._early:
                self._early.forget()
            self._early = EarlyMoves(board) if game.seat.local else None
        say(f"Game {game.number}, {wording.terms_in_words(game.terms)}")
        board.introduce()

    def on_game_left(self, game: OnlineGame) -> None:
        self._boards.pop(game.number, None)
        if game.seat and self._early:
            self._early.forget()

    def on_challenge(self, challenge: Request) -> None:
        if challenge.pairing and challenge.incoming and not challenge.answered:
            words = wording.challenge_in_words(challenge.pairing, incoming=True)
            say(f"{words}. Type accept or decline.")

    def on_challenge_ended(self, challenge: Request, state: State) -> None:
        if state is State.LAPSED:  # The server explains the other endings itself.
            say(
                f"The challenge {'from' if challenge.incoming else 'to'} {challenge.name} has gone."
            )

    def on_resumable(self, opponent: str) -> None:
        say(f"You have an adjourned game with {opponent}. Type resume {opponent} to go on.")

    def on_chat(self, chat: Chat) -> None:
        say(printable(wording.chat_in_words(chat)))

    def on_line(self, text: str, message: m.Message) -> None:
        board_says_it = isinstance(message, m.Offered) and message.game is None
        if not board_says_it:
            say(text)

    def on_notice(self, text: str) -> None:
        say(text)

    # What the user types.

    def _handle(self, line: str) -> None:
        word, _, rest = " ".join(line.lower().split()).partition(" ")
        if not line:
            return
        if word in ("help", "?") and not rest:
            say(HELP)
        elif word in ("fen", "board"):
            self._show(word, rest)
        elif not (self._in_lobby(word, rest) or self._on_board(line)):
            self.client.session.command(line)

    def _has_game_to_lose(self) -> bool:
        game = self.client.session.game if self.client.status is Status.ONLINE else None
        if not (game and game.live):
            return False
        pending = game.manager.offers
        return not any(offer.action is Action.RESIGN for offer in pending)

    def _in_lobby(self, word: str, rest: str) -> bool:
        session = self.client.session
        playing = session.game is not None and session.game.live
        if word == "seeks" and not rest:
            self._list_seeks()
        elif word == "play" and (seek := session.lobby.seeks.get(_number(rest))):
            session.play(seek)
        elif word == "resume" and not playing and (rest or session.lobby.stored):
            session.resume(rest or session.lobby.stored[0])
        elif word in tuple(m.Reply) and not rest and not playing:
            answer = m.Reply(word)
            incoming = answer is not m.Reply.WITHDRAW
            standing = [c for c in session.challenges if c.incoming == incoming and not c.answered]
            if not standing:
                return False
            session.answer(standing[-1], answer)
        else:
            return False
        return True

    def _on_board(self, line: str) -> bool:
        game = self.client.session.game
        if not (game and self._ours) or game.manager.closed:
            return False
        if self._early and game.live and looks_like_move(line):
            self._early.add(line)
            return True
        return self._ours.handle(line)

    def _show(self, word: str, number: str) -> None:
        """The game named, else our own while it lasts, else the one that began last."""
        board = next(reversed(self._boards.values()), self._ours)
        if number:
            board = self._boards.get(_number(number))
        elif self._ours and not (self._ours.manager.game.result or self._ours.manager.closed):
            board = self._ours
        if board:
            board.handle(word)
        else:
            say("There is no game to show.")

    def _list_seeks(self) -> None:
        seeks = self.client.session.lobby.seeks.values()
        playable = [seek for seek in seeks if is_playable(seek.terms.category)]
        for seek in playable:
            who = wording.player_in_words(seek.name, seek.rating)
            say(f"{seek.index:4}  {who:<25} {wording.terms_in_words(seek.terms)}")
        say("Type play and a number to answer one." if playable else "Nobody is seeking a game.")


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else -1

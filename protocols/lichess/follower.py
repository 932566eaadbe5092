"""Keeps one Manager equal to the states of a game's stream."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol as Interface

from chess import BLACK, WHITE, Color

from knights.game import Game
from knights.game.result import Ending
from knights.manager import Manager
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable
from protocols.engines.closed import position_key
from protocols.lichess import wire
from protocols.lichess.link import LichessLink
from protocols.lichess.ongoing import most_urgent
from protocols.lichess.positions import read_move, result_of, shared_plies, start_terms
from protocols.lichess.record import LichessRecords
from protocols.lichess.seat import LichessSeat, Rematches
from protocols.lichess.stream import GameStream
from protocols.lichess.terms import game_terms
from protocols.online.chat import ChatLine, Voice
from protocols.online.game import OnlineGame

_SITE = "lichess"  # The user whose lines in the chat are notices.
_CHAT_KEPT = 200  # No fewer than the site keeps.
_MOST_CHECKS = 3  # In one position, in case the site's list is what lags.
_MOVES_TO_COME = 200  # For the longest that a game with a clock may last.

Keeper = Callable[[Manager], None]


class Seating(Interface):
    """The host, which builds Managers."""

    def seat(self, game: Game, opponent: LichessSeat, color: Color, keeper: Keeper) -> Manager: ...

    def unseat(self, manager: Manager) -> None: ...


class LichessFollower:
    def __init__(
        self,
        game_id: str,
        link: LichessLink,
        records: LichessRecords,
        host: Seating,
        rematches: Rematches,
    ) -> None:
        self.game: OnlineGame | None = None  # Until the first state has come.
        self.stream = GameStream(link, game_id, self._receive)
        self._id = game_id
        self._link = link
        self._records = records
        self._host = host
        self._rematches = rematches
        self._moves: list[str] = []  # As the server last spelled them.
        self._keys: list[str] = []  # Of the positions, for a person.
        self._heard: Counter[tuple[str, str]] = Counter()
        self._grace: asyncio.Task[None] | None = None  # While the opponent is away.
        self._claim_at = 0.0
        self._check: asyncio.Task[None] | None = None  # Until the stream has shown that it works.
        self._checks = 0

    def close(self) -> None:
        self._stop_checking()
        if self._grace:
            self._grace.cancel()
        if self.game:
            self.game.manager.close()
            self._host.unseat(self.game.manager)

    def _receive(self, event: wire.GameEvent) -> None:
        try:
            if isinstance(event, wire.GameFull):
                self._take_whole(event)
            elif self.game is None:
                return
            elif isinstance(event, wire.GameState):
                self._stop_checking()
                self._show(event, fresh=False)
            elif isinstance(event, wire.Remark):
                self._hear(event)
            else:
                self._show_absence(event)
        except ValueError as error:
            words = _("Knights cannot follow game {id} ({error}). Go on with it on the website.")
            raise KnightsError(words.format(id=self._id, error=printable(str(error)))) from None

    def _take_whole(self, full: wire.GameFull) -> None:
        if self.game:
            self._show(full.state, fresh=True)
        else:
            self._begin(full)
        if full.state.live and not self._link.bot:
            self._link.spawn(self._catch_up_on_chat())
        self._stop_checking()
        their_turn = self._seat.manager.game.board.turn == self._seat.color
        if full.state.live and their_turn and self._checks < _MOST_CHECKS:
            self._check = self._link.spawn(self._check_turn())

    async def _check_turn(self) -> None:
        """A stream misses a move that falls between the site's first state and its subscribing.

        No other state would come then, and our clock would run out unseen.
        """
        await asyncio.sleep(self._link.timeouts.check_turn)
        self._check = None  # To cancel a request would cost its connection.
        moves = self._moves
        with suppress(KnightsError):  # Without the list, the stream is read anew to be sure.
            games = await most_urgent(self._link)
            if any(game.game_id == self._id and not game.is_my_turn for game in games):
                return
        if moves is self._moves and self.game and self.game.live:
            self._checks += 1
            await self.stream.read_anew()

    def _stop_checking(self) -> None:
        if self._check:
            self._check.cancel()
            self._check = None

    def _begin(self, full: wire.GameFull) -> None:
        state, link = full.state, self._link
        if link.profile.id not in (full.white.id, full.black.id):
            raise ValueError(link.profile.username)
        color = full.white.id == link.profile.id
        earlier = self._records.earlier(self._id)
        keeper = self._records.keeper(self._id, earlier)
        game = earlier.game if earlier else Game(start_terms(full, link.bot))
        self._moves = state.moves.split()
        for _ply in game.plies[shared_plies(game, self._moves) :]:
            game.undo()
        for text in self._moves[len(game.plies) :]:
            game.push(read_move(game.board, text))
        game.undone.clear()
        name = player_name(full.black if color else full.white)
        self._seat = seat = LichessSeat(name, full, link, self.stream, self._rematches)
        manager = self._host.seat(game, seat, color, keeper)
        terms = game_terms(full, game.terms.variant)
        self.game = OnlineGame(
            self._id, manager, terms, (full.white.rating, full.black.rating), color
        )
        self._close_positions(state)
        seat.mirror.clocks(*self._dials(state, len(game.plies)))
        try:
            link.listener.on_game(self.game)
        except Exception as error:  # The game must go on.
            link.report(error)
        if state.live:
            manager.start()
            seat.mirror.keep()
            self._warn_of_expiry(state)
        self._show(state, fresh=True)

    def _show(self, state: wire.GameState, fresh: bool) -> None:
        """A `fresh` state begins a stream, and so has no flag that outlived its offer."""
        seat, moves = self._seat, state.moves.split()
        game, mirror = seat.manager.game, seat.mirror
        shared = len(self._moves)
        if moves[:shared] != self._moves:
            shared = shared_plies(game, moves)
        changed = not shared == len(moves) == len(game.plies)
        if shared < len(game.plies):
            mirror.takeback(len(game.plies) - shared, *self._dials(state, shared))
            del self._keys[shared + 1 :]
        for text in moves[shared:]:
            self._play(text, state)
        self._moves = moves
        if not state.live:
            mirror.clocks(*self._dials(state, len(moves)))
            self._records.open_positions(self._id)
            result = result_of(state, game)
            if result.ending is Ending.ABORTED:
                seat.about_to_abort()
            mirror.end(result)
            return
        if shared == len(moves):
            mirror.clocks(*self._dials(state, len(moves)))
        seat.show_flags(state, game.board.turn if shared < len(moves) and not fresh else None)
        if changed:
            self._checks = 0
            self._close_positions(state)

    def _play(self, text: str, state: wire.GameState) -> None:
        seat = self._seat
        game, clock = seat.manager.game, seat.manager.clock
        mover, move = game.board.turn, read_move(game.board, text)
        ours = mover != seat.color
        thought = seat.thought if ours and move == seat.in_flight else None
        if ours and move != seat.in_flight:  # It was made elsewhere, or before a drop.
            seat.manager.seats[mover].interrupt()
        white, black, running = self._dials(state, len(game.plies) + 1)
        spent, control = 0.0, clock.controls[mover]
        if len(game.plies) >= 2 and control.timed and not control.per_move:
            before = game.plies[-2].clock + control.stages[0].increment
            spent = max(0.0, before - (white if mover else black)) if before < math.inf else 0.0
        seat.about_to_move(mover, state)
        seat.mirror.move(move, spent, white, black, running, thought)

    def _dials(self, state: wire.GameState, plies: int) -> tuple[float, float, bool]:
        game = self._seat.manager.game
        left = [state.btime / 1000, state.wtime / 1000]
        if not game.terms.white_clock.timed:
            return math.inf, math.inf, False
        ours = not self._seat.color
        our_turn = (game.board.turn == ours) == ((plies - len(game.plies)) % 2 == 0)
        if self._link.bot and our_turn and plies < 2 and (limit := _first_move_time(state)):
            left[ours] = min(left[ours], limit)  # An engine would think past it.
        return left[WHITE], left[BLACK], state.live and plies >= 2

    def _warn_of_expiry(self, state: wire.GameState) -> None:
        seat, limit = self._seat, _first_move_time(state)
        has_moved = any(ply.color != seat.color for ply in seat.manager.game.plies)
        if limit and not (has_moved or self._link.bot):
            words = _("Make your first move within {seconds} s of your turn.")
            self._tell(_SITE, words.format(seconds=round(limit)), Voice.SAY)

    def _close_positions(self, state: wire.GameState) -> None:
        """With a clock too: logging out in the middle of a game must not buy an analysis."""
        if self._link.bot or not state.live:
            return
        board, clock = self._seat.manager.game.board.copy(), self._seat.full.clock
        new = [position_key(board.fen())]
        while board.move_stack and len(board.move_stack) > len(self._keys):
            board.pop()
            new.append(position_key(board.fen()))
        self._keys[len(board.move_stack) :] = reversed(new)
        longest = None
        if clock:
            longest = 600 + (state.wtime + state.btime + _MOVES_TO_COME * clock.increment) / 1000
        try:
            self._records.close_positions(self._id, self._keys, longest)
        except KnightsError as error:
            self._link.report(error)

    def _hear(self, remark: wire.Remark) -> None:
        players = remark.room == "player"
        if players and remark.username == _SITE:
            self._seat.notice(remark.text)
        if players and not self._link.bot and len(self._heard) < _CHAT_KEPT * 10:
            self._heard[remark.username, remark.text] += 1
        self._tell(remark.username, remark.text, Voice.SAY if players else Voice.WHISPER)

    def _tell(self, name: str, text: str, voice: Voice) -> None:
        self._link.listener.on_chat(ChatLine(voice, name, text, game=self._id))

    async def _catch_up_on_chat(self) -> None:
        with suppress(KnightsError):
            body = await self._link.web.call("GET", "earlier chat", f"{self._seat.path}/chat")
            seen: Counter[tuple[str, str]] = Counter()
            for line in wire.read(body, list[wire.EarlierRemark])[-_CHAT_KEPT:]:
                seen[line.user, line.text] += 1
                if seen[line.user, line.text] > self._heard[line.user, line.text]:
                    self._heard[line.user, line.text] += 1
                    self._tell(line.user, line.text, Voice.SAY)

    def _show_absence(self, news: wire.OpponentGone) -> None:
        """The countdown is told once, and again when it has run out."""
        assert self.game
        seconds = max(0, news.claim_win_in_seconds or 0)
        self._claim_at = self._seat.manager.timers.time() + seconds
        if news.gone and not self._grace:
            self._link.listener.on_absence(self.game, self._seat.name, seconds)
            self._grace = self._link.spawn(self._await_grace(told=not seconds))
        elif self._grace and not news.gone:
            self._grace.cancel()
            self._grace = None
            self._link.listener.on_absence(self.game, self._seat.name, None)

    async def _await_grace(self, told: bool) -> None:
        assert self.game
        seat, link = self._seat, self._link
        while (left := self._claim_at - seat.manager.timers.time()) > 0:
            await asyncio.sleep(min(left, 1.0))
        if self.game.live and not told:
            link.listener.on_absence(self.game, seat.name, 0)
        while link.bot and self.game.live:
            if seat.manager.game.board.turn == seat.color:
                with suppress(KnightsError):
                    await link.web.call("POST", "claim", f"{seat.path}/claim-victory")
            await asyncio.sleep(link.timeouts.longest_retry)


def player_name(player: wire.LichessUser) -> str:
    if player.ai_level and not player.name:
        return f"lichess AI level {player.ai_level}"  # As the site's own PGN has it.
    return printable(player.name or player.username or "Anonymous")[:40]


def _first_move_time(state: wire.GameState) -> float:
    """Seconds, or 0 where there is no such limit."""
    limit = state.expiration
    return max(1.0, (limit.millis_to_move - limit.idle_millis) / 1000) if limit else 0.0

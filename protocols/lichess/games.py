"""The account's games in progress: which there are, and which of them are followed."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.closed import position_key
from protocols.lichess import wire
from protocols.lichess.follower import LichessFollower, Seating, player_name
from protocols.lichess.link import LichessLink
from protocols.lichess.ongoing import MOST_LISTED, all_ongoing, most_urgent
from protocols.lichess.record import LichessRecords
from protocols.lichess.seat import Rematches
from protocols.lichess.terms import COLORS, variant_for
from protocols.online.errors import Refused
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OwnGame
from protocols.online.web import Rejected

_FINISHED_KEPT = 8  # Open for a rematch.
_ENDS_KEPT = 256
_BLINDFOLD = "8/8/8/8/8/8/8/8"  # In place of the position, for a player who wears one.


class LichessGames:
    """A game with a clock is followed from its start, and a correspondence game on request."""

    def __init__(
        self,
        link: LichessLink,
        records: LichessRecords,
        host: Seating,
        rematches: Rematches,
        set_clock_runs: Callable[[bool], None],
    ) -> None:
        self.listed: dict[Id, OwnGame] = {}
        self._link = link
        self._records = records
        self._host = host
        self._rematches = rematches
        self._set_clock_runs = set_clock_runs
        self._following: dict[str, tuple[LichessFollower, asyncio.Task[None]]] = {}
        self._finished: list[LichessFollower] = []
        self._unplayable = ""  # The game of which the user was last told so.
        self._over: dict[str, None] = {}  # The two streams tell of an end in either order.

    @property
    def shown(self) -> list[OnlineGame]:
        games = [each.game for each, _task in self._following.values() if each.game]
        return games or [each.game for each in self._finished[-1:] if each.game]

    def finished_game(self, game_id: str | None) -> OnlineGame | None:
        games = (each.game for each in self._finished if each.game)
        return next((game for game in games if game.id == game_id), None)

    def started(self, summary: wire.GameSummary) -> None:
        game_id, bot = summary.game_id, self._link.bot
        if game_id in self._over:
            return
        self._list(summary)
        if not (summary.compat.bot if bot else summary.compat.board):
            if game_id != self._unplayable:
                self._unplayable = game_id
                words = _("Lichess lets you play game {id} only on its website.")
                self._link.listener.on_notice(words.format(id=game_id))
        elif bot or not summary.correspondence:
            self.open(game_id)

    def finished(self, summary: wire.GameSummary) -> None:
        """Its own stream tells how, and brings its last moves."""
        game_id = summary.game_id
        if game_id in self._over:
            return
        if game_id in self._following:
            self._link.spawn(self._await_end(game_id))
        elif summary.compat.bot if self._link.bot else summary.compat.board:
            self._settle(game_id)
        else:
            self._end(game_id)

    async def list_anew(self) -> None:
        """Also settles the games that ended unseen."""
        before = self._records.unsettled() | set(map(str, self.listed))
        playing = await most_urgent(self._link)
        self._list_all(playing)
        if len(playing) >= MOST_LISTED:
            urgent = {summary.game_id for summary in playing}
            rest = [each for each in await all_ongoing(self._link) if each.game_id not in urgent]
            self._list_all(rest)
            playing += rest
        before -= {summary.game_id for summary in playing}
        for game_id in before.difference(self._over):
            if game_id not in self._following:
                self._settle(game_id)
        self._changed()

    def open(self, game_id: str) -> None:
        if game_id not in self._following:
            parts = self._link, self._records, self._host, self._rematches
            follower = LichessFollower(game_id, *parts)
            self._following[game_id] = follower, self._link.spawn(self._follow(game_id, follower))

    def leave(self, game_id: str) -> None:
        if game_id in self._following:
            follower, task = self._following.pop(game_id)
            task.cancel()
            self._put_aside(follower)
            self._link.listener.on_lobby()

    def close(self) -> None:
        for game_id in list(self._following):
            self.leave(game_id)
        for follower in self._finished:
            follower.close()

    def _settle(self, game_id: str) -> None:
        """It is no longer in progress, and its record needs the last moves and the result."""
        self.listed.pop(game_id, None)
        self.open(game_id)

    async def _await_end(self, game_id: str) -> None:
        """A stream misses what happens between the site's first state and its subscribing."""
        await asyncio.sleep(self._link.timeouts.evidence)
        if game_id in self._following:
            await self._following[game_id][0].stream.read_anew()

    async def _follow(self, game_id: str, follower: LichessFollower) -> None:
        try:
            await follower.stream.follow()
        except Exception as error:
            del self._following[game_id]
            self._put_aside(follower)
            # The site deletes a game in which nobody moved.
            deleted = isinstance(error, Rejected) and error.status == HTTPStatus.NOT_FOUND
            if deleted or not (game_id in self.listed or isinstance(error, Refused)):
                self._end(game_id)
                if isinstance(error, Rejected) and not follower.game:
                    return
            raise
        del self._following[game_id]
        self._end(game_id)
        if follower.game:
            self._host.unseat(follower.game.manager)
        self._finished.append(follower)
        if len(self._finished) > (1 if self._link.bot else _FINISHED_KEPT):
            self._finished.pop(0).close()

    def _put_aside(self, follower: LichessFollower) -> None:
        follower.close()
        if game := follower.game:
            if own := self.listed.get(game.id):
                own.our_turn = game.manager.game.board.turn == game.color
            self._link.listener.on_game_left(game)

    def _list_all(self, summaries: list[wire.GameSummary]) -> None:
        for summary in summaries:
            if summary.game_id not in self._over:
                self._list(summary)

    def _list(self, summary: wire.GameSummary) -> None:
        game_id, opponent = summary.game_id, summary.opponent
        variant = variant_for(summary.variant.key)
        new = OwnGame(
            game_id, player_name(opponent), opponent.rating, variant, summary.correspondence
        )
        self.listed.setdefault(game_id, new).our_turn = summary.is_my_turn
        self._changed()
        men = summary.fen.strip().partition(" ")[0]
        if (
            summary.correspondence
            and men not in ("", _BLINDFOLD)
            and game_id not in self._following
        ):
            white_to_move = COLORS.get(summary.color) == summary.is_my_turn
            key = position_key(f"{men} {'w' if white_to_move else 'b'}")
            try:
                self._records.close_positions(game_id, [key], None)
            except KnightsError as error:
                self._link.report(error)

    def _end(self, game_id: str) -> None:
        self._over[game_id] = None
        if len(self._over) > _ENDS_KEPT:
            del self._over[next(iter(self._over))]
        self.listed.pop(game_id, None)
        self._records.open_positions(game_id)
        self._changed()

    def _changed(self) -> None:
        self._set_clock_runs(any(not game.correspondence for game in self.listed.values()))
        self._link.listener.on_lobby()

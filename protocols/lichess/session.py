"""One login to Lichess. It outlasts its event stream, since each game has a stream of its own."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from knights.offers import State
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from knights.text.printable import printable
from protocols.lichess import terms, wire
from protocols.lichess.bot import ChallengeFilter
from protocols.lichess.challenges import LichessChallenges
from protocols.lichess.follower import Seating, player_name
from protocols.lichess.games import LichessGames
from protocols.lichess.link import LichessLink
from protocols.lichess.record import LichessRecords
from protocols.lichess.seat import LichessSeat
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OnlineChallenge, OnlineLobby, OnlineSeek, Wish
from protocols.online.session import OnlineSession
from protocols.online.web import Form

LONGEST_REMARK = 140
_LIVE_SEEK = "seek"


class LichessSession(OnlineSession):
    guest = False
    computer_levels = terms.AI_LEVELS
    days = terms.DAYS
    usual_wish = Wish(10, 5)

    def __init__(
        self,
        link: LichessLink,
        records: LichessRecords,
        host: Seating,
        set_clock_runs: Callable[[bool], None],
        wanted: ChallengeFilter,
    ) -> None:
        self.handle = link.profile.username
        self.variants = terms.SHARED_VARIANTS
        self._link = link
        self._wanted = wanted
        self._challenges = LichessChallenges(link, self._check_variant)
        self._games = LichessGames(link, records, host, self._challenges, set_clock_runs)
        self.lobby = OnlineLobby(ours=self._games.listed)
        self._seeking: asyncio.Task[None] | None = None
        self._accepted: set[str] = set()  # By the bot. Their games have yet to start.

    @property
    def games(self) -> Sequence[OnlineGame]:
        return self._games.shown

    @property
    def challenges(self) -> Sequence[OnlineChallenge]:
        return list(self._challenges.standing.values())

    # For the client.

    async def catch_up(self) -> None:
        """Before each event stream, so that a bot knows how busy it is when challenges come."""
        with suppress(KnightsError):  # The stream repeats the games that are on.
            await self._games.list_anew()

    def stream_opened(self) -> None:
        self._challenges.expect_repetition()
        if self._link.bot:  # The stream's queue holds 32 events, so it may not repeat every game.
            for game in self.lobby.ours:
                self._games.open(str(game))

    async def keep_listing(self) -> None:
        while True:
            await asyncio.sleep(self._link.timeouts.list_again)
            if self.lobby.ours:
                await self.catch_up()

    def receive(self, event: wire.AccountEvent) -> None:
        if isinstance(event, wire.GameBegun):
            self._game_started(event.game)
        elif isinstance(event, wire.GameFinish):
            self._games.finished(event.game)
        elif isinstance(event, wire.ChallengeMade):
            self._challenged(event.challenge)
        elif isinstance(event, wire.ChallengeDeclined):
            reason = printable(event.challenge.decline_reason)[:200]
            self._challenges.end(event.challenge.id, State.DECLINED, reason)
        else:
            self._challenges.end(event.challenge.id, State.WITHDRAWN)

    def close(self) -> None:
        self._games.close()
        self._link.cancel()

    # For the user.

    def seek(self, wish: Wish) -> None:
        if self._link.bot:
            raise UsageError(_("Lichess lets no bot seek. Challenge a player instead."))
        form = terms.seek_form(wish)
        seek = OnlineSeek(_LIVE_SEEK, self.handle, None, terms.wished_terms(wish), wish.color)
        seek.own = True
        if wish.days:
            self._link.spawn(self._leave_seek(form))
        else:
            self._stop_seeking()
            self._seeking = self._link.spawn(self._hold_seek(seek, form))

    def unseek(self) -> None:
        self._stop_seeking()

    def challenge(self, name: str, wish: Wish) -> None:
        self._challenges.send(name, wish)

    def play_computer(self, level: int, wish: Wish) -> None:
        self._challenges.send_to_computer(level, wish)

    def accept(self, challenge: OnlineChallenge) -> None:
        if challenge.terms.variant not in self.variants:
            raise UsageError(_("That variant cannot be played here."))
        self._challenges.answer(challenge, yes=True)

    def decline(self, challenge: OnlineChallenge) -> None:
        self._challenges.answer(challenge, yes=False)

    def withdraw(self, challenge: OnlineChallenge) -> None:
        self._challenges.answer(challenge, yes=False)

    def open_game(self, game: Id) -> None:
        if game not in self.lobby.ours:
            raise UsageError(_("you have no game {id} in progress").format(id=str(game)[:40]))
        self._games.open(str(game))

    def leave_game(self, game: OnlineGame) -> None:
        self._games.leave(str(game.id))

    def list_own_games(self) -> None:
        self._link.spawn(self._games.list_anew())

    def say(self, game: OnlineGame, text: str) -> str | None:
        if len(text) > LONGEST_REMARK:
            words = _("Lichess takes at most {count} characters in a line of chat")
            raise UsageError(words.format(count=LONGEST_REMARK))
        self._link.post("chat", f"{_seat(game).path}/chat", {"room": "player", "text": text})
        return None if game.live else text  # A finished game has no stream to repeat it.

    def give_time(self, game: OnlineGame, seconds: int) -> None:
        if not 5 <= seconds <= 60:
            raise UsageError(_("Lichess lets you give 5 to 60 seconds"))
        self._link.post("time", f"/api/round/{game.id}/add-time/{seconds}")

    def claim(self, game: OnlineGame, win: bool) -> None:
        if game.manager.game.board.turn == game.color:
            raise UsageError(_("You can claim only on your opponent's turn. Move first."))
        self._link.spawn(self._claim(game, "claim-victory" if win else "claim-draw"))

    async def _claim(self, game: OnlineGame, call: str) -> None:
        await self._link.web.call("POST", "claim", f"{_seat(game).path}/{call}")
        await asyncio.sleep(self._link.timeouts.evidence)
        if game.live:
            raise KnightsError(_("Lichess did not take up your claim."))

    def _check_variant(self, wish: Wish) -> None:
        if wish.variant not in self.variants:
            raise UsageError(_("That variant cannot be played here."))

    def _game_started(self, summary: wire.GameSummary) -> None:
        if summary.game_id not in self.lobby.ours and not summary.correspondence:
            self._stop_seeking()
        new = summary.game_id not in self.lobby.ours
        self._challenges.end(summary.game_id, State.ACCEPTED)
        self._games.started(summary)
        if new and summary.correspondence and summary.game_id in self.lobby.ours:
            self._games.open(summary.game_id)

    def _challenged(self, data: wire.ChallengeData) -> None:
        challenges = self._challenges
        if not challenges.is_incoming(data):
            challenges.made(data)
        elif self._link.bot:
            self._answer_for_bot(data)
        elif data.speed in terms.WEBSITE_SPEEDS:
            words = _("{name} challenges you to a game that Lichess allows only on its website.")
            name = player_name(data.challenger or wire.LichessUser())
            self._link.listener.on_notice(words.format(name=name))
        elif challenges.made(data) and (game := self._games.finished_game(data.rematch_of)):
            challenges.show_rematch(data.id, _seat(game))

    def _answer_for_bot(self, data: wire.ChallengeData) -> None:
        if challenge := self._challenges.made(data, answered=True):
            self._accepted &= self._challenges.standing.keys()
            busy = len(self._accepted | self.lobby.ours.keys()) >= self._wanted.games
            reason = self._wanted.objection(data, self.variants) or ("later" if busy else "")
            if not reason:
                self._accepted.add(data.id)
            self._challenges.answer(challenge, not reason, reason)

    async def _leave_seek(self, form: Form) -> None:
        await self._link.web.call("POST", "seek", "/api/board/seek", form)
        words = _("Your seek stays on Lichess until somebody takes it. Its website can remove it.")
        self._link.listener.on_notice(words)

    async def _hold_seek(self, seek: OnlineSeek, form: Form) -> None:
        """It lives while its answer stays open. Only a `gameStart` tells that it was taken."""
        self.lobby.seeks[_LIVE_SEEK] = seek
        self._link.listener.on_lobby()
        try:
            async with self._link.web.stream("POST", "seek", "/api/board/seek", form) as lines:
                async for _line in lines:
                    pass
        finally:
            if self.lobby.seeks.get(_LIVE_SEEK) is seek:
                del self.lobby.seeks[_LIVE_SEEK]
                self._link.listener.on_lobby()
        await asyncio.sleep(self._link.timeouts.evidence)
        self._link.listener.on_notice(_("Your seek has expired."))

    def _stop_seeking(self) -> None:
        if self._seeking:
            self._seeking.cancel()


def _seat(game: OnlineGame) -> LichessSeat:
    assert isinstance(game.opponent, LichessSeat)
    return game.opponent

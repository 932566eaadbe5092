"""The lobby as a whole: it joins the parts, and sees players in and out."""

from collections.abc import Callable
from functools import partial

from knights.game.result import Ending, Result
from knights.lobby.challenges import Challenges
from knights.lobby.claims import Claims
from knights.lobby.direction import Direction
from knights.lobby.endings import BreakOff
from knights.lobby.entries import Entries
from knights.lobby.live_games import LiveGames
from knights.lobby.names import Refusal, person_name, plain_handle
from knights.lobby.player import Player
from knights.lobby.rating_list import RatingList
from knights.lobby.reporter import Reporter
from knights.lobby.rooms import Rooms
from knights.lobby.roster import Roster
from knights.lobby.rulings import Rulings
from knights.lobby.seeks import Seeks
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices, WaitLimits
from knights.lobby.talk_rules import TalkRules
from knights.lobby.tournament_registry import Tournaments
from knights.manager.timers import Alarm, Timers
from knights.store.server import Records
from knights.tournament.tournament import Tournament


class Lobby:
    """`report` gets what the operator should know, and `publish` each finished tournament."""

    def __init__(
        self,
        records: Records,
        timers: Timers,
        patience: WaitLimits,
        report: Callable[[str], None],
        publish: Callable[[Tournament], None],
    ) -> None:
        services = LobbyServices(records, timers, patience, report)
        self.records = records
        self.timers = timers
        self.report = report
        self.roster = roster = Roster()
        self.entries = entries = Entries(records.tournaments())
        self.ratings = RatingList(records)
        rulings = Rulings(records, self.ratings)
        rulings.enforce()
        self.reporter = Reporter(timers, roster, entries)
        self.talk = TalkRules(roster, entries)
        self.games = games = LiveGames(
            services,
            roster,
            entries,
            self.ratings,
            self._withdraw_requests,
            self._game_started,
            self._game_ended,
        )
        self.challenges = Challenges(games)
        self.seeks = Seeks(games, entries, self.challenges)
        self.rooms = Rooms(roster, games, self.challenges)
        self.tournaments = Tournaments(
            services, roster, entries, games, self.reporter, rulings, publish
        )
        self.claims = Claims(records, roster, entries, self.tournaments.name_released)
        self._patience = patience
        self._waits: dict[Player, Alarm] = {}  # For those who are away.

    def enter(self, player: Player) -> None:
        """The door has made sure that the name, and all that it holds, is this player's."""
        if not player.resident:
            self.claims.check_distinct(player.handle, player.name)
        self.roster.add(player)
        self.claims.note_spelling(player.handle, player.name)
        self.reporter.player_here(player)
        if player.ready:
            self.welcome(player)

    def welcome(self, player: Player) -> None:
        """The player's client is ready for a game."""
        player.ready = True
        if absent := self._stop_waiting(player.handle):
            player.last_game = absent.last_game
            if absent.server_game:
                absent.server_game.seat_again(absent, player)
            self.rooms.seat_again(absent, player)
            self.roster.changed()
        self.tournaments.player_free(player)

    def leave(self, player: Player) -> None:
        """On purpose. A tournament game waits for an account even so."""
        waits = player.registered and player.server_game and player.server_game.fixture
        self._see_out(player, keeps_seat=bool(waits))

    def drop(self, player: Player) -> None:
        """The line has gone, or another has taken its place."""
        seated = player.server_game is not None or self.rooms.has_seat(player)
        self._see_out(player, keeps_seat=seated and player.can_return)

    def rename(self, player: Player, text: str) -> None:
        name = person_name(text)
        if (handle := plain_handle(name)).lower() != player.handle.lower():
            raise Refusal(f"You cannot use that name: it goes with the handle {handle}.")
        self.claims.check_distinct(player.handle, name)
        self.roster.rename(player, name)
        self.claims.note_spelling(player.handle, name)
        self.reporter.player_here(player)
        self.tournaments.player_renamed(player)

    def appoint(self, handle: str) -> None:
        """The club's director. The caller makes sure that nobody else can take the name."""
        self.entries.club_director = handle
        self.reporter.director_named(handle)

    def direct(self, player: Player, tournament: Tournament) -> Direction:
        """Refuses anybody but its director."""
        return Direction(player, tournament, self.tournaments, self.roster, self.entries)

    def rematch(self, player: Player) -> None:
        last = player.last_game
        if last is None:
            raise Refusal("You have not played a game yet.")
        opponent = self.roster.find(last.opponent)
        color = self.rooms.due_color(player, opponent)
        self.challenges.issue(
            player, opponent, last.conditions, not last.had_white if color is None else color
        )

    def close(self) -> None:
        """Adjourn every game that is worth it."""
        self.roster.closed = True
        self.seeks.followers.clear()
        for server_game in list(self.games.by_number.values()):
            ending = Ending.ADJOURNED if server_game.worth_resuming else Ending.ABORTED
            server_game.manager.adjudicate(Result(ending, detail=BreakOff.SHUTDOWN))
        for handle in list(self.roster.away):
            self._give_up_on(handle)
        self.reporter.close()

    def _see_out(self, player: Player, keeps_seat: bool) -> None:
        if player not in self.roster:
            return
        self.roster.remove(player)
        self.reporter.player_gone(player)
        self.tournaments.player_gone(player)
        self.seeks.followers.discard(player)
        self._withdraw_requests(player)
        for server_game in list(player.watching):
            server_game.remove_spectator(player)
        if keeps_seat and not self.roster.closed:
            self._wait_for(player)
            return
        if player.server_game:
            player.server_game.abandon(player)
        self.rooms.leave(player)
        self.claims.release(player.handle)

    def _wait_for(self, player: Player) -> None:
        seconds = self._patience.for_absent
        if not self.rooms.has_seat(player):
            self.rooms.leave(player)
        self._give_up_on(player.handle)  # A seat that it had not got back to yet.
        self.roster.away[player.handle.lower()] = player
        self._waits[player] = Alarm(self.timers, partial(self._time_is_up, player.handle))
        self._waits[player].set_in(seconds)
        if player.server_game:
            player.server_game.wait_for(player, seconds)

    def _time_is_up(self, handle: str) -> None:
        absent, seconds = self.roster.away[handle.lower()], self._patience.for_absent
        game, now = absent.server_game, self.timers.time()
        if player := self.roster.named(handle):  # Back in time, and still setting itself up.
            self.welcome(player)
        elif game and (game.frozen or now < game.thawed + seconds):  # A pause starts it afresh.
            self._waits[absent].set(now + max(seconds, 1) if game.frozen else game.thawed + seconds)
        else:
            self._give_up_on(handle)
            self.claims.release(handle)

    def _give_up_on(self, handle: str) -> None:
        if absent := self._stop_waiting(handle):
            if absent.server_game:
                absent.server_game.give_up_on(absent)
            self.rooms.leave(absent)

    def _stop_waiting(self, handle: str) -> Player | None:
        absent = self.roster.away.pop(handle.lower(), None)
        if absent:
            self._waits.pop(absent).cancel()
        return absent

    def _withdraw_requests(self, player: Player) -> None:
        self.seeks.withdraw(player)
        self.challenges.drop(player)

    def _game_started(self, server_game: ServerGame) -> None:
        self.rooms.game_started(server_game)
        self.reporter.game_started(server_game)
        if server_game.fixture:
            server_game.moved = self.reporter.position_changed

    def _game_ended(self, server_game: ServerGame, result: Result) -> None:
        if self.roster.closed:
            return
        self.reporter.game_ended(server_game)
        self.rooms.game_ended(server_game, result)
        self.tournaments.game_ended(server_game, result)
        for handle in server_game.handles:
            player = self.roster.named(handle)
            if player and player.ready:
                self.tournaments.player_free(player)

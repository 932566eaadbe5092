"""Who is on the server, and which games they are playing."""

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass

from chess import BLACK, COLORS, WHITE, Color

from knights.game.result import Ending, Result
from knights.lobby.challenges import Challenges
from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal
from knights.lobby.player import LastGame, Player
from knights.lobby.records import Adjourned, Records
from knights.lobby.rooms import Rooms
from knights.lobby.seeks import Seeks
from knights.lobby.server_game import ServerGame
from knights.lobby.tournament_registry import Tournaments
from knights.manager.timers import Timers
from knights.store import StoredGame
from knights.tournament.tournament import Fixture, Tournament

MOST_WATCHED = 30
SHUTDOWN = "by server shutdown"


@dataclass(frozen=True)
class WaitLimits:
    """How long a tournament waits, in seconds."""

    for_absent: float = 60.0
    between_rounds: float = 5.0  # When people play in it; bots need no rest.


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
        self.records = records
        self.timers = timers
        self.patience = patience
        self.report = report
        self.publish = publish
        self.players: dict[str, Player] = {}  # By handle, in lower case.
        self.tables: dict[int, ServerGame] = {}
        self.closing = False
        self._by_name: dict[str, Player] = {}
        self._spare_numbers: list[int] = []
        self._waiting: list[str] | None = None
        self.seeks = Seeks(self)
        self.challenges = Challenges(self)
        self.rooms = Rooms(self)
        self.tournaments = Tournaments(self)

    # Players.

    def named(self, name: str) -> Player | None:
        """The player with this handle, or with this name as a bot."""
        return self._by_name.get(name.casefold()) or self.players.get(name.lower())

    def find(self, name: str) -> Player:
        player = self.named(name)
        if player is None:
            raise Refusal(f"{name} is not logged in.")
        return player

    def is_taken(self, handle: str) -> bool:
        """Whether somebody has it now, or will want it back."""
        held = self.named(handle) or self.tournaments.entrant(handle)
        return bool(held or self.records.account(handle))

    def waiting_names(self) -> list[str]:
        """Who is not in a game. The same list is returned until that may have changed."""
        if self._waiting is None:
            self._waiting = [
                each.name for each in self.players.values() if each.casual and not each.table
            ]
        return self._waiting

    def enter(self, player: Player) -> None:
        if self.closing:
            raise Refusal("The server is stopping.")
        if self.named(player.handle) or self.named(player.name):
            raise Refusal(f"Name already in use: {player.name}")
        self.players[player.handle.lower()] = player
        self._by_name[player.name.casefold()] = player
        self._waiting = None
        if player.ready:
            self.welcome(player)

    def welcome(self, player: Player) -> None:
        """The player's client is ready for a game."""
        player.ready = True
        self.tournaments.player_free(player)
        player.on_free()

    def leave(self, player: Player) -> None:
        if self.players.get(player.handle.lower()) is not player:
            return
        del self.players[player.handle.lower()]
        del self._by_name[player.name.casefold()]
        self._waiting = None
        self.seeks.followers.discard(player)
        self.seeks.withdraw(player)
        self.challenges.drop(player)
        for table in list(player.watching):
            self.unobserve(player, table)
        self.rooms.leave(player)
        if player.table and not player.table.fixture:
            player.table.abandon(player)
        self.tournaments.player_left(player)

    def eject(self, player: Player, reason: str) -> None:
        self.leave(player)
        player.dismiss(reason)

    def close(self) -> None:
        """Adjourn every game."""
        self.closing = True
        self.seeks.followers.clear()
        for table in list(self.tables.values()):
            table.manager.adjudicate(Result(Ending.ADJOURNED, detail=SHUTDOWN))

    # Games.

    def check_free(self, player: Player) -> None:
        if player.table:
            raise Refusal("You cannot do that while you are playing a game.")
        if tournament := self.tournaments.keeping(player):
            raise Refusal(f"You cannot do that while you are in tournament {tournament.name}.")

    def check_pair(self, asker: Player, other: Player, conditions: Conditions) -> None:
        if asker is other:
            raise Refusal("You can't match yourself.")
        self.check_free(asker)
        if other.table:
            raise Refusal(f"{other.handle} is playing a game.")
        if self.tournaments.keeping(other) or not other.casual:
            raise Refusal(f"{other.handle} is playing in a tournament.")
        if not other.ready and other.computer:
            raise Refusal(f"{other.handle} is not open to match requests.")
        if not other.can_play(conditions):
            raise Refusal(f"{other.handle} does not play Fischer random.")

    def adjourned_between(self, one: Player, other: Player) -> tuple[StoredGame, Color] | None:
        """Their adjourned game, with the first player's colour in it."""
        for adjourned in self.records.adjourned(one.handle):
            color = adjourned.color_of(one)
            if color is not None and adjourned.color_of(other) == (not color):
                return self.records.store.load(adjourned.game), color
        return None

    def pair(
        self,
        one: Player,
        other: Player,
        conditions: Conditions,
        color: Color | None,
        resumed: StoredGame | None = None,
        fixture: Fixture | None = None,
    ) -> ServerGame:
        """Start a game in which the first player has `color`, or either."""
        if color is None:
            color = random.choice(COLORS)
        if resumed:
            self.records.unshelve(resumed)
            conditions = Conditions.of(resumed.game.terms)
        players = (one, other) if color == WHITE else (other, one)
        spare = self._spare_numbers
        number = heapq.heappop(spare) if spare else len(self.tables) + 1
        table = self.tables[number] = ServerGame(
            self, number, players, conditions, resumed, fixture
        )
        self._waiting = None
        for player in players:
            player.table = table
            self.seeks.withdraw(player)
            self.challenges.drop(player)
        for player in players:
            player.on_start(table)
        self.rooms.game_started(table)
        table.manager.start()
        return table

    def observe(self, player: Player, table: ServerGame) -> None:
        if table is player.table or table in player.watching:
            return
        if len(player.watching) < MOST_WATCHED:
            player.watching.add(table)
            table.spectators.append(player)
            player.on_start(table)
        else:
            player.on_notice(f"You can only observe {MOST_WATCHED} games.")

    def unobserve(self, player: Player, table: ServerGame) -> None:
        if table in player.watching:
            player.watching.remove(table)
            table.spectators.remove(player)
            player.on_unobserve(table)

    def clear_table(self, table: ServerGame, result: Result) -> None:
        del self.tables[table.number]
        heapq.heappush(self._spare_numbers, table.number)
        self._waiting = None
        for spectator in list(table.spectators):
            self.unobserve(spectator, table)
        for color, player in zip((BLACK, WHITE), table.players, strict=True):
            player.table = None
            player.last_game = LastGame(table.players[not color].handle, table.conditions, color)
        if result.ending is Ending.ADJOURNED and table.recorder.id and not table.fixture:
            black, white = table.players
            handles, keys = (black.handle, white.handle), (black.key, white.key)
            self.records.shelve(Adjourned(table.recorder.id, handles, keys))
        if self.closing:
            return
        self.rooms.game_ended(table, result)
        self.tournaments.game_ended(table, result)
        for player in table.players:
            if self.named(player.handle) is player:
                self.welcome(player)

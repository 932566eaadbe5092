"""Rooms: two people who name the same one get a game."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chess import BLACK, WHITE, Color

from knights.game.result import Result
from knights.lobby.challenges import ChallengeOutcome
from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal, place_name
from knights.lobby.player import Player
from knights.lobby.server_game import ServerGame

if TYPE_CHECKING:
    from knights.lobby.lobby import Lobby

OCCUPIED = "It is occupied"
WAITING = "is waiting for an opponent"


@dataclass(eq=False)
class Room:
    name: str
    conditions: Conditions
    players: list[Player]  # Whoever is due White is first.
    watchers: list[Player] = field(default_factory=list)

    def notice(self, text: str) -> None:
        for player in self.players + self.watchers:
            player.on_notice(f"Room {self.name}: {text}")


class Rooms:
    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby
        self._by_name: dict[str, Room] = {}
        self._by_member: dict[Player, Room] = {}

    def room_of(self, player: Player) -> Room | None:
        return self._by_member.get(player)

    def join(self, player: Player, name: str, conditions: Conditions) -> None:
        """The first to come sets the conditions."""
        name = place_name(name)
        self._lobby.check_free(player)
        room = self._by_name.get(name.lower())
        if room and player in room.players:
            raise Refusal(f"You are already in room {room.name}.")
        if room and len(room.players) == 2:
            first, second = (each.handle for each in room.players)
            player.on_notice(
                f"Room {room.name}: {OCCUPIED} by {first} and {second}."
                f' Type "watch {room.name}" to watch.'
            )
            return
        if room:
            self._lobby.check_pair(player, room.players[0], room.conditions)
        self.leave(player)
        if room is None:
            room = self._by_name[name.lower()] = Room(name, conditions, [])
        room.players.append(player)
        self._by_member[player] = room
        if len(room.players) == 1:
            self._wait(room)
            return
        room.notice(f"{player.handle} has joined.")
        host = room.players[0]
        resumed, color = self._lobby.adjourned_between(host, player) or (None, WHITE)
        self._lobby.pair(host, player, room.conditions, color, resumed)

    def watch(self, player: Player, name: str) -> None:
        """Follow the room's games, this one and the later ones."""
        room = self._by_name.get(place_name(name).lower())
        if room is None:
            raise Refusal("Nobody is in that room.")
        if player in room.players + room.watchers:
            raise Refusal(f"You are already in room {room.name}.")
        self._lobby.check_free(player)
        self.leave(player)
        room.watchers.append(player)
        self._by_member[player] = room
        player.on_notice(f"Room {room.name}: You are watching.")
        if table := self._game_in(room):
            self._lobby.observe(player, table)

    def leave(self, player: Player) -> None:
        room = self._by_member.get(player)
        if room is None:
            return
        table = self._game_in(room)
        if table and player in room.players:
            table.abandon(player)
        elif table:
            self._lobby.unobserve(player, table)
        del self._by_member[player]
        player.on_notice(f"Room {room.name}: You have left.")
        if player in room.watchers:
            room.watchers.remove(player)
            return
        room.players.remove(player)
        room.notice(f"{player.handle} has left.")
        if not room.players:
            self._close(room)
            return
        if rematch := self._lobby.challenges.between(player, room.players[0]):
            self._lobby.challenges.end(rematch, ChallengeOutcome.LAPSED)
        self._wait(room)

    def due_color(self, player: Player, opponent: Player) -> Color | None:
        """The player's colour in a rematch, if the two share a room."""
        room = self.shared(player, opponent)
        return room.players[0] is player if room else None

    def game_started(self, table: ServerGame) -> None:
        if room := self.shared(*table.players):
            for watcher in room.watchers:
                self._lobby.observe(watcher, table)

    def game_ended(self, table: ServerGame, result: Result) -> None:
        """The loser is due White; after a draw the colours swap."""
        room = self.shared(*table.players)
        if room is None:
            return
        white, black = table.players[WHITE], table.players[BLACK]
        swaps = result.played_out and result.winner != BLACK
        room.players = [black, white] if swaps else [white, black]

    def shared(self, one: Player, other: Player) -> Room | None:
        room = self._by_member.get(one)
        return room if room and one in room.players and other in room.players else None

    def _game_in(self, room: Room) -> ServerGame | None:
        table = room.players[0].table
        return table if table and not table.fixture and self.shared(*table.players) else None

    def _wait(self, room: Room) -> None:
        room.notice(f"{room.players[0].handle} {WAITING}, and will have White.")

    def _close(self, room: Room) -> None:
        room.notice("It is empty, and has closed.")
        del self._by_name[room.name.lower()]
        for watcher in room.watchers:
            del self._by_member[watcher]

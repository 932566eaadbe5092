"""Rooms: two people who name the same one get a game."""

from contextlib import suppress
from dataclasses import dataclass, field

from chess import BLACK, WHITE, Color

from knights.game.result import Result
from knights.lobby.challenges import Challenges
from knights.lobby.conditions import Conditions
from knights.lobby.live_games import LiveGames, unplayable
from knights.lobby.names import Refusal, place_name
from knights.lobby.participant import Participant
from knights.lobby.player import ChallengeOutcome, Player, RoomNews
from knights.lobby.roster import Roster
from knights.lobby.server_game import ServerGame


@dataclass(eq=False)
class Room:
    name: str
    conditions: Conditions  # As its opener sees them.
    opener: str
    color: Color  # The opener's, against each newcomer.
    players: list[Player]  # Whoever is due White is first.
    watchers: list[Player] = field(default_factory=list)
    game_due: bool = False  # Its second player came while the first was away.

    def conditions_for(self, player: Player) -> Conditions:
        return self.conditions if player.handle == self.opener else self.conditions.turned()

    def waits_as(self) -> Color:
        return self.color if self.players[0].handle == self.opener else WHITE

    def tell(self, news: RoomNews, *handles: str) -> None:
        for player in self.players + self.watchers:
            player.on_room(self.name, news, *handles)


class Rooms:
    """A player whose line has dropped keeps the seat until `leave` or `seat_again`."""

    def __init__(self, roster: Roster, games: LiveGames, challenges: Challenges) -> None:
        self.by_name: dict[str, Room] = {}
        self._roster = roster
        self._games = games
        self._challenges = challenges
        self._by_member: dict[Participant, Room] = {}

    def room_of(self, player: Player) -> Room | None:
        return self._by_member.get(player)

    def has_seat(self, player: Player) -> bool:
        return self.shared(player, player) is not None

    def join(self, player: Player, name: str, conditions: Conditions, color: Color) -> None:
        """The first to come sets the conditions, and has `color`."""
        name = place_name(name)
        room = self.by_name.get(name.lower())
        if room and player in room.players:  # As a client asks after a drop.
            if len(room.players) == 1:
                self._wait(room)
            elif not player.server_game and self._games.adjourned_between(*room.players):
                self._begin(room)
            return
        self._games.check_free(player)
        if room and len(room.players) == 2:
            player.on_room(room.name, RoomNews.OCCUPIED, *(each.handle for each in room.players))
            return
        if room:
            self._check_fit(player, room)
        self.leave(player)
        if room is None:
            room = self.by_name[name.lower()] = Room(name, conditions, player.handle, color, [])
        room.players.insert(1 if room.players and room.waits_as() == WHITE else 0, player)
        self._by_member[player] = room
        if len(room.players) == 1:
            self._wait(room)
        else:
            room.tell(RoomNews.JOINED, player.handle)
            self._begin(room)

    def watch(self, player: Player, name: str) -> None:
        """Follow the room's games, this one and the later ones."""
        room = self.by_name.get(place_name(name).lower())
        if room is None:
            raise Refusal("Nobody is in that room.")
        if player in room.players + room.watchers:
            raise Refusal(f"You are already in room {room.name}.")
        self._games.check_free(player)
        self.leave(player)
        room.watchers.append(player)
        self._by_member[player] = room
        player.on_room(room.name, RoomNews.YOU_WATCH)
        if server_game := self._game_in(room):
            self._games.observe(player, server_game)

    def leave(self, player: Player) -> None:
        room = self._by_member.get(player)
        if room is None:
            return
        server_game = self._game_in(room)
        if server_game and player in room.players:
            server_game.abandon(player)
        elif server_game:
            server_game.remove_spectator(player)
        del self._by_member[player]
        player.on_room(room.name, RoomNews.YOU_LEFT)
        if player in room.watchers:
            room.watchers.remove(player)
            return
        room.players.remove(player)
        room.game_due = False
        room.tell(RoomNews.LEFT, player.handle)
        if not room.players:
            self._close(room)
            return
        if rematch := self._challenges.between(player, room.players[0]):
            self._challenges.end(rematch, ChallengeOutcome.LAPSED)
        self._wait(room)

    def seat_again(self, absent: Player, player: Player) -> None:
        if absent not in self._by_member:
            return
        self.leave(player)
        room = self._by_member[player] = self._by_member.pop(absent)
        room.players[room.players.index(absent)] = player
        if room.game_due:
            with suppress(Refusal):  # The other has found something else to do meanwhile.
                self._begin(room)

    def due_color(self, player: Player, opponent: Player) -> Color | None:
        """The player's colour in a rematch, if the two share a room."""
        room = self.shared(player, opponent)
        return room.players[0] is player if room else None

    def game_started(self, server_game: ServerGame) -> None:
        if room := self.shared(*server_game.players):
            for watcher in room.watchers:
                self._games.observe(watcher, server_game)

    def game_ended(self, server_game: ServerGame, result: Result) -> None:
        """The loser is due White; after a draw the colours swap."""
        if room := self.shared(*server_game.players):
            swaps = result.played_out and result.winner != BLACK
            due_white = server_game.players[BLACK if swaps else WHITE]
            room.players.sort(key=lambda player: player is not due_white)

    def shared(self, one: Participant, other: Participant) -> Room | None:
        room = self._by_member.get(one)
        return room if room and one in room.players and other in room.players else None

    def _check_fit(self, player: Player, room: Room) -> None:
        """A newcomer is not asked, so a game that their program may lack is not enough."""
        waiting = room.players[0]
        if not player.can_play(room.conditions):
            raise unplayable(room.conditions)
        self._games.check_pair(player, waiting, room.conditions)
        if found := self._games.adjourned_between(player, waiting):
            self._games.check_pair(player, waiting, Conditions.of(found[0].game.terms))

    def _begin(self, room: Room) -> None:
        first, second = room.players
        room.game_due = first not in self._roster or second not in self._roster
        if not room.game_due:
            self._games.check_pair(second, first, room.conditions)
            resumed, color = self._games.adjourned_between(first, second) or (None, WHITE)
            self._games.pair(first, second, room.conditions_for(first), color, resumed)

    def _game_in(self, room: Room) -> ServerGame | None:
        server_game = room.players[0].server_game
        return (
            server_game
            if server_game and not server_game.fixture and self.shared(*server_game.players)
            else None
        )

    def _wait(self, room: Room) -> None:
        news = RoomNews.WAITING if room.waits_as() == WHITE else RoomNews.WAITING_AS_BLACK
        room.tell(news, room.players[0].handle)

    def _close(self, room: Room) -> None:
        room.tell(RoomNews.CLOSED)
        del self.by_name[room.name.lower()]
        for watcher in room.watchers:
            del self._by_member[watcher]

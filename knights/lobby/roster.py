"""Who is logged in, and who is expected back."""

from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from knights.lobby.player import Player
from knights.lobby.server_game import ServerGame


class Roster:
    def __init__(self) -> None:
        self.players: dict[str, Player] = {}  # By handle, in lower case.
        self.away: dict[str, Player] = {}  # Likewise: those whose line has dropped.
        self.closed = False
        self._by_name: dict[str, Player] = {}
        self._waiting: list[str] | None = None

    def __contains__(self, player: Player) -> bool:
        return self.players.get(player.handle.lower()) is player

    def named(self, name: str) -> Player | None:
        """The player with this handle, or with this name as a bot."""
        return self._by_name.get(name.casefold()) or self.players.get(name.lower())

    def awaited(self, name: str) -> Player | None:
        """The same among those who are away."""
        bots = (each for each in self.away.values() if each.name.casefold() == name.casefold())
        return self.away.get(name.lower()) or next(bots, None)

    def game_of(self, player: Participant) -> ServerGame | None:
        """Also of one who is back after a drop, and has not been seated yet."""
        earlier = self.away.get(player.handle.lower())
        return player.server_game or (earlier.server_game if earlier else None)

    def find(self, name: str) -> Player:
        player = self.named(name)
        if player is None:
            raise Refusal(f"{name} is not logged in.")
        return player

    def add(self, player: Player) -> None:
        if self.closed:
            raise Refusal("The server is stopping.")
        if self.named(player.handle) or self.named(player.name):
            raise Refusal(f"Name already in use: {player.name}")
        self.players[player.handle.lower()] = player
        self._by_name[player.name.casefold()] = player
        self.changed()

    def remove(self, player: Player) -> None:
        del self.players[player.handle.lower()]
        del self._by_name[player.name.casefold()]
        self.changed()

    def rename(self, player: Player, name: str) -> None:
        if self.named(name) not in (None, player):
            raise Refusal("Sorry, somebody here already has that name.")
        del self._by_name[player.name.casefold()]
        player.name = name
        self._by_name[name.casefold()] = player
        self.changed()

    def waiting_names(self) -> list[str]:
        """Who is not in a game. The same list is returned until `changed` is called."""
        if self._waiting is None:
            self._waiting = [
                each.name for each in self.players.values() if each.casual and not each.server_game
            ]
        return self._waiting

    def changed(self) -> None:
        self._waiting = None

"""The server's tournaments, and who is entered in which."""

from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from knights.lobby.server_game import ServerGame
from knights.tournament.tournament import Entrant, Fixture, Phase, Tournament


class Entries:
    """A player is in one unfinished tournament at most."""

    def __init__(self, tournaments: list[Tournament]) -> None:
        self.all = {each.name.lower(): each for each in tournaments}
        self.club_director = ""  # Who alone creates tournaments, and directs them all.
        self.index()

    def index(self) -> None:
        """Call it after a change to `all`, a stage or the entrants."""
        unfinished = self.unfinished()
        self.organisers = {each.plan.organiser.lower() for each in unfinished} - {""}
        self._by_name = {
            name.casefold(): (tournament, entrant)
            for tournament in unfinished
            for entrant in tournament.entrants
            for name in (entrant.handle, entrant.name)
            if not entrant.withdrawn
        }

    def unfinished(self) -> list[Tournament]:
        return [each for each in self.all.values() if each.stage is not Phase.FINISHED]

    def find(self, name: str) -> Tournament:
        if name.lower() not in self.all:
            raise Refusal(f'Sorry, there is no tournament {name}. "tournament list" shows them.')
        return self.all[name.lower()]

    def holding(self, server_game: ServerGame) -> Tournament | None:
        return self.all[server_game.fixture.tournament.lower()] if server_game.fixture else None

    def directs(self, player: Participant, tournament: Tournament | None) -> bool:
        directors = self.club_director, tournament.director if tournament else ""
        return player.handle.lower() in map(str.lower, directors)

    def for_bots(self) -> Tournament | None:
        """The tournament that the bot door serves."""
        return next((each for each in self.unfinished() if each.plan.bots), None)

    def entrant(self, name: str) -> Entrant | None:
        """By handle, or by a bot's name."""
        entry = self._by_name.get(name.casefold())
        return entry[1] if entry else None

    def entered(self, player: Participant) -> Tournament | None:
        entry = self._by_name.get(player.handle.lower())
        return entry[0] if entry else None

    def scored_fixtures(self, player: Participant) -> list[Fixture]:
        """The player's, but for byes. The latest tournament's come last."""
        handle = player.handle.lower()
        return [
            fixture
            for tournament in self.all.values()
            if tournament.entry_of(handle)
            for fixture in tournament.fixtures
            if fixture.score and fixture.is_game_of(handle)
        ]

    def running(self, player: Participant) -> Tournament | None:
        tournament = self.entered(player)
        return tournament if tournament and tournament.stage is Phase.RUNNING else None

    def keeping(self, player: Participant) -> Tournament | None:
        """The tournament that keeps the player from other games. None keeps a house engine, as
        a round can wait for ever.
        """
        return None if player.resident else self.running(player)

"""Creating, joining and starting tournaments."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from knights.game.result import Result
from knights.lobby.director import Director
from knights.lobby.names import Refusal, place_name
from knights.lobby.player import Player
from knights.lobby.server_game import ServerGame
from knights.text.errors import KnightsError
from knights.tournament.tournament import Entrant, Phase, Tournament, TournamentConfig

if TYPE_CHECKING:
    from knights.lobby.lobby import Lobby

MOST_ENTRANTS = 256
MOST_UNFINISHED = 50
MOST_PER_ORGANISER = 3


class Tournaments:
    """A player is in one unfinished tournament at most."""

    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby
        self.all = {each.name.lower(): each for each in lobby.records.tournaments()}
        self._entries: dict[str, tuple[Tournament, Entrant]] = {}  # By handle and by name.
        self._directors: dict[Tournament, Director] = {}
        self._index_entries()
        for tournament in self.unfinished():
            if tournament.stage is Phase.RUNNING:
                self._direct(tournament, restarted=True)

    # Questions.

    def unfinished(self) -> list[Tournament]:
        return [each for each in self.all.values() if each.stage is not Phase.FINISHED]

    def find(self, name: str) -> Tournament:
        if name.lower() not in self.all:
            raise Refusal(f'There is no tournament {name}. "tournament list" shows them.')
        return self.all[name.lower()]

    def for_bots(self) -> Tournament | None:
        """The tournament that the bot door serves."""
        return next((each for each in self.unfinished() if each.plan.bots), None)

    def entrant(self, name: str) -> Entrant | None:
        entry = self._entries.get(name.casefold())
        return entry[1] if entry else None

    def entered(self, player: Player) -> Tournament | None:
        entry = self._entries.get(player.handle.lower())
        return entry[0] if entry else None

    def keeping(self, player: Player) -> Tournament | None:
        """The running tournament that keeps the player from other games."""
        tournament = self.entered(player)
        return tournament if tournament and tournament.stage is Phase.RUNNING else None

    # What players do.

    def create(self, name: str, plan: TournamentConfig) -> Tournament:
        name = place_name(name)
        unfinished = self.unfinished()
        if name.lower() in self.all:
            raise Refusal(f"There is already a tournament {name}.")
        if not plan.control.timed:
            raise Refusal("A tournament needs a clock.")
        if plan.players == 1 or plan.players > MOST_ENTRANTS:
            raise Refusal(f"A tournament has 2 to {MOST_ENTRANTS} players.")
        if plan.bots and (other := self.for_bots()):
            raise Refusal(f"Tournament {other.name} has the bot door until it is over.")
        own = sum(each.plan.organiser == plan.organiser for each in unfinished)
        if own >= MOST_PER_ORGANISER or len(unfinished) >= MOST_UNFINISHED:
            raise Refusal("There are too many unfinished tournaments.")
        tournament = Tournament(name, plan)
        self._lobby.records.save_tournament(tournament)
        self.all[name.lower()] = tournament
        return tournament

    def hold(self, name: str, plan: TournamentConfig) -> Tournament:
        """The operator's tournament. After a restart, the same call finds it as it stood."""
        earlier = self.all.get(place_name(name).lower())
        return earlier if earlier and earlier.plan == plan else self.create(name, plan)

    def join(self, player: Player, tournament: Tournament) -> None:
        if entered := self.entered(player):
            raise Refusal(f"{player.handle} is already in tournament {entered.name}.")
        if tournament.stage is not Phase.OPEN:
            raise Refusal(f"Tournament {tournament.name} has already started.")
        if len(tournament.entrants) >= MOST_ENTRANTS:
            raise Refusal(f"Tournament {tournament.name} is full.")
        with self._changing(tournament):
            entrant = Entrant(player.handle, player.name, player.key, player.computer)
            tournament.entrants.append(entrant)
        self.notice(tournament, f"{player.handle} has joined ({len(tournament.entrants)} entered).")
        if len(tournament.entrants) == tournament.plan.players:
            self.start(tournament)

    def withdraw(self, handle: str, tournament: Tournament) -> None:
        """Once it has started, the player's remaining games are lost."""
        entered, entrant = self._entries.get(handle.casefold(), (None, None))
        if entrant is None or entered is not tournament:
            raise Refusal(f"{handle} is not in tournament {tournament.name}.")
        player = self._lobby.named(entrant.handle)
        with self._changing(tournament):
            if tournament.stage is Phase.OPEN:
                tournament.entrants.remove(entrant)
            else:
                entrant.withdrawn = True
        self.notice(tournament, f"{entrant.handle} has withdrawn.", also=player)
        if director := self._directors.get(tournament):
            director.withdraw(entrant)
        if player:
            self._lobby.welcome(player)

    def expel(self, handle: str, tournament: Tournament) -> None:
        """An organiser, who may be a rival, cannot take a game from a player who has come."""
        seated = (player for table in self._lobby.tables.values() for player in table.players)
        has_come = self._lobby.named(handle) or any(
            player.handle.lower() == handle.lower() for player in seated
        )
        if has_come and tournament.stage is not Phase.OPEN:
            raise Refusal("You cannot take out a player who is here, once play has begun.")
        self.withdraw(handle, tournament)

    def start(self, tournament: Tournament) -> None:
        if tournament.stage is not Phase.OPEN:
            raise Refusal(f"Tournament {tournament.name} has already started.")
        if len(tournament.entrants) < 2:
            raise Refusal("A tournament needs at least two players.")
        with self._changing(tournament):
            tournament.stage = Phase.RUNNING
        self._direct(tournament, restarted=False)

    def cancel(self, tournament: Tournament) -> None:
        if tournament.stage is not Phase.OPEN:
            raise Refusal(f"Tournament {tournament.name} has already started.")
        self._lobby.records.delete_tournament(tournament)
        del self.all[tournament.name.lower()]
        self._index_entries()
        self.notice(tournament, "It has been cancelled.")
        for player in self._following(tournament):
            self._lobby.welcome(player)

    def check_organiser(self, player: Player, tournament: Tournament) -> None:
        """What a guest who has gone leaves behind is anybody's."""
        organiser = tournament.plan.organiser
        if not organiser:
            raise Refusal(f"Tournament {tournament.name} is run by the server's operator.")
        if organiser.lower() != player.handle.lower() and self._lobby.is_taken(organiser):
            raise Refusal(f"Only {organiser}, who created the tournament, can do that.")

    def prove(self, player: Player) -> None:
        """An entrant has registered, and can now carry on a game."""
        if entry := self._entries.get(player.handle.lower()):
            with self._changing(entry[0]):
                entry[1].key = player.key

    # What the lobby and the directors report.

    def player_free(self, player: Player) -> None:
        if director := self._director_of(player):
            director.arrived(player)

    def player_left(self, player: Player) -> None:
        if director := self._director_of(player):
            director.left(player)

    def game_ended(self, table: ServerGame, result: Result) -> None:
        if table.fixture:
            self._directors[self.find(table.fixture.tournament)].game_ended(table, result)

    def finish(self, tournament: Tournament) -> None:
        with self._changing(tournament):
            tournament.stage = Phase.FINISHED
        del self._directors[tournament]
        self._lobby.publish(tournament)
        standings = "\n".join(tournament.table())
        for player in self._following(tournament):
            player.on_notice(standings)
            self._lobby.welcome(player)

    def notice(self, tournament: Tournament, text: str, also: Player | None = None) -> None:
        line = f"Tournament {tournament.name}: {text}"
        self._lobby.report(line)
        for player in self._following(tournament, also):
            player.on_notice(line)

    def _following(self, tournament: Tournament, also: Player | None = None) -> set[Player]:
        handles = [entrant.handle for entrant in tournament.entrants if not entrant.withdrawn]
        players = (also, *map(self._lobby.named, (tournament.plan.organiser, *handles)))
        return {player for player in players if player}

    def _director_of(self, player: Player) -> Director | None:
        tournament = self.keeping(player)
        return self._directors[tournament] if tournament and not self._lobby.closing else None

    def _direct(self, tournament: Tournament, restarted: bool) -> None:
        self._directors[tournament] = Director(self._lobby, tournament, restarted)

    def _index_entries(self) -> None:
        self._entries = {
            name.casefold(): (tournament, entrant)
            for tournament in self.unfinished()
            for entrant in tournament.entrants
            for name in (entrant.handle, entrant.name)
            if not entrant.withdrawn
        }

    @contextmanager
    def _changing(self, tournament: Tournament) -> Iterator[None]:
        """Store a change of stage or entrants, or undo it."""
        before = tournament.stage, [replace(entrant) for entrant in tournament.entrants]
        yield
        try:
            self._lobby.records.save_tournament(tournament)
        except KnightsError:
            tournament.stage, tournament.entrants = before
            raise
        finally:
            self._index_entries()

"""Creating, joining and starting tournaments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from knights.game.result import Result
from knights.lobby.director import Director
from knights.lobby.entries import Entries
from knights.lobby.live_games import LiveGames
from knights.lobby.names import Refusal, place_name
from knights.lobby.player import Player
from knights.lobby.roster import Roster
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.tournament.tournament import Entrant, Phase, Tournament, TournamentConfig

MOST_ENTRANTS = 256
MOST_UNFINISHED = 50
MOST_PER_ORGANISER = 3


class Tournaments:
    """`publish` gets each tournament that has finished."""

    def __init__(
        self,
        services: LobbyServices,
        roster: Roster,
        entries: Entries,
        games: LiveGames,
        publish: Callable[[Tournament], None],
    ) -> None:
        self._services = services
        self._roster = roster
        self._entries = entries
        self._games = games
        self._publish = publish
        self._directors: dict[Tournament, Director] = {}
        for tournament in entries.unfinished():
            if tournament.stage is Phase.RUNNING:
                self._direct(tournament, restarted=True)

    # What players do.

    def create(self, name: str, plan: TournamentConfig) -> Tournament:
        name = place_name(name)
        unfinished = self._entries.unfinished()
        if name.lower() in self._entries.all:
            raise Refusal(_("There is already a tournament {name}.").format(name=name))
        if not plan.control.timed:
            raise Refusal(_("A tournament needs a clock."))
        if plan.players == 1 or plan.players > MOST_ENTRANTS:
            raise Refusal(_("A tournament has 2 to {most} players.").format(most=MOST_ENTRANTS))
        if plan.bots and (other := self._entries.for_bots()):
            message = _("Tournament {name} has the bot door until it is over.")
            raise Refusal(message.format(name=other.name))
        own = sum(each.plan.organiser == plan.organiser for each in unfinished)
        if own >= MOST_PER_ORGANISER or len(unfinished) >= MOST_UNFINISHED:
            raise Refusal(_("There are too many unfinished tournaments."))
        tournament = Tournament(name, plan)
        self._services.records.save_tournament(tournament)
        self._entries.all[name.lower()] = tournament
        self._entries.index()
        return tournament

    def hold(self, name: str, plan: TournamentConfig) -> Tournament:
        """The operator's tournament. After a restart, the same call finds it as it stood."""
        earlier = self._entries.all.get(place_name(name).lower())
        return earlier if earlier and earlier.plan == plan else self.create(name, plan)

    def join(self, player: Player, tournament: Tournament) -> None:
        if entered := self._entries.entered(player):
            raise Refusal(f"{player.handle} is already in tournament {entered.name}.")
        if tournament.stage is not Phase.OPEN:
            raise Refusal(f"Tournament {tournament.name} has already started.")
        if len(tournament.entrants) >= MOST_ENTRANTS:
            raise Refusal(f"Tournament {tournament.name} is full.")
        with self._changing(tournament):
            key = player.key if player.can_return else None
            entrant = Entrant(player.handle, player.name, key, player.computer)
            tournament.entrants.append(entrant)
        self.notice(tournament, f"{player.handle} has joined ({len(tournament.entrants)} entered).")
        if len(tournament.entrants) == tournament.plan.players:
            self.start(tournament)

    def withdraw(self, handle: str, tournament: Tournament) -> None:
        """Once it has started, the player's remaining games are lost."""
        entrant = self._entries.entrant(handle)
        if entrant is None or not any(entrant is each for each in tournament.entrants):
            raise Refusal(f"{handle} is not in tournament {tournament.name}.")
        player = self._roster.named(entrant.handle)
        with self._changing(tournament):
            if tournament.stage is Phase.OPEN:
                tournament.entrants.remove(entrant)
            else:
                entrant.withdrawn = True
        self.notice(tournament, f"{entrant.handle} has withdrawn.", also=player)
        if director := self._directors.get(tournament):
            director.withdraw(entrant)
        if player:
            self.player_free(player)

    def expel(self, handle: str, tournament: Tournament) -> None:
        """An organiser, who may be a rival, cannot take a game from a player who has come."""
        has_come = self._roster.named(handle) or self._roster.awaited(handle)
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
        self._services.records.delete_tournament(tournament)
        del self._entries.all[tournament.name.lower()]
        self._entries.index()
        self.notice(tournament, "It has been cancelled.")
        for player in self._following(tournament):
            self.player_free(player)

    def check_organiser(self, player: Player, tournament: Tournament) -> None:
        organiser = tournament.plan.organiser
        if not organiser:
            raise Refusal(f"Tournament {tournament.name} is run by the server's operator.")
        if organiser.lower() != player.handle.lower():
            raise Refusal(f"Only {organiser}, who created the tournament, can do that.")

    # What the lobby and the directors report.

    def player_free(self, player: Player) -> None:
        if tournament := self._entries.running(player):
            self._directors[tournament].player_free()
        if player.ready:
            player.on_free()

    def game_ended(self, server_game: ServerGame, result: Result) -> None:
        if server_game.fixture:
            self._directors[self._entries.find(server_game.fixture.tournament)].game_ended(
                server_game, result
            )

    def _finish(self, tournament: Tournament) -> None:
        with self._changing(tournament):
            tournament.stage = Phase.FINISHED
        del self._directors[tournament]
        self._publish(tournament)
        standings = "\n".join(tournament.table())
        for player in self._following(tournament):
            player.on_notice(standings)
            self.player_free(player)

    def notice(self, tournament: Tournament, text: str, also: Player | None = None) -> None:
        line = f"Tournament {tournament.name}: {text}"
        self._services.report(line)
        for player in self._following(tournament, also):
            player.on_notice(line)

    def _following(self, tournament: Tournament, also: Player | None = None) -> set[Player]:
        handles = [entrant.handle for entrant in tournament.entrants if not entrant.withdrawn]
        players = (also, *map(self._roster.named, (tournament.plan.organiser, *handles)))
        return {player for player in players if player}

    def _direct(self, tournament: Tournament, restarted: bool) -> None:
        self._directors[tournament] = Director(
            self._services,
            self._roster,
            self._games,
            tournament,
            restarted=restarted,
            announce=partial(self.notice, tournament),
            finish=partial(self._finish, tournament),
        )

    @contextmanager
    def _changing(self, tournament: Tournament) -> Iterator[None]:
        """Store a change of stage or entrants, or undo it."""
        before = tournament.stage, [replace(entrant) for entrant in tournament.entrants]
        yield
        try:
            self._services.records.save_tournament(tournament)
        except KnightsError:
            tournament.stage, tournament.entrants = before
            raise
        finally:
            self._entries.index()

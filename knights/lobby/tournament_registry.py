"""Creating, joining and starting tournaments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from knights.game.result import Result
from knights.game.timecontrol import MINUTES
from knights.lobby.entries import Entries
from knights.lobby.keys import ADDRESS_KEY, NO_KEY
from knights.lobby.live_games import LiveGames, game_in_words, unplayable
from knights.lobby.names import Refusal, place_name
from knights.lobby.participant import Participant
from knights.lobby.player import Player
from knights.lobby.reporter import Reporter
from knights.lobby.roster import Roster
from knights.lobby.round_runner import RoundRunner, conditions_of
from knights.lobby.rulings import Rulings
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices
from knights.lobby.talk_rules import TalkRules
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.tournament.tournament import (
    Act,
    Entrant,
    Fixture,
    Phase,
    System,
    Tournament,
    TournamentConfig,
)

MOST_ENTRANTS = 256
MOST_UNFINISHED = 50
MOST_PER_ORGANISER = 3
MOST_CREATED = 3  # From one address in that many minutes, as the whole lobby is told of each.
CREATION_MINUTES = 10


class Tournaments:
    """`publish` gets each tournament that has finished."""

    def __init__(
        self,
        services: LobbyServices,
        roster: Roster,
        entries: Entries,
        games: LiveGames,
        reporter: Reporter,
        rulings: Rulings,
        publish: Callable[[Tournament], None],
    ) -> None:
        self._services = services
        self._roster = roster
        self._entries = entries
        self._games = games
        self._rulings = rulings
        self._publish = publish
        self._reporter = reporter
        self._talk = TalkRules(roster, entries)
        self._created: list[tuple[float, str]] = []  # Of late: when, and from which address.
        self._runners: dict[Tournament, RoundRunner] = {}
        for tournament in entries.unfinished():
            if tournament.stage is Phase.RUNNING:
                self._run(tournament, restarted=True)

    # What players do.

    def create(self, name: str, plan: TournamentConfig, address: str = "") -> Tournament:
        name = place_name(name)
        unfinished = self._entries.unfinished()
        director = self._entries.club_director
        if director and plan.organiser.lower() not in ("", director.lower()):
            raise Refusal(f"Only {director}, who directs the club, can create a tournament.")
        if plan.rated and not director:  # Its creator sets results, and so would set ratings.
            raise Refusal("A rated tournament needs a server with a director.")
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
        if (own >= MOST_PER_ORGANISER and not director) or len(unfinished) >= MOST_UNFINISHED:
            raise Refusal(_("There are too many unfinished tournaments."))
        if address and not director:
            self._count_creation(address)
        tournament = Tournament(name, plan)
        self._services.records.save_tournament(tournament)
        self._entries.all[name.lower()] = tournament
        self._entries.index()
        self._reporter.tournament_changed(tournament)
        for player in self._roster.players.values():
            if self._talk.hears_of(player, tournament) or player.handle == plan.organiser:
                player.on_notice(tournament.summary())
                player.on_notice(f'To enter, type "tournament join {quote(name)}".')
        return tournament

    def hold(self, name: str, plan: TournamentConfig) -> Tournament:
        """The operator's tournament. After a restart, the same call finds it as it stood."""
        earlier = self._entries.all.get(place_name(name).lower())
        return earlier if earlier and earlier.plan == plan else self.create(name, plan)

    def join(self, player: Player, tournament: Tournament) -> None:
        """Once it has begun, this asks the director."""
        tournament.unwilling.discard(player.handle)
        if not player.can_play(conditions_of(tournament)):
            raise unplayable(conditions_of(tournament))
        directs = self._entries.directs(player, tournament)
        if tournament.stage is Phase.OPEN or directs:
            self.enter(player, tournament)
            return
        self._check_entry(player, tournament)
        if player.computer or not (tournament.director or self._entries.club_director):
            raise Refusal(f"Tournament {tournament.name} has already started.")
        if player.handle not in tournament.applicants:
            tournament.applicants.append(player.handle)
            self._reporter.follow(player, tournament)
            self._reporter.tournament_changed(tournament)
            text = f"Tournament {tournament.name}: {player.handle} asks the director to be let in."
            for each in {player, *self._directors(tournament)}:
                if each is player or not self._talk.is_shielded(each):
                    each.on_notice(text)

    def enter(self, player: Player, tournament: Tournament, act: Act | None = None) -> None:
        """A latecomer has no points for the rounds missed."""
        self._check_entry(player, tournament)
        earlier = tournament.entry_of(player.handle)
        with self.changing(tournament, act):
            key = player.key if player.can_return else player.address_key
            if earlier:
                earlier.withdrawn, earlier.key, earlier.name = False, key, player.name
                earlier.computer = player.computer
            else:
                tournament.entrants.append(
                    Entrant(player.handle, player.name, key, player.computer)
                )
        self._forget_application(player.handle, tournament)
        self._reporter.follow(player, tournament)
        self.notice(tournament, f"{player.handle} has joined ({len(tournament.entrants)} entered).")
        if tournament.stage is Phase.OPEN and len(tournament.entrants) == tournament.plan.players:
            self.start(tournament)

    def withdraw(self, handle: str, tournament: Tournament, act: Act | None = None) -> None:
        """Once it has started, the player's remaining games are lost."""
        entrant = self._entries.entrant(handle)
        if entrant is None or not any(entrant is each for each in tournament.entrants):
            if not self._forget_application(handle, tournament):
                raise Refusal(f"Sorry, {handle} is not in tournament {tournament.name}.")
            if act:
                self.store_act(tournament, act)
            return
        player = self._roster.named(entrant.handle)
        with self.changing(tournament, act):
            if tournament.stage is Phase.OPEN:
                tournament.entrants.remove(entrant)
            else:
                entrant.withdrawn = True
        if not act:
            tournament.unwilling.add(entrant.handle)
        self.notice(tournament, f"{entrant.handle} has withdrawn.", also=player)
        if runner := self._runners.get(tournament):
            runner.withdraw(entrant)
        if player:
            self.player_free(player)

    def start(self, tournament: Tournament, act: Act | None = None) -> None:
        _check_open(tournament)
        if len(tournament.entrants) < 2:
            raise Refusal("You cannot start: a tournament needs at least two players.")
        with self.changing(tournament, act):
            tournament.stage = Phase.RUNNING
        self._run(tournament, restarted=False)

    def cancel(self, tournament: Tournament, act: Act) -> None:
        _check_open(tournament)
        self._services.records.delete_tournament(tournament, act)
        del self._entries.all[tournament.name.lower()]
        self._entries.index()
        self.notice(tournament, "It has been cancelled.")
        for player in self._following(tournament):
            self.player_free(player)

    # For a director's acts.

    def runner(self, tournament: Tournament) -> RoundRunner:
        if tournament not in self._runners:
            raise Refusal(f"You cannot do that: tournament {tournament.name} is not running.")
        return self._runners[tournament]

    def store_act(self, tournament: Tournament, act: Act, *changed: Fixture) -> None:
        self._services.records.save_tournament(tournament, *changed, act=act)
        self.notice(tournament, f"{act.director} {act.deed}.", spectators=True)

    def corrected(self, tournament: Tournament, fixture: Fixture) -> None:
        self._reporter.scored(fixture)
        self._rulings.enforce(fixture)
        if tournament.stage is Phase.FINISHED:
            self._publish(tournament)

    @contextmanager
    def changing(self, tournament: Tournament, act: Act | None = None) -> Iterator[None]:
        """Store a change of stage, steering or entrants, or undo it."""
        entrants = [replace(entrant) for entrant in tournament.entrants]
        before = tournament.stage, tournament.steering, entrants
        yield
        try:
            if act:
                self.store_act(tournament, act)
            else:
                self._services.records.save_tournament(tournament)
        except KnightsError:
            tournament.stage, tournament.steering, tournament.entrants = before
            raise
        finally:
            self._entries.index()
        self._reporter.tournament_changed(tournament)
        if runner := self._runners.get(tournament):
            runner.wake()

    # What the lobby and the runners report.

    def player_free(self, player: Player) -> None:
        if tournament := self._entries.running(player):
            self._runners[tournament].wake()
        if player.ready:
            player.on_free()

    def player_renamed(self, player: Player) -> None:
        tournament, entrant = self._entries.entered(player), self._entries.entrant(player.handle)
        if tournament and entrant and entrant.name != player.name:
            with self.changing(tournament):
                entrant.name = player.name

    def name_contested(self, name: str, key: str) -> None:
        """A bot has asked for the name of one that is here. If only their address stood for the
        place, it can no longer be told which of them comes back to it.
        """
        player, entrant = self._roster.named(name), self._entries.entrant(name)
        tournament = self._entries.entered(player) if player else None
        if tournament and entrant and entrant.key == key and key.startswith(ADDRESS_KEY):
            with self.changing(tournament):
                entrant.key = NO_KEY
            self.notice(
                tournament,
                f"Two bots on one machine go by {entrant.handle}. If the first drops out,"
                " neither can take its place.",
            )

    def player_gone(self, player: Player) -> None:
        for tournament in self._runners:
            self._forget_application(player.handle, tournament)

    def name_released(self, handle: str) -> None:
        """Whoever takes a guest's name next does not direct that guest's finished tournaments."""
        for tournament in self._entries.all.values():
            is_theirs = tournament.director.lower() == handle.lower()
            if is_theirs and not self._services.records.account(handle):
                with self.changing(tournament):
                    tournament.steering = replace(tournament.steering, orphaned=True)

    def game_ended(self, server_game: ServerGame, result: Result) -> None:
        if tournament := self._entries.holding(server_game):
            self._runners[tournament].game_ended(server_game, result)

    def notice(
        self,
        tournament: Tournament,
        text: str,
        also: Player | None = None,
        spectators: bool = False,
    ) -> None:
        line = f"Tournament {tournament.name}: {text}"
        self._services.report(line)
        self._reporter.tournament_changed(tournament)
        audience: set[Participant] = {*self._following(tournament, also)}
        for server_game in self._games.by_number.values() if spectators else ():
            if self._entries.holding(server_game) is tournament:
                audience.update(server_game.spectators)
        for player in audience:
            if self._talk.hears_of(player, tournament):
                player.on_notice(line)

    def _count_creation(self, address: str) -> None:
        now = self._services.timers.time()
        self._created = [it for it in self._created if it[0] > now - CREATION_MINUTES * MINUTES]
        if sum(it[1] == address for it in self._created) >= MOST_CREATED:
            raise Refusal(
                f"One computer can create {MOST_CREATED} tournaments in {CREATION_MINUTES} minutes."
            )
        self._created.append((now, address))

    def _finish(self, tournament: Tournament) -> None:
        with self.changing(tournament):
            tournament.stage = Phase.FINISHED
        del self._runners[tournament]
        tournament.applicants.clear()
        self._publish(tournament)
        standings = "\n".join(tournament.table())
        for player in self._following(tournament):
            if self._talk.hears_of(player, tournament):
                player.on_notice(standings)
            self.player_free(player)

    def _check_entry(self, player: Player, tournament: Tournament) -> None:
        name, earlier = tournament.name, tournament.entry_of(player.handle)
        if entered := self._entries.entered(player):
            raise Refusal(f"Sorry, {player.handle} is already in tournament {entered.name}.")
        if tournament.stage is Phase.FINISHED:
            raise Refusal(f"Sorry, tournament {name} is over.")
        if tournament.plan.system is not System.SWISS and not earlier:
            _check_open(tournament)
        if len(tournament.entrants) >= MOST_ENTRANTS and not earlier:
            raise Refusal(f"Sorry, tournament {name} is full.")
        if not player.can_play(conditions := conditions_of(tournament)):
            raise Refusal(f"Sorry, {player.handle} does not play {game_in_words(conditions)}.")

    def _forget_application(self, handle: str, tournament: Tournament) -> bool:
        before = tournament.applicants
        tournament.applicants = [each for each in before if each.lower() != handle.lower()]
        if tournament.applicants != before:
            self._reporter.tournament_changed(tournament)
        return tournament.applicants != before

    def _directors(self, tournament: Tournament) -> set[Player]:
        players = map(self._roster.named, (tournament.director, self._entries.club_director))
        return {player for player in players if player}

    def _following(self, tournament: Tournament, also: Player | None = None) -> set[Player]:
        handles = [entrant.handle for entrant in tournament.entrants if not entrant.withdrawn]
        players = (also, *self._directors(tournament), *map(self._roster.named, handles))
        return {player for player in players if player}

    def _run(self, tournament: Tournament, restarted: bool) -> None:
        self._runners[tournament] = RoundRunner(
            self._services,
            self._roster,
            self._games,
            self._rulings,
            tournament,
            restarted=restarted,
            announce=partial(self.notice, tournament),
            scored=self._reporter.scored,
            finish=partial(self._finish, tournament),
        )


def _check_open(tournament: Tournament) -> None:
    if tournament.stage is not Phase.OPEN:
        raise Refusal(f"Sorry, tournament {tournament.name} has already started.")

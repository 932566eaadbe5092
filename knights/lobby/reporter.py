"""Keeps the clients that asked for records up to date with people, games and tournaments."""

from collections import defaultdict
from collections.abc import Iterator

from chess import BLACK, WHITE

from knights.game.timecontrol import SECONDS
from knights.lobby import news
from knights.lobby.bulletin import Topic
from knights.lobby.entries import Entries
from knights.lobby.player import Player
from knights.lobby.roster import Roster
from knights.lobby.server_game import ServerGame
from knights.manager.timers import Alarm, Timers
from knights.tournament.tournament import Fixture, Tournament

PACE = 0.2  # Seconds between two reports on tournaments, however much happens.
MOST_FOLLOWED = 4
MOST_FINISHED = 10
MOST_PAIRINGS = 1000
MOST_OWN_GAMES = 100


class Reporter:
    """Every reader hears of the club as a whole, and in detail of the tournaments it follows."""

    def __init__(self, timers: Timers, roster: Roster, entries: Entries) -> None:
        self._roster = roster
        self._timers = timers
        self._entries = entries
        self._club, self._events = Topic(), Topic()
        self._details: defaultdict[Tournament, Topic] = defaultdict(Topic)
        self._boards: defaultdict[Tournament, Topic] = defaultdict(Topic)
        self._games: defaultdict[Tournament, set[ServerGame]] = defaultdict(set)
        self._following: dict[Player, list[Tournament]] = {}
        self._changed: set[Tournament] = set()
        self._moved: set[Tournament] = set()
        self._alarm = Alarm(timers, self._report)
        self._last_report = -PACE
        self.director_named("")
        self._list_tournaments()

    # Readers.

    def subscribe(self, player: Player) -> None:
        self._following.setdefault(player, [])
        self._club.add_reader(player)
        self._events.add_reader(player)
        if tournament := self._entries.entered(player):
            self.follow(player, tournament)
        played = self._entries.scored_fixtures(player)[-MOST_OWN_GAMES:]
        player.on_news([*map(self.own_game, played)])

    def follow(self, player: Player, tournament: Tournament) -> None:
        followed = self._following.get(player)
        if followed is None or tournament in followed:
            return
        if len(followed) == MOST_FOLLOWED:
            oldest = next(each for each in followed if each is not self._entries.entered(player))
            followed.remove(oldest)
            self._details[oldest].remove_reader(player)
            self._boards[oldest].remove_reader(player)
        followed.append(tournament)
        if not self._details[tournament].readers:  # Nobody has kept it fresh.
            self._details[tournament].replace(_details(tournament))
            self._boards[tournament].replace(self._positions(tournament))
        self._details[tournament].add_reader(player)
        self._boards[tournament].add_reader(player)

    def own_game(self, fixture: Fixture) -> news.OwnGameNews:
        assert fixture.black
        event = self._entries.find(fixture.tournament)
        return news.OwnGameNews(
            event.name, fixture.round, fixture.white, fixture.black, fixture.score, event.id
        )

    # What happens.

    def director_named(self, handle: str) -> None:
        self._club.put(news.ClubNews(handle))

    def player_here(self, player: Player) -> None:
        self._club.put(news.MemberNews(player.handle, player.name, player.registered))

    def player_gone(self, player: Player) -> None:
        self._club.readers.discard(player)
        self._events.readers.discard(player)
        for tournament in self._following.pop(player, []):
            self._details[tournament].readers.discard(player)
            self._boards[tournament].readers.discard(player)
        self._club.remove(news.MemberNews(player.handle, player.name))

    def game_started(self, server_game: ServerGame) -> None:
        self._club.put(_game(server_game))
        if tournament := self._entries.holding(server_game):
            self._games[tournament].add(server_game)
            self.position_changed(server_game)

    def game_ended(self, server_game: ServerGame) -> None:
        self._club.remove(_game(server_game))
        if tournament := self._entries.holding(server_game):
            self._games[tournament].discard(server_game)
            self.position_changed(server_game)

    def position_changed(self, server_game: ServerGame) -> None:
        if tournament := self._entries.holding(server_game):
            self._moved.add(tournament)
            self._alarm.set(self._last_report + PACE)

    def scored(self, fixture: Fixture) -> None:
        for handle in filter(None, (fixture.white, fixture.black)):
            player = self._roster.named(handle)
            if player and player in self._following:
                player.on_news([self.own_game(fixture)])

    def tournament_changed(self, tournament: Tournament) -> None:
        if self._entries.all.get(tournament.name.lower()) is not tournament:
            self._forget(tournament)  # At once, as another may be given its name.
        self._changed.add(tournament)
        self._alarm.set(self._last_report + PACE)

    def close(self) -> None:
        self._alarm.cancel()

    def _report(self) -> None:
        self._last_report = self._timers.time()
        changed, moved, self._changed, self._moved = self._changed, self._moved, set(), set()
        for tournament in changed:
            if tournament in self._details and self._details[tournament].readers:
                self._details[tournament].replace(_details(tournament))
        if changed:
            self._list_tournaments()
        for tournament in moved:
            if self._boards[tournament].readers:
                self._boards[tournament].replace(self._positions(tournament))

    def _forget(self, cancelled: Tournament) -> None:
        self._details.pop(cancelled, Topic()).replace(())
        self._boards.pop(cancelled, None)
        self._games.pop(cancelled, None)
        for followed in self._following.values():
            if cancelled in followed:
                followed.remove(cancelled)

    def _list_tournaments(self) -> None:
        unfinished = self._entries.unfinished()
        finished = [each for each in self._entries.all.values() if each not in unfinished]
        self._events.replace(map(_summary, finished[-MOST_FINISHED:] + unfinished))

    def _positions(self, tournament: Tournament) -> Iterator[news.News]:
        for game in self._games[tournament]:
            yield news.BoardNews(tournament.name, game.number, *game.handles, game.fen)


def standing_records(tournament: Tournament) -> list[news.StandingNews]:
    entrants = {entrant.handle: entrant for entrant in tournament.entrants}
    return [
        news.StandingNews(
            tournament.name, row.player, entrants[row.player].name, row.place, row.points,
            row.wins, row.draws, row.losses, row.tiebreak, entrants[row.player].withdrawn,
        )
        for row in tournament.standings()
    ]  # fmt: skip


def _details(tournament: Tournament) -> Iterator[news.News]:
    name = tournament.name
    yield from standing_records(tournament)
    for board, each in list(enumerate(tournament.fixtures))[-MOST_PAIRINGS:]:
        yield news.PairingNews(name, each.round, each.white, each.black, each.score, board)
    yield from (news.ApplicantNews(name, handle) for handle in tournament.applicants)
    yield from (news.MutedNews(name, handle) for handle in tournament.steering.muted)


def _summary(tournament: Tournament) -> news.TournamentNews:
    plan, steering = tournament.plan, tournament.steering
    return news.TournamentNews(
        tournament.name, tournament.director, plan.system, plan.clock, plan.variant, plan.rated,
        tournament.stage, sum(not entrant.withdrawn for entrant in tournament.entrants),
        tournament.round, tournament.rounds, steering.held, steering.paused, steering.announcement,
    )  # fmt: skip


def _game(server_game: ServerGame) -> news.GameNews:
    (white, black), ratings, conditions = (
        server_game.handles,
        server_game.ratings,
        server_game.conditions,
    )
    return news.GameNews(
        server_game.number, white, ratings[WHITE], black, ratings[BLACK],
        conditions.clock.notation(SECONDS), conditions.variant.name, conditions.rated,
    )  # fmt: skip

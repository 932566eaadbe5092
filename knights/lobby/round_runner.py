"""Runs one tournament: seats each round, waits for the absent, and keeps the scores."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from chess import WHITE

from knights.game.result import Ending, Result
from knights.game.variant import variant_named
from knights.lobby.conditions import Conditions
from knights.lobby.endings import BreakOff, ruling
from knights.lobby.live_games import LiveGames
from knights.lobby.player import Player
from knights.lobby.roster import Roster
from knights.lobby.rulings import Rulings
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices
from knights.manager.storage import FAILURE_RETRY
from knights.manager.timers import Alarm
from knights.store import StoredGame
from knights.text.errors import KnightsError
from knights.tournament.tournament import VOID, Entrant, Fixture, Phase, Tournament

# After a restart nobody knows when to come back, so the wait is this many times as long.
RESTART_PATIENCE = 10
_GAMES_AT_ONCE = 8  # Seating or ending them takes a few milliseconds, for which other moves wait.
_WALKOVERS = {(True, False): "1-0", (False, True): "0-1", (False, False): "0-0"}


def conditions_of(tournament: Tournament) -> Conditions:
    return Conditions(tournament.plan.control, variant_named(tournament.plan.variant))


class RoundRunner:
    """All that starts a game goes through `_review`, which runs outside any other event."""

    def __init__(
        self,
        services: LobbyServices,
        roster: Roster,
        games: LiveGames,
        rulings: Rulings,
        tournament: Tournament,
        *,
        restarted: bool,
        announce: Callable[[str], None],
        scored: Callable[[Fixture], None],
        finish: Callable[[], None],
    ) -> None:
        self._services = services
        self._roster = roster
        self._games = games
        self._rulings = rulings
        self._announce = announce
        self._scored = scored
        self._finish = finish
        self._tournament = tournament
        self._open = [fixture for fixture in tournament.fixtures if fixture.score is None]
        self._playing: dict[Fixture, ServerGame] = {}
        self._unstored: list[Fixture] = []
        self._patience = services.patience.for_absent * (RESTART_PATIENCE if restarted else 1)
        self._deadline: float | None = None  # For coming to this round.
        self._rest_until: float | None = None  # Before the next round.
        self._round_ordered = not (tournament.round or restarted)  # `start` is such an order.
        self._imposed: dict[Fixture, str] = {}
        self._alarm = Alarm(services.timers, self._review)
        self._alarm.set_in(0)

    @property
    def between_rounds(self) -> bool:
        return not self._open

    def wake(self) -> None:
        """A player is free, or the director has given an order."""
        self._alarm.set_in(0)

    def start_round(self) -> None:
        self._round_ordered = True

    def follow_pause(self) -> None:
        for server_game in list(self._playing.values()):
            server_game.freeze(self._tournament.steering.paused)

    def impose(self, fixture: Fixture, score: str) -> None:
        if server_game := self._playing.get(fixture):
            self._imposed[fixture] = score
            server_game.manager.adjudicate(ruling(score))
        if fixture.score is None:
            self._score(fixture, score)
        self.wake()

    def break_off(self) -> None:
        """Unfinished games do not count, nor does a bye in a round that has no result.

        It ends a few games, and `_review` the rest.
        """
        if not self._open:
            return
        for fixture in self._open[:_GAMES_AT_ONCE]:
            self.impose(fixture, VOID)
        if self._open:
            return
        self._announce("Its unfinished games do not count.")
        last = [it for it in self._tournament.fixtures if it.round == self._tournament.round]
        if all(fixture.score == VOID for fixture in last if fixture.black):
            for bye in (fixture for fixture in last if not fixture.black):
                bye.score = VOID
                self._unstored.append(bye)

    def withdraw(self, entrant: Entrant) -> None:
        for server_game in list(self._playing.values()):
            for player in server_game.players:
                if player.handle.lower() == entrant.handle.lower():
                    server_game.forfeit(player, Ending.ADJUDICATION)
        self._alarm.set_in(0)

    def game_ended(self, server_game: ServerGame, result: Result) -> None:
        assert server_game.fixture
        self._playing.pop(server_game.fixture, None)
        server_game.fixture.game = server_game.recorder.id
        self._score(server_game.fixture, self._imposed.pop(server_game.fixture, result.score))
        self._alarm.set_in(0)

    def _review(self) -> None:
        if self._roster.closed or self._tournament.stage is Phase.FINISHED:
            return
        try:
            ended = self._tournament.steering.ended
            if ended:
                self.break_off()
            self._store_scores()
            if ended and self._open:
                return
            if self._open or self._next_round():
                self._seat_round()
        except KnightsError as error:
            self._services.report(str(error))
            self._alarm.set_in(FAILURE_RETRY)

    def _store_scores(self) -> None:
        """A score is also in its stored game, so one that a crash forestalls is found again."""
        if self._unstored:
            self._services.records.save_tournament(self._tournament, *self._unstored)
            for fixture in self._unstored:
                self._rulings.enforce(fixture)
            self._unstored.clear()

    def _next_round(self) -> bool:
        tournament, steering = self._tournament, self._tournament.steering
        if not tournament.has_next_round:
            self._finish()
            return False
        if not self._round_ordered and (steering.held or steering.paused or self._resting()):
            return False
        fixtures = tournament.next_round()
        self._services.records.save_tournament(tournament, *fixtures)
        self._rest_until, self._round_ordered = None, False
        tournament.fixtures += fixtures
        self._open = [fixture for fixture in fixtures if fixture.black]
        self._deadline = None
        self._patience = self._services.patience.for_absent
        pairings = ", ".join(
            f"{each.white} - {each.black}" if each.black else f"{each.white} has a bye"
            for each in fixtures
        )
        self._announce(f"Round {tournament.round}: {pairings}.")
        return True

    def _resting(self) -> bool:
        """The rest comes before the pairing, so that a correction made in it still counts."""
        tournament, now = self._tournament, self._services.timers.time()
        if not tournament.round or all(entrant.computer for entrant in tournament.entrants):
            return False
        if self._rest_until is None:
            self._rest_until = now + self._services.patience.between_rounds
        if now < self._rest_until:
            self._alarm.set(self._rest_until)
        return now < self._rest_until

    def _seat_round(self) -> None:
        now = self._services.timers.time()
        entrants = {entrant.handle: entrant for entrant in self._tournament.entrants}
        if self._tournament.steering.paused or not any(self._visitors(entrants)):
            self._deadline = None  # With nobody here, nobody is kept waiting.
        elif self._deadline is None:
            self._deadline = now + self._patience
        late = self._deadline is not None and now >= self._deadline
        if self._deadline is not None and not late:
            self._alarm.set(self._deadline)
        enough = len(self._playing) + _GAMES_AT_ONCE
        for fixture in [each for each in self._open if each not in self._playing]:
            if len(self._playing) >= enough:
                self.wake()
                return
            assert fixture.black
            self._seat(fixture, entrants[fixture.white], entrants[fixture.black], late)

    def _visitors(self, entrants: dict[str, Entrant]) -> Iterator[Player]:
        """The entrants who are logged in, but for the house's own, who always are."""
        for entrant in entrants.values():
            player = self._roster.named(entrant.handle)
            if player and not player.resident and not entrant.withdrawn:
                yield player

    def _seat(self, fixture: Fixture, first: Entrant, second: Entrant, late: bool) -> None:
        stored = self._services.records.store.load(fixture.game) if fixture.game else None
        white, black = self._at_hand(first), self._at_hand(second)
        if stored and stored.game.result:
            self._score(fixture, stored.game.result.score)
        elif first.withdrawn or second.withdrawn:
            self._score(fixture, _WALKOVERS[not first.withdrawn, not second.withdrawn], "forfeit")
        elif white and black:
            self._play(fixture, white, black, stored)
            return
        elif late:
            self._score(fixture, _WALKOVERS[bool(white), bool(black)], "forfeit")
        else:
            return
        self._alarm.set_in(0)

    def _at_hand(self, entrant: Entrant) -> Player | None:
        player = self._roster.named(entrant.handle)
        if player is None or not player.ready:
            return None
        busy = player.server_game
        return player if not busy or (player.resident and not busy.fixture) else None

    def _play(
        self, fixture: Fixture, white: Player, black: Player, stored: StoredGame | None
    ) -> None:
        """A game that a restart broke off begins anew unless both can prove who they are."""
        for engine in (white, black):
            if engine.server_game:
                engine.server_game.break_off(BreakOff.ENGINE_NEEDED)
        resumed = stored if white.can_return and black.can_return else None
        rated = self._tournament.plan.rated and white.registered and black.registered
        conditions = replace(conditions_of(self._tournament), rated=rated)
        frozen = self._tournament.steering.paused
        server_game = self._games.pair(white, black, conditions, WHITE, resumed, fixture, frozen)
        if fixture.score is None:
            self._playing[fixture] = server_game

    def _score(self, fixture: Fixture, score: str, remark: str = "") -> None:
        fixture.score = score
        self._open.remove(fixture)
        self._unstored.append(fixture)
        self._scored(fixture)
        if score != VOID:  # `break_off` says it once for all.
            outcome = f"{score} by {remark}" if remark else score
            self._announce(f"{fixture.white} - {fixture.black} {outcome}.")

"""Runs one tournament: seats each round, waits for the absent, and keeps the scores."""

from collections.abc import Callable, Iterator

from chess import WHITE

from knights.game.result import Result
from knights.lobby.conditions import Conditions
from knights.lobby.live_games import LiveGames
from knights.lobby.player import Player
from knights.lobby.roster import Roster
from knights.lobby.server_game import BreakOff, ServerGame
from knights.lobby.services import LobbyServices
from knights.manager.storage import FAILURE_RETRY
from knights.manager.timers import Alarm
from knights.store import StoredGame
from knights.text.errors import KnightsError
from knights.tournament.tournament import Entrant, Fixture, Tournament

# After a restart nobody knows when to come back, so the wait is this many times as long.
RESTART_PATIENCE = 10
_WALKOVERS = {(True, False): "1-0", (False, True): "0-1", (False, False): "0-0"}


class Director:
    """All that starts a game goes through `_review`, which runs outside any other event."""

    def __init__(
        self,
        services: LobbyServices,
        roster: Roster,
        games: LiveGames,
        tournament: Tournament,
        *,
        restarted: bool,
        announce: Callable[[str], None],
        finish: Callable[[], None],
    ) -> None:
        self._services = services
        self._roster = roster
        self._games = games
        self._announce = announce
        self._finish = finish
        self._tournament = tournament
        self._open = [fixture for fixture in tournament.fixtures if fixture.score is None]
        self._playing: dict[Fixture, ServerGame] = {}
        self._unstored: list[Fixture] = []
        self._patience = services.patience.for_absent * (RESTART_PATIENCE if restarted else 1)
        self._deadline: float | None = None  # For coming to this round.
        self._rest_until = 0.0
        self._alarm = Alarm(services.timers, self._review)
        self._alarm.set_in(0)

    def player_free(self) -> None:
        self._alarm.set_in(0)

    def withdraw(self, entrant: Entrant) -> None:
        for server_game in list(self._playing.values()):
            for player in server_game.players:
                if player.handle.lower() == entrant.handle.lower():
                    server_game.forfeit(player)
        self._alarm.set_in(0)

    def game_ended(self, server_game: ServerGame, result: Result) -> None:
        assert server_game.fixture
        self._playing.pop(server_game.fixture, None)
        server_game.fixture.game = server_game.recorder.id
        self._score(server_game.fixture, result.score)
        self._alarm.set_in(0)

    def _review(self) -> None:
        if self._roster.closed:
            return
        try:
            self._store_scores()
            if self._open or self._next_round():
                self._seat_round()
        except KnightsError as error:
            self._services.report(str(error))
            self._alarm.set_in(FAILURE_RETRY)

    def _store_scores(self) -> None:
        """A score is also in its stored game, so one that a crash forestalls is found again."""
        if self._unstored:
            self._services.records.save_tournament(self._tournament, *self._unstored)
            self._unstored.clear()

    def _next_round(self) -> bool:
        tournament = self._tournament
        fixtures = tournament.next_round()
        if not fixtures:
            self._finish()
            return False
        self._services.records.save_tournament(tournament, *fixtures)
        if tournament.round and not all(entrant.computer for entrant in tournament.entrants):
            self._rest_until = self._services.timers.time() + self._services.patience.between_rounds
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

    def _seat_round(self) -> None:
        now = self._services.timers.time()
        if now < self._rest_until:
            self._alarm.set(self._rest_until)
            return
        entrants = {entrant.handle: entrant for entrant in self._tournament.entrants}
        if not any(self._visitors(entrants)):
            self._deadline = None  # With nobody here, nobody is kept waiting.
        elif self._deadline is None:
            self._deadline = now + self._patience
        late = self._deadline is not None and now >= self._deadline
        if self._deadline is not None and not late:
            self._alarm.set(self._deadline)
        for fixture in [each for each in self._open if each not in self._playing]:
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
        conditions = Conditions(self._tournament.plan.control)
        server_game = self._games.pair(white, black, conditions, WHITE, resumed, fixture)
        if fixture.score is None:
            self._playing[fixture] = server_game

    def _score(self, fixture: Fixture, score: str, remark: str = "") -> None:
        fixture.score = score
        self._open.remove(fixture)
        self._unstored.append(fixture)
        outcome = f"{score} by {remark}" if remark else score
        self._announce(f"{fixture.white} - {fixture.black} {outcome}.")

"""What a tournament's director can do. Each act is stored with the change that it makes."""

from dataclasses import replace
from functools import partial
from typing import Any

from knights.lobby.entries import Entries
from knights.lobby.names import Refusal
from knights.lobby.news import LONGEST_ANNOUNCEMENT
from knights.lobby.player import Player
from knights.lobby.rating_list import RatingList
from knights.lobby.roster import Roster
from knights.lobby.tournament_registry import Tournaments
from knights.tournament.tournament import POINTS, Act, Fixture, Phase, Tournament

MOST_MUTED = 256


class Direction:
    """It cannot be made for anybody but the director, so no act needs a check of its own."""

    def __init__(
        self,
        director: Player,
        tournament: Tournament,
        tournaments: Tournaments,
        roster: Roster,
        entries: Entries,
        ratings: RatingList,
    ) -> None:
        if not entries.directs(director, tournament):
            if not tournament.director:
                raise Refusal(f"You cannot do that: tournament {tournament.name} has no director.")
            raise Refusal(f"Only {tournament.director}, who directs the tournament, can do that.")
        self._tournament = tournament
        self._tournaments = tournaments
        self._roster = roster
        self._ratings = ratings
        self._act = partial(Act, director.handle)
        self._director = director
        self._trusted = entries.directs(director, None)  # The club's own.

    def enter(self, handle: str) -> None:
        player, tournament = self._roster.find(handle), self._tournament
        if player.handle in tournament.unwilling:
            raise Refusal(f"You cannot enter {player.handle}, who left, until they ask to join.")
        self._tournaments.enter(player, tournament, self._act(f"entered {player.handle}"))

    def remove(self, handle: str) -> None:
        game = self._roster.game_of(self._director)
        if game and handle.lower() in map(str.lower, game.handles):
            self._check_not_playing_for_rating("remove your opponent")
        self._tournaments.withdraw(handle, self._tournament, self._act(f"removed {handle}"))

    def start(self) -> None:
        self._tournaments.start(self._tournament, self._act("started the tournament"))

    def cancel(self) -> None:
        self._tournaments.cancel(self._tournament, self._act("cancelled the tournament"))

    def hold(self, held: bool) -> None:
        deed = "held the next round" if held else "let the rounds follow by themselves"
        self._steer(deed, held=held)

    def start_round(self) -> None:
        runner = self._tournaments.runner(self._tournament)
        if not runner.between_rounds:
            raise Refusal("You cannot start a round until this one has all its results.")
        if self._tournament.steering.paused:
            raise Refusal("You cannot start a round while the clocks are paused.")
        self._steer("started the next round")
        runner.start_round()

    def pause(self, paused: bool) -> None:
        runner = self._tournaments.runner(self._tournament)
        self._steer("paused all clocks" if paused else "started the clocks again", paused=paused)
        runner.follow_pause()

    def end(self) -> None:
        runner = self._tournaments.runner(self._tournament)
        self._check_not_playing_for_rating("end the tournament")
        self._steer("ended the tournament early", ended=True, paused=False)
        runner.break_off()

    def correct(self, round: int, handle: str, score: str) -> None:
        """A game that is still on, or has not begun, ends with that score."""
        tournament = self._tournament
        for fixture in tournament.fixtures:
            if fixture.round == round and fixture.is_game_of(handle):
                break
        else:
            raise Refusal(f"You cannot set that result: {handle} has no game in round {round}.")
        if score not in POINTS:
            raise Refusal(f"You cannot set that result: a score is one of {', '.join(POINTS)}.")
        self._check_no_gain(fixture, score)
        deed = f"set {fixture.white} - {fixture.black} in round {round} to {score}"
        act = self._act(f"{deed} (it was {fixture.score})" if fixture.score else deed)
        self._tournaments.store_act(tournament, act, replace(fixture, score=score))
        if fixture.score is None:
            self._tournaments.runner(tournament).impose(fixture, score)
            return
        fixture.score = score
        if fixture.game:
            self._ratings.correct(fixture.game, score)
        self._tournaments.corrected(tournament, fixture)

    def mute(self, handle: str, muted: bool) -> None:
        before = self._tournament.steering.muted
        others = tuple(each for each in before if each.lower() != handle.lower())
        if not muted and others == before:
            raise Refusal(f"You cannot unmute {handle}, who is not muted.")
        if not muted:
            self._steer(f"let {handle} speak again", muted=others)
            return
        if len(others) >= MOST_MUTED:
            raise Refusal(f"You cannot mute more than {MOST_MUTED} players.")
        handle = self._roster.find(handle).handle
        self._steer(f"muted {handle}", muted=(*others, handle))

    def announce(self, text: str) -> None:
        """It stands until the next. An empty one takes it down."""
        if len(text) > LONGEST_ANNOUNCEMENT or not text.isprintable():
            raise Refusal(f"You cannot announce over one line of {LONGEST_ANNOUNCEMENT} letters.")
        self._steer(
            f"announced: {text}" if text else "withdrew the announcement", announcement=text
        )

    def _check_not_playing_for_rating(self, deed: str) -> None:
        game = self._roster.game_of(self._director)
        fixture = game.fixture if game else None
        if fixture and fixture in self._tournament.fixtures and self._is_partial(fixture):
            raise Refusal(f"You cannot {deed} during your own rated game.")

    def _check_no_gain(self, fixture: Fixture, score: str) -> None:
        """Giving both a loss would take the game out of the ratings."""
        if not self._is_partial(fixture):
            return
        own = int(fixture.white != self._director.handle)
        had = POINTS.get(fixture.score or "", (0, 0))[own]
        if POINTS[score][own] > had or not any(POINTS[score]):
            raise Refusal("You cannot set the result of your own rated game in your favour.")

    def _is_partial(self, fixture: Fixture) -> bool:
        """Anybody can create a tournament, and must not win rating points by directing it."""
        plays = self._director.handle in (fixture.white, fixture.black)
        rated = self._tournament.plan.rated and self._director.registered
        return plays and rated and not self._trusted

    def _steer(self, deed: str, **changes: Any) -> None:
        tournament = self._tournament
        if tournament.stage is Phase.FINISHED and "announcement" not in changes:
            raise Refusal(f"You cannot do that: tournament {tournament.name} is over.")
        with self._tournaments.changing(tournament, self._act(deed)):
            tournament.steering = replace(tournament.steering, **changes)

"""What a tournament's director can do. Each act is stored with the change that it makes."""

from dataclasses import replace
from functools import partial
from typing import Any

from knights.lobby.entries import Entries
from knights.lobby.names import Refusal
from knights.lobby.news import LONGEST_ANNOUNCEMENT
from knights.lobby.player import Player
from knights.lobby.roster import Roster
from knights.lobby.tournament_registry import Tournaments
from knights.tournament.tournament import POINTS, Act, Phase, Tournament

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
    ) -> None:
        if not entries.directs(director, tournament):
            if not tournament.director:
                raise Refusal(f"You cannot do that: tournament {tournament.name} has no director.")
            raise Refusal(f"Only {tournament.director}, who directs the tournament, can do that.")
        self._trusted = entries.directs(director, None)  # The club's own.
        self._tournament = tournament
        self._tournaments = tournaments
        self._roster = roster
        self._act = partial(Act, director.handle)

    def enter(self, handle: str) -> None:
        self._check_no_rating_at_stake()
        player, tournament = self._roster.find(handle), self._tournament
        if player.handle in tournament.unwilling:
            raise Refusal(f"You cannot enter {player.handle}, who left, until they ask to join.")
        self._tournaments.enter(player, tournament, self._act(f"entered {player.handle}"))

    def remove(self, handle: str) -> None:
        self._check_no_rating_at_stake()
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
        self._check_no_rating_at_stake()
        self._steer("ended the tournament early", ended=True, paused=False)
        runner.break_off()

    def correct(self, round: int, handle: str, score: str) -> None:
        """A game that is still on, or has not begun, ends with that score."""
        self._check_no_rating_at_stake()
        tournament = self._tournament
        for fixture in tournament.fixtures:
            if fixture.round == round and fixture.is_game_of(handle):
                break
        else:
            raise Refusal(f"You cannot set that result: {handle} has no game in round {round}.")
        if score not in POINTS:
            raise Refusal(f"You cannot set that result: a score is one of {', '.join(POINTS)}.")
        deed = f"set {fixture.white} - {fixture.black} in round {round} to {score}"
        act = self._act(f"{deed} (it was {fixture.score})" if fixture.score else deed)
        self._tournaments.store_act(tournament, act, replace(fixture, score=score))
        if fixture.score is None:
            self._tournaments.runner(tournament).impose(fixture, score)
            return
        fixture.score = score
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

    def _check_no_rating_at_stake(self) -> None:
        """A rated tournament can outlast the appointment of the director who created it."""
        if self._tournament.plan.rated and not self._trusted:
            raise Refusal("You cannot do that in a rated tournament unless you direct the server.")

    def _steer(self, deed: str, **changes: Any) -> None:
        tournament = self._tournament
        if tournament.stage is Phase.FINISHED and "announcement" not in changes:
            raise Refusal(f"You cannot do that: tournament {tournament.name} is over.")
        with self._tournaments.changing(tournament, self._act(deed)):
            tournament.steering = replace(tournament.steering, **changes)

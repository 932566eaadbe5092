"""One player asks another for a game: a new one, a rematch, or the rest of an adjourned one."""

from chess import Color

from knights.lobby.conditions import Conditions
from knights.lobby.live_games import LiveGames
from knights.lobby.names import Refusal
from knights.lobby.player import Challenge, ChallengeOutcome, Player

MOST_CHALLENGES = 10


class Challenges:
    """Between two players there is one challenge at most."""

    def __init__(self, games: LiveGames) -> None:
        self._games = games
        self._open: dict[Player, dict[Player, Challenge]] = {}  # Under both of its players.

    def between(self, one: Player, other: Player) -> Challenge | None:
        return self._open.get(one, {}).get(other)

    def issue(
        self, sender: Player, receiver: Player, conditions: Conditions, color: Color | None
    ) -> None:
        """As on FICS, two players who have an adjourned game get that game."""
        resumed = None
        if found := self._games.adjourned_between(sender, receiver):
            resumed, color = found
            conditions = Conditions.of(resumed.game.terms, "rated" in resumed.seating)
            conditions = conditions if color else conditions.turned()
        self._games.check_pair(sender, receiver, conditions)
        challenge = Challenge(sender, receiver, conditions, color, resumed)
        if earlier := self.between(sender, receiver):
            if not self._supersede(earlier, challenge):
                return
        else:
            self._check_room_for(sender)
        self._open.setdefault(sender, {})[receiver] = challenge
        self._open.setdefault(receiver, {})[sender] = challenge
        sender.on_challenge(challenge)
        receiver.on_challenge(challenge)
        if receiver.takes_any_challenge:
            self.accept(challenge)

    def accept(self, challenge: Challenge) -> None:
        self._start(challenge, challenge.color, ChallengeOutcome.ACCEPTED)

    def end(self, challenge: Challenge, outcome: ChallengeOutcome) -> None:
        sender, receiver = challenge.sender, challenge.receiver
        for player, other in ((sender, receiver), (receiver, sender)):
            del self._open[player][other]
            if not self._open[player]:
                del self._open[player]
            player.on_challenge_ended(challenge, outcome)

    def drop(self, player: Player) -> None:
        for challenge in list(self._open.get(player, {}).values()):
            self.end(challenge, ChallengeOutcome.LAPSED)

    def _supersede(self, earlier: Challenge, later: Challenge) -> bool:
        """Returns whether `later` is still to be issued."""
        crossing = earlier.sender is not later.sender
        same_game = earlier.conditions == (
            later.conditions.turned() if crossing else later.conditions
        )
        if not crossing:
            if same_game and earlier.color == later.color:
                return False
            self.end(earlier, ChallengeOutcome.WITHDRAWN)
        elif same_game and (later.color is None or later.color != earlier.color):
            color = earlier.color if later.color is None else not later.color
            self._start(earlier, color, ChallengeOutcome.CROSSED)
            return False
        else:
            self.end(earlier, ChallengeOutcome.DECLINED)
        return True

    def _check_room_for(self, sender: Player) -> None:
        own = sum(each.sender is sender for each in self._open.get(sender, {}).values())
        if own >= MOST_CHALLENGES:
            raise Refusal(f"You can only have {MOST_CHALLENGES} open challenges.")

    def _start(self, challenge: Challenge, color: Color | None, outcome: ChallengeOutcome) -> None:
        sender, receiver = challenge.sender, challenge.receiver
        self._games.check_pair(receiver, sender, challenge.conditions)
        self.end(challenge, outcome)
        self._games.pair(sender, receiver, challenge.conditions, color, challenge.resumed)

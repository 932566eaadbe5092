"""Advertisements for a game."""

from itertools import count

from chess import Color

from knights.lobby.challenges import Challenges
from knights.lobby.conditions import Conditions
from knights.lobby.entries import Entries
from knights.lobby.live_games import LiveGames
from knights.lobby.names import Refusal
from knights.lobby.player import ANY_RATING, Player, Seek

MOST_SEEKS = 3


class Seeks:
    def __init__(self, games: LiveGames, entries: Entries, challenges: Challenges) -> None:
        self.posted: dict[int, Seek] = {}
        self.followers: set[Player] = set()  # Who is told of other players' seeks.
        self._games = games
        self._entries = entries
        self._challenges = challenges
        self._by_player: dict[Player, list[Seek]] = {}
        self._numbers = count(1)

    def matching(
        self, player: Player, conditions: Conditions, color: Color | None, ratings: range
    ) -> Seek | None:
        """The oldest seek for the same game. A computer is played only on purpose."""
        for seek in self.posted.values():
            fits = seek.conditions == conditions and (color is None or seek.color != color)
            asks_first = seek.manual or seek.player.computer
            busy = seek.player is player or self._entries.keeping(seek.player)
            if fits and not asks_first and not busy:
                in_range = self._within(player, seek.ratings, conditions)
                if in_range and self._within(seek.player, ratings, conditions):
                    return seek
        return None

    def post(
        self,
        player: Player,
        conditions: Conditions,
        color: Color | None,
        manual: bool = False,
        ratings: range = ANY_RATING,
    ) -> Seek:
        self._games.check_free(player)
        own = self._by_player.setdefault(player, [])
        if len(own) >= MOST_SEEKS:
            raise Refusal(f"You can only have {MOST_SEEKS} active seeks.")
        rating = self._games.rating(player, conditions.variant)
        seek = Seek(next(self._numbers), player, conditions, color, manual, ratings, rating)
        self.posted[seek.number] = seek
        own.append(seek)
        for follower in self.followers | {player}:
            follower.on_seek(seek)
        return seek

    def answer(self, player: Player, seek: Seek, color: Color | None = None) -> None:
        if not self._within(player, seek.ratings, seek.conditions):
            raise Refusal("You cannot answer that seek: your rating is outside its range.")
        if seek.color is not None:
            color = not seek.color
        if seek.manual:
            self._challenges.issue(player, seek.player, seek.conditions, color)
        else:
            self._games.check_pair(player, seek.player, seek.conditions)
            self._games.pair(player, seek.player, seek.conditions, color)

    def withdraw(self, player: Player, number: int | None = None) -> list[Seek]:
        """Remove one of the player's seeks, or all of them."""
        own = self._by_player.pop(player, [])
        removed = [seek for seek in own if number in (None, seek.number)]
        if kept := [seek for seek in own if seek not in removed]:
            self._by_player[player] = kept
        for seek in removed:
            del self.posted[seek.number]
        if removed:
            for follower in self.followers | {player}:
                follower.on_seeks_removed(removed)
        return removed

    def _within(self, player: Player, ratings: range, conditions: Conditions) -> bool:
        """As on FICS, a player without a rating counts as 0."""
        return (
            ratings == ANY_RATING
            or (self._games.rating(player, conditions.variant) or 0) in ratings
        )

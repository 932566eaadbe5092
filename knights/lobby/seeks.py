"""Advertisements for a game."""

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from chess import Color

from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal
from knights.lobby.player import Player

if TYPE_CHECKING:
    from knights.lobby.lobby import Lobby

MOST_SEEKS = 3


@dataclass(frozen=True, slots=True)
class Seek:
    number: int
    player: Player
    conditions: Conditions
    color: Color | None = None
    manual: bool = False  # Its poster wants to see who answers.


class Seeks:
    def __init__(self, lobby: "Lobby") -> None:
        self.posted: dict[int, Seek] = {}
        self.followers: set[Player] = set()  # Who is told of other players' seeks.
        self._lobby = lobby
        self._by_player: dict[Player, list[Seek]] = {}
        self._numbers = count(1)

    def matching(self, player: Player, conditions: Conditions, color: Color | None) -> Seek | None:
        """The oldest seek for the same game. A computer is played only on purpose."""
        for seek in self.posted.values():
            fits = seek.conditions == conditions and (color is None or seek.color != color)
            asks_first = seek.manual or seek.player.computer
            busy = seek.player is player or self._lobby.tournaments.keeping(seek.player)
            if fits and not asks_first and not busy:
                return seek
        return None

    def post(
        self, player: Player, conditions: Conditions, color: Color | None, manual: bool = False
    ) -> Seek:
        self._lobby.check_free(player)
        own = self._by_player.setdefault(player, [])
        if len(own) >= MOST_SEEKS:
            raise Refusal(f"You can only have {MOST_SEEKS} active seeks.")
        seek = Seek(next(self._numbers), player, conditions, color, manual)
        self.posted[seek.number] = seek
        own.append(seek)
        for follower in self.followers | {player}:
            follower.on_seek(seek)
        return seek

    def answer(self, player: Player, seek: Seek, color: Color | None = None) -> None:
        if seek.color is not None:
            color = not seek.color
        if seek.manual:
            self._lobby.challenges.issue(player, seek.player, seek.conditions, color)
        else:
            self._lobby.check_pair(player, seek.player, seek.conditions)
            self._lobby.pair(player, seek.player, seek.conditions, color)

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

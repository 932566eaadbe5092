"""Brings a stored game, and the ratings, into line with the score that counts in its tournament.

The two differ after a director's correction, and when a game that a restart broke off is decided
without being resumed.
"""

from knights.lobby.endings import ruling
from knights.lobby.rating_list import RatingList
from knights.store.server import Records
from knights.tournament.tournament import Fixture


class Rulings:
    def __init__(self, records: Records, ratings: RatingList) -> None:
        self._records = records
        self._ratings = ratings

    def enforce(self, fixture: Fixture | None = None) -> None:
        """For one whose score has been stored, or else for all. It bears repeating after a kill."""
        for game, score in self._records.overruled(fixture):
            self._ratings.correct(game, score)
            self._records.set_result(game, ruling(score))
            self._ratings.catch_up(game)

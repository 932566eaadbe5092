"""The accounts' ratings: one in each variant, changed by each rated game as it ends."""

import time
from collections.abc import Iterable

from knights.game.variant import Variant
from knights.store.server import Records
from knights.store.server_ratings import RatedGame, RatingRecords, StoredRating
from knights.tournament.glicko import Glicko
from knights.tournament.tournament import POINTS

PERIOD = 7 * 24 * 3600.0  # A club meets weekly.

_Table = dict[tuple[str, str], StoredRating]  # By handle in lower case, and variant.


class RatingList:
    def __init__(self, records: Records) -> None:
        self._records = RatingRecords(records.store)
        self._table = _keyed(self._records.ratings())
        self.catch_up()  # The server may have been killed just as a game ended.

    def of(self, handle: str, variant: Variant) -> int:
        return round(_current(self._table, handle, variant.name, time.time()).rating)

    def all_of(self, handle: str) -> list[StoredRating]:
        return [each for each in self._table.values() if each.handle == handle.lower()]

    def rate(self, game: int, variant: Variant, white: str, black: str, score: str) -> None:
        self._rate(RatedGame(game, variant.name, white, black, score, time.time()))

    def catch_up(self, game: int | None = None) -> None:
        """Rate that stored game, or any, if it is due and has not been."""
        for each in self._records.overlooked(game):
            self._rate(each)

    def correct(self, game: int, score: str) -> None:
        """Every later rating may rest on that result, so all are worked out again."""
        games = self._records.games()
        if corrected := next((each for each in games if each.game == game), None):
            corrected.score = score
            table: _Table = {}
            for each in games:
                table |= _keyed(_after(table, each))
            self._records.save(corrected, table.values(), afresh=True)
            self._table = table

    def _rate(self, game: RatedGame) -> None:
        changed = _after(self._table, game)
        self._records.save(game, changed)
        self._table |= _keyed(changed)


def _keyed(ratings: Iterable[StoredRating]) -> _Table:
    return {(each.handle, each.variant): each for each in ratings}


def _current(table: _Table, handle: str, variant: str, now: float) -> Glicko:
    known = table.get((handle.lower(), variant))
    return known.glicko.rested(max(now - known.time, 0) / PERIOD) if known else Glicko()


def _after(table: _Table, game: RatedGame) -> list[StoredRating]:
    points = POINTS[game.score]
    if not any(points):  # Both were given a loss, which says nothing of their strength.
        return []
    handles = game.white, game.black
    before = [_current(table, handle, game.variant, game.time) for handle in handles]
    return [
        StoredRating(handle.lower(), game.variant, own.after([(other, won)]), game.time)
        for handle, own, other, won in zip(handles, before, before[::-1], points, strict=True)
    ]

"""Finds in a server's history how a game ended that we did not see to its end."""

from collections.abc import Generator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from knights.game import Game
from knights.game.result import Result
from knights.store import StoredGame
from protocols.fics import positions
from protocols.fics.inquiry import PastGames
from protocols.fics.likeness import compare
from protocols.fics.positions import ListedGame
from protocols.fics.record import is_part, is_twin, started
from protocols.fics.wire import commands

_MOST_LISTS = 20  # For one record, from one player's history.
_MINUTES_ONLY = timedelta(minutes=2)  # How finely servers tell the time.
_ANOTHER_ZONE = timedelta(days=1)  # A history may be in another time zone than `date` is.
_LONGEST_WAIT = timedelta(minutes=10)  # For a player whose line has dropped.


class Finished(NamedTuple):
    game: Game
    result: Result
    listed: ListedGame
    since: timedelta  # From the start of the record that is in question.


class Found(NamedTuple):
    past: Finished
    proven: bool  # Well enough to overrule a server that still keeps a game of these two.
    weight: tuple[int, int]


class HistorySearch:
    """Its questions are generators, for an `Inquiry` to run. No command is sent twice."""

    def __init__(self) -> None:
        self._answers: dict[str, PastGames] = {}

    def of(self, name: str) -> Generator[str, PastGames, PastGames]:
        return (yield from self._ask(commands.history(name)))

    def ending(
        self, stored: StoredGame, name: str, settled: list[Game], adjourned: bool
    ) -> Generator[str, PastGames, Found | None]:
        """From that player's history. The `settled` games have their records already, and one that
        was `adjourned` may have been decided at any time since.
        """
        games = yield from self._games_like(stored, name)
        for record in () if is_part(stored) else settled:
            if twin := next((each for each in games if is_twin(record, each.game)), None):
                games.remove(twin)
        fitting = [found for each in games if (found := _fit(stored, each, adjourned))]
        top = max((found.weight for found in fitting), default=None)
        best = [found for found in fitting if found.weight == top]
        return best[0] if len({found.past.result.score for found in best}) == 1 else None

    def _games_like(
        self, stored: StoredGame, name: str
    ) -> Generator[str, PastGames, list[Finished]]:
        """Those between the same players that are not much older, the earliest first."""
        history, color = (yield from self.of(name)), name == stored.white
        opponent = stored.black if color else stored.white
        age = datetime.now(UTC) - started(stored)
        rows = [
            (row, since)
            for row in history.rows
            # Servers cut a long name short here.
            if row.color == color and opponent.startswith(row.opponent)
            if (since := age - (history.now - row.date)) > -_ANOTHER_ZONE
        ]
        nearest = sorted(rows, key=lambda pair: abs(pair[1]))[:_MOST_LISTS]
        games = []
        for row, since in (pair for pair in rows if pair in nearest):
            for listed in (yield from self._ask(commands.past_moves(name, row.number))).lists:
                same = (listed.players.white, listed.players.black) == (stored.white, stored.black)
                game = positions.game_like(listed, stored.game.terms, is_part(stored))
                if same and game and listed.result:
                    games.append(Finished(game, listed.result, listed, since))
        return games

    def _ask(self, command: str) -> Generator[str, PastGames, PastGames]:
        if command not in self._answers:
            self._answers[command] = yield command
        return self._answers[command]


def _fit(stored: StoredGame, past: Finished, adjourned: bool) -> Found | None:
    """None unless `past` can be the stored game. The less the times prove, the more else must fit.

    Whole seconds prove little: two friends rattle off their usual opening alike in every game.
    """
    like, known = compare(stored.game, past.game), stored.game.result
    if not like or (known and known.score != past.result.score):
        return None
    control = stored.game.terms.white_clock
    clocks = timedelta(seconds=2 * control.initial) if control.timed else timedelta(days=1)
    played = timedelta(seconds=sum(ply.spent for ply in past.game.plies))
    # A server may date a game by its start, and a part begins later than that.
    in_order = is_part(stored) or past.since > -_MINUTES_ONLY
    in_time = past.since < played + clocks + _LONGEST_WAIT
    proven = like.proven and (like.whole or like.near or like.exact)
    if proven:
        fits = like.exact or (in_order and (in_time or adjourned))
    else:
        alike = like.near and like.same_times == like.same_moves and like.taken_back <= 2
        branches = like.taken_back and like.unseen and not like.evidence
        fits = alike and not branches and in_order and (in_time or (adjourned and like.identical))
    return Found(past, proven and in_order, (like.evidence, like.same_times)) if fits else None

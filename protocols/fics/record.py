"""Keeps each game on a server in one record of the library, however often it is broken off."""

from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from typing import Any

from knights.game import Game
from knights.manager import Manager
from knights.store import Store, StoredGame
from knights.store.recorder import Recorder
from knights.text.errors import KnightsError

KIND = "fics"
_RECENT = 50  # Unfinished games that are searched for the one being resumed.
_LONGEST_TAKEBACK = 4  # Plies, unless we saw the game break off. More may be another game.
_UNSEEN_PLIES = 2  # Our move, if it was on its way, and the reply.
_TIME_SLACK = 1.0  # Some servers list whole seconds.


class GameRecords:
    """Of one server. A failing store is the Manager's to report, so here it finds nothing."""

    def __init__(
        self, store: Store, server: str, own_room: bool = False, engine: bool = False
    ) -> None:
        self._store = store
        self._server = server
        self._own_room = own_room  # Its port may differ each time.
        self._engine = engine  # It plays in the user's place.
        self.latest: Recorder | None = None  # Of the game that was begun or resumed last.

    def load(self, game_id: int) -> StoredGame | None:
        with suppress(KnightsError):
            return self._store.load(game_id)
        return None

    def keeper(
        self, handle: str, game: Game, names: tuple[str, str], continued: bool, resumable: bool
    ) -> Callable[[Manager], None]:
        """`names` are White's and Black's. A `continued` game goes on in its old record."""
        earlier = None
        with suppress(KnightsError):
            for game_id in self._store.undecided(KIND, _RECENT) if continued else ():
                stored = self._store.load(game_id)
                same_players = (stored.white, stored.black) == names
                if same_players and self._is_of(handle, stored) and self._leads_to(stored, game):
                    earlier = stored
                    break
        recorder = self.latest = Recorder(
            self._store, KIND, self._seating(handle), earlier, resumable=resumable
        )
        return lambda manager: self._store.repairing(lambda: recorder(manager))

    def unsettled(self, handle: str, broken_off: bool) -> list[StoredGame]:
        """The games whose fate a new login has to find out, the latest first."""
        with suppress(KnightsError):
            known = [self.latest.id] if broken_off and self.latest and self.latest.id else []
            ids = dict.fromkeys(known + self._store.unfinished(KIND)[:_RECENT])
            games = map(self._store.load, ids)
            return [each for each in games if each.id in known or self._is_of(handle, each)]
        return []

    def settler(self, stored: StoredGame) -> Recorder:
        """For a game that is no longer on the server, with or without a result."""
        return Recorder(self._store, KIND, stored.seating, stored, resumable=False)

    def is_end_of(self, stored: StoredGame, finished: Game) -> bool:
        """An earlier game may have opened alike, but not with the same time on every move."""
        pairs = _shared_plies(stored.game, finished)
        return (
            self._leads_to(stored, finished)
            and len(finished.plies) <= pairs + _UNSEEN_PLIES
            and all(
                abs(ours.spent - listed.spent) <= _TIME_SLACK
                for ours, listed in zip(
                    stored.game.plies[2:pairs], finished.plies[2:], strict=False
                )
            )
        )

    def _seating(self, handle: str) -> dict[str, Any]:
        marks = {"own_room": self._own_room, "engine": self._engine}
        return {"server": self._server, "handle": handle, **{it: True for it in marks if marks[it]}}

    def _is_of(self, handle: str, stored: StoredGame) -> bool:
        seating = stored.seating
        here = seating.get("server") == self._server or (self._own_room and "own_room" in seating)
        return here and seating.get("handle") == handle

    def _leads_to(self, stored: StoredGame, game: Game) -> bool:
        """The record may lack the last moves, or hold some that were taken back since."""
        if stored.game.terms.fen != game.terms.fen:
            return False
        shared = _shared_plies(stored.game, game)
        taken_back = len(stored.game.plies) - shared
        seen_to_break = self.latest is not None and stored.id == self.latest.id
        return not taken_back or (
            len(game.plies) <= shared + _UNSEEN_PLIES
            and (seen_to_break or taken_back <= _LONGEST_TAKEBACK)
        )


def _shared_plies(one: Game, other: Game) -> int:
    pairs = zip(one.board.move_stack, other.board.move_stack, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

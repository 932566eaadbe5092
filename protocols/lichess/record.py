"""What outlasts a login: each game's one record in the library, and its closed positions."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress

from knights.manager import Manager
from knights.store import Store, StoredGame
from knights.store.recorder import Recorder
from knights.store.seatings import seatings
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines import closed
from protocols.engines.guard import GUARD

KIND = "lichess"


def played_here(store: Store, url: str) -> set[str]:
    """The site's ids of the games that the library has to their end."""
    finished = seatings(store, KIND, unfinished=False).values()
    return {str(seating.get("game")) for seating in finished if seating.get("server") == url}


class LichessRecords:
    """Of one account. A failing store is the Manager's to report, so here it finds nothing."""

    def __init__(self, store: Store, url: str, handle: str, engine: bool) -> None:
        self._store = store
        self._owner = {"server": url, "handle": handle}
        self._engine = engine
        self._prefix = hashlib.sha256(f"{url} {handle.lower()}".encode()).hexdigest()[:16] + "-"

    def unsettled(self) -> set[str]:
        """The games that were on when Knights last saw them."""
        ours = (name for name in closed.closed_games() if name.startswith(self._prefix))
        return {name.removeprefix(self._prefix) for name in ours} | set(self._unfinished())

    def earlier(self, game_id: str) -> StoredGame | None:
        with suppress(KnightsError, KeyError):
            return self._store.load(self._unfinished()[game_id])
        return None

    def keeper(self, game_id: str, earlier: StoredGame | None) -> Callable[[Manager], None]:
        seating = {**self._owner, "game": game_id, "engine": self._engine}
        recorder = Recorder(self._store, KIND, seating, earlier)
        return lambda manager: self._store.repairing(lambda: recorder(manager), wait=manager.closed)

    def close_positions(self, game_id: str, keys: Sequence[str], seconds: float | None) -> None:
        if self._engine:
            return
        try:
            closed.close_positions(self._prefix + game_id, keys, seconds)
        except OSError as error:
            words = _("cannot close this game's positions to engines: {error}")
            raise KnightsError(words.format(error=error.strerror)) from error
        GUARD.reconsider()

    def open_positions(self, game_id: str) -> None:
        if not self._engine:
            closed.open_positions(self._prefix + game_id)
            GUARD.reconsider()

    def _unfinished(self) -> dict[str, int]:
        with suppress(KnightsError):
            found = seatings(self._store, KIND, unfinished=True).items()
            return {
                str(seating.get("game")): number
                for number, seating in found
                if self._owner.items() <= seating.items()
            }
        return {}

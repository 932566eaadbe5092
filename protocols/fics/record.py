"""Keeps each game on a server in one record of the library, however often it is broken off."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from knights.game import Game
from knights.lobby.news import OwnGameNews
from knights.manager import Manager
from knights.store import Store, StoredGame
from knights.store.history import games_of
from knights.store.recorder import Recorder, discard
from knights.text.errors import KnightsError
from protocols.fics.likeness import Likeness, compare

KIND = "fics"
_RECENT = 50  # Games without a result that are searched.
_SEARCHED = 500  # Games of one player, with or without.
_GIVEN_UP_AFTER = timedelta(days=7)  # Of asking about a game that the server no longer has.

Keeper = Callable[[Manager], None]


class GameRecords:
    """Of one server. A failing store is the Manager's to report, so here it finds nothing.

    A game that goes on without its move list is kept as a part, which starts at a later position.
    Once the list is known, the whole game takes the place of its parts.
    """

    def __init__(
        self, store: Store, server: str, own_room: bool = False, engine: bool = False
    ) -> None:
        self._store = store
        self._server = server
        self._own_room = own_room  # Its port may differ each time.
        self._engine = engine  # It plays in the user's place.
        self._latest: Recorder | None = None  # Of the game that was begun or resumed last.
        self._seen: set[int | None] = set()  # The records of that game.
        self._names = "", ""  # Its players.
        self._announced: OwnGameNews | None = None  # The tournament game that is about to begin.
        self.latest_is_part = False
        self.key = ""  # By which a Knights server is known at another address.

    @property
    def latest(self) -> int | None:
        return self._latest.id if self._latest else None

    def load(self, game_id: int) -> StoredGame | None:
        with suppress(KnightsError):
            return self._store.load(game_id)
        return None

    def announce(self, pairing: OwnGameNews | None) -> None:
        self._announced = pairing

    def keeper(
        self, handle: str, game: Game, names: tuple[str, str], continued: bool, resumable: bool
    ) -> Keeper:
        """`names` are White's and Black's. A `continued` game goes on in its old record."""
        self._seen = {*self._seen, self.latest} if continued and names == self._names else set()
        self._names = names
        self.latest_is_part = continued and not game.plies and game.board.ply() > 0
        pairing = self._announced
        marks = {
            "key": self.key,
            "own_room": self._own_room,
            "engine": self._engine,
            "part": self.latest_is_part,
            "pairing": pairing and (pairing.white, pairing.black) == names and _key_of(pairing),
        }
        seating: dict[str, Any] = {"server": self._server, "handle": handle}
        seating |= {name: mark for name, mark in marks.items() if mark}
        past = self._between(handle, names) if continued else []
        earlier = self._earlier(past, game)
        self._seen.add(earlier.id if earlier else None)
        self._latest = Recorder(self._store, KIND, seating, earlier, resumable=resumable)
        parts = [] if self.latest_is_part else self._parts(past, earlier, game)
        return self._joining(self._latest, parts)

    def settler(self, stored: StoredGame, game: Game) -> Keeper:
        """For a game that is no longer on the server, with or without a result."""
        if game is stored.game:
            return Recorder(self._store, KIND, stored.seating, stored, resumable=False)
        past = self._between(stored.seating["handle"], (stored.white, stored.black))
        earlier: StoredGame | None = stored
        if is_part(stored):
            twins = (each for each in self.finished_like(stored) if is_twin(each.game, game))
            earlier = next(twins, None) or self._earlier(past, game)
        seating = {name: mark for name, mark in stored.seating.items() if name != "part"}
        recorder = Recorder(self._store, KIND, seating, earlier, resumable=False)
        parts = {*self._parts(past, earlier, game), *([stored.id] if is_part(stored) else [])}
        return self._joining(recorder, list(parts))

    def unsettled(self, handle: str) -> list[StoredGame]:
        """The games that the server's history may tell more of: parts first, then the longest.

        A guest has another name each time, so those that were lost count under any name.
        """
        with suppress(KnightsError):
            unfinished = self.unfinished()
            parts = [each.id for each in self._games_of(handle) if is_part(each)]
            ids = dict.fromkeys(parts + self._store.undecided(KIND, _RECENT))
            found = [
                each
                for each in filter(None, map(self.load, ids))
                if self._is_here(each.seating)
                and (each.seating["handle"] == handle if each.id in unfinished else _is_fresh(each))
            ]
            return sorted(found, key=lambda each: (not is_part(each), -len(each.game.plies)))
        return []

    def unfinished(self) -> set[int]:
        """The games that their servers were keeping when we last heard."""
        with suppress(KnightsError):
            return set(self._store.unfinished(KIND))
        return set()

    def finished_like(self, stored: StoredGame) -> list[StoredGame]:
        """The whole games between the same players, from the day before it on."""
        since = started(stored) - timedelta(days=1)
        past = self._between(stored.seating["handle"], (stored.white, stored.black))
        ids = [it.id for it in past if it.game.result and not is_part(it) and started(it) >= since]
        return list(filter(None, map(self.load, ids[:_RECENT])))

    def of_pairings(
        self, handle: str, pairings: list[OwnGameNews]
    ) -> list[tuple[StoredGame, OwnGameNews]]:
        """Those of these tournament games that have a record, each with it."""
        by_key = {
            (it.white, it.black, it.seating.get("pairing")): it
            for it in reversed(self._games_of(handle))
        }
        found = ((by_key.get((it.white, it.black, _key_of(it))), it) for it in pairings)
        return [(past, pairing) for past, pairing in found if past]

    def _games_of(self, handle: str) -> list[StoredGame]:
        """Without their moves."""
        with suppress(KnightsError):
            games = games_of(self._store, KIND, handle, _SEARCHED)
            here = (each for each in games if self._is_here(each.seating))
            return [each for each in here if each.seating["handle"] == handle]
        return []

    def _between(self, handle: str, names: tuple[str, str]) -> list[StoredGame]:
        return [each for each in self._games_of(handle) if (each.white, each.black) == names]

    def _is_here(self, seating: dict[str, Any]) -> bool:
        same = seating.get("server") == self._server or seating.get("key") == self.key
        return same or (self._own_room and "own_room" in seating)

    def _earlier(self, past: list[StoredGame], game: Game) -> StoredGame | None:
        """The record may lack the last moves, or hold any number that were taken back since."""
        expected = self.unfinished() | self._seen
        ids = [
            each.id
            for each in past
            if not each.game.result and each.game.terms.fen == game.terms.fen
        ]
        best, best_rank = None, (-1, False, 0)
        for stored in filter(None, map(self.load, ids[:_RECENT])):
            like = compare(stored.game, game)
            if like and _may_go_on(like, stored.id in expected):
                rank = like.evidence, stored.id in expected, like.same_moves
                if rank > best_rank:
                    best, best_rank = stored, rank
        return best

    def _parts(self, past: list[StoredGame], earlier: StoredGame | None, game: Game) -> list[int]:
        """The records that hold a later stretch of `game`, or moves that it has taken back."""
        found = []
        for part in filter(None, (self.load(each.id) for each in past if is_part(each))):
            like, undecided = compare(part.game, game), not part.game.result
            fits = like and (like.proven or (like.whole and undecided))
            same_sitting = part.id in self._seen and earlier and earlier.id in self._seen
            if part.game.terms.fen != game.terms.fen and (fits or (same_sitting and undecided)):
                found.append(part.id)
        return found

    def _joining(self, recorder: Recorder, parts: list[int]) -> Keeper:
        """The parts go only once the whole is stored."""

        def keep(manager: Manager) -> None:
            self._store.repairing(lambda: recorder(manager), wait=manager.closed)
            while parts and recorder.id:
                discard(self._store, parts[-1])
                parts.pop()

        return keep


def is_part(stored: StoredGame) -> bool:
    return "part" in stored.seating


def started(stored: StoredGame) -> datetime:
    return datetime.fromisoformat(stored.started)


def is_twin(record: Game, listed: Game) -> bool:
    like = compare(record, listed)
    return bool(like and like.identical)


def _may_go_on(like: Likeness, expected: bool) -> bool:
    """The server says that this game was begun earlier, so little evidence is enough."""
    return not like.taken_back or like.proven or (expected and (like.near or like.evidence > 0))


def _is_fresh(stored: StoredGame) -> bool:
    return datetime.now(UTC) - started(stored) < _GIVEN_UP_AFTER


def _key_of(pairing: OwnGameNews) -> str:
    return f"{pairing.tournament}/{pairing.event}/{pairing.round}"

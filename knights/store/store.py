"""Stored games: an SQLite file that holds every move from the moment it is played."""

import logging
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from knights.files.folders import data_folder
from knights.store.database import PATIENCE, DamagedError, Database
from knights.store.migrations import Schema
from knights.store.schema import GAMES, PLAYED, UNPLAYED
from knights.text.errors import BusyError, KnightsError
from knights.text.language import _

if TYPE_CHECKING:
    from knights.game import Game
    from knights.store.repair import Repairing

_STROKED_LETTERS = str.maketrans("øłđı", "oldi")  # Unicode does not take these apart.
QUICK_REPAIR = 0.25  # Seconds. A small file is repaired before anybody notices.
_T = TypeVar("_T")


class StoredGame(NamedTuple):
    id: int
    kind: str
    white: str
    black: str
    started: str
    game: "Game"  # Its result is None if it was adjourned or broken off.
    white_left: float
    black_left: float
    seating: dict[str, Any]


def games_file() -> Path:
    return data_folder() / "games.sqlite"


class Store(Database):
    """With `durable`, a stored move survives a power cut; without, it survives `kill -9`.

    Opened for `reading`, it may be read-only, as a backup is. A `private` file is its owner's
    alone. A write waits `patience` seconds for another program's lock, then raises `BusyError`.
    An `extension` is a set of further tables in the same file, with migrations of its own.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        durable: bool = True,
        reading: bool = False,
        private: bool = False,
        patience: float = PATIENCE,
        extension: Schema | None = None,
    ) -> None:
        super().__init__(path or games_file(), patience)
        self.reading = reading
        self._repair: Repairing | None = None
        self.repairable = self.path == games_file() and not extension
        schemas = (GAMES, extension) if extension else (GAMES,)
        self.repairing(
            lambda: self.open(schemas, durable=durable, reading=reading, private=private)
        )

    def repairing(self, work: Callable[[], _T], *, wait: bool = True) -> _T:
        """Does what play depends on, and repairs the file if damage is in the way.

        Without `wait`, a long repair goes on in the background, and `BusyError` is raised until it
        is done. If games turn out to be lost, that is raised, once, so that the user hears of it.
        """
        patience = 0.0
        if self._repair is None:
            try:
                return work()
            except DamagedError:
                if self.reading or not self.repairable:
                    raise
            from knights.store.repair import start_repair

            self._repair, patience = start_repair(self.path), QUICK_REPAIR
        repair = self._repair
        try:
            repair.exception(None if wait else patience)
        except TimeoutError:
            message = _(
                "The stored games were damaged, and a repair has begun. Try again in a minute."
            )
            raise BusyError(message) from None
        self._repair = None
        if losses := repair.result():
            report = " ".join(losses.sentences())
            logging.warning(report)
            if losses.any:
                raise KnightsError(report)
        return work()

    def unfinished(self, kind: str, *, wait: bool = True) -> list[int]:
        """The games that can be resumed, the one played last first."""
        return self._ids("unfinished AND kind = ?", kind, wait=wait)

    def undecided(self, kind: str, limit: int) -> list[int]:
        """The latest games that are unfinished, or were broken off with no promise of resuming."""
        return self._ids(f"{PLAYED} AND kind = ? AND (unfinished OR result IS NULL)", kind, limit)

    def last_played(self, kind: str, *, wait: bool = True) -> int | None:
        """The game of this kind that changed last, finished or not."""
        return next(iter(self._ids(f"{PLAYED} AND kind = ?", kind, 1, wait)), None)

    def load(self, game_id: int) -> StoredGame:
        from knights.store.played import game_from  # Listing games needs no python-chess.

        check_id(game_id)
        with self.snapshot():
            row = self.database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
            query = "SELECT * FROM plies WHERE game = ? ORDER BY number"
            plies = self.database.execute(query, (game_id,)).fetchall()
        if row is None:
            raise no_such_game(game_id)
        if row["kind"] in UNPLAYED:
            message = _("game {id} was not played here, so it cannot be resumed")
            raise KnightsError(message.format(id=game_id))
        try:
            game, seating = game_from(row, plies)
        except ValueError as error:
            raise self.damaged() from error
        return StoredGame(
            game_id, row["kind"], row["white"], row["black"], row["started"], game,
            row["white_left"], row["black_left"], seating,
        )  # fmt: skip

    def _ids(self, condition: str, kind: str, limit: int = -1, wait: bool = True) -> list[int]:
        def read() -> list[int]:
            query = f"SELECT id FROM games WHERE {condition} ORDER BY touched DESC LIMIT ?"
            with self.failing_as("read"):
                return [row["id"] for row in self.database.execute(query, (kind, limit))]

        return self.repairing(read, wait=wait)


def search_words(*texts: str) -> str:
    """Without case or accents, so that "muller" finds Müller."""
    text = " ".join(texts).casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_STROKED_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def no_such_game(game_id: int) -> KnightsError:
    message = _("there is no game {id}; `knights games list` shows them")
    return KnightsError(message.format(id=game_id))


def check_id(game_id: int) -> None:
    """SQLite cannot even be asked about a number beyond 64 bits."""
    if not 0 < game_id < 2**63:
        raise no_such_game(game_id)

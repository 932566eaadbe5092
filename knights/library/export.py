"""Stored games as PGN: all that can be read, whatever is wrong with the rest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from knights.library.library import Library
from knights.store import Store
from knights.store.database import DamagedError
from knights.store.listing import Query
from knights.store.store import games_file
from knights.text.errors import KnightsError


def export_games(wanted: Sequence[int] | Query, complain: Callable[[str], None]) -> Iterator[str]:
    """These games, or those that match, oldest first. `complain` hears of each that is missed."""
    done: set[int] = set()

    def texts(library: Library, skipped: set[int]) -> Iterator[str]:
        for game_id in sorted(library.find(wanted)) if isinstance(wanted, Query) else wanted:
            if game_id in skipped:
                continue
            try:
                yield library.text(game_id)
            except DamagedError:
                raise
            except KnightsError as error:
                complain(str(error))
            done.add(game_id)

    try:
        with closing(Store(reading=True)) as store:
            if isinstance(wanted, Query):
                store.check()
            yield from texts(Library(store), set())
    except DamagedError as damage:
        from knights.store.repair import salvaged

        with salvaged(games_file()) as (store, losses):
            library = Library(store)
            library.list_salvaged_games()
            yield from texts(library, done.union(losses.lost))
        for sentence in (*losses.sentences(), str(damage)):
            complain(sentence)

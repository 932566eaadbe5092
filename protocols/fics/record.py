"""Stores a server's game, in the same record as before when the game is a resumed one."""

from contextlib import suppress

from knights.game import Game
from knights.store import Store, StoredGame
from knights.store.recorder import Recorder
from knights.text.errors import KnightsError

KIND = "fics"
_RECENT = 50  # Unfinished games that are searched for the one being resumed.


def recorder(
    store: Store, seating: dict[str, str], game: Game, white: str, black: str, guest: bool
) -> Recorder:
    """A guest loses by dropping, but a room whose host dropped does take the game up again."""
    with suppress(KnightsError):  # Playing goes on; the Manager reports a store that fails.
        for game_id in store.undecided(KIND, _RECENT) if game.plies else ():
            stored = store.load(game_id)
            same_players = (stored.white, stored.black, stored.seating) == (white, black, seating)
            if same_players and _leads_to(stored, game):
                return Recorder(store, KIND, seating, stored, resumable=not guest)
    return Recorder(store, KIND, seating, resumable=not guest)


def _leads_to(stored: StoredGame, game: Game) -> bool:
    """The last moves may be missing from the record, if the line dropped before they came."""
    earlier = stored.game.board.move_stack
    same_start = stored.game.terms.fen == game.terms.fen
    return same_start and game.board.move_stack[: len(earlier)] == earlier

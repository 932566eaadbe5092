"""What there is to play and to watch on a server."""

from dataclasses import replace

from protocols.fics.events import Listener
from protocols.fics.wire import messages as m

MOST_ENTRIES = 20_000  # Of each list; a server that sends more is not to fill our memory.


class ServerListing:
    def __init__(self, handle: str, listener: Listener) -> None:
        self.seeks: dict[int, m.SeekNotice] = {}
        self.games: dict[int, m.Pairing] = {}  # As of the last `games`.
        self.stored: list[str] = []  # Our opponents in adjourned games.
        self._handle = handle.lower()
        self._listener = listener
        self._stored_is_ours = True

    def receive(self, message: m.Message) -> None:
        match message:
            case m.SeekNotice() if len(self.seeks) < MOST_ENTRIES:
                self._add_seek(message)
            case m.SeeksRemoved(indexes):
                for index in indexes:
                    self.seeks.pop(index, None)
            case m.SeeksCleared():
                self.seeks.clear()
            case m.OwnSeeksRemoved(only):
                for seek in list(self.seeks.values()):
                    if seek.own and only in (None, seek.index):
                        del self.seeks[seek.index]
            case m.GamesRow(game, pairing) if len(self.games) < MOST_ENTRIES:
                self.games[game] = pairing
            case m.GameEnd(game):
                self.games.pop(game, None)
            case m.StoredStart(name) | m.NoStoredGames(name):
                self._stored_is_ours = name.lower() == self._handle
                if self._stored_is_ours:
                    self.stored.clear()
            case m.StoredRow(opponent=opponent):
                self._add_stored(opponent)
            case m.StoredPair(white, black):
                self._add_stored((black if white == self._handle else white).capitalize())
            case _:
                return
        self._listener.on_lobby()

    def game_began(self, opponent: str) -> None:
        """The server withdraws our seeks, and a stored game with this player is the one resumed."""
        self.stored = [name for name in self.stored if name.lower() != opponent.lower()]
        self.receive(m.OwnSeeksRemoved())

    def _add_seek(self, seek: m.SeekNotice) -> None:
        known = self.seeks.get(seek.index)
        if known and (known.name, known.terms) == (seek.name, seek.terms) and not seek.manual:
            return  # The same seek again, in words that leave out its rating range.
        is_own = seek.name.lower() == self._handle
        self.seeks[seek.index] = replace(seek, own=True) if is_own else seek

    def _add_stored(self, opponent: str) -> None:
        if self._stored_is_ours and len(self.stored) < MOST_ENTRIES:
            self.stored.append(opponent)
            self._listener.on_resumable(opponent)

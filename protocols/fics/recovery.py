"""Finds out, after a login, what became of the games that were left without a result."""

from collections.abc import Callable

from chess import BLACK, WHITE

from knights.game import Game
from knights.manager import Manager
from knights.manager.mirror import Mirror
from knights.manager.timers import Timers
from knights.protocol import Protocol
from knights.store import StoredGame
from protocols.fics import positions
from protocols.fics.positions import ListedGame
from protocols.fics.record import GameRecords
from protocols.fics.session import Session
from protocols.fics.wire.variants import online_terms
from protocols.local import LocalProtocol
from protocols.online.events import Listener
from protocols.online.game import OnlineGame, WatchedSeat


class Recovery:
    def __init__(self, records: GameRecords, timers: Timers, listener: Listener) -> None:
        self.broken: OnlineGame | None = None  # Was on when the line dropped, and may still be.
        self._records = records
        self._timers = timers
        self._listener = listener

    def begin(self, session: Session, done: Callable[[], None]) -> None:
        games = self._records.unsettled(session.handle, self.broken is not None)
        if not (games or self.broken):
            return
        seat, opponent = (self.broken.seat, self.broken.opponent) if self.broken else (None, None)
        # A guest whom freechess.org named has a new name now, and no last game under it.
        renamed = seat and opponent and seat.name != session.handle
        whose = opponent.name if opponent and renamed else ""

        def settle(last: ListedGame | None) -> None:
            self._settle(session, games, last)
            done()

        session.ask_for_last_game(whose, settle)

    def _settle(self, session: Session, games: list[StoredGame], last: ListedGame | None) -> None:
        broken, self.broken = self.broken, None
        going_on = {name.lower() for name in (*session.lobby.stored, session.opponent)}
        for stored in games:
            if _opponent_in(stored).lower() in going_on:
                continue
            if last and self._finish(stored, last, broken):
                last = None
                if broken and broken.opponent and broken.opponent.name == _opponent_in(stored):
                    broken = None
            else:
                self._manager(stored, stored.game, Mirror()).close()  # Stored as broken off.
        if broken and broken.opponent and broken.opponent.name != session.opponent:
            self._listener.on_game_stopped(broken, broken.opponent.name.lower() in going_on)

    def _finish(self, stored: StoredGame, last: ListedGame, broken: OnlineGame | None) -> bool:
        """False unless `last` is how that game ended."""
        players, result = last.players, last.result
        if (players.white, players.black) != (stored.white, stored.black):
            return False
        game = positions.replayed(last, Game(stored.game.terms))
        if not (result and last.terms and game and self._records.is_end_of(stored, game)):
            return False
        mirror = Mirror()
        manager = self._manager(stored, game, mirror)
        ratings = players.white_rating, players.black_rating
        color = stored.white == stored.seating["handle"]
        mirror.clocks(stored.white_left, stored.black_left, False)
        self._listener.on_game(
            OnlineGame(
                broken.id if broken else 0, manager, online_terms(last.terms), ratings, color
            )
        )
        mirror.end(result)
        return True

    def _manager(self, stored: StoredGame, game: Game, mirror: Mirror) -> Manager:
        seats: dict[bool, Protocol] = {
            color: LocalProtocol(name) if name == stored.seating["handle"] else WatchedSeat(name)
            for color, name in ((WHITE, stored.white), (BLACK, stored.black))
        }
        keeper = self._records.settler(stored)
        return Manager(
            game, seats[WHITE], seats[BLACK], self._timers, keeper=keeper, arbiter=mirror
        )


def _opponent_in(stored: StoredGame) -> str:
    return stored.black if stored.white == stored.seating["handle"] else stored.white

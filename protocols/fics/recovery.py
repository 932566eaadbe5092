"""Stores the results that come after a game has left the board: at a login, or from a director."""

from collections.abc import Callable

from chess import BLACK, WHITE

from knights.game import Game
from knights.lobby.endings import ruling
from knights.lobby.news import BoardNews, News, NewsKey, PairingNews
from knights.manager import Manager
from knights.manager.mirror import Mirror
from knights.manager.timers import Timers
from knights.protocol import Protocol
from knights.store import StoredGame
from knights.store.recorder import Recorder
from knights.text.language import _
from protocols.fics import positions
from protocols.fics.positions import ListedGame
from protocols.fics.record import GameRecords
from protocols.fics.session import Session
from protocols.fics.wire.variants import online_terms
from protocols.local import LocalProtocol
from protocols.online.events import Listener
from protocols.online.game import OnlineGame, WatchedSeat
from protocols.online.lobby import Id


class Recovery:
    def __init__(self, records: GameRecords, timers: Timers, listener: Listener) -> None:
        self.broken: OnlineGame | None = None  # Was on when the line dropped, and may still be.
        self._records = records
        self._timers = timers
        self._listener = listener
        self._by_pairing: dict[NewsKey, Recorder] = {}  # Our tournament games.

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

    def hear(self, session: Session, record: News) -> None:
        """A Knights server's record, which may show that a director has corrected a result."""
        if isinstance(record, BoardNews) and session.handle in (record.white, record.black):
            game, recorder = session.game, self._records.latest
            if game and game.live and game.id == record.number and recorder:
                for pairing in session.club.pairings(record.tournament):
                    if pairing.score is None and pairing.white == record.white:
                        self._by_pairing[pairing.key] = recorder
        elif isinstance(record, PairingNews) and record.score:
            recorder = self._by_pairing.get(record.key)
            if recorder and recorder.id and (stored := self._records.load(recorder.id)):
                self._correct(stored, record.score)

    def _correct(self, stored: StoredGame, score: str) -> None:
        earlier, result = stored.game.result, ruling(score)
        if not earlier or earlier.score == result.score:
            return
        stored.game.result, mirror = None, Mirror()
        self._manager(stored, stored.game, mirror)
        mirror.clocks(stored.white_left, stored.black_left, False)
        mirror.end(result)
        words = _("The director has set the result of your game with {name} to {score}.")
        self._listener.on_notice(words.format(name=_opponent_in(stored), score=score))

    def _settle(self, session: Session, games: list[StoredGame], last: ListedGame | None) -> None:
        broken, self.broken = self.broken, None
        unfinished_with = session.unfinished_with
        for stored in games:
            opponent = _opponent_in(stored)
            if opponent.lower() in unfinished_with:
                continue
            if not (last and (game := self._ending_of(stored, last))):
                self._manager(stored, stored.game, Mirror()).close()  # Stored as broken off.
                continue
            game_id: Id = f"#{stored.id}"
            if broken and broken.opponent and broken.opponent.name == opponent:
                game_id, broken = broken.id, None
            self._finish(stored, game, last, None if session.opponent else game_id)
            last = None
        if broken and broken.opponent and broken.opponent.name != session.opponent:
            self._listener.on_game_stopped(broken, broken.opponent.name.lower() in unfinished_with)

    def _ending_of(self, stored: StoredGame, last: ListedGame) -> Game | None:
        """The whole game, if `last` is how the stored one ended."""
        same_players = (last.players.white, last.players.black) == (stored.white, stored.black)
        game = positions.replayed(last, Game(stored.game.terms))
        if same_players and last.result and game and self._records.is_end_of(stored, game):
            return game
        return None

    def _finish(self, stored: StoredGame, game: Game, last: ListedGame, show_as: Id | None) -> None:
        """It is not shown in place of a game that has begun since."""
        assert last.result
        words = _("Your game with {name} ended while you were away: {score}.")
        self._listener.on_notice(words.format(name=_opponent_in(stored), score=last.result.score))
        mirror = Mirror()
        manager = self._manager(stored, game, mirror)
        mirror.clocks(stored.white_left, stored.black_left, False)
        if show_as is not None and last.terms:
            ratings = last.players.white_rating, last.players.black_rating
            color = stored.white == stored.seating["handle"]
            terms = online_terms(last.terms)
            self._listener.on_game(OnlineGame(show_as, manager, terms, ratings, color))
        mirror.end(last.result)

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

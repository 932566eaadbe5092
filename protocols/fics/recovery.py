"""Stores the results that come after a game has left the board: at a login, or from a director."""

from collections.abc import Callable

from chess import BLACK, WHITE

from knights.game import Game
from knights.lobby.endings import ruling
from knights.lobby.news import OwnGameNews
from knights.manager import Manager
from knights.manager.mirror import Mirror
from knights.manager.timers import Alarm, Timers
from knights.protocol import Protocol
from knights.store import StoredGame
from knights.text.language import _
from protocols.fics.history import Finished, HistorySearch
from protocols.fics.inquiry import Questions
from protocols.fics.record import GameRecords
from protocols.fics.session import Session
from protocols.fics.wire import messages as m
from protocols.fics.wire.extensions import ClubRecord
from protocols.fics.wire.variants import online_terms
from protocols.local import LocalProtocol
from protocols.online.events import Listener
from protocols.online.game import OnlineGame, WatchedSeat
from protocols.online.lobby import Id


class Recovery:
    """`on_known` is called once the game that was `broken` is known to be on or over."""

    def __init__(
        self, records: GameRecords, timers: Timers, listener: Listener, on_known: Callable[[], None]
    ) -> None:
        self.broken: OnlineGame | None = None  # Was on when the line dropped, and may still be.
        self._records = records
        self._timers = timers
        self._listener = listener
        self._on_known = on_known
        self._handle = ""
        self._name_of: Callable[[str], str] = str
        self._searching = 0
        self._scores: list[OwnGameNews] = []  # They wait, so that a game gets its last moves first.
        self._scores_due = Alarm(timers, self._take_scores)

    def begin(self, session: Session) -> None:
        self._handle, self._name_of = session.handle, session.name_of
        games = self._records.unsettled(session.handle)
        if games or self.broken:
            self._searching += 1
            session.inquire(self._search(session, games), lambda: self._tell_of_broken(session))

    def stop(self) -> None:
        """The line is down. The next login asks, and is told, all of it again."""
        self._searching, self._scores = 0, []
        self._scores_due.cancel()

    def hear(self, session: Session, message: m.Message) -> None:
        match message:
            case ClubRecord(OwnGameNews(score=None) as pairing):
                self._records.announce(pairing)
            case ClubRecord(OwnGameNews() as pairing):
                self._scores.append(pairing)
                self._scores_due.set_in(0)  # A login brings many at once.
            case m.GameEnd(white=white, black=black) if session.handle in (white, black):
                self._records.announce(None)
                if self._records.latest_is_part and message.result != "*":
                    self.begin(session)

    def _search(self, session: Session, games: list[StoredGame]) -> Questions:
        history = HistorySearch()
        yield from history.of(session.handle)
        for stored in games:
            yield from self._settle(session, history, stored)
        self._tell_of_broken(session)
        self._searching -= 1
        self._take_scores()

    def _settle(self, session: Session, history: HistorySearch, stored: StoredGame) -> Questions:
        """A guest has no history once their name is gone, but their opponent may have."""
        records, opponent = self._records, _opponent_in(stored)
        adjourned = stored.id in records.unfinished()
        settled = [each.game for each in records.finished_like(stored)]
        kept = opponent.lower() in session.unfinished_with
        names = [session.handle] if stored.seating["handle"] == session.handle else []
        found = None
        for name in names if kept else (*names, opponent):
            found = found or (yield from history.ending(stored, name, settled, adjourned))
        now = records.load(stored.id)  # It may have been joined or resumed meanwhile.
        if not now or now.game.result != stored.game.result or self._is_on(session, now):
            return
        kept = opponent.lower() in session.unfinished_with
        if found and (found.proven or not kept):
            self._finish(session, now, found.past)
        elif adjourned and not kept:
            self._manager(now, now.game, Mirror()).close()  # Stored as broken off.

    def _is_on(self, session: Session, stored: StoredGame) -> bool:
        return stored.id == self._records.latest and bool(session.game and session.game.live)

    def _tell_of_broken(self, session: Session) -> None:
        broken, self.broken = self.broken, None
        if broken and broken.opponent and broken.opponent.name != session.opponent:
            adjourned = broken.opponent.name.lower() in session.unfinished_with
            self._listener.on_game_stopped(broken, adjourned)
        self._on_known()

    def _finish(self, session: Session, stored: StoredGame, found: Finished) -> None:
        """It is not shown in place of a game that has begun since."""
        mirror, listed = Mirror(), found.listed
        manager = self._manager(stored, found.game, mirror)
        mirror.clocks(stored.white_left, stored.black_left, False)
        game_id: Id = f"#{stored.id}"
        if self.broken and self.broken.manager.game.id == stored.id:
            game_id, self.broken = self.broken.id, None
        if not stored.game.result:  # Else it is a part, whose end we saw.
            words = _("Your game with {name} ended while you were away: {score}.")
            name, score = _opponent_in(stored), found.result.score
            self._listener.on_notice(words.format(name=name, score=score))
            if listed.terms and not session.opponent:
                ratings = listed.players.white_rating, listed.players.black_rating
                color = stored.white == stored.seating["handle"]
                terms = online_terms(listed.terms)
                self._listener.on_game(OnlineGame(game_id, manager, terms, ratings, color))
        mirror.end(found.result)

    def _take_scores(self) -> None:
        if self._searching or not self._scores:
            return
        pairings, self._scores = self._scores, []
        latest = list({pairing.key: pairing for pairing in pairings}.values())
        for past, pairing in self._records.of_pairings(self._handle, latest):
            assert pairing.score
            known = past.game.result and past.game.result.score == ruling(pairing.score).score
            if not known and (stored := self._records.load(past.id)):
                self._correct(stored, pairing.score)

    def _correct(self, stored: StoredGame, score: str) -> None:
        stored.game.result, mirror = None, Mirror()
        self._manager(stored, stored.game, mirror)
        mirror.clocks(stored.white_left, stored.black_left, False)
        mirror.end(ruling(score))
        words = _("The director has set the result of your game with {name} to {score}.")
        name = self._name_of(_opponent_in(stored))
        self._listener.on_notice(words.format(name=name, score=score))

    def _manager(self, stored: StoredGame, game: Game, mirror: Mirror) -> Manager:
        seats: dict[bool, Protocol] = {
            color: LocalProtocol(name) if name == stored.seating["handle"] else WatchedSeat(name)
            for color, name in ((WHITE, stored.white), (BLACK, stored.black))
        }
        keeper = self._records.settler(stored, game)
        return Manager(
            game, seats[WHITE], seats[BLACK], self._timers, keeper=keeper, arbiter=mirror
        )


def _opponent_in(stored: StoredGame) -> str:
    return stored.black if stored.white == stored.seating["handle"] else stored.white

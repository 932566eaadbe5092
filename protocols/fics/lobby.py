"""Keeps the lobby in step with a server's lines."""

from collections.abc import Callable

from knights.game.timecontrol import SECONDS, TimeControl
from knights.game.variant import find_variant
from knights.lobby.news import GameNews, Gone
from protocols.fics.wire import messages as m
from protocols.fics.wire.extensions import ClubRecord
from protocols.fics.wire.variants import category_of, online_terms
from protocols.online.events import Listener
from protocols.online.lobby import GameInProgress, OnlineLobby, OnlineSeek, OnlineTerms

MOST_ENTRIES = 20_000  # Of each list; a server that sends more is not to fill our memory.


class ServerListing(OnlineLobby):
    def __init__(
        self, handle: str, listener: Listener, name_of: Callable[[str], str] = str
    ) -> None:
        super().__init__()
        self._handle = handle.lower()
        self._listener = listener
        self._name_of = name_of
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
                    if seek.own and only in (None, seek.id):
                        del self.seeks[seek.id]
            case m.GamesRow(game, pairing) if len(self.games) < MOST_ENTRIES:
                white = pairing.first, pairing.first_rating
                black = pairing.second, pairing.second_rating
                self.games[game] = GameInProgress(game, *white, *black, online_terms(pairing.terms))
            case ClubRecord(GameNews() as news) if len(self.games) < MOST_ENTRIES:
                self.games[news.number] = self._in_progress(news)
            case ClubRecord(Gone(of=("game", int(game)))) | m.GameEnd(game):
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

    def _in_progress(self, news: GameNews) -> GameInProgress:
        clock = TimeControl.parse(news.clock, SECONDS)
        minutes = int(clock.initial // 60) if clock.timed else 0
        increment, variant = int(clock.stages[0].increment), find_variant(news.variant)
        category = category_of(variant, minutes, increment) if variant else news.variant
        return GameInProgress(
            news.number, self._name_of(news.white), news.white_rating,
            self._name_of(news.black), news.black_rating,
            OnlineTerms(minutes, increment, news.rated, variant, category),
        )  # fmt: skip

    def _add_seek(self, notice: m.SeekNotice) -> None:
        seek = OnlineSeek(
            notice.index,
            self._name_of(notice.name),
            notice.rating,
            online_terms(notice.terms),
            notice.color,
            computer=m.TitleBits.COMPUTER in notice.titles,
            own=notice.own or notice.name.lower() == self._handle,
        )
        known = self.seeks.get(seek.id)
        # A seek may come twice, in both forms, and a selection follows the first by identity.
        if not known or (known.name, known.terms) != (seek.name, seek.terms):
            self.seeks[seek.id] = seek

    def _add_stored(self, opponent: str) -> None:
        if self._stored_is_ours and len(self.stored) < MOST_ENTRIES:
            self.stored.append(opponent)
            self._listener.on_resumable(opponent)

"""A player at the FICS door: what happens in the lobby, as the lines that it is sent."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING

from chess import COLORS, QUEEN, Move

from knights.game.variant import STANDARD
from knights.lobby.conditions import Conditions
from knights.lobby.news import News, NewsKey, RatingNews, subject_of
from knights.lobby.player import Challenge, ChallengeOutcome, Player, RoomNews, Seek
from knights.lobby.server_game import ServerGame
from knights.offers import Offer, State
from knights.offers.reasons import MoveRefusal
from protocols.fics.wire import messages as m
from protocols.fics.wire.extensions import (
    ClubRecord,
    PlayerBack,
    PlayerDropped,
    RatingChange,
    RoomEvent,
    RoomNotice,
)
from protocols.fics.wire.login import Logout
from protocols.fics.wire.write import seeking_line, write_line
from protocols.server.fics import views
from protocols.server.fics.lag import LagMeter
from protocols.server.fics.quick_board import board_after_move

if TYPE_CHECKING:
    from protocols.server.fics.session import ServerSession

_ANSWERS: dict[State | ChallengeOutcome, m.Reply] = {
    State.ACCEPTED: m.Reply.ACCEPT,
    State.DECLINED: m.Reply.DECLINE,
    State.WITHDRAWN: m.Reply.WITHDRAW,
    ChallengeOutcome.ACCEPTED: m.Reply.ACCEPT,
    ChallengeOutcome.DECLINED: m.Reply.DECLINE,
    ChallengeOutcome.WITHDRAWN: m.Reply.WITHDRAW,
}
# These two have FICS's own words, and no board after them.
_REFUSALS: dict[str, str] = {
    MoveRefusal.OUT_OF_TURN: "It is not your move.",
    MoveRefusal.PAUSED: 'The clock is paused, use "unpause" to resume.',
}
_CHESS_ALONE = frozenset({STANDARD})


@lru_cache(maxsize=2048)
def _record_line(record: News) -> str:
    """Most records go to every reader, and are written once."""
    return write_line(ClubRecord(record), False)


class Person(Player):
    def __init__(self, session: "ServerSession", handle: str, key: str) -> None:
        super().__init__(handle, key=key)
        self.ready = False
        self.session = session
        self.lobby = session.lobby
        self.send = session.send
        self.settings = session.settings
        self.variants = _CHESS_ALONE  # Those that its program is known to play.
        self.promotion = QUEEN
        self.lag = LagMeter()
        # Offers go by numbers of this player's own, so it can name none that is not its business.
        self.pending: dict[Offer | Challenge, m.Pending] = {}
        self._numbers = count(1)
        self._held: dict[NewsKey, News] = {}
        self._missed_seeks = False

    @property
    def lag_allowance(self) -> float:
        return self.lag.allowance if self.session.timeseal else 0.0

    @property
    def unheard(self) -> float:
        return self.session.link.line.unheard

    @property
    def uses_knights(self) -> bool:
        return "knights" in self.settings

    def can_play(self, conditions: Conditions) -> bool:
        shows_position = self.uses_knights or "anyposition" in self.settings
        return conditions.variant in self.variants and (shows_position or not conditions.fen)

    def can_be_offered(self, conditions: Conditions) -> bool:
        """A FICS client knows FICS's categories, and its user can say no to one."""
        by_name = conditions.variant.fics and not (self.uses_knights or conditions.fen)
        return bool(by_name) or self.can_play(conditions)

    def dismiss(self, reason: str) -> None:
        self.session.hang_up(Logout(reason))

    def ping_answered(self, stamp: int) -> None:
        self.lag.answered(stamp)
        if self.session.timeseal:
            self.session.link.line.ping = self._probe

    def _probe(self) -> None:
        self.lag.probed()
        self.session.ping()

    def on_notice(self, text: str) -> None:
        self.send(*views.harmless(text).split("\n"))

    def on_news(self, records: Sequence[News]) -> None:
        game = self.lobby.talk.confining(self)
        if not (self._held or game):
            self.send(*map(_record_line, records))
            return
        readable = []
        for record in records:
            subject = subject_of(record)
            self._held.pop(subject, None)
            if not game or self.lobby.talk.may_read(game, subject):
                readable.append(_record_line(record))
            else:
                self._held[subject] = record
        self.send(*readable)

    def on_free(self) -> None:
        """It catches up with what it was not to read during its game."""
        held, self._held = self._held, {}
        self.on_news(list(held.values()))
        if self._missed_seeks and "seekinfo" in self.settings:
            self.list_seeks()

    def on_room(self, room: str, news: RoomNews, *handles: str) -> None:
        if not (handles and self.lobby.talk.confining(self)):
            self.send(RoomNotice(room, RoomEvent[news.name], handles))

    # Seeks and challenges.

    def list_seeks(self) -> None:
        self._missed_seeks = False
        self.send(m.SeeksCleared())
        for seek in self.lobby.seeks.posted.values():
            self.on_seek(seek)

    def on_seek(self, seek: Seek) -> None:
        if self.lobby.talk.confining(self):
            self._missed_seeks = True
        elif seek.player is self:
            if "showownseek" in self.settings and "seekinfo" in self.settings:
                self.send(views.seek(seek, own=True))
        elif "seekinfo" in self.settings:
            self.send(views.seek(seek))
        elif "seek" in self.settings and not self.server_game:
            self.send(seeking_line(views.seek(seek)))

    def on_seeks_removed(self, seeks: list[Seek]) -> None:
        if "seekinfo" in self.settings or "seekremove" in self.settings:
            self.send(m.SeeksRemoved(tuple(seek.number for seek in seeks)))

    def on_challenge(self, challenge: Challenge) -> None:
        incoming = challenge.receiver is self
        other = challenge.sender if incoming else challenge.receiver
        pairing = views.challenge_pairing(challenge, self.lobby.games)
        self.send(m.ChallengeNotice(pairing, incoming))
        if incoming:
            self.send('You can "accept" or "decline", or propose different parameters.')
        number = next(self._numbers)
        self._add(challenge, m.Pending(number, incoming, other.handle, "match", pairing=pairing))

    def on_challenge_ended(self, challenge: Challenge, outcome: ChallengeOutcome) -> None:
        pending = self.pending[challenge]
        if outcome is ChallengeOutcome.LAPSED:
            self.send(m.ChallengeGone(pending.name, pending.incoming))
        self._remove(challenge, _ANSWERS.get(outcome))

    # Games.

    def on_start(self, server_game: ServerGame) -> None:
        pairing = views.pairing(server_game)
        if tournament := self.lobby.entries.holding(server_game):
            self.lobby.reporter.follow(self, tournament)
        if server_game in self.watching:
            self.send(m.Observing(server_game.number), m.GameHeader(server_game.number, pairing))
        else:
            self.lag.new_game()
            self.session.link.line.game_began(server_game, self)
            resumed = server_game.resumed or bool(server_game.game.plies)
            start = m.GameStart(
                server_game.number,
                *server_game.handles,
                pairing.terms.rated,
                pairing.terms.category,
                resumed,
            )
            if server_game.fixture and self.uses_knights:
                self.on_news([self.lobby.reporter.own_game(server_game.fixture)])
            self.send(m.Creating(pairing), start)
        self.send("")
        if self.uses_knights:
            position, conditions = server_game.game.board, server_game.conditions
            self.send(*views.full_position(server_game.number, position, conditions))
        self.send(*views.board(server_game, self))
        if server_game.manager.paused:
            self.send(m.ClockState(server_game.number, True))

    def on_unobserve(self, server_game: ServerGame) -> None:
        self.send(m.Unobserving(server_game.number))

    def on_turn(self, server_game: ServerGame) -> None:
        self.session.link.line.turn_began()
        if self.session.timeseal:
            self.lag.pinged(self.lobby.timers.time())
            self.session.ping()

    def on_move(self, server_game: ServerGame) -> None:
        line = board_after_move(server_game, server_game.color_of(self), "ms" in self.settings)
        self.session.send_line(line)
        if holdings := views.holdings(server_game):
            self.send(*holdings)

    def on_takeback(self, server_game: ServerGame) -> None:
        self.send(*views.board(server_game, self))

    def on_refusal(self, server_game: ServerGame, move: Move, reason: str) -> None:
        why = "" if reason is MoveRefusal.ILLEGAL else f" {reason.capitalize()}."
        text = _REFUSALS.get(reason, f"Illegal move ({move.uci()}).{why}")
        self.send(m.MoveRefused(text))
        if self.server_game is server_game and reason not in _REFUSALS:
            self.send(*views.board(server_game, self))

    def on_pause(self, server_game: ServerGame) -> None:
        self.send(
            *views.board(server_game, self),
            m.ClockState(server_game.number, server_game.manager.paused),
        )

    def on_dropped(self, server_game: ServerGame, handle: str, seconds: float) -> None:
        self.send(PlayerDropped(server_game.number, handle, math.ceil(seconds)))

    def on_back(self, server_game: ServerGame, handle: str) -> None:
        self.send(PlayerBack(server_game.number, handle))

    def on_end(self, server_game: ServerGame) -> None:
        self.send(views.game_end(server_game))
        if server_game is self.server_game:
            self.session.link.line.game_ended()

    def on_rated(self, server_game: ServerGame, after: Sequence[int]) -> None:
        for color in COLORS:
            handle, number = server_game.players[color].handle, server_game.number
            change = server_game.ratings[color] or 0, after[color]
            self.send(RatingChange(number, handle, *change))
            if self.uses_knights:
                self.on_news([RatingNews(handle, number, *change)])

    def on_offer(self, server_game: ServerGame, offer: Offer) -> None:
        assert offer.sender
        kind, plies = views.OFFER_KINDS[offer.action], offer.plies or None
        color = server_game.color_of(self)
        if color is None:
            self.send(m.Offered(offer.sender.name, kind, plies, server_game.number))
            return
        incoming = offer.sender.color != color
        self.send(m.Offered(offer.sender.name, kind, plies) if incoming else m.OfferSent(kind))
        opponent = server_game.players[not color].handle
        self._add(offer, m.Pending(next(self._numbers), incoming, opponent, kind, plies))

    def on_offer_ended(self, server_game: ServerGame, offer: Offer) -> None:
        assert offer.sender
        answer = _ANSWERS.get(offer.state)
        if offer in self.pending:
            self._remove(offer, answer)
        elif answer:
            color = offer.sender.color if answer is m.Reply.WITHDRAW else not offer.sender.color
            name, kind = server_game.players[color].handle, views.OFFER_KINDS[offer.action]
            self.send(m.Answered(name, answer, kind, server_game.number))

    def _add(self, offer: Offer | Challenge, pending: m.Pending) -> None:
        self.pending[offer] = pending
        if "pendinfo" in self.settings:
            self.send(pending)

    def _remove(self, offer: Offer | Challenge, answer: m.Reply | None) -> None:
        pending = self.pending.pop(offer)
        if answer and pending.incoming != (answer is m.Reply.WITHDRAW):
            self.send(m.YouAnswered(pending.name, answer, pending.kind))
        elif answer:
            self.send(m.Answered(pending.name, answer, pending.kind))
        if "pendinfo" in self.settings:
            self.send(m.PendingRemoved(pending.index))

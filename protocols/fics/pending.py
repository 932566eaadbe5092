"""The offers and challenges that stand on the server, from `pendinfo` or else from its prose."""

from collections.abc import Callable
from dataclasses import dataclass

from knights.manager.timers import Timers
from knights.offers import State
from protocols.fics.wire import commands
from protocols.fics.wire import messages as m
from protocols.fics.wire.variants import online_terms
from protocols.online.lobby import OnlineChallenge

MATCH = "match"
EXPLANATION_WAIT = 0.5
"""Seconds for the reason to follow: `<pr>` says only that an offer has gone, and may come first."""

_OUTCOMES = {m.Reply.DECLINE: State.DECLINED, m.Reply.WITHDRAW: State.WITHDRAWN}


@dataclass(eq=False)
class Request:
    kind: str
    name: str  # The other player. Empty where prose does not name the opponent.
    incoming: bool
    plies: int | None = None
    pairing: m.Pairing | None = None
    index: int | None = None
    answered: bool = False  # By us. The server has yet to show the outcome.
    gone: bool = False
    challenge: OnlineChallenge | None = None  # What the application sees of a `pairing`.


class PendingRequests:
    def __init__(
        self,
        send: Callable[[str], None],
        timers: Timers,
        opened: Callable[[Request], None],
        ended: Callable[[Request, State], None],
    ) -> None:
        self.pendinfo = False
        self.plies_asked = 1  # By our last `takeback`.
        self._standing: list[Request] = []
        self._send = send
        self._timers = timers
        self._opened = opened
        self._ended = ended

    @property
    def challenges(self) -> list[OnlineChallenge]:
        return [each.challenge for each in self._standing if each.challenge and not each.gone]

    def receive(self, message: m.Message) -> None:
        match message:
            case m.Pending(index, incoming, name, kind, plies, pairing):
                self.pendinfo = True
                self._open(Request(kind, name, incoming, plies, pairing, index))
            case m.PendingRemoved(index):
                for request in self._standing:
                    if request.index == index:
                        self._await_outcome(request)
            case m.Offered(name, kind, plies, game=None) if not self.pendinfo:
                self._open(Request(kind, name, True, plies))
            case m.OfferSent(kind) if not self.pendinfo:
                self._open(
                    Request(kind, "", False, self.plies_asked if kind == "takeback" else None)
                )
            case m.ChallengeNotice(pairing, incoming) if not self.pendinfo:
                name = pairing.first if incoming else pairing.second
                self._open(Request(MATCH, name, incoming, pairing=pairing))
            case m.ChallengeGone(name, incoming):
                if gone := self._find(MATCH, name, incoming):
                    self._await_outcome(gone)
            case m.Answered(name, answer, kind, game=None):
                self._answered(self._find(kind, name, answer is m.Reply.WITHDRAW), answer)
            case m.YouAnswered(name, answer, kind):
                self._answered(self._find(kind, name, answer is not m.Reply.WITHDRAW), answer)

    def answer(self, request: Request, answer: m.Reply) -> None:
        if request.gone or request.answered:
            return
        request.answered = True
        if request.challenge:
            request.challenge.answered = True
        if request.index is None:
            self._send(commands.answer_in_words(answer, request.kind, request.name, self.pendinfo))
        else:
            self._send(commands.answer_by_number(answer, request.index))

    def answer_challenge(self, challenge: OnlineChallenge, answer: m.Reply) -> None:
        for request in self._standing:
            if request.challenge is challenge:
                self.answer(request, answer)

    def end(self, request: Request, state: State) -> None:
        if request in self._standing:
            self.forget(request)
            self._ended(request, state)

    def forget(self, request: Request) -> None:
        request.gone = True
        self._standing.remove(request)

    def clear(self, opponent: str = "") -> None:
        """A game against `opponent` has begun, or the line has dropped."""
        for request in self._standing.copy():
            agreed = request.kind == MATCH and request.name == opponent
            self.end(request, State.ACCEPTED if agreed else State.LAPSED)

    def _find(self, kind: str, name: str, incoming: bool) -> Request | None:
        for request in self._standing:
            same_player = kind != MATCH or request.name.lower() == name.lower()
            if request.kind == kind and request.incoming == incoming and same_player:
                return request
        return None

    def _open(self, request: Request) -> None:
        # Two players have at most one offer of a kind between them: the newer replaces the older.
        if answered := self._find(request.kind, request.name, not request.incoming):
            self.end(answered, State.DECLINED)
        if older := self._find(request.kind, request.name, request.incoming):
            stands = not (older.gone or older.answered)
            if stands and (older.plies, older.pairing) == (request.plies, request.pairing):
                older.index = request.index
                return
            self.end(older, State.LAPSED)
        request.challenge = _challenge_in(request)
        self._standing.append(request)
        self._opened(request)

    def _answered(self, request: Request | None, answer: m.Reply) -> None:
        if request and answer in _OUTCOMES:
            self.end(request, _OUTCOMES[answer])
        elif request:
            self._await_outcome(request)  # An acceptance counts once the server shows its effect.

    def _await_outcome(self, request: Request) -> None:
        if not request.gone:
            request.gone = True
            self._timers.call_later(EXPLANATION_WAIT, lambda: self.end(request, State.LAPSED))


def _challenge_in(request: Request) -> OnlineChallenge | None:
    pairing, incoming = request.pairing, request.incoming
    if not pairing:
        return None
    return OnlineChallenge(
        request.name,
        pairing.first_rating if incoming else pairing.second_rating,
        incoming,
        online_terms(pairing.terms),
        None if pairing.first_color is None else pairing.first_color != incoming,
        pairing.adjourned,
    )

"""Challenges in both directions, and the rematches that they stand for."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from knights.game.variant import STANDARD
from knights.offers import Action, Offer, State
from knights.offers.reasons import Cause
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols.lichess import terms, wire
from protocols.lichess.follower import player_name
from protocols.lichess.link import LichessLink
from protocols.lichess.seat import LichessSeat
from protocols.online.errors import Dropped
from protocols.online.lobby import OnlineChallenge, Wish
from protocols.online.web import Form, RateLimited

_ENDS_KEPT = 256
_DONE = {"accepted": State.ACCEPTED, "declined": State.DECLINED, "canceled": State.WITHDRAWN}


@dataclass(eq=False)
class _Rematch:
    seat: LichessSeat
    offer: Offer
    challenge: str = ""  # Its id, once the site has told it.


class LichessChallenges:
    def __init__(self, link: LichessLink, may_play: Callable[[Wish], None]) -> None:
        self.standing: dict[str, OnlineChallenge] = {}
        self._link = link
        self._may_play = may_play
        self._rematches: list[_Rematch] = []
        self._ended: dict[str, State] = {}  # Two streams tell of ours, in either order.
        self._unseen: set[str] = set()
        self._forgetting: asyncio.Task[None] | None = None

    # From the event stream.

    def made(self, data: wire.ChallengeData, answered: bool = False) -> OnlineChallenge | None:
        """None if it is known already."""
        self._unseen.discard(data.id)
        if data.id in self.standing or data.id in self._ended:
            return None
        incoming = self.is_incoming(data)
        other = (data.challenger if incoming else data.dest_user) or wire.LichessUser()
        color = terms.COLORS.get(data.color)
        ours = color if color is None else color != incoming
        challenge = self.standing[data.id] = OnlineChallenge(
            player_name(other), other.rating, incoming, terms.challenge_terms(data), ours
        )
        challenge.answered = answered
        self._link.listener.on_challenge(challenge)
        return challenge

    def is_incoming(self, data: wire.ChallengeData) -> bool:
        return not data.challenger or data.challenger.id != self._link.profile.id

    def show_rematch(self, challenge_id: str, seat: LichessSeat) -> None:
        def tie(offer: Offer) -> None:
            if offer.sender is seat:
                self._rematches.append(_Rematch(seat, offer, challenge_id))

        if not any(rematch.seat is seat for rematch in self._rematches):
            seat.show_offer(Action.REMATCH, seat.color, tie)

    def end(self, challenge_id: str, state: State, reason: str = "") -> None:
        if state is not State.LAPSED:  # One that we took for gone may come again.
            self._ended[challenge_id] = state
            if len(self._ended) > _ENDS_KEPT:
                del self._ended[next(iter(self._ended))]
        for rematch in self._rematches.copy():
            if rematch.challenge == challenge_id:
                self._end_rematch(rematch, state, reason)
        if challenge := self.standing.pop(challenge_id, None):
            challenge.reason = reason
            self._link.listener.on_challenge_ended(challenge, state)

    def expect_repetition(self) -> None:
        """A new event stream repeats those to us, and does not say when it has finished."""
        self._unseen = {key for key, each in self.standing.items() if each.incoming}
        if self._forgetting:
            self._forgetting.cancel()
        self._forgetting = self._link.spawn(self._forget_unrepeated())

    async def _forget_unrepeated(self) -> None:
        await asyncio.sleep(self._link.timeouts.evidence)
        for challenge_id in self._unseen.copy():
            self.end(challenge_id, State.LAPSED)

    # From us.

    def send(self, name: str, wish: Wish) -> None:
        if not terms.USER_NAME.fullmatch(name):
            raise UsageError(_("{name} cannot be a Lichess name").format(name=repr(name[:40])))
        self._link.spawn(self._hold_open(name, self._form(wish), None))

    def send_to_computer(self, level: int, wish: Wish) -> None:
        if not 1 <= level <= terms.AI_LEVELS:
            raise UsageError(_("the levels are 1 to {most}").format(most=terms.AI_LEVELS))
        form = self._form(replace(wish, rated=False))
        del form["rated"]
        self._link.post("computer", "/api/challenge/ai", form | {"level": str(level)})

    def answer(self, challenge: OnlineChallenge, yes: bool, reason: str = "generic") -> None:
        for challenge_id, each in self.standing.items():
            if each is challenge:
                challenge.answered = True
                self._link.spawn(self._answer(challenge_id, challenge, yes, reason))

    def ask_rematch(self, seat: LichessSeat, offer: Offer) -> None:
        rematch = _Rematch(seat, offer)
        self._rematches.append(rematch)
        self._link.spawn(self._ask_rematch(rematch))

    def answer_rematch(self, offer: Offer, yes: bool) -> None:
        """Ours that has no id yet is cancelled when it gets one."""
        for rematch in self._rematches:
            if rematch.offer is offer and rematch.challenge in self.standing:
                self.answer(self.standing[rematch.challenge], yes)

    def _form(self, wish: Wish) -> dict[str, str]:
        self._may_play(wish)
        return terms.challenge_form(wish, self._link.bot)

    async def _answer(self, key: str, challenge: OnlineChallenge, yes: bool, reason: str) -> None:
        call = "accept" if yes else "decline" if challenge.incoming else "cancel"
        form = {"reason": reason} if call == "decline" else None
        try:
            await self._link.web.call(
                "POST",
                f"challenge {call}",
                f"/api/challenge/{key}/{call}",
                form,
                wanted=lambda: key in self.standing,  # Cancelling late would abort its game.
            )
        except KnightsError as error:
            challenge.answered = False
            if self._link.bot or not isinstance(error, Dropped):
                self.end(key, State.LAPSED, str(error))
            raise
        if yes:
            await asyncio.sleep(5 * self._link.timeouts.evidence)
        if key in self.standing:  # Those who decline or cancel are not always told.
            gone = State.DECLINED if challenge.incoming else State.WITHDRAWN
            self.end(key, State.LAPSED if yes else gone)

    async def _hold_open(self, name: str, form: Form, rematch: _Rematch | None) -> None:
        """A challenge with a clock lives as long as its request, and 20 s longer."""
        key, state = "", State.LAPSED
        form = {**form, "keepAliveStream": "true"}
        path = f"/api/challenge/{name}"
        try:
            async with self._link.web.stream("POST", "challenge", path, form, quiet=True) as lines:
                async for line in lines:
                    progress = wire.read(line or b"{}", wire.ChallengeProgress)
                    if progress.id and not key:
                        key = progress.id
                        self.made(wire.read(line, wire.ChallengeData))
                        if rematch:
                            self._name_rematch(rematch, key)
                    state = _DONE.get(progress.done, state)
                    if progress.done or key in self._ended:
                        break
        except Dropped as error:
            if not key or isinstance(error, RateLimited):
                raise
        if state is State.LAPSED and "clock.limit" in form and key in self.standing:
            await asyncio.sleep(self._link.timeouts.web.silence)
        elif state is State.DECLINED:
            await asyncio.sleep(self._link.timeouts.first_retry)  # The event brings the reason.
        if key in self.standing and (state is not State.LAPSED or "clock.limit" in form):
            self.end(key, state)

    def _name_rematch(self, rematch: _Rematch, key: str) -> None:
        rematch.challenge = key
        if key in self._ended:
            self._end_rematch(rematch, self._ended[key])
        elif rematch.offer.answered:
            self.answer_rematch(rematch.offer, yes=False)

    async def _ask_rematch(self, rematch: _Rematch) -> None:
        seat = rematch.seat
        full, played = seat.full, seat.manager.game.terms
        old = terms.game_terms(full, played.variant)
        wish = Wish(old.minutes, old.increment, old.rated, seat.color, played.variant, old.days)
        try:
            form = self._form(replace(wish, variant=STANDARD) if old.from_position else wish)
            if old.from_position:
                form |= {"variant": terms.FROM_POSITION, "fen": full.initial_fen}
            if level := seat.player.ai_level:
                del form["rated"]
                form["level"] = str(level)
                await self._link.web.call("POST", "computer", "/api/challenge/ai", form)
                self._end_rematch(rematch, State.ACCEPTED)
            elif terms.USER_NAME.fullmatch(seat.player.id or ""):
                await self._hold_open(str(seat.player.id), form, rematch)
        except KnightsError as error:
            self._end_rematch(rematch, State.DECLINED, str(error))
        if not rematch.challenge:
            self._end_rematch(rematch, State.LAPSED, Cause.UNANSWERABLE)

    def _end_rematch(self, rematch: _Rematch, state: State, reason: str = "") -> None:
        with suppress(ValueError):
            self._rematches.remove(rematch)
        rematch.seat.mirror.offer_ended(rematch.offer, state, reason)

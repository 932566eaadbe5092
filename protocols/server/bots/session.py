"""One connection to the bot door, up to the bot's entry into the lobby."""

import secrets
from collections.abc import Callable
from functools import partial

from knights.lobby.keys import ADDRESS_KEY, NO_KEY, SECRET_KEY
from knights.lobby.names import Refusal, bot_name, handle_for
from knights.lobby.passwords import token_digest
from knights.lobby.player import Player
from knights.text.errors import KnightsError
from knights.tournament.tournament import Entrant
from protocols.server.bots import calls
from protocols.server.bots.bot import Bot
from protocols.server.bots.caller import Caller
from protocols.server.connection import Link
from protocols.server.context import ServerContext


class BotSession:
    def __init__(self, context: ServerContext, link: Link) -> None:
        self._lobby = context.lobby
        self._link = link
        self._caller = Caller(context, link, self._garbled)
        self._tournament = self._lobby.entries.for_bots()
        self._address_key = ADDRESS_KEY + link.address
        self._bot: Bot | None = None

    def begin(self) -> None:
        kind = "Chess-Tournament" if self._tournament else "Chess-Lobby"
        self._caller.ask(calls.SET_RULE_KIND, kind, answer=self._take_version)

    def receive(self, line: bytes) -> None:
        if line == calls.START_TLS and self._caller.opening and self._link.can_encrypt:
            self._link.encrypt()
            self._caller.forget_call()
            self.begin()
        else:
            self._caller.receive(line)

    def dismiss(self, reason: str) -> None:
        self._caller.hang_up(reason)

    def lost(self) -> None:
        self._caller.close()
        if self._bot:
            self._bot.lost()

    def _garbled(self, problem: str) -> None:
        if self._bot:
            self._bot.garbled(problem)
        else:
            self.dismiss(problem)

    def _guarded(self, step: Callable[..., None], *arguments: object) -> None:
        try:
            step(*arguments)
        except Refusal as refusal:
            self.dismiss(str(refusal))
        except KnightsError as error:
            self._lobby.report(str(error))
            self.dismiss("The server cannot use its disk just now.")

    def _take_version(self, version: int | None) -> None:
        if version is None:
            self._caller.hang_up()
        else:
            self._caller.version = version
            self._caller.ask(calls.GET_NAME, answer=partial(self._guarded, self._take_name))

    def _take_name(self, text: str) -> None:
        spelt, _tab, secret = text.partition("\t")
        name = bot_name(spelt)
        if secret:  # All that a version 1 bot can prove itself with.
            self._address_key = SECRET_KEY + token_digest(secret)
        if self._caller.version >= calls.GET_TOKEN.version and self._keys_of(name):
            self._caller.ask(calls.GET_TOKEN, answer=partial(self._guarded, self._take_token, name))
        else:
            self._admit(name, None)

    def _holders(self, name: str) -> list[Player | Entrant]:
        """Whoever is here under this name, is expected back, or has a place in a tournament."""
        roster = self._lobby.roster
        found = (roster.named(name), roster.awaited(name), self._lobby.entries.entrant(name))
        return [holder for holder in found if holder]

    def _keys_of(self, name: str) -> set[str | None]:
        """The keys that stand for something under this name."""
        lobby = self._lobby
        bots = [holder for holder in self._holders(name) if holder.computer]
        keys = {bot.key for bot in bots}
        handle = bots[0].handle if bots else handle_for(name, lobby.claims.in_use)
        keys |= lobby.records.adjourned_keys(handle)
        return {key for key in keys if _is_token(key)}

    def _take_token(self, name: str, token: str) -> None:
        digest = token_digest(token.strip())
        self._admit(name, digest if digest in self._keys_of(name) else None)

    def _admit(self, name: str, proved: str | None) -> None:
        lobby, caller = self._lobby, self._caller
        holders = self._holders(name)
        if proved:
            yields = [holder.key == proved or not _is_token(holder.key) for holder in holders]
        else:  # A place from before addresses were kept has None.
            yields = [holder.key in (self._address_key, None) for holder in holders]
        others = not all(yields) or not all(holder.computer for holder in holders)
        if others or lobby.claims.by_person(name) or lobby.records.account(name):
            lobby.tournaments.name_contested(name, self._address_key)
            raise Refusal(f"Name already in use: {name}")
        handle = holders[0].handle if holders else handle_for(name, lobby.claims.in_use)
        if earlier := lobby.roster.named(name):
            lobby.drop(earlier)
            earlier.dismiss("This bot has connected again.")
        key = proved or NO_KEY
        # One that only borrows the name gets no token, and so gives way to the owner.
        if not (holders or self._keys_of(name)) and caller.version >= calls.SET_TOKEN.version:
            token = secrets.token_hex(16)
            key = token_digest(token)
            caller.tell(calls.SET_TOKEN, token)
        bot = Bot(lobby, caller, handle, name, key, casual=self._tournament is None)
        bot.address_key = self._address_key
        lobby.enter(bot)
        self._bot = bot
        if caller.version >= calls.GET_VARIANTS.version:
            caller.then(lambda: caller.ask(calls.GET_VARIANTS, answer=bot.variants.extend))
        # Only now does the bot have its token, without which it could not take its place again.
        caller.then(partial(self._guarded, self._seat, bot))

    def _seat(self, bot: Bot) -> None:
        entries = self._lobby.entries
        if self._tournament and not entries.entered(bot):
            self._lobby.tournaments.join(bot, entries.find(self._tournament.name))
        self._lobby.welcome(bot)


def _is_token(key: str | None) -> bool:
    return key is not None and key != NO_KEY and not key.startswith((ADDRESS_KEY, SECRET_KEY))

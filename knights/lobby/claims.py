"""Whose a name is, and the rejoin codes with which guests prove that one is theirs."""

import hmac
import secrets
from collections.abc import Callable
from contextlib import suppress

from knights.lobby.entries import Entries
from knights.lobby.keys import NO_KEY, is_personal
from knights.lobby.lookalikes import Spellings
from knights.lobby.names import Refusal
from knights.lobby.passwords import token_digest
from knights.lobby.roster import Roster
from knights.store.server import Records
from knights.text.errors import KnightsError

CODE_LENGTH = 12
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that looks like another.


def is_code(text: str) -> bool:
    """Whether it has the form of one."""
    return len(text) == CODE_LENGTH and set(text) <= set(_CODE_LETTERS)


class Claims:
    """A name is held while its owner is here or expected back, and while it has an adjourned
    game, a place in a tournament or a tournament to run. Nobody else can use or register it.
    `released` is told of a guest's name that anybody may now take.
    """

    def __init__(
        self, records: Records, roster: Roster, entries: Entries, released: Callable[[str], None]
    ) -> None:
        self._released = released
        self._records = records
        self._roster = roster
        self._entries = entries
        self._spellings = Spellings()
        self._digests = records.guest_codes()
        for handle in list(self._digests):
            self.release(handle)
        for handle in (*records.account_handles(), *records.adjourned_handles(), *self.guests()):
            self._spellings.add(handle)
        for tournament in entries.unfinished():
            for entrant in tournament.entrants:
                self._spellings.add(entrant.handle, entrant.name)

    def by_person(self, name: str) -> bool:
        user = self._roster.named(name) or self._roster.away.get(name.lower())
        return (
            any(holder and not holder.computer for holder in (user, self._entries.entrant(name)))
            or name.lower() in self._entries.organisers
            or any(map(is_personal, self._records.adjourned_keys(name)))
        )

    def in_use(self, name: str) -> bool:
        """Whether anything but a program's adjourned game holds it."""
        return bool(
            self._roster.named(name)
            or name.lower() in self._roster.away
            or self._entries.entrant(name)
            or self.by_person(name)
            or self._records.account(name)
        )

    def is_taken(self, name: str) -> bool:
        """Whether somebody has it now, or will want it back."""
        return self.in_use(name) or bool(self._records.adjourned_keys(name) - {NO_KEY})

    def check_distinct(self, handle: str, name: str) -> None:
        """Refuses a spelling that passes for somebody else's, unless its holder has had it."""
        for spelling in {handle, name}:
            alike = set(self._spellings.like(spelling))
            if (spelling, handle.lower()) in alike:
                continue
            for other, holder in alike:
                if holder != handle.lower() and self.is_taken(holder):
                    raise Refusal(f"Sorry, that name looks too much like {other}, which is taken.")

    def note_spelling(self, handle: str, name: str) -> None:
        self._spellings.add(handle, name)

    # Rejoin codes.

    def new_code(self, handle: str) -> str:
        """The name's earlier code stops working."""
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))
        self.keep_code(handle, code)
        return code

    def keep_code(self, handle: str, code: str) -> None:
        if not self.code_matches(handle, code):
            self._records.save_guest_code(handle, token_digest(code))
            self._digests[handle.lower()] = token_digest(code)

    def has_code(self, handle: str) -> bool:
        return handle.lower() in self._digests

    def code_matches(self, handle: str, code: str) -> bool:
        return hmac.compare_digest(token_digest(code), self._digests.get(handle.lower(), ""))

    def without_code(self) -> list[str]:
        """The guests whose seats are older than rejoin codes."""
        return [handle for handle in self.guests() if not self.has_code(handle)]

    def guests(self) -> list[str]:
        """Those who have an adjourned game, or a part in an unfinished tournament."""
        handles = self._records.adjourned_handles()
        for tournament in self._entries.unfinished():
            handles |= {tournament.plan.organiser, *(each.handle for each in tournament.entrants)}
        spelt = {handle.lower(): handle for handle in sorted(handles)}
        return [each for each in spelt.values() if self.by_guest(each)]

    def by_guest(self, name: str) -> bool:
        return self.by_person(name) and not self._records.account(name)

    def release(self, handle: str) -> None:
        """Forget the spellings and the code of a name that holds nothing."""
        with suppress(KnightsError):
            if not self.is_taken(handle):
                self._spellings.remove(handle)
        if self.has_code(handle) and not self.by_person(handle):
            del self._digests[handle.lower()]
            with suppress(KnightsError):  # It opens nothing, and the next start tries again.
                self._released(handle)
                self._records.delete_guest_code(handle)

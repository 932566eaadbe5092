"""Salted password hashes, and the limit on guessing them."""

import hashlib
import hmac
import secrets
from collections import Counter, deque
from collections.abc import Callable

from knights.lobby.names import Refusal

SHORTEST_PASSWORD = 6
SCRYPT_COST = 2**14
_SCRYPT_BLOCK = 8
_SCRYPT_PASSES = 5

GUESSES_PER_ACCOUNT = 5
HASHES_PER_ADDRESS = 60
WINDOW = 60.0


def check_password(password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise Refusal(f"A password needs at least {SHORTEST_PASSWORD} characters.")


def hash_password(password: str) -> str:
    """Slow on purpose: call it on a thread."""
    salt = secrets.token_bytes(16)
    digest = _scrypt(password, salt, SCRYPT_COST)
    return f"scrypt${SCRYPT_COST}${salt.hex()}${digest}"


def password_matches(password: str, stored: str) -> bool:
    """Slow on purpose: call it on a thread."""
    _, cost, salt, digest = stored.split("$")
    return hmac.compare_digest(_scrypt(password, bytes.fromhex(salt), int(cost)), digest)


def token_digest(token: str) -> str:
    """A token is long and random, so a quick hash keeps it safe."""
    return hashlib.sha256(token.encode()).hexdigest()


def _scrypt(password: str, salt: bytes, cost: int) -> str:
    secret = password.encode()
    return hashlib.scrypt(secret, salt=salt, n=cost, r=_SCRYPT_BLOCK, p=_SCRYPT_PASSES).hex()


class Attempts:
    """Counts the last minute's password attempts.

    An attempt counts from its start, so guesses on parallel connections gain nothing. The count
    is per address, so a stranger cannot lock an owner out.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._recent: deque[tuple[float, str, str]] = deque()

    def begin(self, address: str, handle: str) -> None:
        while self._recent and self._recent[0][0] <= self._now() - WINDOW:
            self._recent.popleft()
        tried = Counter(name for _, source, name in self._recent if source == address)
        if tried[handle.lower()] >= GUESSES_PER_ACCOUNT or tried.total() >= HASHES_PER_ADDRESS:
            raise Refusal("Too many password attempts. Wait a minute.")
        self._recent.append((self._now(), address, handle.lower()))

    def forgive(self, address: str, handle: str) -> None:
        """The password was right."""
        owner = (address, handle.lower())
        self._recent = deque(attempt for attempt in self._recent if attempt[1:] != owner)

"""What a player has proved, as it is stored with their seats.

A person's seats go with their name, which a password or a rejoin code guards for as long as it
holds any. A bot's key is the digest of its token.
"""

ACCOUNT_KEY = "account"
GUEST_KEY = "guest"
HOUSE_KEY = "house"
NO_KEY = "none"  # A version 1 bot's, which is given no token.
ADDRESS_KEY = "from "  # And its address, with which such a bot keeps its place in a tournament.
SECRET_KEY = "secret "  # Or the digest of a secret that it gave with its name.


def is_personal(key: str | None) -> bool:
    """A guest's seat from before there were rejoin codes has None."""
    return key in (ACCOUNT_KEY, GUEST_KEY, None)

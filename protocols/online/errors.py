"""Why a client is not logged in."""

from knights.text.errors import KnightsError


class Dropped(KnightsError):
    """The service cannot be reached, or no longer. That may pass."""


class Refused(KnightsError):
    """Trying again in the same way will not help."""


class PasswordNeeded(Refused):
    """The name has a password or a token, and none was given."""


class NameInUse(Refused):
    """Somebody is logged in under the name. After a drop, that may be our own dead line."""

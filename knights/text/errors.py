"""Errors whose message is written for the user."""


class KnightsError(Exception):
    """Says what failed, where, and what to do. The command line exits with status 1."""


class UsageError(KnightsError):
    """The user asked for something that makes no sense. The command line exits with status 2."""


class BusyError(KnightsError):
    """Another program has locked what is needed. Trying again soon may work."""

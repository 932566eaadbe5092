"""The commands of the FICS door. Each module adds its own to the table."""

from protocols.server.fics.commands import (  # noqa: F401 (they fill the table)
    account,
    chat,
    finding,
    looking,
    playing,
    tournaments,
)
from protocols.server.fics.commands.table import Misuse, Reply, find

__all__ = ["Misuse", "Reply", "find"]

"""What the conversations at both doors share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from knights.lobby.lobby import Lobby
from knights.lobby.passwords import Attempts
from protocols.server.connection import ConnectionLimits

T = TypeVar("T")


class Offload(Protocol):
    def __call__(self, work: Callable[[], T], then: Callable[[Callable[[], T]], None], /) -> None:
        """Do slow `work` on a thread. Back on the loop, `then` gets a function that repeats how it
        ended: by returning its result, or by raising.
        """


@dataclass(frozen=True)
class ServerContext:
    lobby: Lobby
    limits: ConnectionLimits
    attempts: Attempts
    offload: Offload
    soon: Callable[[Callable[[], None]], object]  # Runs a callback once this event is over.

"""What every part of the lobby is handed: the store, the time and the operator's ear."""

from collections.abc import Callable
from dataclasses import dataclass

from knights.manager.timers import Timers
from knights.store.server import Records


@dataclass(frozen=True)
class WaitLimits:
    """In seconds."""

    for_absent: float = 60.0  # After a dropped line, and at the start of a round.
    between_rounds: float = 5.0  # When people play in it; bots need no rest.
    for_first_move: float = 60.0  # Against a house engine, which others want too.
    for_later_move: float = 300.0
    for_tournament_move: float = 1800.0


@dataclass(frozen=True)
class LobbyServices:
    records: Records
    timers: Timers
    patience: WaitLimits
    report: Callable[[str], None]  # Gets what the operator should know.

"""A house engine: a local engine that sits in the lobby and takes every challenge."""

from knights.lobby.conditions import Conditions
from knights.lobby.keys import HOUSE_KEY, NO_KEY
from knights.lobby.lobby import Lobby
from knights.lobby.names import handle_for
from knights.lobby.player import Player
from knights.lobby.server_game import ServerGame
from knights.offers.policy import ENGINE_ONLINE
from knights.protocol import Protocol
from protocols.engines.engine import Engine
from protocols.engines.opponent import SparringSeat


class HouseEngine(Player):
    computer = True
    resident = True
    takes_any_challenge = True

    def __init__(self, lobby: Lobby, engine: Engine) -> None:
        """The engine must have been started."""

        def is_taken(handle: str) -> bool:
            entrant = lobby.entries.entrant(handle)
            is_own_place = entrant and entrant.key == HOUSE_KEY and not lobby.roster.named(handle)
            others = lobby.records.adjourned_keys(handle) - {HOUSE_KEY, NO_KEY}
            return bool(others) or (lobby.claims.in_use(handle) and not is_own_place)

        super().__init__(handle_for(engine.spec.label, is_taken), key=HOUSE_KEY)
        self._lobby = lobby
        self._engine = engine

    def can_play(self, conditions: Conditions) -> bool:
        assert self._engine.info
        return not self._engine.info.problem_with(conditions.variant, self._engine.spec.limits)

    def seat(self, server_game: ServerGame) -> Protocol:
        return SparringSeat(self._engine, ENGINE_ONLINE, name=self.handle)

    def on_free(self) -> None:
        """A standing seek shows people that it is there."""
        lobby = self._lobby
        lobby.seeks.withdraw(self)
        if not self.server_game:
            lobby.seeks.post(self, Conditions(), None)

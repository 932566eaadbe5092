"""The seat of a person at this machine."""

from chess import Move

from knights.offers.policy import ACCEPT_ALL, Policy
from knights.protocol import Protocol


class LocalProtocol(Protocol):
    """The board hands it moves. Its offers and answers go through the application."""

    local = True

    def __init__(self, name: str, policy: Policy = ACCEPT_ALL) -> None:
        super().__init__(name, policy)

    def play(self, move: Move) -> None:
        self.manager.move(self, move)

    def take_turn(self) -> bool:
        # A person's first move is free, so that a window can open ready to play and wait.
        return len(self.manager.game.plies) >= 2

"""What a person may do in a position. The board asks; python-chess knows."""

from collections.abc import Collection
from dataclasses import dataclass

import chess


@dataclass(frozen=True)
class Choices:
    position: chess.Board
    movable: Collection[chess.Color] = ()
    premoves: bool = True

    @property
    def on_turn(self) -> bool:
        return self.position.turn in self.movable

    def can_lift(self, square: chess.Square) -> bool:
        color = self.position.color_at(square)
        if self.on_turn:
            return color == self.position.turn
        return self.premoves and color in self.movable

    def targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        if not self.can_lift(origin):
            return frozenset()
        if not self.on_turn:
            return self._premove_targets(origin)
        return frozenset(
            target for target in chess.SQUARES if self.legal(chess.Move(origin, target))
        )

    def promotes(self, origin: chess.Square, target: chess.Square) -> bool:
        is_pawn = self.position.piece_type_at(origin) == chess.PAWN
        return is_pawn and chess.square_rank(target) in (0, 7)

    def legal(self, move: chess.Move) -> chess.Move | None:
        """The move as the game spells it (a king may castle onto its rook), if it is legal."""
        try:
            return self.position.find_move(move.from_square, move.to_square, move.promotion)
        except chess.IllegalMoveError:
            return None

    def _premove_targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        """Wherever the piece could go if the other pieces stood as it needs them to."""
        color = not self.position.turn
        alone = chess.Board.empty()
        alone.turn = color
        alone.set_piece_at(origin, self.position.piece_at(origin))
        targets = alone.attacks(origin)
        targets.update(move.to_square for move in alone.pseudo_legal_moves)
        if origin == self.position.king(color):
            rooks = self.position.clean_castling_rights() & self.position.occupied_co[color]
            for rook in chess.SquareSet(rooks):
                targets.add(rook)
                if not self.position.chess960:
                    targets.add(origin + 2 if rook > origin else origin - 2)
        return frozenset(targets)

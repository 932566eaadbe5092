"""What a person may do in a position. The board asks; python-chess knows."""

from collections.abc import Collection
from typing import NamedTuple

import chess
from chess.variant import SuicideBoard

from ui.qt.board.pockets import IN_SLOT, move_between, pocket_counts

PROMOTIONS = (chess.QUEEN, chess.KNIGHT, chess.ROOK, chess.BISHOP)


class Choices(NamedTuple):
    position: chess.Board
    movable: Collection[chess.Color] = ()
    premoves: bool = True

    @property
    def on_turn(self) -> bool:
        return self.position.turn in self.movable

    def piece_on(self, square: chess.Square) -> chess.Piece | None:
        """Or in that slot."""
        if square in IN_SLOT:
            return IN_SLOT[square] if pocket_counts(self.position).get(square) else None
        return self.position.piece_at(square)

    def can_lift(self, square: chess.Square) -> bool:
        piece = self.piece_on(square)
        color = piece.color if piece else None
        if self.on_turn:
            return color == self.position.turn
        return self.premoves and color in self.movable

    def targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        if not self.can_lift(origin):
            return frozenset()
        if not self.on_turn:
            return self._premove_targets(origin)
        return frozenset(
            target for target in chess.SQUARES if self.legal(move_between(origin, target))
        )

    def promotions(self, origin: chess.Square, target: chess.Square) -> tuple[chess.PieceType, ...]:
        """What the piece may become there, if anything."""
        is_pawn = origin not in IN_SLOT and self.position.piece_type_at(origin) == chess.PAWN
        if not is_pawn or chess.square_rank(target) not in (0, 7):
            return ()
        return (*PROMOTIONS, chess.KING) if isinstance(self.position, SuicideBoard) else PROMOTIONS

    def legal(self, move: chess.Move) -> chess.Move | None:
        """The move as the game spells it (a king may castle onto its rook), if it is legal."""
        if move.drop:
            return move if self.position.is_legal(move) else None
        try:
            return self.position.find_move(move.from_square, move.to_square, move.promotion)
        except chess.IllegalMoveError:
            return None

    def _premove_targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        """Wherever the piece could go if the other pieces stood as it needs them to."""
        if origin in IN_SLOT:
            is_pawn = IN_SLOT[origin].piece_type == chess.PAWN
            return frozenset(chess.SQUARES[8:56] if is_pawn else chess.SQUARES)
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

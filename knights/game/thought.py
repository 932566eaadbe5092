"""What an engine says about a position."""

from dataclasses import dataclass

import chess

MATE = 100_000  # Mate in N moves scores MATE - N; being mated in N scores N - MATE.
MATE_RANGE = 1_000


@dataclass(slots=True)
class Thought:
    score: int  # Centipawns for the side that is thinking, or a mate as above.
    depth: int
    nodes: int = 0
    variation: str = ""  # As the engine wrote it; `moves` reads it.
    rank: int = 1  # 1 for the best line, 2 for the next.

    @property
    def mate(self) -> int | None:
        """Moves to mate, negative when being mated."""
        distance = MATE - abs(self.score)
        if distance >= MATE_RANGE:
            return None
        return distance if self.score > 0 else -distance

    def moves(self, position: chess.Board) -> list[chess.Move]:
        """As much of the variation as is legal from `position`."""
        board = position.copy(stack=False)
        for word in self.variation.split():
            word = word.strip("<>()[]!?").lstrip("123456789").lstrip(".")
            if len(word) < 2 or word.startswith("0."):
                continue  # A move number or an annotation.
            try:
                move = board.parse_san(word)
            except ValueError:
                break
            if not move:
                break
            board.push(move)
        return board.move_stack


def mate_score(moves: int) -> int:
    """The score for mate in `moves`; zero or less is being mated."""
    distance = min(abs(moves), MATE_RANGE - 1)
    return MATE - distance if moves > 0 else distance - MATE


def white_score(thought: Thought, board: chess.Board) -> int:
    return thought.score if board.turn == chess.WHITE else -thought.score


def score_text(score: int) -> str:
    """As in "+0.35" and "#-3"."""
    mate = Thought(score, 0).mate
    if mate is None:
        return f"{score / 100:+.2f}" if score else "0.00"
    return f"#{mate}" if mate else ("1-0" if score > 0 else "0-1")

"""What the reviews of a player's games found, and the exercises that their mistakes make."""

from enum import StrEnum

import chess
import chess.pgn
import msgspec

from knights.game.variant import variant_of
from knights.library.library import Library
from knights.library.review import MoveVerdict, Review, better_line
from knights.library.training.exercise import Exercise, position_hash, text_hash
from knights.pgn.tree import parse_game
from knights.store.training import TrainingStore
from knights.text.language import N_

TRAINED = (MoveVerdict.MISTAKE, MoveVerdict.BLUNDER)
OPENING_MOVES = 12
ENDGAME_PIECES = 6  # Of both sides, besides kings and pawns.


class GamePhase(StrEnum):
    OPENING = N_("Opening")
    MIDDLEGAME = N_("Middlegame")
    ENDGAME = N_("Endgame")


class Finding(msgspec.Struct):
    """One side of one reviewed game. The lists are in the order of `GamePhase`."""

    accuracy: float
    moves: list[int]
    mistakes: list[int]
    blunders: list[int]


def mistake_exercise(node: chess.pgn.ChildNode, before: chess.Board, origin: str = "") -> Exercise:
    line = better_line(node, before)
    return Exercise.at(before.copy(stack=1), [line] if line else [], origin, [node.move])


def collect(
    library: Library, store: TrainingStore, game_id: int, color: chess.Color, player: str
) -> Finding | None:
    """Adds that side's mistakes to the user's, once. None unless the game has a whole review."""
    digest = text_hash(f"{color} {library.text(game_id)}")
    if (known := store.finding(digest)) is not None:
        return msgspec.json.decode(known, type=Finding | None)
    finding, exercises = _read(parse_game(library.raw(game_id), notices=[]), color)
    cards = [exercise.card(position, player=player) for position, exercise in exercises.items()]
    store.add_finding(digest, player, msgspec.json.encode(finding).decode(), cards)
    return finding


def _read(game: chess.pgn.Game, color: chess.Color) -> tuple[Finding | None, dict[int, Exercise]]:
    review = Review.of(game)
    if not review or (accuracy := review.accuracy(color)) is None:
        return None, {}
    tags = game.headers
    about = (f"{tags['White']} – {tags['Black']}", tags["Date"].strip("?.").replace(".", "-"))
    finding = Finding(accuracy, *([0] * len(GamePhase) for _count in range(3)))
    verdicts = {move.node: move.verdict for move in review.moves if move.color == color}
    board, exercises = game.board(), {}
    for node in game.mainline():
        if node in verdicts:
            phase = list(GamePhase).index(_phase(board))
            finding.moves[phase] += 1
            finding.mistakes[phase] += verdicts[node] is MoveVerdict.MISTAKE
            finding.blunders[phase] += verdicts[node] is MoveVerdict.BLUNDER
            if verdicts[node] in TRAINED and board.legal_moves.count() > 1:
                origin = " · ".join(filter(None, about))
                exercises[position_hash(board)] = mistake_exercise(node, board, origin)
        board.push(node.move)
    return finding, exercises


def _phase(board: chess.Board) -> GamePhase:
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    if pieces <= ENDGAME_PIECES and variant_of(board).orthodox:
        return GamePhase.ENDGAME
    return GamePhase.OPENING if board.fullmove_number <= OPENING_MOVES else GamePhase.MIDDLEGAME

"""The engine's part in training: it judges other moves than the solution, and reviews in bulk."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

import chess
import chess.pgn

from knights.game.thought import Thought, white_score
from knights.library.library import Library
from knights.library.review import MoveVerdict, Review, annotate, positions, winning_chances
from knights.library.training.exercise import Attempt, Feedback
from knights.pgn.split import RawGame
from knights.pgn.tree import parse_game, tree_text
from knights.store.training import DeckKind, TrainingStore
from knights.text.errors import BusyError, KnightsError
from knights.text.language import _
from protocols.engines.choice import UnplayedVariantError
from protocols.engines.guard import GUARD
from protocols.engines.review import Reviewer

_RETRY_SECONDS = 0.5


async def answer(reviewer: Reviewer, attempt: Attempt, move: chess.Move) -> Feedback:
    """Plays the move if it is right, or if it is not even an inaccuracy beside the solution."""
    _check_guard()
    if feedback := attempt.play(move):
        return feedback
    yardsticks = [attempt.after(line[:1]) for line in attempt.lines[:1]]
    if attempt.kind is DeckKind.PUZZLES and attempt.lines and len(attempt.lines[0]) > 1:
        yardsticks.append(attempt.after(attempt.lines[0]))  # A short search may miss the point.
    boards = [_past_forced(attempt.after([move])), attempt.board, *map(_past_forced, yardsticks)]
    thoughts = await reviewer.consider(boards)
    sign = 1 if attempt.color else -1
    tried, *others = (sign * white_score(*each) for each in zip(thoughts, boards, strict=True))
    if thoughts[1].moves(attempt.board)[:1] == [move]:
        tried = max(tried, others[0])
    best = max(others)
    lets_mate_go = attempt.kind is DeckKind.PUZZLES and _mates(best) and not _mates(tried)
    verdict = MoveVerdict.of(winning_chances(best) - winning_chances(tried))
    return attempt.settle(move, as_good=not (verdict or lets_mate_go))


async def reveal(reviewer: Reviewer, attempt: Attempt) -> list[chess.Move]:
    """Gives up, and returns the solution from the position on the board."""
    _check_guard()
    if attempt.lines:
        line = attempt.lines[0]
    else:
        [thought] = await reviewer.consider([attempt.board])
        line = thought.moves(attempt.board)[:1]
    attempt.give_up()
    return line


class Reviewed(NamedTuple):
    id: int
    game: chess.pgn.Game | None
    outcome: Review | KnightsError


async def review_queued(
    library: Library,
    training: TrainingStore,
    reviewer: Reviewer,
    on_progress: Callable[[int, int, int], None],
) -> AsyncIterator[Reviewed]:
    """Each game is saved, and only then leaves the queue, so that a kill costs at most one.

    `on_progress` hears the games left, and this game's positions done and in all. A game that
    cannot be reviewed is reported and passed over; an engine's failure is raised.
    """
    while (game_id := training.first_queued()) is not None:
        progress = partial(on_progress, training.queue_length())
        reviewed = await _review(library, game_id, reviewer, progress)
        training.dequeue(game_id)
        if reviewed:
            yield reviewed
        await asyncio.sleep(0)


async def _review(
    library: Library, game_id: int, reviewer: Reviewer, on_progress: Callable[[int, int], None]
) -> Reviewed | None:
    """None if there is nothing to do: it has no moves, has a review, or has been deleted."""
    boards, thoughts = list[chess.Board](), list[Thought]()
    # A game that its owner edits during the search is read again. Threads keep a window moving.
    while any(not listed.unfinished for listed in library.describe([game_id])):
        try:
            text = library.text(game_id)
            game, wanted = await asyncio.to_thread(_read, library.raw(game_id))
        except KnightsError as error:
            return Reviewed(game_id, None, error)
        if not wanted:
            return None
        try:
            if boards != wanted:
                boards, thoughts = wanted, await reviewer.follow(wanted, on_progress)
            review = await asyncio.to_thread(annotate, game, thoughts, reviewer.name)
            annotated = await asyncio.to_thread(tree_text, game)
            if any(library.describe([game_id])) and library.text(game_id) == text:
                library.save(annotated, game_id)
                return Reviewed(game_id, game, review)
        except UnplayedVariantError as error:
            return Reviewed(game_id, game, error)
        except BusyError:
            await asyncio.sleep(_RETRY_SECONDS)
    return None


def _read(raw: RawGame) -> tuple[chess.pgn.Game, list[chess.Board]]:
    """With the positions to look at, if it needs a review."""
    game = parse_game(raw, notices=[])
    return game, positions(game) if game.variations and not Review.of(game) else []


def _past_forced(board: chess.Board) -> chess.Board:
    """Engines play an only move without a search, and so without a score."""
    while len(moves := list(islice(board.legal_moves, 2))) == 1 and not board.is_repetition():
        board.push(moves[0])
    return board


def _mates(score: int) -> bool:
    return score > 0 and Thought(score, 0).mate is not None


def _check_guard() -> None:
    """A stored solution is help too."""
    if GUARD.refusal:
        raise KnightsError(_(GUARD.refusal))

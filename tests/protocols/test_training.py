import asyncio
import random
from contextlib import closing

import chess
import pytest

from knights.files.settings import Settings
from knights.game.variant import ATOMIC, VARIANTS
from knights.library.library import Library
from knights.library.training.exercise import Attempt, Exercise, Feedback
from knights.store import Store
from knights.store.training import DeckKind, TrainingStore
from knights.text.errors import KnightsError
from protocols.engines.guard import GUARD
from protocols.engines.review import Reviewer
from protocols.engines.spec import Limits
from protocols.training import answer, reveal, review_queued
from tests.doubles.library import DRAWN, SCHOLAR, take_in

BUNDLED = Settings(analysis_engine="builtin")


def judged(attempt, *sans):
    async def run():
        async with Reviewer(BUNDLED, limits=Limits(depth=3)) as reviewer:
            return [await answer(reviewer, attempt, attempt.board.parse_san(san)) for san in sans]

    return asyncio.run(run())


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_an_exercise_keeps_all_that_its_variant_knows_of_a_position(variant):
    chance = random.Random(3)
    board = variant.start_position(chance)
    while len(board.move_stack) < 120 and (moves := list(board.legal_moves)):
        move = chance.choice(moves)
        attempt = Attempt(Exercise.at(board.copy(stack=1), [[move]], ""), DeckKind.MISTAKES)
        assert attempt.board.fen() == board.fen()
        assert attempt.play(move) is Feedback.SOLVED
        board.push(move)


def test_moves_are_judged_by_the_rules_of_their_variant():
    board = ATOMIC.board("rnbqkbnr/pppp1ppp/8/4p1N1/8/8/PPPPPPPP/RNBQKB1R w KQkq - 0 3")
    attempt = Attempt(Exercise.at(board, [], ""), DeckKind.PUZZLES)
    assert judged(attempt, "a3", "Nxf7") == [Feedback.WRONG, Feedback.SOLVED]


def test_a_check_with_one_reply_is_scored_like_any_other_move():
    fen = "6k1/5pp1/8/8/8/8/Q4PPP/1R4K1 w - - 0 1"
    attempt = Attempt(Exercise(fen, lines=("h2h3",)), DeckKind.MISTAKES)
    assert judged(attempt, "Rb8+") == [Feedback.AS_GOOD]


def test_a_mating_puzzle_takes_no_move_that_merely_wins():
    fen = "r5k1/5ppp/8/8/8/7Q/4RPPP/4R1K1 w - - 0 1"
    attempt = Attempt(Exercise(fen, lines=("e2e8 a8e8 e1e8",)), DeckKind.PUZZLES)
    assert judged(attempt, "Qg3") == [Feedback.WRONG]


def test_no_solution_is_given_or_graded_during_an_online_game():
    grades = []
    attempt = Attempt(Exercise(chess.STARTING_FEN, "", ("e2e4",)), DeckKind.PUZZLES, grades.append)
    GUARD.hold("game")
    try:
        with pytest.raises(KnightsError, match="online"):
            judged(attempt, "e4")
        with pytest.raises(KnightsError, match="online"):
            asyncio.run(reveal(Reviewer(BUNDLED), attempt))
    finally:
        GUARD.release("game")
    assert grades == []


def test_edits_and_deletions_during_a_review_stand():
    library = Library(Store())
    take_in(library, SCHOLAR + DRAWN)

    def meddle(left, done, total):
        if (left, done) == (2, 1):
            library.save(SCHOLAR.replace("Eyeing f7.", "Mine."), 1)
        elif done == 1:
            library.delete([2])

    async def run(training):
        async with Reviewer(BUNDLED, limits=Limits(depth=2)) as reviewer:
            return [each.id async for each in review_queued(library, training, reviewer, meddle)]

    with closing(TrainingStore()) as training:
        training.enqueue([1, 2])
        assert asyncio.run(run(training)) == library.find() == [1]
    assert "Mine." in library.text(1) and "[%eval" in library.text(1)

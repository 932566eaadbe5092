import pytest
from chess import BLACK, WHITE

from knights.game.thought import MATE, Thought, mate_score, score_text
from knights.library.review import MoveVerdict, Review, annotate
from knights.pgn.split import split_games
from knights.pgn.tree import parse_game, tree_movetext, tree_text


def read(text):
    return parse_game(next(split_games(text)))


def thoughts(*opinions):
    """Each is White's score and the best line, from the start on."""
    return [
        Thought(-score if ply % 2 else score, 10, variation=line)
        for ply, (score, line) in enumerate(opinions)
    ]


FOOL = thoughts((20, "e4 e5"), (-50, "e5"), (-60, "e4"), (mate_score(-1), "Qh4#"), (-MATE, ""))


def test_a_review_is_written_into_the_game_and_read_back_from_it():
    game = read("1. f3 {[%clk 0:05:00] Hm.} e5 2. g4 Qh4# 0-1")
    review = annotate(game, FOOL, "Oracle")
    assert tree_movetext(game).replace("\n", " ") == (
        "{[%eval 0.20]} 1. f3 $6 {[%clk 0:05:00] [%eval -0.50]} {Hm.} "
        "{Inaccuracy. e4 was best.} "
        "(1. e4 e5) 1... e5 {[%eval -0.60]} 2. g4 $4 {[%eval #-1]} {Blunder. e4 was best.} "
        "(2. e4) 2... Qh4# 0-1"
    )
    again = Review.of(read(tree_text(game)))
    assert again.scores == review.scores == [20, -50, -60, mate_score(-1), -MATE]
    assert game.headers["BlackAccuracy"] == "100.0"
    assert game.headers["WhiteAccuracy"] == f"{again.accuracy(WHITE):.1f}"


@pytest.mark.parametrize(
    ("score", "verdict", "accuracy"),
    [
        (0, None, 100), (-50, None, 81.4), (-60, MoveVerdict.INACCURACY, 78.0),
        (-120, MoveVerdict.MISTAKE, 61.1), (-180, MoveVerdict.BLUNDER, 48.2),
    ],
)  # fmt: skip
def test_a_move_is_judged_by_the_chances_that_it_gives_away(score, verdict, accuracy):
    review = annotate(read("1. a4"), thoughts((0, "e4"), (score, "e5")), "Oracle")
    assert review.moves[0].verdict is verdict
    assert review.accuracy(WHITE) == pytest.approx(accuracy, abs=0.15)
    assert review.accuracy(BLACK) is None


def test_neither_the_engines_choice_nor_a_book_move_nor_a_pass_is_a_fault():
    opinions = thoughts((0, "e4"), (-400, "d5"), (0, "d4"), (-400, "d5"), (400, "d4"))
    opinions[2].depth = 0
    review = annotate(read("1. e4 e5 2. a4 --"), opinions, "Oracle")
    assert [move.verdict for move in review.moves] == [None, None, None]


def test_a_second_review_replaces_the_first_and_keeps_the_persons_work():
    game = read("1. f3!? {Mine.} (1. d4) e5 2. g4 Qh4# 0-1")
    annotate(game, FOOL, "Oracle")
    once = tree_text(game)
    annotate(game, FOOL, "Oracle")
    assert tree_text(game) == once
    annotate(game, thoughts((-50, "c4")) + FOOL[1:], "Oracle")
    assert "1. f3 $5 {[%eval -0.50]} {Mine.} (1. d4) 1... e5" in tree_movetext(game)


def test_scores_from_another_program_count_only_if_every_move_has_one():
    assert Review.of(read("1. e4 {[%eval 0.3]} f5 {[%eval 2.5]}")).faults(
        BLACK, MoveVerdict.BLUNDER
    )
    assert Review.of(read("1. e4 {[%eval 0.3]} f5")) is None


def test_scores_in_words():
    scores = (35, -120, 0, mate_score(3), mate_score(-1), MATE)
    assert [*map(score_text, scores)] == ["+0.35", "-1.20", "0.00", "#3", "#-1", "1-0"]


def test_a_stored_review_is_replaced_but_not_a_persons_remark_that_sounds_like_one():
    game = read(
        "{[%eval 0.20]} 1. f3 $6 {[%eval -0.50]} {Inaccuracy. e4 was best.} (1. e4 e5) "
        "1... e5 $2 {[%eval -0.60]} {Mistake.} *"
    )
    annotate(game, thoughts((0, "c4"), (0, "d5"), (0, "e4")), "Oracle")
    assert tree_movetext(game) == (
        "{[%eval 0.00]} 1. f3 {[%eval 0.00]} 1... e5 $2 {[%eval 0.00]} {Mistake.} *"
    )

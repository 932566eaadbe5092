import chess
import pytest

from knights.game import Game, Terms
from knights.game.thought import Thought
from knights.match.adjudication import Judge, Tables
from knights.match.settings.config import Adjudication, DrawRule, ResignRule
from knights.text.errors import KnightsError
from tests.doubles.syzygy import write_rook_table

QUIET = ["Nf3", "Nf6", "Ng1", "Ng8"] * 5


def judged(rules, scores, moves=QUIET):
    """The ply at which the game is ended, and its result."""
    game, referee = Game(Terms()), Judge(rules).referee()
    for san, score in zip(moves, scores, strict=False):
        game.push(game.board.parse_san(san)).thought = None if score is None else Thought(score, 5)
        if result := referee(game):
            return len(game.plies), result.score
    return None


def test_a_draw_needs_both_its_move_number_and_its_run_of_level_scores():
    assert judged(Adjudication(DrawRule(5, 2, 10)), [10, -10] * 10) == (10, "1/2-1/2")
    assert judged(Adjudication(DrawRule(1, 2, 10)), [0, 0, 11] + [0] * 9) == (7, "1/2-1/2")
    assert judged(Adjudication(DrawRule(1, 2, 10)), [0, 0, None] + [0] * 9) == (7, "1/2-1/2")


def test_a_pawn_move_restarts_the_count_for_a_draw():
    moves = ["Nf3", "Nf6", "a3", "Ng8", "Ng1", "Nf6"]
    assert judged(Adjudication(DrawRule(1, 2, 10)), [0] * 6, moves) == (6, "1/2-1/2")


def test_an_engine_loses_by_its_own_scores_unless_both_must_agree():
    scores = [0, -500, 0, -500, 500, -500, 500, -500]
    assert judged(Adjudication(resign=ResignRule(2, 500)), scores) == (4, "1-0")
    assert judged(Adjudication(resign=ResignRule(2, 500, two_sided=True)), scores) == (8, "1-0")
    assert judged(Adjudication(resign=ResignRule(2, 501)), scores) is None


def test_the_move_limit_needs_no_scores():
    assert judged(Adjudication(max_moves=3), [None] * 9) == (6, "1/2-1/2")


@pytest.mark.parametrize(
    ("fen", "score"),
    [
        ("8/8/4k3/8/8/8/8/R3K3 b - - 0 1", "1-0"),
        ("r3k3/8/8/8/8/4K3/8/8 w - - 0 1", "0-1"),
        ("8/8/8/8/8/8/1k6/R3K3 b - - 0 1", "1/2-1/2"),  # The rook hangs.
        ("8/8/4k3/8/8/8/8/R3K3 b - - 90 70", None),  # Without distances, the win may be too far.
        ("8/8/4k3/8/8/8/8/R3K3 b Q - 0 1", None),
        ("8/8/4k3/8/8/8/8/Q3K3 b - - 0 1", None),
    ],
)
def test_tables_decide_only_what_they_know(tmp_path, fen, score):
    tables = Tables(Adjudication(syzygy=(str(write_rook_table(tmp_path)),)))
    result = tables.verdict(chess.Board(fen))
    assert (result and result.score) == score


def test_missing_and_damaged_tables_are_named(tmp_path):
    with pytest.raises(KnightsError, match="nowhere does not exist"):
        Tables(Adjudication(syzygy=(str(tmp_path / "nowhere"),)))
    with pytest.raises(KnightsError, match="holds no Syzygy tables"):
        Tables(Adjudication(syzygy=(str(tmp_path),)))
    (tmp_path / "KRvK.rtbw").write_bytes(b"half")
    with pytest.raises(KnightsError, match=r"KRvK\.rtbw is damaged"):
        Tables(Adjudication(syzygy=(str(tmp_path),)))

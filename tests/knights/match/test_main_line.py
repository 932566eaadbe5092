"""However a game is laid out, it is known as the same game."""

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knights.match.main_line import MainLine
from knights.pgn.write import line_text

STARTS = ["", "4k3/pppp4/8/8/8/8/PPPP4/R3K2R w KQ - 0 31", "r3k2r/pp6/8/8/8/8/PP6/4K3 b kq - 4 9"]


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.sampled_from(STARTS), st.integers(0, 30))
def test_each_layout_gives_the_line_that_was_played(chance, fen, plies):
    board = chess.Board(fen or chess.STARTING_FEN)
    first_ply, sans = board.ply(), []
    while len(sans) < plies and (moves := list(board.legal_moves)):
        sans.append(board.san_and_push(chance.choice(moves)))
    notes = ["{+0.31/12 1.5s, pv=e4 e5}"] * len(sans)
    layouts = [
        line_text(sans, notes, first_ply, line_per_move=True),
        line_text(sans, notes, first_ply),
        line_text(sans, (), first_ply),
        line_text(sans, (), first_ply).replace(". ", ".").replace(" ", "\n"),
        line_text(sans, ["$1 (1. h4 h5)"], first_ply),
        line_text(sans, (), first_ply % 2),
        " ".join(sans),
    ]
    played = MainLine.of(fen, sans)
    for layout in layouts:
        read = MainLine.read(fen, f"{layout} 1/2-1/2")
        assert (read.digest, read.plies) == (played.digest, len(sans)), layout


@pytest.mark.parametrize(
    ("fen", "movetext"),
    [
        ("", "1. e3 e5 1-0"),
        ("", "1. e4 1-0"),
        ("", "1. e4 e5 2. d4 1-0"),
        (STARTS[1], "1. e4 e5 1-0"),
    ],
)
def test_another_game_has_another_digest(fen, movetext):
    assert MainLine.read(fen, movetext).digest != MainLine.read("", "1. e4 e5 1-0").digest


def test_variations_of_any_depth_are_passed_over():
    nested = "(1. d4 " * 120_000 + ")" * 120_000
    assert MainLine.read("", f"1. e4 {nested} e5 (c5) 1-0") == MainLine.of("", ["e4", "e5"])

"""Maia's arithmetic and choices, on a made-up network."""

import gzip
import random
from contextlib import suppress

import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knights.builtin.maia.choice import human_move
from knights.builtin.maia.encoding import planes, policy_index
from knights.builtin.maia.network import Network
from knights.builtin.maia.weights import MAX_BYTES, net_class, read_weights, values
from tests.doubles.maia import install, network_file


def after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


def squares(plane):
    return [chess.square_name(square) for square in np.flatnonzero(plane)]


def test_black_sees_the_board_and_its_past_with_ranks_mirrored():
    seen = planes(after("e4"))
    assert (squares(seen[5]), squares(seen[11])) == (["e1"], ["e8"])
    assert "e5" in squares(seen[6])
    assert "e7" in squares(seen[13 + 6])
    assert not seen[26:104].any()
    assert seen[104:, 0].tolist() == [1, 1, 1, 1, 1, 0, 0, 1]


def test_a_repetition_and_the_halfmove_clock_are_shown():
    seen = planes(after("Nf3 Nf6 Ng1 Ng8"))
    assert (seen[12, 0], seen[25, 0], seen[109, 0]) == (1, 0, 4)


def test_a_set_up_position_stands_in_for_its_past_with_the_double_step_undone():
    seen = planes(chess.Board("4k3/8/8/4Pp2/8/8/8/4K3 w - f6 0 3"))
    assert [squares(seen[13 * age + 6]) for age in (0, 1, 7)] == [["f5"], ["f7"], ["f7"]]


@pytest.mark.parametrize(
    ("move", "square", "plane"),
    [("O-O", "e1", 16), ("O-O-O", "e1", 45), ("b8=N", "b7", 0), ("b8=Q", "b7", 69),
     ("bxa8=R", "b7", 64), ("Nf5", "e3", 56)],
)  # fmt: skip
def test_each_move_has_its_place_in_the_policy(move, square, plane):
    white = chess.Board("n3k3/1P6/8/8/8/4N3/8/R3K2R w KQ - 0 1")
    mirrored = move.translate(str.maketrans("85", "14"))
    for board, san in ((white, move), (white.mirror(), mirrored)):
        assert policy_index(board, board.parse_san(san)) == (chess.parse_square(square), plane)


def test_the_network_agrees_with_its_layers_written_out_plainly():
    path, board = install(), after("e4 c5 Nf3")
    weights = read_weights(path)

    def convolve(message, flow):
        kernel = values(message.weights).reshape(-1, len(flow), 3, 3)
        padded = np.pad(flow, ((0, 0), (1, 1), (1, 1)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
        out = np.einsum("oiyx,irfyx->rfo", kernel, windows)
        if not message.variances.steps:
            return (out + values(message.biases)).transpose(2, 0, 1)
        out = (out - values(message.means)) / np.sqrt(values(message.variances) + 1e-5)
        return (out * values(message.gammas) + values(message.betas)).transpose(2, 0, 1)

    block, gate = weights.blocks[0], weights.blocks[0].gate
    flow = convolve(weights.input, planes(board).reshape(-1, 8, 8)).clip(0)
    inner = convolve(block.second, convolve(block.first, flow).clip(0))
    squeezed = (values(gate.w1).reshape(2, 4) @ inner.mean((1, 2)) + values(gate.b1)).clip(0)
    excited = (values(gate.w2).reshape(8, 2) @ squeezed + values(gate.b2))[:, None, None]
    flow = (inner / (1 + np.exp(-excited[:4])) + excited[4:] + flow).clip(0)
    policy = convolve(weights.policy, convolve(weights.before_policy, flow).clip(0))
    odds = np.exp([policy.reshape(80, 64).T[policy_index(board, m)] for m in board.legal_moves])
    assert list(Network(path).chances(board).values()) == pytest.approx(odds / odds.sum(), 1e-3)


def test_a_low_temperature_plays_the_likeliest_move_and_a_high_one_many():
    network, chance = Network(install()), random.Random(1)
    cold, hot = ({human_move(network, chess.Board(), t, chance) for _ in range(20)} for t in (0, 3))
    assert len(cold) == 1
    assert len(hot) > 5


@pytest.mark.parametrize(
    "fen", ["8/8/4k3/8/8/8/8/R3K3 w - - 0 1", "k7/p7/P7/8/8/8/1R6/4K3 w - - 0 1"]
)
def test_a_bare_king_or_a_stalemate_is_left_to_the_search(fen):
    one_step_up = Network(install(favourite_plane=0))
    assert human_move(one_step_up, chess.Board(fen), 0, random.Random(1)) is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 11_000), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, at, noise, cut):
    data = gzip.decompress(network_file())
    path = tmp_path_factory.getbasetemp() / "damaged.pb.gz"
    path.write_bytes(gzip.compress(data[:at] + noise + (b"" if cut else data[at + len(noise) :])))
    with suppress(ValueError), np.errstate(all="ignore"):
        assert len(Network(path).chances(chess.Board())) == 20


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("most", float("nan"), "out of range"),
        ("steps", bytes(6), "shapes"),
        pytest.param("steps", bytes(MAX_BYTES), "larger than the limit", id="too large"),
    ],
)
def test_a_network_that_could_not_move_is_refused_as_it_is_read(tmp_path, field, value, cause):
    net = net_class().FromString(gzip.decompress(network_file()))
    setattr(net.weights.policy.biases, field, value)
    path = tmp_path / "maia-1500.pb.gz"
    path.write_bytes(gzip.compress(net.SerializeToString(), 1))
    with pytest.raises(ValueError, match=cause):
        Network(path)

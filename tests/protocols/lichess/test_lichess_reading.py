import json
from contextlib import suppress

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.game import Game
from knights.game.variant import CHESS960, VARIANTS
from knights.text.errors import UsageError
from protocols.lichess import wire
from protocols.lichess.positions import read_move, result_of
from protocols.online.address import site_url
from protocols.online.lobby import Wish
from ui.text.online_words import read_wish

KEYS = st.sampled_from(["game", "gameId", "challenge", "id", "moves", "wtime", "state", "gone"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
TYPES = st.sampled_from(["gameStart", "challenge", "gameFull", "gameState", "opponentGone", 7])


@given(st.binary(max_size=40), TYPES, st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_line_is_an_event_or_ignored_or_unreadable(noise, kind, fields):
    for line in (noise, json.dumps({"type": kind, **fields}).encode()):
        with suppress(wire.Unreadable):
            assert isinstance(wire.account_event(line), wire.AccountEvent | None)
        with suppress(wire.Unreadable):
            assert isinstance(wire.game_event(line), wire.GameEvent | None)


@given(st.sampled_from(VARIANTS), st.text("abcegh0128@NPqk", max_size=6))
def test_any_move_is_legal_or_a_value_error(variant, text):
    with suppress(ValueError):
        assert variant.board().is_legal(read_move(variant.board(), text))


@given(st.text(max_size=30) | st.text("https:/[]1.@ 0d+", max_size=20))
def test_any_address_or_wish_is_read_or_refused(text):
    with suppress(UsageError):
        assert site_url(site_url(text)) == site_url(text)
    with suppress(UsageError):
        assert read_wish(text, Wish()).minutes >= 0


def test_chess960_castling_is_read_in_both_spellings():
    board = CHESS960.board("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1")
    assert read_move(board, "e1g1") == read_move(board, "e1h1") == chess.Move.from_uci("e1h1")


@pytest.mark.parametrize(
    ("status", "winner", "ending", "score"),
    [
        ("outoftime", "black", "flag", "0-1"),
        ("outoftime", None, "flag", "1/2-1/2"),
        ("timeout", "white", "disconnection", "1-0"),
        ("noStart", "black", "stall", "0-1"),
        ("cheat", "white", "adjudication", "1-0"),
        ("insufficientMaterialClaim", None, "insufficient material", "1/2-1/2"),
        ("unknownFinish", None, "aborted", "*"),
    ],
)
def test_each_ending_keeps_the_servers_winner(status, winner, ending, score):
    result = result_of(wire.GameState("", 0, 0, status, winner), Game())
    assert (result.ending, result.score) == (ending, score)

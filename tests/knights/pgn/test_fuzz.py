"""Damaged PGN gives games or PgnError, whatever the block size, and what is read is kept."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from knights.library.entry import make_entry
from knights.pgn import split
from knights.pgn.split import PgnError, split_blocks, split_games
from knights.pgn.tree import parse_game, tree_text
from tests.doubles.library import DRAWN, SCHOLAR

SCRAPS = [
    *'{}()[]";%*$\\\n .-!?=+#\t\x1a\x1b\xa0“½–♘', "\n\n", "1-0", "0-1", "1/2-1/2", "0-0", "--",
    "1.", "1...", "e4", "Sf3", "$14", "[%clk 0:01:00]", '[Event "x"]', '[FEN "', '[Variant "960"]',
    "N", '[FEN "4k3/8/8/8/8/8/4P3/4K2R w K - 0 1"]', '[é "x"]', '[_ ""]', "(1. d4 {x})",
    "e.p.", "1:0", "+--", '[Result "0-0"]', '[White "x]', "[pgn]", "so", "٣",
]  # fmt: skip


def damage(text, edits):
    for place, length, scrap in edits:
        place %= len(text) + 1
        text = text[:place] + scrap + text[place + length :]
    return text


def check(text):
    games = list(split_games(text))
    with patch.object(split, "_LOOKAHEAD", 400):
        assert list(split_blocks(text[n : n + 97] for n in range(0, len(text), 97))) == games
    with patch.object(split, "_plain_end", return_value=None):
        assert list(split_games(text)) == games
    for game in games:
        try:
            entry = make_entry(game, notices=(notices := []))
        except PgnError:
            continue
        assert notices or make_entry(game, quick=True) == entry == make_entry(game)
        written = tree_text(parse_game(game, []))
        for kept in (written, entry.pgn):
            [again] = split_games(kept)
            assert tree_text(parse_game(again)) == written
        assert make_entry(again).fingerprint == entry.fingerprint


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 6), st.sampled_from(SCRAPS))))
def test_damaged_games_are_read_or_refused(edits):
    check(damage(SCHOLAR + DRAWN + "1. e4 e5 *\n", edits))

import random
import re

import pytest

from knights.game.variant import VARIANTS
from knights.lobby.quick_fen import quick_fen


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_it_agrees_with_python_chess(variant):
    chance = random.Random(1)
    for _ in range(5):
        board = variant.start_position(chance)
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            assert quick_fen(board) == re.sub(r"~|\[.*\]| \d\+\d", "", board.fen(en_passant="fen"))
            board.push(chance.choice(moves))

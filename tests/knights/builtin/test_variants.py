import random

import pytest

from knights.builtin.levels import Level
from knights.builtin.variants import search_for
from knights.game import Game, Terms
from knights.game.variant import VARIANTS

OTHERS = [variant for variant in VARIANTS if not variant.orthodox]


@pytest.mark.parametrize("variant", OTHERS, ids=lambda variant: variant.name)
@pytest.mark.parametrize("color", [True, False], ids=["white", "black"])
def test_it_beats_a_random_mover(variant, color):
    chance, game = random.Random(1), Game(Terms.of(variant.board()))
    depth = 3 if game.board.captures_compulsory else 1  # There, one ply sees nothing.
    while not (result := game.verdict(True)):
        move = chance.choice(list(game.board.legal_moves))
        if game.board.turn == color:
            search = search_for(game.board, Level(depth=depth, error=0), chance, lambda: None)
            move = list(search.deepen(depth))[-1].moves[0]
        game.push(move)
    assert result.winner is color

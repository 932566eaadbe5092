import pickle
import random

import pytest

from knights.game import Terms
from knights.game.variant import CHESS960, STANDARD, VARIANTS, variant_named, variant_of
from knights.text.errors import UsageError


@pytest.mark.parametrize("name", ["Chess 960", "FISCHERANDOM", "Fischer-Random", "wild/fr", "frc"])
def test_a_variant_answers_to_its_usual_spellings(name):
    assert variant_named(name) is CHESS960


@pytest.mark.parametrize("name", ["", "bughouse"])
def test_an_unknown_variant_is_refused_with_the_known_ones(name):
    with pytest.raises(UsageError, match="it plays standard, chess960"):
        variant_named(name)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_a_variant_is_itself_after_a_board_a_name_or_a_pickle(variant):
    assert variant_of(variant.start_position()) is variant
    assert variant_named(variant.pgn) is variant_named(variant.lichess) is variant
    assert pickle.loads(pickle.dumps(Terms(variant=variant))).variant is variant


def test_only_chess960_draws_its_start_by_lot():
    chance = random.Random(1)
    assert len({STANDARD.start_position(chance).fen() for _ in range(20)}) == 1
    assert len({CHESS960.start_position(chance).fen() for _ in range(20)}) > 15

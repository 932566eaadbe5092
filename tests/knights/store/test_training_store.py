from contextlib import closing

import pytest

from knights.library.repair import repair_games
from knights.store.training import DeckKind, NewCard, TrainingStore, training_file
from knights.text.errors import KnightsError
from tests.doubles.stores import page_with, wipe


def test_a_file_that_cannot_be_opened_is_set_aside(tmp_path):
    (path := tmp_path / "training.sqlite").write_bytes(b"rubbish" * 1000)
    with pytest.raises(KnightsError, match="set aside"):
        TrainingStore(path)
    with closing(TrainingStore(path)) as store:
        assert store.own_names() == []
    assert (tmp_path / "training.sqlite.damaged-1").read_bytes() == b"rubbish" * 1000


def test_a_bad_page_costs_only_its_own_exercises():
    cards = [NewCard(number, f"exercise {number:04} {'x' * 200}") for number in range(300)]
    with closing(TrainingStore()) as store:
        store.claim("Ada")
        deck = store.deck_for(DeckKind.PUZZLES, "puzzles", "file")
        store.add_cards(deck, cards)
        for _first in range(2):
            store.schedule(store.new_card(deck, 0), "{}", 5.0, None)
    wipe(training_file(), page_with(training_file(), "exercise 0150"))
    with closing(TrainingStore()) as store:
        with pytest.raises(KnightsError, match="knights games repair"):
            store.check()
        assert "training.sqlite.damaged-1" in repair_games()[0]
        store.check()
        assert store.own_names() == ["Ada"]
        assert 0 < store.add_cards(deck, cards) < 20
        assert [(each.size, each.due) for each in store.decks(10)] == [(0, 0), (300, 2)]
    assert repair_games() == ["Nothing is damaged."]

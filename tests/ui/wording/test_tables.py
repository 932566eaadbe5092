"""Each `Ending`, `Action` and reason has its own words, in every language."""

from itertools import product

import chess
import pytest

from knights.game.result import Ending, Result
from knights.offers import Action, Offer, State
from knights.offers.reasons import Cause, MoveRefusal, Obstacle
from protocols.local import LocalProtocol
from tests.doubles.language import speaking
from ui.text.words import english_word, help_text
from ui.wording.game import reason_in_words, result_in_words
from ui.wording.offers import offer_in_words, state_in_words

DECISIVE = {
    Ending.CHECKMATE, Ending.RESIGNATION, Ending.FLAG, Ending.ILLEGAL_MOVE, Ending.FALSE_CLAIM,
    Ending.DISCONNECTION, Ending.STALL, Ending.EXPLOSION, Ending.NO_PIECES_LEFT,
    Ending.THREE_CHECKS, Ending.KING_IN_CENTRE, Ending.HORDE_CAPTURED,
}  # fmt: skip


def offer(action, state=State.PENDING, plies=2):
    return Offer(1, action, LocalProtocol("Ana"), plies, True, None, state)


def everything():
    results = [Result(ending, chess.WHITE if ending in DECISIVE else None) for ending in Ending]
    return [
        *map(result_in_words, results),
        *(offer_in_words(offer(action)) for action in Action),
        *(state_in_words(offer(action, state)) for action, state in product(Action, State)),
        *map(
            reason_in_words,
            {each.value: each for each in (*Obstacle, *Cause, *MoveRefusal)}.values(),
        ),
    ]


@pytest.mark.parametrize("language", ["de", "es"])
def test_no_two_cases_share_their_words_and_none_stays_english(language):
    english = everything()
    with speaking(language):
        translated = everything()
    assert len({*english, *translated}) == 2 * len(english)


def test_a_count_has_its_plural_and_foreign_words_stay():
    with speaking("de"):
        assert "1 Halbzug zurück" in offer_in_words(offer(Action.UNDO, plies=1))
        assert "2 Halbzüge zurück" in offer_in_words(offer(Action.UNDO, plies=2))
        assert reason_in_words("Your move") == "Your move"


@pytest.mark.parametrize("language", ["en", "de", "es"])
def test_the_help_names_a_word_for_each_action_and_the_english_one_works_too(language):
    with speaking(language):
        listed = {english_word(word) for word in help_text().replace(",", " ").split()}
        assert listed >= {*Action, "accept", "decline", "withdraw", "board", "help", "quit"}
        assert [english_word(action.upper()) for action in Action] == list(Action)

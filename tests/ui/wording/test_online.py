import pytest

from knights.game.variant import CHESS960
from protocols.online.chat import ChatLine, Voice
from protocols.online.lobby import OnlineChallenge, OnlineTerms
from ui.wording.online import challenge_in_words, chat_in_words


@pytest.mark.parametrize("voice", Voice)
def test_every_voice_has_words_and_braces_stay_text(voice):
    assert "{who}" in chat_in_words(ChatLine(voice, "Bob", "{who}"))


def test_a_challenge_names_our_colour_and_the_variant():
    terms = OnlineTerms(3, 2, False, CHESS960, "wild/fr")
    words = challenge_in_words(OnlineChallenge("Bob", None, False, terms, color=False))
    assert words == "You challenge Bob: unrated Chess960, 3+2, you have Black"

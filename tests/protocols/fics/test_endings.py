import pytest

from knights.game.result import Ending
from protocols.fics.wire.endings import result_of
from protocols.fics.wire.messages import GameEnd

SAID = {
    Ending.CHECKMATE: ("Bob checkmated", "1-0"),
    Ending.STALEMATE: ("Game drawn by stalemate", "1/2-1/2"),
    Ending.INSUFFICIENT_MATERIAL: ("Neither player has mating material", "1/2-1/2"),
    Ending.REPETITION: ("Game drawn by repetition", "1/2-1/2"),
    Ending.FIFTY_MOVES: ("Game drawn by the 50 move rule", "1/2-1/2"),
    Ending.AGREEMENT: ("Game drawn by mutual agreement", "1/2-1/2"),
    Ending.RESIGNATION: ("Ann resigns", "0-1"),
    Ending.FLAG: ("Bob forfeits on time", "1-0"),
    Ending.ADJUDICATION: ("Ann wins by adjudication", "1-0"),
    Ending.DISCONNECTION: ("Bob forfeits by disconnection", "1-0"),
    Ending.ABORTED: ("Game aborted on move 1", "*"),
    Ending.ADJOURNED: ("Bob lost connection; game adjourned", "*"),
    Ending.EXPLOSION: ("Bob's king exploded", "1-0"),
    Ending.NO_PIECES_LEFT: ("Ann wins by losing all material", "1-0"),
    Ending.THREE_CHECKS: ("Ann wins by three checks", "1-0"),
    Ending.KING_IN_CENTRE: ("Bob wins with the king in the centre", "0-1"),
    Ending.HORDE_CAPTURED: ("Bob captured the horde", "0-1"),
    Ending.RACE: ("Game drawn because both kings finished the race", "1/2-1/2"),
    Ending.VARIANT_RULE: ("Ann wins by the variant's rule", "1-0"),
}
ONLY_ENGINES_HAVE = {Ending.ILLEGAL_MOVE, Ending.FALSE_CLAIM, Ending.STALL}


@pytest.mark.parametrize("ending", [each for each in Ending if each not in ONLY_ENGINES_HAVE])
def test_every_ending_that_a_server_has_is_read(ending):
    reason, score = SAID[ending]
    result = result_of(GameEnd(7, "Ann", "Bob", reason, score))
    assert (result.ending, result.score) == (ending, score)


@pytest.mark.parametrize("score", ["1-0", "0-1", "1/2-1/2"])
def test_any_other_keeps_its_score_and_its_words(score):
    result = result_of(GameEnd(7, "Ann", "Bob", "Bob made an illegal move", score))
    assert (result.score, result.detail) == (score, "Bob made an illegal move")

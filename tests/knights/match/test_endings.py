import pytest

from knights.game.result import Ending, Result
from knights.match.cutechess.endings import read_reason, reason_for
from knights.match.fixture import EndKind, Ground, Played, ScheduledGame
from knights.match.stats.wording import END_NAMES

DRAWN = {
    Ending.STALEMATE,
    Ending.INSUFFICIENT_MATERIAL,
    Ending.REPETITION,
    Ending.FIFTY_MOVES,
    Ending.AGREEMENT,
}
# Of these, cutechess says only who wins.
UNNAMED = {Ending.NO_PIECES_LEFT, Ending.HORDE_CAPTURED}
WON = {Ending.CHECKMATE, Ending.RESIGNATION, Ending.EXPLOSION, Ending.THREE_CHECKS}
WON |= {Ending.KING_IN_CENTRE, *UNNAMED}
UNFINISHED = {Ending.ABORTED, Ending.ADJOURNED}
RESULTS = [
    *(Result(ending) for ending in Ending if ending not in WON | UNFINISHED),
    *(
        Result(ending, winner)
        for ending in Ending
        for winner in (True, False)
        if ending not in DRAWN | UNFINISHED | UNNAMED
    ),
    *(Result(Ending.ADJUDICATION, detail=ground) for ground in Ground),
    Result(Ending.FLAG, True, overrun=0.012),
]


def kind_of(result):
    return Played(ScheduledGame(1, 1, 0, 1), "1-0", result, 0, 0).kind


@pytest.mark.parametrize("result", RESULTS, ids=reason_for)
def test_every_ending_has_words_of_its_own_that_read_back(result):
    assert read_reason(reason_for(result), result.score) == result


@pytest.mark.parametrize("ending", [*sorted(UNNAMED), Ending.STALEMATE])
def test_a_win_that_cutechess_does_not_name_is_by_the_variants_rule(ending):
    result = Result(ending, False)
    assert reason_for(result) == "Black wins"
    assert kind_of(result) is kind_of(read_reason("Black wins", "0-1")) is EndKind.VARIANT_RULE


@pytest.mark.parametrize("ending", sorted(UNFINISHED))
def test_an_unfinished_game_has_no_result(ending):
    assert reason_for(Result(ending)) == "No result"
    assert kind_of(Result(ending)) is EndKind.NOT_RECORDED


def test_every_ending_has_a_kind_and_every_kind_a_name():
    assert set(map(kind_of, RESULTS)) == set(EndKind) - {EndKind.NOT_RECORDED}
    assert set(END_NAMES) == set(EndKind)

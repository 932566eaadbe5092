from datetime import date

import pytest

from knights.library.library import Library
from knights.library.study import Study
from knights.pgn.tree import tree_movetext
from knights.store import Store
from knights.text.errors import UsageError


def enter(study, moves):
    for san in moves.split():
        study.play(study.board.parse_san(san))
    return study


@pytest.mark.parametrize(
    ("typed", "tag"),
    [("2024-3-9", "2024.03.09"), ("9.3.2024", "2024.03.09"), ("2024/03", "2024.03.??"),
     (" 1999 ", "1999.??.??"), ("", "????.??.??")],
)  # fmt: skip
def test_dates_are_read_as_people_type_them(typed, tag):
    study = Study()
    study.set_details({"Date": typed})
    assert study.game.headers["Date"] == tag


@pytest.mark.parametrize(
    "typed", [{"Date": "3/9/2024"}, {"Date": "2023-02-29"}, {"WhiteElo": "x"}, {"Result": "1-0"}]
)
def test_what_cannot_be_true_is_refused_and_changes_nothing(typed):
    study = enter(Study(), "f3 e5 g4 Qh4#")
    before = study.text()
    with pytest.raises(UsageError):
        study.set_details({"White": "Ann", **typed})
    assert study.text() == before


def test_a_mate_decides_a_game_between_players():
    study = Study()
    study.set_details({"White": "Ann", "Result": "1-0"})
    assert enter(study, "f3 e5 g4 Qh4#").game.headers["Result"] == "0-1"


def test_the_result_may_be_entered_before_the_moves():
    study = Study()
    study.set_details({"Result": "0-1"})
    enter(study, "e4 e5 Nf3 a6").delete()
    assert tree_movetext(enter(study, "Nc6").game) == "1. e4 e5 2. Nf3 Nc6 0-1"


def test_an_analysis_is_dated_but_somebodys_game_is_not():
    library, analysis, game = Library(Store()), enter(Study(), "e4"), enter(Study(), "d4")
    game.game.headers["White"] = "Morphy"
    analysis.save(library), game.save(library)
    assert [each.date for each in library.describe([1, 2])] == [date.today().isoformat(), ""]
    assert analysis.game.headers["Site"] == "Knights"

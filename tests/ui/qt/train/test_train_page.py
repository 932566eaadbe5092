import chess
import pytest
from PyQt6.QtWidgets import QLabel

from knights.library.indexer import catch_up
from knights.library.library import Library
from knights.library.review import Review
from knights.library.study import Study
from knights.store import Store
from protocols.engines.guard import GUARD
from tests.doubles.library import DRAWN, SCHOLAR, take_in
from tests.doubles.training import DAY, REPERTOIRE, REVIEWED, Calendar, csv_row
from tests.doubles.window import drag, keys, press, type_text, until


@pytest.fixture
def library():
    return Library(Store())


@pytest.fixture
def train(window):
    window.change_settings(name="Zoë Müller", analysis_engine="builtin", animation=False)
    return lambda: window.open_page("train")


def rows(item):
    children = map(item.child, range(item.childCount()))
    return [[child.text(n) for n in range(child.columnCount())] for child in children]


def words_in_view(page):
    return " ".join(each.text() for each in page.findChildren(QLabel) if each.isVisible())


def test_a_mistake_is_trained_on_two_days(window, library, train):
    take_in(library, REVIEWED)
    practice = train().practice
    drill, practice.trainer.now = practice.drill, (calendar := Calendar())
    until(lambda: drill.attempt)
    assert drill.board.state.orientation == chess.BLACK and "g6" not in words_in_view(practice)
    drag(drill.board, "a7", "a6")
    until(lambda: "Try again" in drill.feedback.text())
    assert chess.A7 in drill.board.state.pieces
    drag(drill.board, "g7", "g6")
    until(drill.next.isVisible)
    keys("Return")
    assert "2030-05-01 20:10" in drill.question.text()

    calendar.time += DAY
    window.open_page("analysis")
    train()
    assert practice.counts.text() == "1 due, 0 new"
    type_text("Qe7")
    keys("Return")
    until(drill.next.isVisible)
    assert "as good" in drill.feedback.text() and "Adams, Ann" in drill.origin.text()
    press(drill.next)
    assert drill.attempt is None and practice.trainer.next_due().timestamp() > calendar.time + 3600


def test_reviews_wait_for_an_online_game_and_become_exercises(window, library, train):
    take_in(library, SCHOLAR + DRAWN)
    window.change_settings(name="Bo Sørensen")
    GUARD.hold("game")
    try:
        window.review_games([1, 2])
        practice = window.page.practice
        until(practice.reviews.isVisible)
        assert not practice.reviews.progress.isVisible()
        assert "playing online" in practice.drill.question.text()
    finally:
        GUARD.release("game")
    until(practice.reviews.isHidden, 90)
    assert all(Review.of(Study.from_library(library, n).game) for n in (1, 2))
    until(lambda: practice.drill.attempt)


def test_a_puzzle_shows_its_solution_only_on_request(train, tmp_path):
    (path := tmp_path / "puzzles.csv").write_text(csv_row())
    practice = train().practice
    drill = practice.drill
    practice.import_file(path)
    until(lambda: drill.attempt)
    assert not drill.board.state.shapes and "mateIn2" not in words_in_view(practice)
    drag(drill.board, "e2", "e8")
    until(lambda: "Keep going" in drill.feedback.text())
    keys("Ctrl+H")
    until(drill.next.isVisible)
    assert "Rxe8#" in drill.feedback.text() and "mateIn2" in words_in_view(practice)


def test_a_departure_opens_its_game_at_that_move(window, library, train, tmp_path):
    take_in(library, SCHOLAR)
    (path := tmp_path / "white.pgn").write_text(REPERTOIRE.replace("(2. Bc4)", ""))
    page = train()
    page.practice.import_file(path, chess.WHITE)
    until(lambda: page.practice.drill.attempt)
    page.tabs.setCurrentWidget(page.departures)
    tree = page.departures.tree
    until(tree.topLevelItemCount)
    assert rows(tree.topLevelItem(0)) == [["You played 2. Bc4; your repertoire has Nf3", "1"]]
    tree.setFocus()
    tree.setCurrentItem(tree.topLevelItem(0).child(0))
    keys("Return")
    assert window.page.view.study.node.san() == "e5"


def test_an_opponents_repertoire_leads_to_the_explorer(window, library, train):
    take_in(library, REVIEWED + DRAWN + SCHOLAR)
    catch_up(library)
    window.show_player("adams")
    player = window.page.player
    until(lambda: player.profile and player.openings.topLevelItem(0).childCount())
    white = player.openings.topLevelItem(0)
    assert sorted(rows(white)) == [["1. d4", "1", "50%"], ["1. e4", "1", "100%"]]
    assert player.summary.text() == "2 games · score 75%"
    move = white.child(0).text(0)
    player.openings.setFocus()
    player.openings.setCurrentItem(white.child(0))
    keys("Return")
    view = window.page.view
    assert view.explorer.isVisible() and view.study.node.san() in move
    until(view.explorer.games.rowCount)
    assert view.explorer.player.text() == "adams" and view.explorer.games.rowCount() == 1
    view.explorer.games.chosen.emit(0)
    assert view.study.stored_as and view.study.node.san() in move


def test_claiming_a_name_shows_where_its_games_go_wrong(window, library):
    take_in(library, REVIEWED)
    window.show_player("Müller")
    player = window.page.player
    until(lambda: player.profile)
    player.is_me.click()
    until(player.faults.isVisible)
    assert rows(player.faults.topLevelItem(0))[0] == ["Opening", "0", "1"]


def test_analyses_and_puzzles_are_not_among_a_players_games(window, library):
    names = '[White "Adams, Ann"]\n[Black "Bo"]\n'
    take_in(library, f'{REVIEWED}{names}[FEN "6k1/5ppp/8/8/8/8/8/R3K3 w - -"]\n\n1. Ra8# 1-0\n')
    library.save(f"{names}\n1. d4 *")
    window.show_player("adams")
    player = window.page.player
    until(lambda: player.profile and "·" in player.summary.text())
    assert player.summary.text().startswith("1 game · score 100%")

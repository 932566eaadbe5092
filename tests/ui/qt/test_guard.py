"""While a person plays online, no way through the window leads to an engine's help."""

from contextlib import contextmanager

import chess
import pytest

from knights.offers import Action
from protocols.engines.guard import GUARD, HelpRefusal
from protocols.engines.spec import BUILTIN, EngineSpec
from protocols.hosting.setup import Setup
from tests.doubles.library import SCHOLAR
from tests.doubles.window import drag, keys, press, until

WHY = HelpRefusal.PLAYING_ONLINE.value


@contextmanager
def playing_online():
    GUARD.hold("a game")
    try:
        yield
    finally:
        GUARD.release("a game")


@pytest.fixture
def play(window):
    window.change_settings(rating=250, natural_pace=False, analysis_engine=BUILTIN)
    return window.open_page("play")


def watch(page):
    page.start(Setup(EngineSpec.parse(BUILTIN), EngineSpec.parse(BUILTIN)))
    return page.view.manager


def test_a_hint_goes_and_no_other_is_given(play):
    keys("Ctrl+H")
    until(lambda: play.view.board.state.shapes)
    with playing_online():
        assert not play.view.board.state.shapes and not play.view.status.note.text()
        assert not play.hint.button.isEnabled() and play.hint.button.toolTip() == WHY
    press(play.view.status.resume)
    assert play.hint.button.isEnabled()


@pytest.mark.parametrize("players", ["engine", "engines"])
def test_play_from_here_starts_no_game_with_an_engine(play, window, players):
    with playing_online():
        window.play_from(chess.Board())
        form = play.new_game.form
        press(form.players.buttons["people"])
        assert form.start.isEnabled()
        press(form.players.buttons[players])
        assert not form.start.isEnabled() and form.problem.text() == WHY
    assert form.start.isEnabled() and not form.problem.isVisible()


def test_a_watched_game_pauses_hides_its_lines_and_resumes_only_afterwards(play):
    manager = watch(play)
    press(play.console_button)
    until(lambda: play.thinking.lines[chess.WHITE].text())
    with playing_online():
        assert manager.paused and play.view.status.fault.toPlainText() == WHY
        assert not play.thinking.isVisible() and not play.console.isVisible()
        assert not play.console_button.isEnabled() and play.console_button.toolTip() == WHY
        press(play.view.status.resume)
        assert manager.paused and play.view.status.fault.toPlainText() == WHY
        played = len(manager.game.plies)
    assert play.thinking.isVisible() and not play.view.status.fault.isVisible()
    press(play.view.status.resume)
    until(lambda: len(manager.game.plies) > played)


def test_a_game_that_opens_meanwhile_is_paused_from_the_start(window):
    with playing_online():
        page = window.open_page("play")
        assert page.view.manager.paused and page.view.status.fault.toPlainText() == WHY
        assert watch(page).paused and not page.thinking.isVisible()


def test_a_stored_game_against_an_engine_does_not_go_on(play):
    drag(play.view.board, "e2", "e4")
    play.view.ask(Action.ADJOURN)
    with playing_online():
        press(play.take_up)
        assert play.view.manager.paused and play.view.status.fault.toPlainText() == WHY


def test_analysis_stops_and_comes_back(play, window):
    view = window.open_page("analysis").view
    until(lambda: view.board.state.shapes)
    with playing_online():
        assert view.engine.engine.pid is None and view.engine.status.text() == WHY
        assert (view.board.state.shapes, view.bar.score) == ([], None)
    until(lambda: view.board.state.shapes)


def test_a_review_stops_and_no_other_begins(play, window):
    window.analyse_text(SCHOLAR)
    page = window.page
    page.review()
    assert page.view.reviewing.progress.isVisible()
    with playing_online():
        assert not page.view.reviewing.progress.isVisible()
        page.review()
        assert not page.view.reviewing.progress.isVisible() and window.toast.text.text() == WHY

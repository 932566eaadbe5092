import pytest
from chess import BLACK
from PyQt6.QtWidgets import QApplication

from tests.doubles.lichess import LichessSite
from tests.doubles.window import drag, finish, press, until
from ui.qt.library.fetch_dialog import FetchDialog
from ui.qt.online.page import OnlinePage


@pytest.fixture
def site(window):
    site = finish(LichessSite().__aenter__())
    window.change_settings(lichess_url=site.url, online_service="lichess")
    yield site
    finish(site.__aexit__())


@pytest.fixture
def page(window, site):
    page = window.open(OnlinePage)
    assert page.lichess.url.text() == site.url
    yield page
    finish(page.shut_down())


def log_in(page, user):
    page.lichess.token.setText(user.token)
    press(page.lichess.go)
    until(lambda: page.server)
    return page.server


def test_a_bad_token_is_explained_on_the_form(site, page):
    page.lichess.token.setText("wrong")
    press(page.lichess.go)
    until(lambda: "does not accept the token" in page.lichess.message.text())
    assert not (page.form.isVisible() or page.lichess.token.text())


def test_a_game_against_the_computer_is_begun_and_played(site, page):
    view = log_in(page, site.user("Ann"))
    assert view.wish.variant.count() == 9
    view.wish.computer.setCurrentIndex(2)
    press(view.wish.go)
    until(lambda: view.pane)
    drag(view.pane.view.board, "e2", "e4")
    [there] = site.games.values()
    until(lambda: there.game.plies)
    assert there.players[BLACK].level == 2


def test_a_correspondence_game_is_opened_from_the_list_and_chat_finds_its_tab(site, page):
    ann, bob = site.user("Ann"), site.user("Bob")
    slow = site.start(ann, bob, clock=None, days=3)
    view = log_in(page, ann)
    until(lambda: view.own_games.games.rows.items)
    view.own_games.games.selectRow(0)
    press(view.own_games.go)
    until(lambda: view.pane)
    assert not page.ask_before_quitting()
    fast = site.start(ann, bob)
    until(lambda: view.pane.game.id == fast.id)
    slow.say("Bob", "your move")
    until(lambda: "your move" in view.panes[0].chat.transcript.toPlainText())
    assert "your move" not in view.pane.chat.transcript.toPlainText()


def least_height(window):
    for _ in range(20):  # A change climbs through the layouts one event at a time.
        QApplication.processEvents()
    return window.minimumSizeHint().height()


def test_an_offer_a_claim_and_a_notice_fit_a_low_window(window, site, page):
    ann = site.user("Ann")
    view = log_in(page, ann)
    there = site.start(ann, site.user("Bob"), variant="crazyhouse")
    until(lambda: view.pane)
    window.notify("Something failed", error=True)
    there.play("e4 d5 exd5")
    there.act(BLACK, "takeback/yes")
    until(view.pane.view.offers.isVisible)
    there.leave(BLACK, 0)
    until(view.pane.claim.isVisible)
    assert least_height(window) <= 614
    there.leave(BLACK, None)
    until(view.pane.chat.isVisible)
    assert least_height(window) <= 614


def test_the_fetch_dialog_names_a_bad_name_and_hands_over_a_job(window, site):
    dialog, jobs = FetchDialog(window), []
    dialog.chosen.connect(jobs.append)
    dialog.open()
    dialog.player.setText("no name")
    press(dialog.go)
    assert "cannot be a player's name" in dialog.message.text()
    dialog.player.setText("Ann")
    press(dialog.go)
    assert jobs[0].args[0].url == site.url

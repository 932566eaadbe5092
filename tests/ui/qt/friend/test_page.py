import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import chess
import pytest
from PyQt6.QtGui import QGuiApplication

from knights.offers import Action
from protocols.engines.guard import GUARD
from protocols.fics.known_keys import remember_key
from protocols.server.room import Invitation
from tests.doubles.window import drag, finish, press, until
from ui.qt.friend.page import FriendPage


@pytest.fixture
def host(window):
    page = window.open_page("friend")
    page.form.name.setText("Ann")
    page.form.port.setValue(0)
    open_room(page)
    return page


@pytest.fixture
def join(window, host):
    """Makes another friend's page, which joins by the host's invitation."""
    pages = []

    def join(name):
        page = FriendPage(window)
        pages.append(page)
        page.resize(1200, 720)
        page.show()
        page.form.name.setText(name)
        press(page.form.hosts.buttons[False])
        page.form.invitation.setText(host.waiting.invitation.text())
        press(page.form.go)
        until(lambda: page.pane or (not page.form.busy and page.form.message.text()))
        return page

    yield join
    for page in pages:
        finish(page.shut_down())
        page.close()


def open_room(page):
    press(page.form.go)
    until(lambda: page.waiting.isVisible() or page.pane)


def sans(page):
    return [ply.san for ply in page.pane.game.manager.game.plies]


def move(mover, other, origin, target):
    count = len(sans(mover))
    drag(mover.pane.view.board, origin, target)
    until(lambda: len(sans(mover)) == len(sans(other)) == count + 1)


def test_a_friend_joins_by_the_invitation_and_plays_and_a_third_watches(window, host, join):
    until(lambda: "Ann is waiting" in host.waiting.news.text())
    press(host.waiting.invitation.copy)
    assert QGuiApplication.clipboard().text().startswith("127.0.0.1:")
    friend = join("Bob")
    until(lambda: host.pane)
    move(host, friend, "e2", "e4")
    move(friend, host, "e7", "e5")
    assert GUARD.refusal and not friend.leave_button.isVisible()
    onlooker = join("Eve")
    until(lambda: sans(onlooker) == ["e4", "e5"])
    assert onlooker.pane.game.seat is None

    friend.pane.game.manager.offer(Action.RESIGN)
    until(friend.leave_button.isVisible)
    press(friend.leave_button)
    until(lambda: "Bob has left." in host.pane.chat.transcript.toPlainText())
    until(friend.form.isVisible)
    assert not GUARD.refusal
    until(lambda: not host.pane.view.status.rematch.isVisible())
    again = join("Bob")
    until(lambda: host.pane.game.live)
    move(host, again, "c2", "c4")


def test_a_game_that_the_host_broke_off_goes_on_when_the_room_opens_again(host, join):
    friend = join("Bob")
    until(lambda: host.pane)
    move(host, friend, "d2", "d4")
    host.leave()
    until(lambda: host.form.isVisible() and not friend.pane.game.live)
    open_room(host)
    until(lambda: host.pane and friend.pane.game.live and sans(host) == sans(friend) == ["d4"])
    move(friend, host, "d7", "d5")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Ann", "already logged in"), ("", "name first"), ("=1+1", "starts with a letter")],
)
def test_a_name_that_will_not_do_is_explained(join, name, cause):
    assert cause in join(name).form.message.text()


def test_quitting_during_a_game_asks_first_and_says_what_it_costs(window, host, join):
    friend = join("Bob")
    until(lambda: host.pane)
    assert not window.close()
    assert friend.ask_before_quitting()
    hosts, friends = (page.pane.view.offers.questions["confirmation"] for page in (host, friend))
    assert "adjourned" in hosts.text.text() and "lost" in friends.text.text()
    press(hosts.yes)
    assert not window.isVisible()


def test_a_game_goes_on_at_another_address_once_the_friend_gives_their_code(host, join, home):
    friend = join("Bob")
    until(lambda: host.pane)
    move(host, friend, "d2", "d4")
    host.leave()
    until(host.form.isVisible)
    host.form.port.setValue(0)
    open_room(host)
    until(lambda: "Ann is waiting" in host.waiting.news.text())
    (kept,) = home.rglob("guest-bob.code")
    again = join("Bob")
    assert again.form.password.isVisible()
    again.form.password.setText(kept.read_text().split()[-1])
    press(again.form.go)
    until(lambda: again.pane)
    assert sans(again) == ["d4"]


def test_the_host_chooses_colour_variant_position_and_odds(host, join):
    host.leave()
    until(host.form.isVisible)
    game = host.form.game
    press(game.color.buttons[chess.BLACK])
    game.variant.setCurrentIndex(game.variant.findData("atomic"))
    game.position.setText("4k3/pp6/8/8/8/8/PP6/4K2R w K - 0 1")
    game.odds.setChecked(True)
    open_room(host)
    until(lambda: "will have Black" in host.waiting.news.text())
    friend = join("Zoë B")
    until(lambda: host.pane)
    move(friend, host, "a2", "a4")
    terms = host.pane.game.manager.game.terms
    assert (terms.variant.name, terms.fen) == ("atomic", game.position.text())
    assert (terms.white_clock.initial, terms.black_clock.initial) == (900, 600)


@pytest.mark.parametrize("host_asks", [True, False])
def test_either_can_ask_for_a_rematch_at_time_odds_and_each_keeps_their_clock(
    host, join, host_asks
):
    host.leave()
    until(host.form.isVisible)
    host.form.game.odds.setChecked(True)
    open_room(host)
    friend = join("Bob")
    until(lambda: host.pane)
    move(host, friend, "e2", "e4")
    friend.pane.game.manager.offer(Action.RESIGN)
    until(lambda: not (host.pane.game.live or friend.pane.game.live))
    asker, asked = (host, friend) if host_asks else (friend, host)
    press(asker.pane.view.status.rematch)
    until(lambda: asked.pane.view.offers.questions)
    (question,) = asked.pane.view.offers.questions.values()
    press(question.yes)
    until(lambda: host.pane.game.live and friend.pane.game.live)
    terms = host.pane.game.manager.game.terms
    assert friend.pane.game.color == chess.WHITE
    assert (terms.white_clock.initial, terms.black_clock.initial) == (900, 600)


def test_a_seat_from_before_rejoin_codes_needs_a_code_from_the_host(host, join, home):
    host.leave()
    until(host.form.isVisible)
    folder = next(home.rglob("server.sqlite")).parent
    for file in folder.glob("server.sqlite*"):
        file.unlink()
    with closing(sqlite3.connect(folder / "server.sqlite")) as database:
        database.executescript((Path(__file__).parents[3] / "released/server-1.sql").read_text())
    host.form.name.setText("Eve")
    open_room(host)
    finn = join("Finn")
    assert not finn.pane and finn.form.password.isVisible()
    menu = host.waiting.codes.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Finn").trigger()
    finn.form.password.setText(host.waiting.codes.code.text().split()[-1])
    press(finn.form.go)
    until(lambda: finn.pane)
    assert sans(finn)[-1] == "Nf6"


def test_an_invitation_without_its_key_goes_by_the_one_remembered(host, join):
    invitation = Invitation.parse(host.waiting.invitation.text())
    assert invitation.key
    remember_key(f"{invitation.host}:{invitation.port}", "a" * 20)
    host.waiting.invitation.line.setText(str(replace(invitation, key="")))
    friend = join("Bob")
    assert f"has a new key, {invitation.key}" in friend.form.message.text()
    press(friend.form.trust)
    until(lambda: friend.pane)
    assert not friend.form.trust.isVisibleTo(friend.form)


def test_an_invitation_with_another_key_cannot_be_overruled(host, join):
    invitation = Invitation.parse(host.waiting.invitation.text())
    host.waiting.invitation.line.setText(str(replace(invitation, key="a" * 20)))
    form = join("Bob").form
    assert "ask the host for a new one" in form.message.text() and not form.trust.isVisible()


def test_a_room_and_a_club_on_one_computer_have_one_key(host):
    room = Invitation.parse(host.waiting.invitation.text())
    host.leave()
    until(host.form.isVisible)
    press(host.form.club.buttons[True])
    press(host.form.go)
    until(lambda: host.club and host.club.invitation.text())
    assert Invitation.parse(host.club.invitation.text()).key == room.key

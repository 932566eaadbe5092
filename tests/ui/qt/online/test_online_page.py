import asyncio

import keyring
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from protocols.engines.guard import GUARD
from protocols.fics.account import Account, saved_password
from protocols.online.events import Status
from tests.doubles.fics import LOOPBACK, MemoryKeyring, ScriptedServer, board_line, move_list
from tests.doubles.window import drag, finish, keys, press, type_text, until
from ui.qt.online.login import LoginEntry

START = "{Game 7 (Ann vs. Bob) Creating rated blitz match.}"


def seek(index, name="Bob", minutes=5, category="blitz"):
    return (
        f"<s> {index} w={name} ti=00 rt={1000 + 100 * index}  t={minutes} i=0 r=r tp={category} "
        "c=? rr=0-9999 a=t f=f"
    )


@pytest.fixture
def server(loop):
    scripted = finish(ScriptedServer().__aenter__())
    yield scripted
    finish(scripted.__aexit__())


@pytest.fixture
def page(window, server):
    window.change_settings(fics_host=LOOPBACK, fics_port=server.port)
    return window.open_page("online")


@pytest.fixture
def caller(page, server):
    """The server's end, with Ann logged in."""
    page.log_in(LoginEntry(Account(LOOPBACK, server.port, "Ann")))
    caller = finish(server.call())
    finish(caller.admit())
    until(lambda: page.server)
    finish(caller.expect("$stored"))
    return caller


def sent(caller):
    return finish(caller.line())


def shows(conversation, text):
    until(lambda: text in conversation.transcript.toPlainText())


def test_logging_in_by_keyboard_after_a_refusal_saves_the_password(page, server, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())
    type_text("Ann")
    keys("Return")
    caller = finish(server.call())
    finish(caller.ask_name())
    caller.write(b"password: ")
    until(page.form.password.hasFocus)
    assert "needs a password" in page.form.message.text()
    page.form.remember.setChecked(True)
    type_text("hunter2")
    keys("Return")
    caller = finish(server.call())
    finish(caller.ask_name())
    caller.write(b"password: ")
    assert sent(caller) == "hunter2"
    caller.say("**** Starting FICS session as Ann ****")
    until(lambda: saved_password(Account(LOOPBACK, server.port, "Ann")) == "hunter2")
    assert (page.form.password.text(), page.shell.settings.fics_user) == ("", "Ann")


def test_a_login_that_hangs_can_be_cancelled(page, server):
    press(page.form.go)
    finish(server.call())
    assert page.form.go.text() == "Cancel"
    press(page.form.go)
    assert (page.form.go.text(), page.server) == ("Play as a guest", None)


def test_the_selected_seek_stays_selected_as_others_come_and_go(page, caller):
    table = page.server.finder.seeks
    caller.say(seek(1, minutes=10), seek(2, "Cat", 15), seek(3, category="suicide"))
    until(lambda: len(table.rows.items) == 2)
    keys("Down", "Down")
    caller.say(seek(4, "Dan", 1), seek(5, "Eve", 2), "<sr> 1")
    until(lambda: len(table.rows.items) == 3)
    keys("Return")
    assert sent(caller) == "$play 2"
    caller.say("<sr> 2")
    until(lambda: len(table.rows.items) == 2)
    assert not page.server.finder.go.isEnabled()


def test_the_graph_leaves_a_narrow_window_to_the_table(window, page, caller):
    window.resize(874, 614)
    until(page.server.finder.graph.isHidden)
    until(lambda: page.server.finder.seeks.columnWidth(0) >= 110)
    window.resize(1280, 720)
    until(page.server.finder.graph.isVisible)


def test_a_dot_on_the_graph_is_played_by_a_double_click(page, caller):
    graph = page.server.finder.graph
    caller.say(seek(1), seek(9, minutes=30))
    until(lambda: len(graph.dots) == 2)
    dot = graph.place(page.server.client.session.lobby.seeks[9]).toPoint()
    QTest.mouseClick(graph, Qt.MouseButton.LeftButton, pos=dot)
    QTest.mouseDClick(graph, Qt.MouseButton.LeftButton, pos=dot)
    assert sent(caller) == "$play 9"


def test_seeking_challenging_and_answering(page, caller):
    wish = page.server.wish
    wish.variant.setCurrentText("Chess960")
    press(wish.go)
    assert sent(caller) == "$seek 5 3 unrated wild fr"
    wish.opponent.setText("Bob")
    press(wish.go)
    assert sent(caller) == "$match Bob 5 3 unrated wild fr"
    caller.say("<pf> 5 w=Cat t=match p=Cat (1600) Ann (1500) rated blitz 5 0")
    until(lambda: page.server.invitations.questions)
    keys("Alt+Y")
    assert sent(caller) == "$accept 5"


def test_a_game_comes_to_the_front_and_turns_analysis_off(window, page, caller):
    window.open_page("settings")
    caller.say(START, board_line())
    until(lambda: GUARD.refusal)
    assert window.page is page
    pane = page.server.pane
    drag(pane.view.board, "e2", "e4")
    assert (sent(caller), pane.view.position.move_stack) == ("e2e4", [])
    caller.say(board_line("e4"), "Bob says: <b>luck</b>")
    shows(pane.chat, "Bob: <b>luck</b>")
    assert page.fen().startswith("rnbqkbnr/pppppppp/8/8/4P3")
    press(pane.more_time)
    assert sent(caller) == "$moretime 15"
    press(page.server.log_out)
    assert "confirmation" in pane.view.offers.questions
    caller.say("{Game 7 (Ann vs. Bob) Bob resigns} 1-0")
    until(lambda: not GUARD.refusal)


def test_a_listed_game_is_watched_until_its_tab_is_closed(window, page, caller):
    finder = page.server.finder
    press(finder.view.buttons[1])
    assert sent(caller) == "$games"
    caller.say("  9 2100 Cat         2050 Dan        [ sr 15   5]   9:12 -  9:22 (39-39) B:  5")
    until(lambda: finder.games.rows.items)
    finder.games.selectRow(0)
    press(finder.go)
    assert sent(caller) == "$observe 9"
    game = {"game": 9, "names": "Cat Dan"}
    caller.say("You are now observing game 9.", board_line("d4", relation=0, **game))
    assert sent(caller) == "$moves 9"
    caller.say(*move_list("d4", **game))
    until(lambda: page.server.pane)
    assert not GUARD.refusal
    keys("Ctrl+W")
    assert (sent(caller), page.server.panes) == ("$unobserve 9", [])


def test_chats_get_tabs_and_the_console_hides_passwords(page, caller):
    talk = page.server.talk
    caller.say("Bob tells you: <img src=x>", "Cat(53): hi", "Dan shouts: hey")
    shows(talk.console, "Dan shouts: hey")
    assert [talk.tabs.tabText(i) for i in (1, 2)] == ["Bob •", "Channel 53 •"]
    shows(talk.conversations["bob"], "Bob: <img src=x>")
    talk.console.setFocus()
    type_text("password old s3;cret")
    keys("Return", "Up")
    assert sent(caller) == "$password old s3;cret"
    shows(talk.console, "> password …")
    assert "s3" not in talk.console.transcript.toPlainText() + talk.console.entry.text()
    talk.start.setFocus()
    type_text("bob")
    keys("Return")
    type_text("hi;resign")
    keys("Return")
    assert sent(caller) == "$tell bob hi,resign"


def test_a_dropped_line_stops_the_game_and_an_ejection_returns_to_the_form(page, caller, server):
    caller.say(START, board_line())
    until(lambda: GUARD.refusal)
    caller.writer.close()
    until(lambda: page.server.client.status is Status.RECONNECTING)
    assert "connection was lost" in page.server.pane.view.status.fault.toPlainText()
    assert page.server.pane.view.status.headline.text() == "Game interrupted"
    assert GUARD.refusal
    caller = finish(server.call())
    finish(caller.admit())
    caller.say("**** Ann has arrived - you can't both be logged in. ****")
    caller.writer.close()
    until(page.form.isVisible)
    assert "somewhere else" in page.form.message.text()


def test_closing_the_window_during_a_game_asks_first(window, page, caller):
    caller.say(START, board_line())
    until(lambda: GUARD.refusal)
    window.open_page("settings")
    assert not window.close()
    assert window.page is page
    keys("Alt+N")
    assert window.isVisible() and not page.server.pane.view.offers.questions
    keys("Ctrl+Q", "Alt+Y")
    assert not window.isVisible()
    closing = window.spawn(page.shut_down())
    assert sent(caller) == "$quit"
    caller.writer.close()
    until(closing.done)


def test_a_window_that_the_system_closes_does_not_give_the_game_up(window, page, caller):
    caller.say(START, board_line())
    until(lambda: GUARD.refusal)
    closing = window.spawn(page.shut_down())
    assert finish(caller.reader.read()) == b""
    caller.writer.close()
    until(closing.done)


def test_closing_the_window_after_a_game_does_not_ask(window, page, caller):
    caller.say(START, board_line(), "{Game 7 (Ann vs. Bob) Bob resigns} 1-0")
    until(lambda: page.server.pane and page.server.pane.game.manager.game.result)
    assert window.close()


def test_a_line_that_drops_with_a_challenge_waiting_reconnects(page, caller, server):
    caller.say("<pf> 5 w=Bob t=match p=Bob (1600) Ann (1500) rated blitz 5 0")
    caller.writer.close()
    until(lambda: page.server.client.status is Status.RECONNECTING)
    finish(finish(server.call()).admit())
    until(lambda: page.server.client.status is Status.ONLINE)


@pytest.mark.parametrize(
    ("games", "stored", "headline", "advice"),
    [
        ([move_list("f3 e5 g4 Qh4#", end="{White checkmated} 0-1")], [], "by checkmate", ""),
        ([], [], "interrupted", "you can start another"),
        ([], ["Stored games for Ann:", "ann vs. bob"], "interrupted", "press Resume in the Lobby"),
    ],
    ids=["mated", "gone", "adjourned"],
)
def test_after_a_drop_the_tab_says_what_became_of_the_game(
    page, caller, server, games, stored, headline, advice
):
    caller.say(START, *map(board_line, ("", "f3", "f3 e5")))
    caller.writer.close()
    caller = finish(server.call())
    finish(caller.admit())
    until(lambda: page.server.client.status is Status.ONLINE)
    assert GUARD.refusal
    answering = asyncio.get_event_loop().create_task(caller.tell_history(*games, stored=stored))
    until(lambda: not GUARD.refusal)
    answering.cancel()
    (pane,) = page.server.panes
    status = pane.view.status
    assert headline in status.headline.text()
    assert advice in status.fault.toPlainText() and status.fault.isVisible() == bool(advice)


def test_the_tab_says_how_long_the_server_waits_for_the_opponent(page, caller):
    caller.say(START, board_line())
    caller.say("Game 7: Bob has lost the connection, and has 1 seconds to come back.")
    until(lambda: page.server.pane and page.server.pane.view.status.fault.isVisible())
    assert "has 1 second to" in page.server.pane.view.status.fault.toPlainText()
    assert not page.server.pane.claim.isVisible()
    caller.say("Game 7: Bob is back.")
    until(lambda: not page.server.pane.view.status.fault.isVisible())

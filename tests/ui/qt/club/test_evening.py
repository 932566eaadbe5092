"""A coach and five children, each in a page of their own, and nobody types a command."""

import os

import pytest
from PyQt6.QtTest import QTest

from knights.lobby import passwords
from knights.offers import Action
from protocols.server.fics import session
from tests.doubles.window import LEFT, NO_KEY, drag, finish, press, until
from ui.qt.friend.page import FriendPage


@pytest.fixture
def enter(window, monkeypatch):
    monkeypatch.setattr(passwords, "SCRYPT_COST", 16)
    monkeypatch.setattr(session, "SETTLING_SECONDS", 0.05)
    pages = []

    def enter(name, host=None):
        page = FriendPage(window) if host else window.open_page("friend")
        page.form.name.setText(name)
        if host:
            pages.append(page)
            page.resize(800, 614)
            page.show()
            press(page.form.hosts.buttons[False])
            page.form.invitation.setText(host.club.invitation.text())
        else:
            window.resize(874, 614)
            page.form.port.setValue(0)
            press(page.form.club.buttons[True])
        open_club(page)
        return page

    monkeypatch.setattr(window, "show_page", lambda page: None)
    yield enter
    for page in pages:
        finish(page.shut_down())
        page.close()


def open_club(page):
    press(page.form.go)
    until(lambda: page.club and pane(page).isVisible())


def pane(page):
    return page.club.server.club


def board(page):
    return page.club.server.panes[0]


def plays(page):
    return page.club.server.panes and board(page).person_plays


def click(button):
    until(lambda: button.isVisible() and button.isEnabled())
    press(button)


def points(page):
    return {row.name: row.points for row in pane(page).standings.rows.items}


def pairs(children):
    """White's page and Black's, once each game of the round is on both."""
    until(lambda: sum(bool(plays(page)) for page in children) == len(children) // 2 * 2)
    playing = sorted(
        filter(plays, children), key=lambda it: (board(it).game.id, not board(it).game.color)
    )
    return list(zip(playing[::2], playing[1::2], strict=True))


def move(mover, other, squares):
    count = len(board(mover).game.manager.game.plies)
    drag(board(mover).view.board, squares[:2], squares[2:])
    until(lambda: all(len(board(it).game.manager.game.plies) > count for it in (mover, other)))


def mate(white, black, moves="f2f3 e7e5 g2g4 d8h4"):
    for squares in moves.split():
        move(*((white, black) if squares[1] == "2" else (black, white)), squares)
    until(lambda: not plays(white) and not plays(black))


def beside_board(page):
    return pane(page).companions[board(page).view]


def told(page):
    return page.club.server.talk.console.transcript.toPlainText()


def look(name, page):
    """With KNIGHTS_SCREENS set to a folder, keeps a picture."""
    if folder := os.environ.get("KNIGHTS_SCREENS"):
        QTest.qWait(400)
        page.window().grab().save(f"{folder}/{name}.png")


def test_a_five_player_swiss(enter, tmp_path):
    coach = enter("Ms Ødegård")
    children = [enter(name, coach) for name in ("Zoë", "Anna B", "李明", "Tom")]
    click(pane(coach).new)
    pane(coach).form.name.setText("Friday night")
    pane(coach).form.rounds.setValue(3)
    look("new", coach)
    press(pane(coach).form.go)
    for count, page in enumerate(children, 1):
        click(pane(page).join)
        until(lambda count=count: len(points(coach)) == count)
    click(pane(coach).desk.hold)
    look("open", coach)
    click(pane(coach).desk.start)

    # Round 1: a latecomer, a pause and an announcement.
    first, second = pairs(children)
    late = enter("Éloïse", coach)
    click(pane(late).join)
    until(pane(coach).desk.admit.isVisible)
    move(*first, "f2f3")
    press(pane(coach).view.buttons[True])
    until(lambda: any("5P2" in small.news.fen for small in pane(coach).wall.boards))
    look("boards", coach)
    press(pane(coach).view.buttons[False])
    press(pane(coach).desk.admit)
    children.append(late)
    press(pane(coach).desk.pause)
    pane(coach).desk.announcement.setText("Pizza – täglich!")
    press(pane(coach).desk.announce)
    for page in (*first, *second):
        until(lambda page=page: beside_board(page).announcement.text() == "Pizza – täglich!")
        assert board(page).game.manager.paused and beside_board(page).announcement.isVisible()
        assert not board(page).view.status.resume.isVisible()
    look("paused", first[1])
    until(lambda: pane(coach).shown.paused)
    press(pane(coach).desk.pause)
    until(lambda: not any(board(page).game.manager.paused for page in (*first, *second)))
    mate(*first, "e7e5 g2g4 d8h4")
    until(lambda: "round 2, when the director starts it" in beside_board(first[0]).next.text())
    assert not board(first[0]).view.status.rematch.isVisible()
    look("waiting", first[0])
    mate(*second)

    # A corrected result.
    until(lambda: sum(points(coach).values()) == 2)
    assert points(coach)["Zoë"] == 0
    table = pane(coach).pairings
    QTest.mouseClick(
        table.viewport(), LEFT, NO_KEY, table.visualRect(table.rows.index(0, 1)).center()
    )
    click(pane(coach).desk.scores["1-0"])
    until(lambda: points(coach)["Zoë"] == 1)
    until(lambda: "your game with 李明 to 1-0" in told(children[0]))
    look("corrected", coach)

    # Round 2: the host restarts.
    click(pane(coach).desk.next)
    first, second = pairs(children)
    move(*first, "f2f3")
    coach.leave()
    until(lambda: coach.form.isVisible() and not any(map(plays, children)))
    open_club(coach)
    assert {first, second} == set(pairs(children))
    mate(*first, "e7e5 g2g4 d8h4")

    # A player's line drops for good, and the coach takes them out.
    gone = second[0]
    handle = gone.club.server.client.session.handle
    finish(gone.shut_down())
    children.remove(gone)
    until(lambda: "lost the connection" in board(second[1]).chat.transcript.toPlainText())
    people = pane(coach).desk.person
    people.setCurrentIndex(people.findData(handle))
    click(pane(coach).desk.remove)
    until(lambda: not plays(second[1]))

    click(pane(coach).desk.next)
    for pair in pairs(children):
        mate(*pair)
    until(lambda: "Finished" in pane(coach).summary.text())
    assert sum(points(coach).values()) == 7 and len(points(coach)) == 5  # Six games and a bye.
    click(beside_board(late).standings)
    until(lambda: "Your place" in pane(late).next.text() and points(late) == points(coach))
    look("finished", late)
    pane(coach).save_standings(tmp_path / "cup.csv")
    assert "李明" in (tmp_path / "cup.csv").read_text("utf-8")


def test_two_make_accounts_and_see_their_ratings_change(enter):
    coach = enter("Coach")
    pages = [enter(name, coach) for name in ("Zoë", "Tom")]
    for page in pages:
        click(pane(page).account)
        pane(page).account_form.password.setText("secret-word")
        press(pane(page).account_form.go)
        until(lambda page=page: not page.club.server.client.session.guest)
    click(pane(coach).new)
    pane(coach).form.name.setText("Cup")
    pane(coach).form.rated.setChecked(True)
    press(pane(coach).form.go)
    for page in pages:
        click(pane(page).join)
    click(pane(coach).desk.start)
    ((white, black),) = pairs(pages)
    until(lambda: coach.club.server.client.session.lobby.games)
    board(pages[0]).view.ask(Action.DRAW)
    until(lambda: board(pages[1]).view.offers.questions)
    (question,) = board(pages[1]).view.offers.questions.values()
    assert question.text.text() == "Zoë offers a draw"
    press(question.no)
    mate(white, black)
    until(lambda: beside_board(black).rating.text() == "Your rating: 1662 (+162)")
    until(lambda: not coach.club.server.client.session.lobby.games)
    look("rated", black)

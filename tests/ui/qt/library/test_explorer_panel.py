import chess
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from knights.library.library import Library
from knights.pgn.write import game_text
from knights.store import Store
from protocols.engines.guard import GUARD
from tests.doubles.library import take_in
from tests.doubles.window import LEFT, NO_KEY, finish, until
from ui.qt.library.explorer import ExplorerPanel

GAMES = [
    ("Rival, Rita", "Ann", "1-0", "e4 c5 Nf3 d6"),
    ("Rival, Rita", "Bo", "1/2-1/2", "Nf3 c5 e4 Nc6"),
    ("Rival, Rita", "Bo", "0-1", "e4 c5 c3"),
    ("Ann", "Rival, Rita", "0-1", "e4 c5 b4"),
]


@pytest.fixture
def panel(window):
    for white, black, result, moves in GAMES:
        text = game_text({"White": white, "Black": black, "Result": result}, moves.split())
        take_in(Library(Store()), text, collection="Bo" if black == "Bo" else "")
    panel = ExplorerPanel(window)
    panel.move_chosen.connect(lambda move: (board.push(move), panel.show_position(board)))
    board = chess.Board()
    panel.resize(400, 700)
    panel.show()
    yield panel
    finish(panel.shut_down())
    panel.close()


def shows(table, *rows):
    def cells():
        lines = range(table.rowCount())
        return [tuple(table.item(line, place).text() for place in range(3)) for line in lines]

    until(lambda: cells() == list(rows))


def click_first(table):
    place = table.visualItemRect(table.item(0, 0)).center()
    QTest.mouseClick(table.viewport(), LEFT, NO_KEY, place)


def test_preparing_against_an_opponent(panel):
    QTest.keyClicks(panel.player, "rival")
    panel.color.setCurrentText("As White")
    shows(panel.moves, ("e4", "2", "50%"), ("Nf3", "1", "50%"))
    click_first(panel.moves)
    shows(panel.moves, ("c5", "2", "50%"))
    panel.moves.selectRow(0)
    QTest.keyClick(panel.moves, Qt.Key.Key_Return)
    shows(panel.moves, ("Nf3", "1", "100%"), ("c3", "1", "0%"))
    click_first(panel.moves)
    shows(panel.moves, ("Nc6", "1", "50%"), ("d6", "1", "0%"))
    assert panel.summary.text() == "2 games · Rival, Rita"
    opened = []
    panel.game_chosen.connect(opened.append)
    click_first(panel.games)
    assert opened == [2]


def test_a_collection_narrows_it(panel):
    until(panel.collection.isVisible)
    QTest.keyClick(panel.collection, Qt.Key.Key_Down)
    shows(panel.moves, ("Nf3", "1", "50%"), ("e4", "1", "0%"))


def test_it_goes_blank_as_an_online_game_begins(panel):
    until(panel.moves.rowCount)
    GUARD.hold("game")
    try:
        assert not panel.moves.rowCount() and not panel.games.rowCount()
        until(lambda: "off while you are playing online" in panel.summary.text())
    finally:
        GUARD.release("game")
    until(panel.moves.rowCount)


def test_a_low_panel_gives_its_room_to_one_list_at_a_time(panel):
    assert panel.moves.isVisible() and panel.games.isVisible()
    panel.resize(400, 260)
    until(panel.games.isHidden)
    panel.which.buttons[panel.games].click()
    assert panel.games.isVisible() and panel.moves.isHidden()

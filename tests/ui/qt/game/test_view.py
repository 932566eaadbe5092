import chess
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel

from knights.game import Game, Terms
from knights.game.result import Ending
from knights.game.timecontrol import TimeControl
from knights.manager import Manager
from knights.offers import Action
from knights.protocol import Fault, Protocol
from protocols.local import LocalProtocol
from tests.doubles.timers import FakeTimers
from tests.doubles.window import LEFT, drag, keys, press, type_text, until
from ui.qt.game.view import GameView


@pytest.fixture
def view(window):
    view = GameView(window)
    view.setParent(window)
    view.setGeometry(window.rect())
    view.show()
    view.setFocus()
    return view


def seat(view, line="", terms=None, name="Rival"):
    """A person with White against somebody who answers only when the test does."""
    person = LocalProtocol("Me")
    manager = Manager(Game(terms), person, Protocol(name), FakeTimers())
    view.show_game(manager, [person])
    manager.start()
    play(manager, line)
    return manager


def play(manager, line):
    for san in line.split():
        board = manager.game.board
        manager.move(manager.seats[board.turn], board.parse_san(san))


def sans(manager):
    return " ".join(ply.san for ply in manager.game.plies)


def question(view):
    (only,) = view.offers.questions.values()
    return only


def test_typed_moves_need_no_click_and_mistakes_are_explained(view):
    manager = seat(view)
    type_text("e5")
    keys("Return")
    assert view.entry.placeholderText() == "'e5' is not legal here"
    type_text("nf3")
    keys("Return")
    assert sans(manager) == "Nf3"
    play(manager, "d5")
    assert QApplication.focusWidget().accessibleDescription() == "Black pawn d7 to d5"


def test_looking_back_changes_nothing_and_a_new_move_returns_to_the_game(view):
    manager = seat(view, "e4 e5 Nf3")
    keys("Left")
    assert view.position.peek().uci() == "e7e5"
    drag(view.board, "d2", "d4")
    keys("Home")
    assert view.fen() == chess.STARTING_FEN
    cell = view.moves.visualRect(view.moves.model().index(0, 1))
    QTest.mouseClick(view.moves.viewport(), LEFT, pos=cell.center())
    assert view.position.peek().uci() == "e2e4"
    play(manager, "Nc6")
    assert view.fen() == manager.game.board.fen()
    assert sans(manager) == "e4 e5 Nf3 Nc6"


def test_the_move_list_starts_where_the_position_does(view):
    seat(view, "Kd8 Kd1", Terms("4k3/7p/8/8/8/8/7P/4K3 b - - 0 31"))
    model = view.moves.model()
    rows = [[model.index(row, column).data() for column in range(3)] for row in range(2)]
    assert rows == [["31", "", "Kd8"], ["32", "Kd1", ""]]


def test_a_long_game_keeps_its_last_move_in_view(view):
    pawns = [f"{file}{rank}" for ranks in ("36", "45") for file in "abcdefgh" for rank in ranks]
    seat(view, " ".join(pawns))
    view.manager.offer(Action.DRAW, view.manager.seats[chess.BLACK])
    last = view.moves.model().index(15, 2)
    QApplication.processEvents()
    assert view.moves.viewport().rect().contains(view.moves.visualRect(last).center())


@pytest.mark.parametrize("ending", ["accepted", "declined", "withdrawn", "lapsed"])
def test_an_action_shows_that_it_is_pending_and_then_how_it_ended(view, ending):
    manager = seat(view, "e4 e5")
    undo = view.action_bar.buttons[Action.UNDO]
    press(undo)
    (offer,) = manager.offers
    assert undo.isChecked() and "pending" in question(view).text.text()
    {
        "accepted": lambda: offer.accept(*offer.waiting_for),
        "declined": lambda: offer.decline(*offer.waiting_for),
        "withdrawn": lambda: press(question(view).no),
        "lapsed": lambda: drag(view.board, "g1", "f3"),
    }[ending]()
    assert view.status.note.text().startswith(f"Undo {ending}")
    assert not undo.isChecked() and not view.offers.isVisible()


def test_an_opponents_offer_is_answered_by_key(view):
    manager = seat(view, "e4 e5")
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    assert view.board.accessibleDescription() == "Rival offers a draw"
    keys("Alt+N")
    assert view.status.note.text() == "Draw declined"
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    keys("Alt+Y")
    assert view.status.headline.text() == "½–½  Draw by agreement"


def test_a_premove_leaves_the_answer_to_an_offer_in_view(view):
    manager = seat(view, "e4")
    keys("Ctrl+D")
    drag(view.board, "g1", "f3")
    play(manager, "e5")
    until(lambda: sans(manager) == "e4 e5 Nf3")
    assert view.status.note.text().startswith("Draw declined")


def test_an_impossible_action_says_why(view):
    seat(view)
    undo = view.action_bar.buttons[Action.UNDO]
    assert not undo.isEnabled() and undo.toolTip() == "There is no move to take back"


def test_resigning_asks_once_without_a_dialog(view):
    manager = seat(view, "e4 e5")
    keys("Ctrl+R")
    assert not manager.game.result and not QApplication.activeModalWidget()
    press(question(view).no)
    press(view.action_bar.buttons[Action.RESIGN])
    press(question(view).yes)
    assert manager.game.result.ending is Ending.RESIGNATION
    assert view.status.rematch.isVisible() and view.status.review.isVisible()


def test_clocks_tick_only_while_they_run_and_follow_a_flip(view):
    control = TimeControl.of(60)
    manager = seat(view, "e4 e5", Terms(white_clock=control, black_clock=control))
    manager.timers.advance(52.55)
    until(lambda: view.bottom.clock.text() == "0:07.4")
    assert view.bottom.clock.property("role") == "short"
    assert not view.top.clock._tick.isActive()
    keys("Ctrl+F")
    assert (view.top.name.text(), view.top.clock.text()) == ("Me", "0:07.4")
    manager.timers.advance(10)
    assert view.status.headline.text() == "0–1  White loses on time"
    assert not view.top.clock._tick.isActive()


def test_material_and_the_opening_follow_the_position_shown(view):
    seat(view, "e4 d5 exd5")
    assert (view.bottom.material.surplus, view.bottom.material.lead) == ({chess.PAWN: 1}, 1)
    until(lambda: "Scandinavian" in view.opening.text())
    keys("Up")
    assert view.bottom.material.lead == 0 and view.opening.text() == "Standard · no clock"


def test_moves_captures_checks_and_offers_have_their_sounds(view, monkeypatch):
    heard = []
    monkeypatch.setattr(view.shell.sounds, "play", heard.append)
    manager = seat(view, "e4 f5 exf5 a6 Qh5+")
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    view.shell.change_settings(sound=False)
    play(manager, "g6")
    assert heard == ["move", "move", "capture", "move", "check", "offer"]


def test_other_peoples_text_stays_text_and_widens_nothing(view):
    name = "<b>" + "W" * 300
    manager = seat(view, "e4 e5", name=name)
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    manager.report_fault(manager.seats[chess.BLACK], Fault("<img src=x> crashed\n" * 40))
    QApplication.processEvents()
    showing = [label for label in view.findChildren(QLabel) if "<" in label.text()]
    assert len(showing) == 2
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    assert view.status.fault.toPlainText().startswith("<img src=x> crashed\n")
    corner = view.entry.mapTo(view, view.entry.rect().bottomRight())
    assert view.rect().contains(corner)


def test_a_move_typed_too_early_does_not_follow_into_the_next_game(view):
    seat(view, "e4")
    type_text("Nf3")
    keys("Return")
    assert view.entry.text() == "Nf3"
    manager = seat(view)
    type_text("d4")
    keys("Return")
    assert sans(manager) == "d4"

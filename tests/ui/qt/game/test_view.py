import chess
import pytest
from PyQt6.QtCore import QPoint, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel, QPlainTextEdit

from knights.game import Game, Terms
from knights.game.result import Ending
from knights.game.timecontrol import TimeControl
from knights.game.variant import VARIANTS, variant_named
from knights.manager import Manager
from knights.offers import Action
from knights.protocol import Fault, Protocol
from protocols.local import LocalProtocol
from tests.doubles.timers import FakeTimers
from tests.doubles.window import LEFT, click, drag, keys, point, press, type_text, until
from ui.qt.game.view import GameView
from ui.qt.widgets import label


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
    cell = view.moves.table.visualRect(view.moves.table.model().index(0, 1))
    QTest.mouseClick(view.moves.table.viewport(), LEFT, pos=cell.center())
    assert view.position.peek().uci() == "e2e4"
    play(manager, "Nc6")
    assert view.fen() == manager.game.board.fen()
    assert sans(manager) == "e4 e5 Nf3 Nc6"


def test_the_move_list_starts_where_the_position_does(view):
    seat(view, "Kd8 Kd1", Terms("4k3/7p/8/8/8/8/7P/4K3 b - - 0 31"))
    model = view.moves.table.model()
    rows = [[model.index(row, column).data() for column in range(3)] for row in range(2)]
    assert rows == [["31", "", "Kd8"], ["32", "Kd1", ""]]


def test_a_long_game_keeps_its_last_move_in_view(view):
    pawns = [f"{file}{rank}" for ranks in ("36", "45") for file in "abcdefgh" for rank in ranks]
    seat(view, " ".join(pawns))
    view.manager.offer(Action.DRAW, view.manager.seats[chess.BLACK])
    last = view.moves.table.model().index(15, 2)
    QApplication.processEvents()
    assert view.moves.table.viewport().rect().contains(view.moves.table.visualRect(last).center())


@pytest.mark.parametrize(
    ("ending", "news"),
    [
        ("accepted", "Moves taken back"),
        ("declined", "Your takeback was declined"),
        ("withdrawn", ""),
        ("lapsed", "Your request no longer stands, for the game has moved on"),
    ],
)
def test_an_action_shows_that_it_is_pending_and_then_how_it_ended(view, ending, news):
    manager = seat(view, "e4 e5")
    undo = view.action_bar.buttons[Action.UNDO]
    press(undo)
    (offer,) = manager.offers
    assert undo.isChecked() and question(view).text.text() == "You asked for a takeback"
    {
        "accepted": lambda: offer.accept(*offer.waiting_for),
        "declined": lambda: offer.decline(*offer.waiting_for),
        "withdrawn": lambda: press(question(view).no),
        "lapsed": lambda: drag(view.board, "g1", "f3"),
    }[ending]()
    assert view.status.note.text() == news
    assert not undo.isChecked() and not view.offers.isVisible()


def test_an_opponents_offer_is_answered_by_key(view):
    manager = seat(view, "e4 e5")
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    assert view.board.accessibleDescription() == "Rival offers a draw"
    keys("Alt+N")
    assert not manager.offers and not view.status.note.isVisible()
    manager.offer(Action.DRAW, manager.seats[chess.BLACK])
    keys("Alt+Y")
    assert view.status.headline.text() == "½–½  Draw by agreement"


def test_an_answer_outlasts_a_premove_and_then_goes(view, monkeypatch):
    monkeypatch.setattr("ui.qt.game.status.READING_TIME", 1.0)
    manager = seat(view, "e4")
    keys("Ctrl+D")
    drag(view.board, "g1", "f3")
    play(manager, "e5")
    until(lambda: sans(manager) == "e4 e5 Nf3")
    assert view.status.note.text() == "Your draw offer was declined"
    until(lambda: not view.status.note.isVisible())


def offered(view):
    bar = view.action_bar
    buttons = [action for action, button in bar.buttons.items() if button.isVisible()]
    return buttons, [action for action, item in bar.items.items() if item.isVisible()]


def test_only_the_actions_that_apply_are_shown_and_few_as_buttons(view):
    manager = seat(view)
    assert offered(view) == (["draw", "resign"], ["pause", "adjourn", "abort"])
    play(manager, "e4 e5")
    assert offered(view)[0] == ["undo", "draw", "resign"]
    manager.offer(Action.RESIGN)
    assert offered(view) == ([], ["undo"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("e4 f6 d4 g5 Qh5#", "1–0  You won by checkmate"),
        ("f3 e5 g4 Qh4#", "0–1  You lost by checkmate"),
    ],
)
def test_the_result_is_said_once_and_as_a_player_would(view, line, words):
    *before, mate = line.split()
    manager = seat(view, " ".join(before))
    manager.offer(Action.PAUSE)
    play(manager, mate)
    assert view.status.headline.text() == words
    assert not view.status.note.isVisible() and not view.shell.toast.isVisible()


def test_resigning_asks_once_without_a_dialog(view):
    manager = seat(view, "e4 e5")
    keys("Ctrl+R")
    assert not manager.game.result and not QApplication.activeModalWidget()
    press(question(view).no)
    press(view.action_bar.buttons[Action.RESIGN])
    press(question(view).yes)
    assert manager.game.result.ending is Ending.RESIGNATION
    assert view.status.headline.text() == "0–1  You resigned" and not view.status.note.isVisible()
    assert view.status.rematch.isVisible() and view.status.review.isVisible()


def test_clocks_tick_only_while_they_run_and_follow_a_flip(view):
    control = TimeControl.of(60)
    manager = seat(view, "e4 e5", Terms(white_clock=control, black_clock=control))
    manager.timers.advance(52.55)
    until(lambda: view.bottom.clock.text() == "0:07.4")
    assert view.bottom.clock.property("role") == "short"
    assert not view.top.clock.findChild(QTimer).isActive()
    keys("Ctrl+F")
    assert (view.top.name.text(), view.top.clock.text()) == ("Me", "0:07.4")
    manager.timers.advance(10)
    assert view.status.headline.text() == "0–1  You lost on time"
    assert not view.top.clock.findChild(QTimer).isActive()


def test_material_and_the_opening_follow_the_position_shown(view):
    seat(view, "e4 d5 exd5")
    assert (view.bottom.material.surplus, view.bottom.material.lead) == ({chess.PAWN: 1}, 1)
    until(lambda: view.opening.text() == "B01 Scandinavian Defense")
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
    type_text("exd5")
    keys("Return")
    assert view.entry.text() == "exd5"
    manager = seat(view)
    type_text("d4")
    keys("Return")
    assert sans(manager) == "d4"


def variant(name, fen=None):
    return Terms.of(variant_named(name).board(fen))


BOTH_HAVE_A_PAWN = "e4 d5 exd5 Qxd5"


def test_a_piece_is_dropped_with_the_mouse_and_undo_puts_it_back(view):
    manager = seat(view, BOTH_HAVE_A_PAWN, variant("crazyhouse"))
    for origin, target in (("P", "e8"), ("p", "e4"), ("N", "e4"), ("P", "e4")):
        drag(view.board, origin, target)
    assert sans(manager) == BOTH_HAVE_A_PAWN + " @e4"
    assert sum(view.board.state.pockets.values()) == 1
    offer = manager.offer(Action.UNDO)
    offer.accept(*offer.waiting_for)
    click(view.board, "P")
    click(view.board, "c4")
    assert sans(manager) == BOTH_HAVE_A_PAWN + " @c4"


@pytest.mark.parametrize("text", ["@e4", "P@e4", "p@e4"])
def test_a_drop_is_typed(view, text):
    manager = seat(view, BOTH_HAVE_A_PAWN, variant("crazyhouse"))
    type_text(text)
    keys("Return")
    assert sans(manager).endswith("@e4")


def test_the_keyboard_walks_into_the_pocket(view):
    manager = seat(view, BOTH_HAVE_A_PAWN, variant("crazyhouse"))
    keys("Space", "Down", *["Right"] * 4)
    assert QApplication.focusWidget().accessibleName() == "white pawn, 1 in the pocket"
    keys(*["Up"] * 9)
    assert QApplication.focusWidget().accessibleName() == "black pawn, 1 in the pocket"
    keys(*["Down"] * 9, "Space", "Left", "Up", "Up", "Space")
    assert sans(manager).endswith("@h3")


@pytest.mark.parametrize("how", ["dragged", "typed"])
@pytest.mark.parametrize(("reply", "played"), [("Nf6", "Nf6 @d5"), ("Qd5", "Qd5")])
def test_a_drop_is_premoved_unless_its_square_is_taken(view, how, reply, played):
    manager = seat(view, "e4 d5 exd5 e6 dxe6", variant("crazyhouse"))
    if how == "dragged":
        drag(view.board, "P", "d5")
    else:
        type_text("P@d5")
        keys("Return")
    play(manager, reply)
    until(lambda: not view.board.state.premove)
    assert sans(manager).endswith(played)


def test_a_capture_with_the_mouse_explodes_and_leaves_a_scorch(view):
    manager = seat(view, "Nf3 a6 Ne5 a5", variant("atomic"))
    beside = point(view.board, "f7")
    drag(view.board, "e5", "f7")
    assert manager.game.result.ending is Ending.EXPLOSION
    assert view.status.headline.text() == "1–0  You won by blowing up the king"
    assert view.board.motion.exploding and chess.E8 in view.board.motion.fading
    until(lambda: not view.board.motion.exploding)
    scorched = view.board.grab().toImage().pixelColor(beside + QPoint(20, 0))
    assert scorched.red() - scorched.blue() > 100
    keys("Left")
    assert view.board.state.marks.explosion is None


def test_checks_are_counted_on_the_board_and_by_the_name(view):
    seat(view, "e4 e5 Bc4 a6 Bxf7+ Kxf7", variant("three-check"))
    assert view.board.state.marks.checks == {chess.E1: 0, chess.F7: 1}
    assert (view.bottom.material.tally, view.top.material.tally) == (
        "Checks: 1 of 3",
        "Checks: 0 of 3",
    )


@pytest.mark.parametrize(("name", "goal", "other"), [("koth", "e4", "g4"), ("racing", "c8", "c6")])
def test_goal_squares_stand_out(view, name, goal, other):
    seat(view, terms=variant(name))
    picture = view.board.grab().toImage()
    assert picture.pixelColor(point(view.board, goal)) != picture.pixelColor(
        point(view.board, other)
    )


def test_a_pawn_becomes_a_king_in_antichess_even_with_auto_queen(view):
    view.shell.change_settings(auto_queen=True)
    manager = seat(view, terms=variant("antichess", "8/P7/8/8/8/8/8/7n w - - 0 1"))
    drag(view.board, "a7", "a8")
    click(view.board, "a4")
    assert sans(manager) == "a8=K"


def test_auto_queen_asks_only_with_ctrl(view):
    view.shell.change_settings(auto_queen=True)
    manager = seat(view, terms=Terms("8/PP6/8/8/7k/8/8/K7 w - - 0 1"))
    drag(view.board, "a7", "a8")
    play(manager, "Kg4")
    drag(view.board, "b7", "b8", keys=Qt.KeyboardModifier.ControlModifier)
    type_text("n")
    assert sans(manager) == "a8=Q Kg4 b8=N"


@pytest.mark.parametrize("name", [each.name for each in VARIANTS])
def test_nobody_starts_ahead_in_material(view, name):
    seat(view, terms=variant(name))
    assert not view.top.material.surplus and not view.bottom.material.surplus


def test_material_counts_pockets_and_in_antichess_only_the_pieces_left(view):
    seat(view, "e4 d5 exd5", variant("crazyhouse"))
    assert view.bottom.material.lead == 2
    seat(view, "e4 d5 exd5", variant("antichess"))
    assert (view.top.material.tally, view.bottom.material.lead) == ("15 pieces left", 0)


def test_a_panel_that_can_shrink_does_so_before_the_buttons_are_crushed(view):
    chat = QPlainTextEdit()
    chat.setMinimumHeight(20)
    view.add_panel(chat)
    view.add_panel(label("What comes next", wrap=True))
    seat(view, "f3 e5 g4 Qh4#")
    QTest.qWait(1)
    view.resize(view.minimumSizeHint())
    QTest.qWait(1)
    assert view.status.rematch.height() >= view.status.rematch.sizeHint().height()

import itertools

import chess
import pytest
from PyQt6.QtCore import QPoint, QSize, Qt
from PyQt6.QtGui import QColor
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from tests.doubles.window import LEFT, NO_KEY, RIGHT, click, drag, keys, point, type_text, until
from ui.qt.board.animation import plan
from ui.qt.board.geometry import Geometry
from ui.qt.board.state import Shape
from ui.qt.board.widget import BoardWidget
from ui.qt.theme import BOARDS

PROMOTING = "4k3/1P6/8/8/8/8/6p1/4K3 w - - 0 1"
CASTLING = "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"


@pytest.fixture
def board(qtbot):
    board = BoardWidget()
    qtbot.addWidget(board)
    board.resize(480, 480)
    board.show()
    board.activateWindow()
    QTest.qWaitForWindowActive(board)
    board.setFocus()
    board.heard = []
    board.moved.connect(lambda move: board.heard.append(move.uci()))
    show(board)
    return board


def show(board, *sans, fen=chess.STARTING_FEN, movable=(chess.WHITE,), chess960=False):
    position = chess.Board(fen, chess960=chess960)
    for san in sans:
        position.push_san(san)
    board.show_position(position, movable)


def shade(board, square, corner=False):
    place = point(board, square) - (QPoint(24, 24) if corner else QPoint())
    return board.grab().toImage().pixelColor(place * board.devicePixelRatio())


@pytest.mark.parametrize("orientation", chess.COLORS)
def test_drag_and_click_report_moves_and_draw_nothing_themselves(board, orientation):
    board.set_orientation(orientation)
    drag(board, "e2", "e4")
    click(board, "g1")
    click(board, "f3")
    assert board.heard == ["e2e4", "g1f3"]
    assert board.state.pieces == chess.Board().piece_map()
    marked = shade(board, "f3")
    show(board)
    assert shade(board, "f3") != marked


def test_illegal_moves_and_the_opponents_pieces_go_nowhere(board):
    drag(board, "e2", "e5")
    drag(board, "e7", "e5")
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "e2"))
    QTest.mouseRelease(board, LEFT, NO_KEY, QPoint(-30, 200))
    show(board, movable=())
    drag(board, "e2", "e4")
    assert board.heard == [] and board.state.selected is None


def test_legal_targets_get_a_dot_and_the_hovered_one_a_mark(board):
    plain = shade(board, "e4")
    click(board, "e2")
    assert board.state.targets == {chess.E3, chess.E4}
    assert shade(board, "e4") != plain == shade(board, "e4", corner=True)
    QTest.mouseMove(board, point(board, "e4"))
    assert shade(board, "e4", corner=True) != plain
    click(board, "e2")
    assert shade(board, "e4") == plain == QColor(BOARDS["walnut"][0])


def test_the_last_move_and_check_are_marked(board):
    before = shade(board, "d1", corner=True), shade(board, "e8", corner=True)
    show(board, "e4", "f5", "Qh5+")
    assert board.state.check == chess.E8
    assert shade(board, "d1", corner=True) != before[0]
    assert shade(board, "e8", corner=True) != before[1]


@pytest.mark.parametrize("target", ["g1", "h1"])
def test_a_king_castles_by_two_squares_or_onto_its_rook(board, target):
    show(board, fen=CASTLING)
    drag(board, "e1", target)
    assert board.heard == ["e1g1"]


def test_chess960_tells_castling_from_a_king_step(board):
    show(board, fen="4k3/8/8/8/8/8/8/5K1R w H - 0 1", chess960=True)
    drag(board, "f1", "g1")
    drag(board, "f1", "h1")
    assert board.heard == ["f1g1", "f1h1"]


def test_promotion_is_chosen_on_the_board_or_called_off(board):
    show(board, fen=PROMOTING)
    drag(board, "b7", "b8")
    assert board.heard == []
    click(board, "b7")
    drag(board, "b7", "b8")
    click(board, "h3")
    drag(board, "b7", "b8")
    type_text("r")
    show(board, "Kd2", fen=PROMOTING, movable=chess.COLORS)
    drag(board, "g2", "g1")
    click(board, "g4")
    assert board.heard == ["b7b8n", "b7b8r", "g2g1b"]


def test_a_premove_is_played_when_the_turn_comes(board):
    show(board, "e4")
    drag(board, "e4", "d5")
    assert board.heard == []
    show(board, "e4", "d5")
    until(lambda: board.heard)
    assert board.heard == ["e4d5"]


@pytest.mark.parametrize("then", ["illegal", "right click", "takeback"])
def test_a_premove_is_dropped(board, then):
    show(board, "e4", "d5", "Nc3")
    drag(board, "e4", "d5")
    if then == "right click":
        click(board, "a4", RIGHT)
    show(board, "e4", "d5", *{"illegal": ["Nc3", "d4"], "takeback": []}.get(then, ["Nc3", "a6"]))
    until(lambda: not board.state.premove)
    assert board.heard == []


def test_a_held_piece_stays_in_hand_over_the_opponents_move_unless_it_is_taken(board):
    show(board, "e4", "d5", "Nc3")
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "e4"))
    QTest.mouseMove(board, point(board, "e5"))
    show(board, "e4", "d5", "Nc3", "dxe4")
    board.repaint()
    QTest.mouseRelease(board, LEFT, NO_KEY, point(board, "e5"))
    show(board, "e4")
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "g1"))
    show(board, "e4", "e5")
    QTest.mouseRelease(board, LEFT, NO_KEY, point(board, "f3"))
    assert board.heard == ["g1f3"]


def test_the_right_button_draws_and_rubs_out(board):
    drag(board, "e2", "e4", RIGHT)
    drag(board, "g1", "f3", RIGHT, Qt.KeyboardModifier.ShiftModifier)
    click(board, "d5", RIGHT)
    assert shade(board, "e3") != QColor(BOARDS["walnut"][1])
    drag(board, "e2", "e4", RIGHT)
    assert board.drawn == [Shape(chess.G1, chess.F3, "red"), Shape(chess.D5, chess.D5)]
    click(board, "a5")
    assert board.drawn == []


def test_the_keyboard_walks_named_squares_moves_and_draws(board):
    def spoken():
        return QApplication.focusWidget().accessibleName()

    keys("Space")
    assert spoken() == "e2, white pawn"
    keys("Space")
    assert spoken() == "e2, white pawn, selected"
    keys("Up", "Up")
    assert spoken() == "e4, empty, possible move"
    keys("Return", ".", "Right", ".", "Escape")
    assert board.heard == ["e2e4"]
    assert board.drawn == [Shape(chess.E4, chess.F4)]
    assert QApplication.focusWidget() is board


def test_pieces_slide_unless_a_hand_carried_them(board):
    until(lambda: not board.motion.slides)
    show(board, "Nf3")
    assert board.motion.slides == {chess.F3: chess.G1}
    until(lambda: not board.motion.slides)
    show(board, "Nf3", "d5")
    drag(board, "e2", "e4")
    show(board, "Nf3", "d5", "e4")
    assert board.motion.slides == {}


def test_castling_slides_two_pieces_and_a_capture_fades_one():
    position = chess.Board("r3k3/8/8/8/8/8/8/R3K2R w KQ - 0 1")
    before = position.piece_map()
    position.push_san("O-O")
    assert plan(before, position.piece_map()).slides == {chess.G1: chess.E1, chess.F1: chess.H1}
    before = position.piece_map()
    position.push_san("Rxa1")
    assert plan(before, position.piece_map()).fading == {chess.A1: chess.Piece.from_symbol("R")}


@pytest.mark.parametrize("ratio", [1, 1.25, 1.5, 2])
def test_squares_are_whole_device_pixels(ratio):
    grid = Geometry.fitting(QSize(683, 683), ratio, chess.BLACK, pockets=False)
    assert grid.cell * ratio == pytest.approx(round(grid.cell * ratio))
    assert all(grid.square_at(grid.center(square)) == square for square in chess.SQUARES)


def test_a_coordinate_shows_over_the_piece_that_stands_on_it(board):
    def light_pixels(fen):
        """In the corner of c1, which a bishop's foot covers."""
        show(board, fen=fen)
        until(lambda: not (board.motion.slides or board.motion.fading))
        picture = board.grab().toImage()
        places = itertools.product(range(121, 136), range(460, 480))
        return {place for place in places if picture.pixelColor(*place).lightness() > 175}

    letter = light_pixels("4k3/8/8/8/8/8/8/4K3 w - - 0 1")
    assert letter and letter <= light_pixels("4k3/8/8/8/8/8/8/2b1K3 w - - 0 1")

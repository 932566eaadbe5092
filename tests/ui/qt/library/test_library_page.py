import gzip
from contextlib import closing

import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMenu

from knights.game.variant import VARIANTS
from knights.library.library import Library
from knights.pgn.split import read_games
from knights.pgn.write import game_text
from knights.store import Store
from protocols.hosting.table import Setup, Table
from tests.doubles.language import speaking
from tests.doubles.library import BROKEN, DRAWN, SCHOLAR, numbered, play, take_in
from tests.doubles.stores import root_page, wipe
from tests.doubles.system import needs_detector
from tests.doubles.window import LEFT, NO_KEY, keys, press, type_text, until
from ui.qt.library import page as page_module


@pytest.fixture
def page(window):
    window.change_settings(analysis_engine="builtin")
    take_in(Library(Store()), SCHOLAR + DRAWN)
    page = window.open_page("library")
    until(lambda: page.table.games.ids)
    return page


def whites(page):
    games = page.table.games
    return [games.index(row, 0).data() for row in range(games.rowCount())]


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = (Qt.DropAction.CopyAction, data, LEFT, NO_KEY)
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(300, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


def choose_file(page, path):
    [dialog] = filter(QFileDialog.isVisible, page.findChildren(QFileDialog))
    box = dialog.findChild(QLineEdit, "fileNameEdit")
    box.setText(str(path))
    QTest.keyClick(box, Qt.Key.Key_Return)


def trigger(menu, text):
    [action] = [action for action in menu.actions() if action.text() == text]
    menu.close()
    action.trigger()


def from_the_context_menu(page, text):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(page.table, event)
    [menu] = filter(QMenu.isVisible, page.findChildren(QMenu))
    trigger(menu, text)


def show_group(page, title):
    page.groups.setCurrentText(title)
    page.groups.activated.emit(page.groups.currentIndex())


def test_typing_searches_and_return_opens_the_game(page, window):
    assert whites(page) == ["Müller, Zoë", "Adams, Ann"]
    type_text("adams")
    assert (whites(page), page.count.text()) == (["Adams, Ann"], "1 game")
    assert page.fen().startswith("rnbqkbnr/ppp1pppp/8/3p4/3P4/")
    keys("Down", "Return")
    assert window.page.view.title.text() == "Adams, Ann – Müller, Zoë"


def test_a_click_on_a_heading_sorts(page):
    header = page.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, NO_KEY, QPoint(40, 10))
    assert whites(page) == ["Adams, Ann", "Müller, Zoë"]


def test_a_dropped_file_is_imported_and_its_bad_game_named(page, window, tmp_path):
    path = tmp_path / "új játszmák.pgn"
    path.write_text(numbered(700) + BROKEN + DRAWN, encoding="utf-16")
    window.open_page("analysis")
    drop(window, path)
    until(lambda: page.count.text() == "702 games" and not page.strip.busy)
    assert window.page is page
    assert page.strip.words.text().endswith(
        "700 imported, 1 already stored, 1 unreadable (read as UTF-16)"
    )
    assert "game 701, line 2801: 1. e5 is not a legal move" in page.strip.problems.toPlainText()


def test_a_chosen_encoding_holds_for_one_import(page, window, tmp_path):
    (path := tmp_path / "in.pgn.gz").write_bytes(gzip.compress(b'[White "\xe8"]\n\n1. e4 *'))
    trigger(page.encoding, "Central European")
    drop(window, path)
    until(lambda: page.count.text() == "3 games")
    assert whites(page)[0] == "č"
    assert "read as windows-1250" in page.strip.words.text()
    assert page.encoding.take() == (None, False)
    trigger(page.encoding, "Cyrillic")
    drop(window, path)
    until(lambda: "“č” there is “и” here" in page.strip.problems.toPlainText())
    assert whites(page)[0] == "č"
    trigger(page.encoding, "Cyrillic")
    trigger(page.encoding, "Replace other readings")
    drop(window, path)
    until(lambda: whites(page)[0] == "и")
    assert page.encoding.take() == (None, False)


def test_a_game_that_was_kept_in_part_is_named(page):
    page.open_text(DRAWN + '[White "Nobody"]\n\n1. e4 e4 *')
    until(lambda: page.count.text() == "3 games")
    until(lambda: "1... e4 is not a legal move" in page.strip.problems.toPlainText())


def test_damage_is_offered_a_repair(window):
    with closing(Store()) as store:
        take_in(Library(store), SCHOLAR + DRAWN)
    wipe(store.path, root_page(store.path, "games_by_touch"))
    page = window.open_page("library")
    until(page.repair_button.isVisible)
    press(page.repair_button)
    until(lambda: page.count.text() == "2 games")
    assert "No game was lost." in page.strip.problems.toPlainText()


def test_a_file_that_cannot_be_read_says_why(page, window, tmp_path):
    drop(window, tmp_path / "gone.pgn")
    until(lambda: "No such file" in page.strip.problems.toPlainText())


def test_an_import_can_be_stopped(page, tmp_path):
    (path := tmp_path / "many.pgn").write_text(numbered(60_000))
    page.open_files([path])
    until(lambda: page.strip.reports)
    press(page.strip.dismiss)
    until(lambda: not page.strip.busy)
    assert page.strip.words.text().startswith("Stopped")
    assert 2 < len(page.library.find()) < 60_000


def test_the_buttons_import_and_export_the_selection(page, tmp_path):
    (path := tmp_path / "in.pgn").write_text(numbered(3))
    press(page.import_button)
    choose_file(page, path)
    until(lambda: page.count.text() == "5 games")
    QTest.keyClicks(page.search, "player")
    page.table.selectRow(1)
    press(page.export_button)
    choose_file(page, tmp_path / "one")
    until(lambda: "1 exported" in page.strip.words.text())
    assert [game.tags["White"] for game in read_games(tmp_path / "one.pgn")] == ["Player 1"]
    page.table.selectAll()
    press(page.export_button)
    choose_file(page, tmp_path / "out")
    until(lambda: "3 exported" in page.strip.words.text())
    exported = [game.tags["White"] for game in read_games(tmp_path / "out.pgn")]
    assert exported == ["Player 0", "Player 1", "Player 2"]


def test_games_are_copied_and_pasted(page):
    keys("Down", "Ctrl+C")
    assert "1. d4 d5 1/2-1/2" in QApplication.clipboard().text()
    QApplication.clipboard().setText(numbered(2))
    keys("Ctrl+V")
    until(lambda: page.count.text() == "4 games")


def test_deleting_asks_first(page):
    keys("Del", "Return")
    assert not page.strip.busy and page.table.hasFocus()
    keys("Del")
    QTest.mouseClick(page.table.viewport(), LEFT, NO_KEY, QPoint(30, 45))
    assert not page.preview.confirm.isVisible()
    keys("Ctrl+A", "Del")
    assert page.preview.question.text() == "Delete 2 games for good?"
    press(page.preview.confirm)
    until(lambda: page.count.text() == "0 games")


def test_an_unfinished_game_resumes(page, window):
    table = Table(Store(), Setup(None, None))
    table.start(lambda manager: None)
    play(table.manager, "e4 c5")
    table.close()
    show_group(page, "Unfinished")
    assert page.table.games.index(0, 4).data() == "Unfinished"
    press(page.preview.resume)
    view = window.pages["play"].view
    until(lambda: view.manager and len(view.manager.game.plies) == 2)
    assert view.isVisible()


def test_games_join_and_leave_a_collection(page):
    from_the_context_menu(page, "Add to a collection…")
    dialog = page.findChild(QInputDialog)
    dialog.setTextValue("R&D")
    dialog.accept()
    until(lambda: page.groups.collections == ["R&D"])
    show_group(page, "R&D")
    assert whites(page) == ["Müller, Zoë"]
    from_the_context_menu(page, "Remove from R&&D")
    until(lambda: page.count.text() == "2 games")
    assert page.groups.currentText() == "All games"


@pytest.mark.parametrize("at_once", [5_000, 0], ids=["small", "large"])
def test_filters_narrow_the_list_until_they_are_closed(page, monkeypatch, at_once):
    monkeypatch.setattr(page_module, "SEARCHED_AT_ONCE", at_once)
    from_the_context_menu(page, "Games of Müller, Zoë")
    page.filters.color.setCurrentText("As Black")
    until(lambda: whites(page) == ["Adams, Ann"])
    page.filters.since.setText("20")
    until(lambda: not whites(page))
    press(page.filter_button)
    until(lambda: len(whites(page)) == 2)


def test_the_opening_that_is_shown_can_be_searched_and_has_its_code(page):
    page.open_text('[White "Leko"]\n[WhiteElo "2700"]\n\n1. e4 c5 *')
    page.search.setText("leko sicilian")
    until(lambda: whites(page) == ["Leko"])
    cells = [page.table.games.index(0, column).data() for column in (1, 7)]
    assert cells == ["2700", "B20"]


@pytest.mark.parametrize("variant", VARIANTS[1:], ids=lambda variant: variant.name)
def test_a_variant_game_is_previewed_by_its_own_rules(page, variant):
    board = variant.board()
    sans = [board.san_and_push(max(board.legal_moves, key=board.is_capture)) for _ in range(12)]
    page.open_text(game_text({"Variant": variant.pgn}, sans))
    until(lambda: page.count.text() == "3 games")
    assert page.fen() == board.fen()
    assert page.table.games.index(0, 8).data() == variant.title


def test_players_without_a_name_are_listed_in_the_user_s_language(window):
    with closing(Store()) as store:
        table = Table(store, Setup())
        table.start(lambda manager: None)
        play(table.manager, "e4")
        table.close()
        take_in(Library(store), '[White "White"]\n\n1. d4 *')
    with speaking("de"):
        page = window.open_page("library")
        until(lambda: whites(page) == ["White", "Weiß"])
        page.table.selectRow(1)
        assert page.preview.black.text() == "Schwarz"


@needs_detector
def test_a_file_with_a_stray_byte_is_named_and_read_once_an_encoding_is_chosen(page, tmp_path):
    (path := tmp_path / "club.pgn").write_bytes('[White "Zoë"]\n\n1. e4 {'.encode() + b"\x92} *")
    page.open_files([path])
    until(lambda: "line 3 is not" in page.strip.problems.toPlainText() and not page.strip.busy)
    assert "the menu beside Export" in page.strip.problems.toPlainText()
    page.encoding.actions()[1].trigger()
    page.open_files([path])
    until(lambda: whites(page)[0] == "Zoë")


def test_a_game_is_selected_after_the_filters_are_cleared_by_key(page):
    page.table.setFocus()
    keys("Ctrl+Shift+F")
    page.filters.player.setText("nobody at all")
    keys("Ctrl+Shift+F")
    assert page.table.selected_ids() == page.table.games.ids[:1] != []

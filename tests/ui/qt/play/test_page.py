import shlex
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import chess
import psutil
import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtGui import QShortcut
from PyQt6.QtTest import QTest

from knights.files import settings
from knights.game.result import Ending
from knights.game.variant import VARIANTS, variant_of
from knights.offers import Action
from knights.offers.policy import Answer
from knights.store import Store
from protocols.engines.manage import add_engine
from protocols.engines.spec import EngineSpec
from protocols.hosting.setup import Setup
from tests.doubles.locked_store import locked_store
from tests.doubles.window import (
    LEFT,
    NO_KEY,
    choose,
    click,
    drag,
    finish,
    keys,
    pick,
    point,
    press,
    shown_window,
    type_text,
    until,
)  # fmt: skip
from ui.qt.window import clipboard

ENDING = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
FAULTY = shlex.join([sys.executable, str(Path(__file__).parents[3] / "doubles/faulty_engine.py")])


@pytest.fixture
def page(window):
    window.change_settings(rating=250, natural_pace=False, analysis_engine="builtin")
    return window.open_page("play")


def plies(page):
    return page.view.manager.game.plies


def play(page, origin, target):
    """A move with the mouse, and the engine's reply."""
    count = len(plies(page))
    drag(page.view.board, origin, target)
    until(lambda: len(plies(page)) == count + 2)


def leave_moves_to_the_engine(page):
    """In the next game, neither a book nor a handicap moves in its place."""
    page.shell.change_settings(book="none", rating=0, second_rating=0)


def new_game(page, *choices, engine=None, variant=None):
    if page.view.isVisible():
        keys("Ctrl+N")
    form = page.new_game.form
    for group, value in choices:
        press(getattr(form, group).buttons[value])
    if variant:
        choose(form.variant, variant)
    if engine:
        form.opponent.box.setFocus()
        keys("Ctrl+A")
        type_text(engine)
    press(form.start)
    until(lambda: page.view.isVisible() or form.problem.isVisible())
    return form


def test_play_builtin_take_a_move_back_and_accept_its_draw_offer(page, tmp_path):
    play(page, "g1", "f3")  # Moves that are legal whatever it replies.
    play(page, "f3", "g1")
    press(page.view.action_bar.buttons[Action.UNDO])
    assert len(plies(page)) == 2 and page.view.status.note.text() == "Moves taken back"
    assert page.view.board.state.pieces[chess.F3] == chess.Piece.from_symbol("N")
    play(page, "b1", "c3")

    # This one offers a draw with each move.
    script = tmp_path / "peaceable.py"
    leave_moves_to_the_engine(page)
    script.write_text(
        "import subprocess, sys\n"
        "engine = subprocess.Popen([sys.executable, '-m', 'knights.builtin'], stdout=-1, text=1)\n"
        "for line in engine.stdout:\n"
        "    print(line + 'offer draw\\n' * line.startswith('move'), end='', flush=True)\n"
    )
    new_game(page, engine="xboard:" + shlex.join([sys.executable, str(script)]))
    play(page, "d2", "d4")
    until(page.view.offers.isVisible)
    (question,) = page.view.offers.questions.values()
    assert question.text.text().endswith("offers a draw")
    press(question.yes)
    assert page.store.load(page.table.id).game.result.ending is Ending.AGREEMENT


def test_a_draw_offer_gets_a_visible_answer(page):
    drag(page.view.board, "e2", "e3")
    press(page.view.action_bar.buttons[Action.DRAW])
    until(lambda: not page.view.manager.offers)
    assert page.view.status.note.text() == "Your draw offer was declined"


def test_a_premove_answers_the_engine_at_once(page):
    drag(page.view.board, "e2", "e3")
    drag(page.view.board, "g1", "e2")
    until(lambda: len(plies(page)) >= 3)
    assert plies(page)[2].san == "Ne2"


def test_the_window_reopens_on_the_unfinished_game_and_leaves_no_engine(loop):
    with shown_window() as window:
        page = window.open_page("play")
        play(page, "e2", "e3")
        fen, pid = page.fen(), page.table.engines[chess.BLACK].pid
    assert not psutil.pid_exists(pid)
    with shown_window() as window:
        page = window.open_page("play")
        assert page.fen() == fen and page.view.status.headline.text() == "Paused"
        press(page.view.status.resume)
        play(page, "g1", "e2")


def test_a_game_abandoned_before_the_last_one_is_not_reopened(loop):
    with shown_window() as window:
        window.change_settings(players="people")
        page = window.open_page("play")
        drag(page.view.board, "e2", "e4")
        new_game(page)
        drag(page.view.board, "d2", "d4")
        keys("Ctrl+R", "Alt+Y")
    with shown_window() as window:
        page = window.open_page("play")
        assert page.fen() == chess.STARTING_FEN and len(page.store.unfinished("local")) == 1


def test_the_panel_remembers_its_terms_for_the_next_launch(loop):
    with shown_window() as window:
        page = window.open_page("play")
        press(page.new_button)
        page.new_game.form.opponent.slider.setFocus()
        keys("Left")
        new_game(page, ("clock", "3+2"), variant="chess960")
    with shown_window() as window:
        page = window.open_page("play")
        terms = page.view.manager.game.terms
        assert terms.variant.shuffled and page.view.bottom.clock.text() == "3:00"
        assert page.view.top.name.text() == "Knights (700)"


def test_playing_black_turns_the_board_and_a_rematch_turns_it_back(page):
    new_game(page, ("color", "black"))
    until(lambda: plies(page))
    assert page.view.board.state.orientation == chess.BLACK
    keys("Ctrl+R", "Alt+Y")
    press(page.view.status.rematch)
    assert page.view.board.state.orientation == chess.WHITE
    play(page, "e2", "e4")


def test_a_game_is_set_up_and_played_without_a_mouse(page):
    keys("Ctrl+N", "Shift+Tab", "Shift+Tab", "Right", "Right", "Right", "Left")
    keys("Tab", "Tab", "Return")
    until(page.view.isVisible)
    assert page.view.top.clock.text() == "3:00"
    keys("Tab")
    type_text("e4")
    keys("Return")
    until(lambda: len(plies(page)) == 2)


def test_a_custom_clock_says_what_it_understood(page):
    keys("Ctrl+N")
    form = page.new_game.form
    press(form.clock.buttons["custom"])
    type_text("soon")
    assert not form.start.isEnabled() and "not a time control" in form.clock_note.text()
    keys("Ctrl+A")
    type_text("7+5")
    assert form.clock_note.text() == "7 min + 5 s a move"
    keys("Return")
    until(page.view.isVisible)
    assert page.view.top.clock.text() == "7:00" and settings.load().clock == "7+5"


def test_an_engine_that_cannot_start_costs_neither_the_game_nor_the_settings(page):
    play(page, "e2", "e3")
    manager = page.view.manager
    form = new_game(page, engine="no-such-engine")
    assert "Cannot find the engine" in form.problem.text() and manager.paused
    new_game(page, engine=f"uci:{FAULTY} uci crash handshake")
    until(lambda: "exit status 3" in form.problem.text())
    keys("Escape")
    assert page.view.manager is manager and settings.load().opponent == "builtin"
    play(page, "g1", "e2")


def test_after_a_crash_the_cause_shows_and_the_game_goes_on(page, tmp_path):
    leave_moves_to_the_engine(page)
    new_game(page, engine=f"uci:{FAULTY} uci crash search {tmp_path / 'once'}")
    drag(page.view.board, "e2", "e4")
    fault = page.view.status.fault
    until(fault.isVisible)
    assert "exit status 3" in fault.toPlainText() and "last words" in fault.toPlainText()
    press(page.view.status.resume)
    until(lambda: len(plies(page)) == 2)
    assert not fault.isVisible()


def test_a_remembered_engine_that_has_gone_opens_the_panel(window):
    window.change_settings(opponent="gone")
    page = window.open_page("play")
    assert "Cannot find the engine 'gone'" in page.new_game.form.problem.text()
    new_game(page, engine="builtin")
    play(page, "e2", "e4")


def test_the_editor_sets_up_a_position_and_refuses_an_illegal_one(page):
    keys("Ctrl+N")
    editor, board = page.new_game.editor.panel, page.new_game.editor.board
    press(page.new_game.form.set_up)
    press(editor.clear)
    assert not editor.done.isEnabled() and "king is missing" in editor.problem.text()
    for letter, square in zip("KkRQqq", ("e1", "e8", "a1", "c3", "b6", "b6"), strict=True):
        press(editor.tools.buttons[letter])
        click(board, square)
    press(editor.tools.buttons["hand"])
    drag(board, "a1", "h1")
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "c3"))
    QTest.mouseRelease(board, LEFT, NO_KEY, QPoint(-20, -20))
    keys("Space")
    type_text("P")
    editor.castling["K"].setFocus()
    keys("Space")
    press(editor.turn.buttons[chess.BLACK])
    press(editor.done)
    new_game(page, ("players", "people"))
    assert page.fen() == "4k3/8/8/8/8/8/4P3/4K2R b K - 0 1"
    drag(page.view.board, "e8", "d8")
    drag(page.view.board, "e1", "g1")
    assert [ply.san for ply in plies(page)] == ["Kd8", "O-O"]


def test_a_pasted_position_is_offered_for_play(page):
    clipboard().setText(f" {ENDING}\r\n")
    keys("Ctrl+V")
    new_game(page)
    assert page.fen() == ENDING


def test_play_from_here_starts_at_the_position_shown(page):
    play(page, "e2", "e4")
    keys("Left")
    shown = page.fen()
    pick(page.view.menu, "Play from here")
    press(page.new_game.form.players.buttons["people"])
    new_game(page)
    assert page.view.manager.game.terms.fen == shown


def test_a_hint_is_an_arrow_and_words(page, window):
    window.paste("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    new_game(page)
    keys("Ctrl+H")
    until(lambda: page.view.board.state.shapes)
    assert page.view.board.state.shapes[0][:2] == (chess.A1, chess.A8)
    assert page.view.status.note.text() == "Hint: Ra8#"
    drag(page.view.board, "a1", "a2")
    assert not page.view.status.note.text() and not page.view.board.state.shapes


def test_the_console_shows_what_was_said_before_it_opened(page):
    leave_moves_to_the_engine(page)
    new_game(page)
    play(page, "e2", "e4")
    press(page.console_button)
    until(lambda: "> usermove e2e4" in page.console.transcript.toPlainText())
    assert "< move " in page.console.transcript.toPlainText()
    until(lambda: page.console.transcript.visibleRegion().boundingRect().height() >= 100)
    assert not page.thinking.isVisible()
    page.console.transcript.setFocus()
    keys("Ctrl+A", "Ctrl+C")
    assert clipboard().text().startswith("> xboard")


def test_a_spectator_sees_thinking_and_can_pause_undo_and_adjourn(page):
    leave_moves_to_the_engine(page)
    new_game(page, ("players", "engines"))
    until(lambda: all(line.text() for line in page.thinking.lines.values()))
    buttons, items = page.view.action_bar.buttons, page.view.action_bar.items
    assert [action for action, button in buttons.items() if button.isVisible()] == [Action.PAUSE]
    assert not any(each.isVisible() for each in (items[Action.DRAW], items[Action.RESIGN]))
    assert not page.view.entry.isVisible() and not page.hint.button.isVisible()
    press(buttons[Action.PAUSE])
    count = len(plies(page))
    pick(page.view.menu, "Undo")
    assert len(plies(page)) == count - 1
    pick(page.view.menu, "Adjourn")
    stored = page.table.id
    assert page.store.unfinished("local") == [stored]
    press(page.take_up)
    until(lambda: len(plies(page)) > count)
    assert page.table.id == stored


def test_the_key_that_resumes_takes_up_an_adjourned_game_but_no_finished_one(page):
    play(page, "e2", "e4")
    stored = page.table.id
    keys("Ctrl+J")
    assert page.take_up.isVisible()
    keys("Ctrl+P")
    manager = page.view.manager
    assert page.table.id == stored and not (manager.game.result or manager.paused)
    keys("Ctrl+R", "Alt+Y", "Ctrl+P")
    assert page.view.manager is manager and manager.game.result.played_out
    assert not page.shell.toast.isVisible()


def test_a_move_waits_for_a_locked_store_and_the_board_takes_no_second(page):
    board = page.view.board
    play(page, "e2", "e4")
    with locked_store():
        drag(board, "g1", "f3")
        assert len(plies(page)) == 2 and board.state.sent == chess.Move.from_uci("g1f3")
        drag(board, "b1", "c3")
        assert "still on its way" in page.view.status.note.text()
    until(lambda: len(plies(page)) == 4)
    assert plies(page)[2].san == "Nf3" and board.state.pieces == page.view.position.piece_map()


def test_a_premove_outlasts_a_reply_that_waits_for_a_locked_store(page):
    manager = page.view.manager
    drag(page.view.board, "g1", "f3")
    with locked_store():
        drag(page.view.board, "f3", "g1")
        until(lambda: manager.game.takebacks)  # The reply has been withheld.
        assert len(plies(page)) == 1 and page.view.board.state.premove
    until(lambda: len(plies(page)) >= 3)
    assert plies(page)[2].san == "Ng1"


def test_each_action_can_be_reached(page):
    assert {*page.view.action_bar.items, Action.RESUME, Action.REMATCH} == set(Action)
    keys("Ctrl+R", "Alt+Y")
    assert page.view.status.rematch.isVisible()


def test_a_move_that_waits_for_the_store_is_kept_when_the_window_closes(loop):
    with shown_window() as window:
        window.change_settings(players="people")
        page = window.open_page("play")
        drag(page.view.board, "e2", "e4")
        other_program = ExitStack()
        other_program.enter_context(locked_store())
        drag(page.view.board, "e7", "e5")
        threading.Timer(0.5, other_program.close).start()
    with closing(Store()) as store:
        assert [ply.san for ply in store.load(1).game.plies] == ["e4", "e5"]


def test_a_variant_is_explained_played_and_remembered(loop):
    with shown_window() as window:
        window.change_settings(natural_pace=False)
        page = window.open_page("play")
        keys("Ctrl+N")
        for variant in VARIANTS:
            choose(page.new_game.form.variant, variant.name)
            assert page.new_game.form.rule.text() == variant.rule
            assert variant_of(page.new_game.board.choices.position) is variant
        new_game(page, variant="crazyhouse")
    with shown_window() as window:
        page = window.open_page("play")
        assert page.view.board.state.pockets
        play(page, "e2", "e4")


def test_only_engines_that_play_the_variant_are_offered(page):
    finish(add_engine(f"uci:{FAULTY} uci none never", "Plain"))
    keys("Ctrl+N")
    form = page.new_game.form
    choose(form.opponent.box, "Plain")
    choose(form.variant, "horde")
    until(lambda: form.opponent.box.findData("Plain") < 0)
    assert (form.opponent.box.currentText(), form.opponent.box.engine) == ("Knights", "builtin")
    choose(form.variant, "standard")
    until(lambda: form.opponent.box.findData("Plain") >= 0)


def test_each_side_of_a_watched_game_has_its_own_strength(page):
    keys("Ctrl+N")
    form = page.new_game.form
    press(form.players.buttons["engines"])
    form.second.slider.setFocus()
    keys("PgUp")
    assert form.second.strength.text() == "Rating: about 1000"
    new_game(page)
    assert [page.table.engines[color].spec.aim for color in chess.COLORS] == [250, 1000]


def test_play_from_here_and_the_editor_keep_the_variant(page):
    new_game(page, ("players", "people"), variant="crazyhouse")
    for move in ("e2e4", "d7d5", "e4d5"):
        drag(page.view.board, move[:2], move[2:])
    pick(page.view.menu, "Play from here")
    press(page.new_game.form.set_up)
    editor = page.new_game.editor
    drag(editor.board, "b8", "n")
    press(editor.panel.done)
    new_game(page)
    assert page.fen() == "r1bqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR[Pn] b KQkq - 0 2"


def test_the_editor_takes_a_drag_from_its_palette_and_cancel_drops_the_changes(page):
    keys("Ctrl+N")
    press(page.new_game.form.set_up)
    board, panel = page.new_game.editor.board, page.new_game.editor.panel
    queen = panel.tools.buttons["q"]
    over_e5 = queen.mapFromGlobal(board.mapToGlobal(point(board, "e5")))
    QTest.mousePress(queen, LEFT)
    QTest.mouseMove(queen, over_e5)
    QTest.mouseRelease(queen, LEFT, NO_KEY, over_e5)
    assert board.state.pieces[chess.E5].symbol() == "q" and panel.tools.value == "hand"
    choose(panel.variant, "atomic")
    assert variant_of(panel.position).name == "atomic" and panel.position.piece_at(chess.E5)
    press(panel.cancel)
    assert page.new_game.form.isVisible() and page.fen() == chess.STARTING_FEN


def test_a_relayed_draw_offer_asks_for_the_move(page):
    engine = EngineSpec.parse("builtin")
    page.start(Setup(black=engine, answers={Action.DRAW: Answer.RELAY}))
    keys("Ctrl+D")
    (question,) = page.view.offers.questions.values()
    assert question.text.text() == "You offered a draw. Make your move"


def test_a_badge_says_that_it_is_your_move_on_another_page(page, window):
    window.open_page("library")
    assert not window.tabs["play"].badge
    window.open_page("play")
    drag(page.view.board, "e2", "e4")
    window.open_page("library")
    assert not window.tabs["play"].badge
    until(lambda: window.tabs["play"].badge)
    assert len(plies(page)) == 2
    keys("Ctrl+1")
    assert not window.tabs["play"].badge


def test_a_spectator_is_told_why_the_opening_has_no_score(page):
    page.shell.change_settings(rating=1000)
    new_game(page, ("players", "engines"))
    until(lambda: plies(page))
    assert page.thinking.lines[chess.WHITE].text() == f"No evaluation for {plies(page)[0].san}"


@pytest.mark.parametrize("key", ["Ctrl+Z", "Ctrl+Y", "Ctrl+D"])
def test_the_games_keys_work_after_a_mistyped_move(page, key):
    play(page, "e2", "e4")
    type_text("Ke5")
    keys("Return")
    assert page.view.entry.hasFocus()
    pressed = []
    for shortcut in page.findChildren(QShortcut):
        shortcut.activated.connect(lambda s=shortcut: pressed.append(s.key().toString()))
    keys(key)
    assert pressed == [key]


def test_a_book_in_the_settings_is_found_from_home_or_named(window, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    window.change_settings(book="~/book.bin")
    page = window.open_page("play")
    assert str(tmp_path / "book.bin") in page.new_game.form.problem.text()
    (tmp_path / "book.bin").write_bytes(bytes(16))
    press(page.new_game.form.start)
    until(lambda: page.table)
    assert page.table.setup.book == str(tmp_path / "book.bin")

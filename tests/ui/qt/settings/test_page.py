import asyncio
import hashlib
import shlex
import struct
import sys
from pathlib import Path

import chess
import pytest
from chess.polyglot import zobrist_hash
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QSpinBox

from knights.files import settings
from protocols.engines import maia
from protocols.engines.added import added_engines, find_added
from protocols.engines.spec import on_path
from tests.doubles.window import (
    browse_to,
    choose,
    drag,
    finish,
    keys,
    point,
    press,
    type_text,
    until,
)
from ui.qt.theme import BOARDS, DARK


def test_theme_and_board_colours_apply_at_once_and_are_saved(window):
    board = window.open_page("play").view.board
    page = window.open_page("settings")
    press(page.theme.buttons["dark"])
    press(page.board.buttons["slate"])
    keys("Ctrl+1")
    picture = window.grab().toImage()
    assert picture.pixelColor(board.mapTo(window, point(board, "e4"))) == QColor(BOARDS["slate"][0])
    assert picture.pixelColor(window.width() - 2, 2) == QColor(DARK.window)
    assert (settings.load().theme, settings.load().board) == ("dark", "slate")


def test_switches_and_the_name_reach_the_game(window):
    page = window.open_page("settings")
    for switch in page.switches.values():
        switch.setFocus()
        keys("Space")
    page.name.setFocus()
    type_text("Vera")
    keys("Return", "Ctrl+1")
    view = window.page.view
    assert view.bottom.name.text() == "Vera"
    assert not view.board.choices.premoves and not view.board.motion.slides
    assert not settings.load().sound and not settings.load().coordinates


@pytest.mark.skipif(not on_path("stockfish"), reason="needs Stockfish")
def test_the_form_is_built_from_the_engines_options_and_they_reach_it(window):
    engines = window.open_page("settings").engines
    engines.box.setFocus()
    keys("Ctrl+A")
    type_text("stockfish")
    keys("Return")
    until(lambda: "Hash" in engines.options.controls)
    assert "MultiPV" not in engines.options.controls
    engines.options.controls["Hash"].setFocus()
    keys("Ctrl+A")
    type_text("8")
    keys("Return")
    assert settings.load().engine_options == {"stockfish": {"Hash": "8"}}

    window.change_settings(opponent="stockfish", book="none")
    play = window.open_page("play")
    press(play.console_button)
    until(lambda: "setoption name Hash value 8" in play.console.transcript.toPlainText())
    assert play.table.engines[chess.BLACK].spec.aim == window.settings.rating

    window.open_page("settings")
    press(engines.reset)
    assert settings.load().engine_options == {}


@pytest.mark.skipif(sys.platform != "linux", reason="a freedesktop.org menu")
def test_the_desktop_entry_starts_this_installation(window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    python = tmp_path / "my chéss 100%" / "python"
    page = window.open_page("settings")
    monkeypatch.setattr(sys, "executable", str(python))
    press(page.add_to_menu)
    lines = (tmp_path / "applications/knights-chess.desktop").read_text("utf-8").splitlines()
    entry = dict(line.split("=", 1) for line in lines[1:])
    assert shlex.split(entry["Exec"].replace("%%", "%")) == [str(python), "-P", "-m", "ui.cli"]
    assert (tmp_path / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script")
def test_an_engine_is_added_by_browsing_renamed_given_options_and_removed(window, tmp_path):
    program = tmp_path / "my engines" / "zoë"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m knights.builtin\n')
    program.chmod(0o755)
    page = window.open_page("settings")
    engines, form = page.engines, page.engines.form
    assert not engines.remove.isVisible()
    press(engines.add)
    browse_to(window, program)
    form.name.setText("builtin")
    press(form.save)
    until(lambda: "is taken" in form.note.text())
    form.name.setText("Zoë")
    press(form.browse_folder)
    browse_to(window, tmp_path)
    press(form.save)
    until(lambda: engines.options.controls and not form.isVisible())
    assert engines.box.currentText() == "Zoë" and Path(find_added("Zoë").folder) == tmp_path

    name, spin = next(
        each for each in engines.options.controls.items() if isinstance(each[1], QSpinBox)
    )
    spin.setValue(spin.minimum() if spin.value() != spin.minimum() else spin.maximum())
    until(lambda: find_added("Zoë").options == {name: str(spin.value())})
    choose(page.uses.analysis_engine, "Zoë")
    press(engines.edit)
    form.name.setText("Vera")
    press(form.save)
    until(lambda: not form.isVisible())
    assert settings.load().analysis_engine == "Vera" and name in find_added("Vera").options
    press(engines.remove)
    assert not added_engines() and settings.load().analysis_engine == "" and program.exists()


def test_the_analysis_engine_its_lines_and_a_book_are_chosen(window, tmp_path):
    book = tmp_path / "odd.bin"  # It answers 1. e4 with h5.
    after_e4 = chess.Board()
    after_e4.push_san("e4")
    book.write_bytes(struct.pack(">QHHI", zobrist_hash(after_e4), chess.H7 << 6 | chess.H5, 1, 0))
    uses = window.open_page("settings").uses
    choose(uses.analysis_engine, "builtin")
    uses.lines.setFocus()
    keys("Up")
    uses.book.setFocus()
    keys("End")
    browse_to(window, book)
    assert (settings.load().analysis_engine, settings.load().analysis_lines) == ("builtin", 4)
    assert uses.book.currentText() == "odd.bin"
    view = window.open_page("play").view
    drag(view.board, "e2", "e4")
    until(lambda: len(view.manager.game.plies) == 2)
    assert view.manager.game.plies[1].san == "h5"


def test_maia_is_downloaded_on_request_with_progress(window, monkeypatch):
    network = b"a made-up network"

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.0 200 OK\r\n\r\n" + bodies.pop())
        writer.close()

    bodies = [network, b"an error page"]
    server = finish(asyncio.start_server(answer, "127.0.0.1"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(maia, "ADDRESS", f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    monkeypatch.setattr(maia, "CHECKSUMS", {"maia-1100.pb.gz": hashlib.sha256(network).hexdigest()})
    engines = window.open_page("settings").engines
    panel = engines.maia
    press(panel.download)
    assert panel.progress.isVisible() and panel.stop.isVisible()
    until(lambda: "wrong checksum" in panel.note.text())
    press(panel.download)
    until(panel.remove.isVisible)
    server.close()
    assert panel.progress.value() == 100 and engines.box.currentText() == "Maia"
    window.change_settings(opponent="maia")
    press(panel.remove)
    assert engines.box.findData("maia") < 0 and settings.load().opponent == "builtin"

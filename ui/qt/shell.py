"""What a page may ask of the window around it. Pages know neither the window nor each other."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Protocol, TypeVar, cast

import chess
from PyQt6.QtCore import pyqtBoundSignal
from PyQt6.QtWidgets import QWidget

from knights.files.settings import Settings
from knights.game import Game

T = TypeVar("T")


class Shell(Protocol):
    settings: Settings

    @property
    def settings_changed(self) -> pyqtBoundSignal: ...

    @property
    def guard_changed(self) -> pyqtBoundSignal:
        """Engines have been barred from helping, or allowed again."""

    # Each of these turns to a page.

    def show_page(self, page: QWidget) -> None:
        """A page brings itself into view, as when a clock starts to run on it."""

    def resume(self, game_id: int) -> None:
        """Takes up a stored local game, paused."""

    def play_from(self, board: chess.Board) -> None:
        """Offers a new game from this position."""

    def analyse(self, game: Game, review: bool = False, below: chess.Color = chess.WHITE) -> None:
        """Opens a game that was played or watched here, with `below` at the bottom."""

    def analyse_stored(self, game_id: int, review: bool = False, plies: int = 0) -> None:
        """Opens a game of the library, after so many `plies`."""

    def prepare_against(self, name: str, color: chess.Color, board: chess.Board) -> None:
        """Opens this line, with the explorer set to that player's games with that colour."""

    def review_games(self, ids: list[int]) -> None:
        """Reviews games of the library in the background."""

    def show_player(self, name: str) -> None:
        """Opens that player's page."""

    def analyse_text(self, text: str) -> None:
        """Opens a game in PGN, or a position."""

    def import_text(self, text: str) -> None:
        """Adds the games in this PGN to the library."""

    def show_engine_options(self, engine: str) -> None:
        """Opens the settings on this engine's form."""

    # Services.

    def change_settings(self, **changes: Any) -> None:
        """They hold for this run even if they cannot be saved."""

    def notify(self, text: str, error: bool = False) -> None:
        """A short message at the window's foot."""

    def set_waiting(self, view: QWidget, waiting: bool) -> None:
        """While a view waits for the person, its page's tab has a badge, seen from other pages."""

    def announce(self, words: str) -> None:
        """For screen readers alone."""

    def report(self, error: BaseException) -> None:
        """Shows a `KnightsError`; any other is logged as well."""

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Runs it until the window closes. If it fails, the window says why."""

    def play_sound(self, name: str) -> None:
        """One of `ui.qt.sounds.SOUNDS`, unless the settings ask for silence."""

    def copy_fen(self) -> None:
        """Of the page in view."""

    def copy_pgn(self) -> None:
        """Of the page in view."""

    def quit(self) -> None:
        """Closes without asking."""


def shell_around(widget: QWidget) -> Shell | None:
    """The window that holds `widget`, once one does."""
    window = widget.window()
    return cast(Shell, window) if hasattr(window, "settings") else None


def settings_around(widget: QWidget) -> Settings:
    """The defaults until a window holds `widget`."""
    shell = shell_around(widget)
    return shell.settings if shell else Settings()

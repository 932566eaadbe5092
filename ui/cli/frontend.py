"""Opens a local game in the window or, on request or without a display, in the terminal."""

import sys
from functools import cache
from typing import TYPE_CHECKING

import click

from knights.strength import FULL_STRENGTH, LEAST_RATING, MOST_RATING
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from knights.text.printable import printable_lines

if TYPE_CHECKING:
    from knights.files.settings import Settings
    from protocols.engines.spec import EngineSpec
    from protocols.hosting.setup import Setup

DEFAULT_LEVEL = 3  # For the builtin engine, whose opponent may be a beginner.

text_option = click.option("--text", is_flag=True, help="Play in the terminal, not in a window.")
rating_option = click.option(
    "--rating",
    type=click.IntRange(LEAST_RATING, MOST_RATING),
    help="The engine's strength, in approximate Elo among engines.",
)


def wants_window(text: bool) -> bool:
    from protocols.system import has_display
    from ui.wording.language import choose_language

    choose_language()
    if not text and not has_display():
        _say_no_display()
    return not text and has_display()


def saved_engine(
    name: str,
    level: int | None = None,
    ponder: bool = False,
    options: dict[str, str] | None = None,
    rating: int | None = None,
) -> "EngineSpec":
    """The engine with the options that were saved for it, and `options` over those."""
    from protocols.engines.handicap import shortfall
    from protocols.engines.saved import engine_from_settings
    from protocols.engines.spec import BUILTIN, known_name

    if level and rating:
        raise UsageError(_("Give either --level or --rating, not both."))
    level = level or (DEFAULT_LEVEL if known_name(name) == BUILTIN else FULL_STRENGTH)
    spec = engine_from_settings(
        _settings(), name, level=level, rating=rating, ponder=ponder, options=options
    )
    if note := shortfall(spec):
        print(note, file=sys.stderr)
    return spec


def chosen_book(book: str | None) -> str:
    """--book, or else the book in the settings, as `Setup.book` takes it."""
    from protocols.engines.openings import find_book

    return find_book(_settings().book if book is None else book)


def open_default_text() -> None:
    """`knights` alone, where there is no display."""

    from protocols.engines.spec import BUILTIN
    from protocols.hosting.setup import Setup
    from ui.wording.language import choose_language

    choose_language()
    _say_no_display()
    open_text(Setup(black=saved_engine(BUILTIN), book=chosen_book(None)), None)


def open_window(setup: "Setup | None", resume: int | None) -> None:
    from ui.qt.app import run_window

    sys.exit(run_window(setup, resume))


def open_text(setup: "Setup | None", resume: int | None) -> None:
    from protocols.system import run
    from ui.text.play import run_text

    sys.exit(run(run_text(setup, resume, _settings())))


@cache
def _settings() -> "Settings":
    """As in the window, a mistake in the file is named, and the game goes ahead on the defaults."""
    from knights.files import settings

    try:
        return settings.load()
    except KnightsError as error:
        print(f"knights: {printable_lines(str(error))}", file=sys.stderr)
        return settings.Settings()


def _say_no_display() -> None:
    print(_("There is no display, so this is the text board. Type help."), file=sys.stderr)

"""Sentences for people pass through gettext here. They are English until `use_language` is called.

Text for a wire, PGN or JSON does not pass through here at all.
"""

import gettext
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

DOMAIN = "knights"
CATALOGUES = Path(__file__).parent / "locale"

_ENGLISH = gettext.NullTranslations()
_chosen = _ENGLISH
_english_only = ContextVar("english_only", default=False)


def use_language(languages: Sequence[str] | None = None) -> None:
    """The first of these that has a catalogue; by default, what `LANGUAGE` or the locale says."""
    global _chosen
    _chosen = gettext.translation(DOMAIN, CATALOGUES, languages, fallback=True)


def language_in_use() -> list[str]:
    """What to give `use_language` in a child process."""
    return [_catalogue().info().get("language", "en")]


@contextmanager
def in_english() -> Iterator[None]:
    """For a server inside a translated program. Tasks and callbacks begun here stay English."""
    token = _english_only.set(True)
    try:
        yield
    finally:
        _english_only.reset(token)


def _(message: str) -> str:
    return _catalogue().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue().ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a short text with several meanings, such as "Draw" or "White"."""
    return _catalogue().pgettext(context, message)


def N_(message: str) -> str:
    """Marks a constant for the catalogue. `_` translates it where it is shown."""
    return message


def _catalogue() -> gettext.NullTranslations:
    return _ENGLISH if _english_only.get() else _chosen

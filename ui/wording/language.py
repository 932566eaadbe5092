"""The languages that Knights speaks, and which of them the user gets."""

import re
from contextlib import suppress

from knights.text.errors import KnightsError
from knights.text.language import use_language
from protocols.system.language import preferred_languages

SYSTEM = "system"
# Each in its own words, so that it can be found from any other.
LANGUAGES = {
    "en": "English",
    "de": "Deutsch (von einem Modell übersetzt)",
    "es": "Español (traducido por un modelo)",
}


def speak(setting: str) -> str:
    """Uses this language from now on, or for `SYSTEM` the best that we have. Returns its code."""
    wanted = preferred_languages() if setting == SYSTEM else [setting]
    codes = (re.split("[-_.@]", name)[0].lower() for name in wanted)
    code = next((code for code in codes if code in LANGUAGES), "en")
    use_language([code])
    return code


def choose_language() -> None:
    """For a command that opens the window or the text board, before it says anything."""
    from knights.files import settings

    setting = SYSTEM
    with suppress(KnightsError):  # Whatever needs the other settings names the mistake.
        setting = settings.load().language
    speak(setting)

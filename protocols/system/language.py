"""Which languages the user has asked their system for."""

import locale
import os
import sys
from pathlib import Path


def preferred_languages() -> list[str]:
    """Best first, as in "de_AT.UTF-8" or "es-419". `LANGUAGE` goes before the system's own."""
    asked = os.environ.get("LANGUAGE", "").split(":")
    return [name for name in (*asked, *_of_the_system()) if name]


def _of_the_system() -> list[str]:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return [name]
    # Windows sets none of those, nor does macOS outside a terminal.
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        import plistlib

        try:
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            return list(plistlib.loads(preferences.read_bytes()).get("AppleLanguages", []))
        except (OSError, ValueError):
            return []
    return []

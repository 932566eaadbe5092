import ctypes
import plistlib
import sys
from types import SimpleNamespace

import chess
import pytest

from knights.files import settings
from knights.text.language import CATALOGUES
from ui.wording.game import side
from ui.wording.language import LANGUAGES, SYSTEM, choose_language, speak


@pytest.fixture(autouse=True)
def no_preference(monkeypatch):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    yield
    speak("en")


@pytest.mark.parametrize(
    ("environment", "setting", "white"),
    [
        ({"LANG": "C.UTF-8"}, SYSTEM, "White"),
        ({"LANG": "de_AT.UTF-8"}, SYSTEM, "Weiß"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C"}, SYSTEM, "White"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "es"}, SYSTEM, "Blancas"),
        ({"LANGUAGE": "ca:es_MX:en"}, SYSTEM, "Blancas"),
        ({"LANGUAGE": "en_GB:de"}, SYSTEM, "White"),
        ({"LANGUAGE": "es"}, "de", "Weiß"),
        ({"LANGUAGE": "es"}, "en", "White"),
    ],
)
def test_the_settings_go_before_language_and_that_before_the_locale(
    environment, setting, white, monkeypatch
):
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    settings.save(language=setting)
    choose_language()
    assert side(chess.WHITE) == white


def test_windows_is_asked_for_its_display_language(monkeypatch):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0807)  # Swiss German
    with monkeypatch.context() as windows:
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        windows.setattr(sys, "platform", "win32")
        assert speak(SYSTEM) == "de"


def test_macos_is_asked_for_its_list_of_languages(monkeypatch, tmp_path):
    path = tmp_path / "Library/Preferences/.GlobalPreferences.plist"
    path.parent.mkdir(parents=True)
    with monkeypatch.context() as macos:
        for variable in ("HOME", "USERPROFILE"):
            macos.setenv(variable, str(tmp_path))
        macos.setattr(sys, "platform", "darwin")
        assert speak(SYSTEM) == "en"
        preferences = {"AppleLanguages": ["gl-ES", "es-419"]}
        path.write_bytes(plistlib.dumps(preferences, fmt=plistlib.FMT_BINARY))
        assert speak(SYSTEM) == "es"


def test_each_catalogue_can_be_chosen_and_saved():
    assert {"en", *(folder.name for folder in CATALOGUES.iterdir())} == LANGUAGES.keys()
    for code in LANGUAGES:
        settings.save(language=code)
        assert settings.load().language == code

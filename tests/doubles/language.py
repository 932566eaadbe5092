"""A test's time in another language."""

from contextlib import contextmanager

from ui.wording.language import speak


@contextmanager
def speaking(language):
    speak(language)
    try:
        yield
    finally:
        speak("en")

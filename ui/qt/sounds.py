"""Sounds, synthesised on first use. Where Qt's multimedia does not load, there is silence."""

import logging
import math
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtCore import QLoggingCategory, QObject, QUrl

from knights.files.folders import cache_folder

RATE = 44_100
VERSION = 1  # of the cached files


class Tone(NamedTuple):
    start: float
    hertz: float
    decay: float  # seconds in which it falls to a third
    loudness: float


def _knock(start: float, hertz: float) -> list[Tone]:
    """Wood on wood: a few partials out of tune with each other, quickly damped."""
    partials = ((1, 0.016, 0.4), (2.3, 0.009, 0.25), (5.1, 0.004, 0.15))
    return [Tone(start, hertz * ratio, decay, loudness) for ratio, decay, loudness in partials]


SOUNDS = {
    "move": _knock(0, 260),
    "capture": _knock(0, 420) + _knock(0.045, 300),
    "check": [*_knock(0, 260), Tone(0.01, 880, 0.05, 0.15)],
    "offer": [Tone(0, 660, 0.07, 0.25), Tone(0.11, 880, 0.09, 0.25)],
    "end": [Tone(0, 523, 0.12, 0.2), Tone(0.1, 659, 0.12, 0.2), Tone(0.2, 784, 0.14, 0.2)],
}


def prepare() -> dict[str, Path]:
    """The slow half, for another thread: loads the library and writes the files."""
    try:
        QLoggingCategory.setFilterRules("qt.multimedia*=false")
        import_module("PyQt6.QtMultimedia")
        return {name: _written(name) for name in SOUNDS}
    except (ImportError, OSError) as error:
        logging.warning("No sound: %s", error)
        return {}


class Sounds(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.asked = False  # Whether loading has begun.
        self.effects: dict[str, Any] = {}

    def load(self, files: dict[str, Path]) -> None:
        for name, path in files.items():
            effect = self.effects[name] = import_module("PyQt6.QtMultimedia").QSoundEffect(self)
            effect.setSource(QUrl.fromLocalFile(str(path)))

    def play(self, name: str) -> None:
        if name in self.effects:
            self.effects[name].play()


def _written(name: str) -> Path:
    import wave

    path = cache_folder() / f"sounds-{VERSION}" / f"{name}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        with wave.open(str(draft), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(_samples(SOUNDS[name]))
        draft.replace(path)
    return path


def _samples(tones: list[Tone]) -> bytes:
    from array import array

    mix = [0.0] * int(RATE * max(tone.start + 6 * tone.decay for tone in tones) + 2)
    for tone in tones:
        first = int(tone.start * RATE)
        for step in range(int(6 * tone.decay * RATE)):
            time = step / RATE
            swing = math.sin(math.tau * tone.hertz * time)
            mix[first + step] += tone.loudness * swing * math.exp(-time / tone.decay)
    return array("h", (int(sample * 32_767) for sample in mix)).tobytes()

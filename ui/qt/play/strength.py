"""An engine and how strongly it plays."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame, QSlider

from knights.strength import RATINGS
from protocols.engines.handicap import reach
from protocols.engines.spec import title_of
from ui.qt.engine_box import EngineBox
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import column, icon_button, label, row, set_tip

_STOPS = (*RATINGS, 0)  # The last is full strength.
STOPS_A_LEVEL = 5


class OpponentFields(QFrame):
    def __init__(self, shell: Shell, engine: str, rating: int) -> None:
        super().__init__()
        self.box = EngineBox(engine)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.strength = label(role="caption", wrap=True)
        self.options = icon_button(
            "settings", tr("Engine options"), lambda: shell.show_engine_options(self.box.engine)
        )
        self._caption = label(role="caption")
        self.slider.setRange(0, len(_STOPS) - 1)
        self.slider.setPageStep(STOPS_A_LEVEL)
        self.slider.setValue(_STOPS.index(min(_STOPS, key=lambda stop: abs(stop - rating))))
        self.slider.setAccessibleName(tr("Strength"))
        set_tip(self.slider, tr("An approximate rating among engines, not among people"))
        picker = row(self.box, self.options)
        picker.setStretch(0, 1)
        slider = column(self.strength, self.slider, spacing=2)
        self.setLayout(column(column(self._caption, picker, spacing=4), slider))
        self.slider.valueChanged.connect(self._say_strength)
        self.box.currentTextChanged.connect(self._say_strength)
        self._say_strength()

    @property
    def rating(self) -> int:
        """0 is full strength."""
        return _STOPS[self.slider.value()]

    def set_caption(self, caption: str) -> None:
        self._caption.setText(caption)
        self.box.setAccessibleName(caption)

    def _say_strength(self) -> None:
        most = reach(self.box.engine)
        words = tr("Rating: about {rating}") if self.rating else tr("Full strength")
        if most and self.rating > most:
            words = tr("Rating: {rating}, but {engine} reaches only about {most}")
        elif most and not self.rating:
            words = tr("Full strength: about {most}")
        engine = title_of(self.box.engine)
        self.strength.setText(words.format(rating=self.rating, engine=engine, most=most))
        self.slider.setAccessibleDescription(self.strength.text())

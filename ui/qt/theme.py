"""The light and dark colours, and their way into Qt's palette and style sheet."""

from pathlib import Path
from string import Template
from typing import NamedTuple, cast

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QColor, QPalette, QStyleHints
from PyQt6.QtWidgets import QApplication

ART = Path(__file__).parent / "art"
SMALLEST_FONT = 10  # points
SCALES = ((2400, 1300, 1.5), (1800, 960, 1.3), (1500, 840, 1.15))  # from this width and height


class Colors(NamedTuple):
    window: str
    card: str
    raised: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    wash: str  # the accent, thinned: behind a selection
    good: str
    good_wash: str
    warning: str
    bad: str
    bad_wash: str
    tray: str  # behind loose pieces: light enough for the black ones


LIGHT = Colors(
    window="#edebe8", card="#ffffff", raised="#f4f2ef", line="#dad6d1",
    text="#2f2d2a", muted="#6b6761", faint="#b3aea7",
    accent="#1c6bba", on_accent="#ffffff", wash="#dbe9f7",
    good="#44761a", good_wash="#dcebc9", warning="#a86400", bad="#bf3030", bad_wash="#f7dcda",
    tray="#d9d3ca",
)  # fmt: skip
DARK = Colors(
    window="#171614", card="#252320", raised="#312e2a", line="#413d38",
    text="#e0ddd8", muted="#a09b93", faint="#625d57",
    accent="#62aaf0", on_accent="#0e1a26", wash="#27394b",
    good="#93c45c", good_wash="#334222", warning="#e5a43c", bad="#f07f76", bad_wash="#502724",
    tray="#8f887e",
)  # fmt: skip

# Light square, dark square, and the last move's mark, which lets them show through.
BOARDS = {
    "walnut": ("#efdab8", "#b48a66", "#69a0c80a"),
    "meadow": ("#ecedd3", "#7b9a62", "#78f0e432"),
    "slate": ("#dfe4e8", "#8ba1b0", "#69a0c80a"),
    "plum": ("#e9dfee", "#9a81b0", "#69dcd23c"),
}


def application() -> QApplication:
    return cast(QApplication, QApplication.instance())


def style_hints() -> QStyleHints:
    return cast(QStyleHints, QApplication.styleHints())


def colors() -> Colors:
    return DARK if application().property("theme") == "dark" else LIGHT


def scale() -> float:
    """How much larger than usual text is at present."""
    return float(application().property("scale") or 1)


def scale_for(window: QSize) -> float:
    """In a few steps, for each change restyles every widget."""
    fitting = (
        each for width, height, each in SCALES if window.expandedTo(QSize(width, height)) == window
    )
    return next(fitting, 1.0)


def apply_theme(theme: str, text_scale: float = 1) -> None:
    """`theme` is "light", "dark" or "system"."""
    app = application()
    if theme == "system":
        theme = "dark" if style_hints().colorScheme() == Qt.ColorScheme.Dark else "light"
    if (app.property("theme"), scale()) == (theme, text_scale):
        return
    font = app.font()
    if app.property("theme") is None:
        app.setProperty("points", max(font.pointSizeF(), SMALLEST_FONT))
    font.setPointSizeF(app.property("points") * text_scale)
    app.setFont(font)
    app.setProperty("theme", theme)
    app.setProperty("scale", text_scale)
    app.setPalette(_palette(colors()))
    if app.styleSheet():
        apply_style_sheet()


def apply_style_sheet() -> None:
    """Once, before the first widget is shown. `apply_theme` keeps it up to date from then on.

    Under a style sheet each change of parent restyles a widget, so building is quicker without.
    """
    app = application()
    app.setStyleSheet(_style_sheet(colors(), app.font().pointSizeF()))


def _palette(shades: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.raised), QColor(shades.window))
    for roles, color in (
        ((role.Base,), shades.card),
        ((role.AlternateBase,), shades.raised),
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), shades.text),
        ((role.PlaceholderText,), shades.muted),
        ((role.Highlight,), shades.wash),
        ((role.Link, role.LinkVisited, role.Accent), shades.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    return palette


def _style_sheet(shades: Colors, points: float) -> str:
    scales = {"small": 0.88, "moves": 1.08, "large": 1.15, "title": 1.6, "clock": 2.4}
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in scales.items()}
    sheet = Template((ART / "window.qss").read_text("utf-8"))
    return sheet.substitute(shades._asdict(), art=ART.as_posix(), **sizes)

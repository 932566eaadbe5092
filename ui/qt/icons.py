"""Line icons on a 24-unit grid, drawn in any colour at any pixel ratio."""

from functools import cache

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from ui.qt.theme import colors

SIZE = 20
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
PATHS = {
    "knight": "M8 18c0-3 3-4 4-7l-5 2-2-2 4-5 1-3 2 2c5 0 7 6 6 13zM6 21h14",
    "library": "M4 4h4v16H4zM8 7h4v13H8zM13.5 7l3.5-1 4 13-3.5 1z",
    "analysis": "M4 4v16h16M8 15l4-5 3 3 5-7",
    "globe": _RING + "M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18",
    "friend": "M6 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M3 20c0-8 12-8 12 0"
    "M16 5c3 1 3 5 0 6M18 15c2 1 3 2 3 5",
    "settings": "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
    "M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
    "first": "M7 6v12M17 6l-6 6 6 6",
    "back": "M15 6l-6 6 6 6",
    "next": "M9 6l6 6-6 6",
    "last": "M17 6v12M7 6l6 6-6 6",
    "flip": "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
    "undo": "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
    "draw": "M4 6l3-2v8M17 5L7 19M15 15c1-3 5-2 4 1l-4 4h5",
    "resign": "M5 21V4c5-3 9 3 14 0v10c-5 3-9-3-14 0",
    "pause": "M8 5v14M16 5v14",
    "resume": "M7 4l12 8-12 8z",
    "adjourn": "M6 3h12v18l-6-5-6 5z",
    "hint": "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
    "plus": "M12 5v14M5 12h14",
    "close": "M6 6l12 12M18 6L6 18",
    "check": "M5 13l4 4L19 7",
    "more": "M5 11.5v1M12 11.5v1M19 11.5v1",
    "import": "M12 4v11M7 11l5 5 5-5M4 20h16",
    "export": "M12 16V5M7 9l5-5 5 5M4 20h16",
    "copy": "M9 9h11v11H9zM5 15H4V4h11v1",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    "console": "M3 5h18v14H3zM7 10l3 2-3 2M13 15h4",
    "edit": "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
    "trophy": "M7 4h10v5a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 4 5M17 6h3c0 3-1 5-4 5M12 14v6M8 20h8",
    "target": _RING + "M7.5 12a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M12 11.8v.4",
    "help": _RING + "M9.5 9.5c0-3.3 5-3.3 5 0c0 2-2.5 2-2.5 4M12 16.8v.4",
    "folder": "M3 6h6l2 2h10v11H3z",
    "hand": "M6 3l13 9-6 1-3 7z",
}


def icon(name: str, color: str, checked: str, size: int, ratio: float, gap: int) -> QIcon:
    """In `color`; faint while disabled, and in the colour `checked` while it is."""
    drawn = QIcon(_pixmap(name, color, size, ratio, gap))
    drawn.addPixmap(_pixmap(name, colors().faint, size, ratio, gap), QIcon.Mode.Disabled)
    drawn.addPixmap(_pixmap(name, checked, size, ratio, gap), QIcon.Mode.Normal, QIcon.State.On)
    return drawn


@cache
def _pixmap(name: str, color: str, size: int, ratio: float, gap: int) -> QPixmap:
    """`gap` is room on the right, which Qt does not leave between an icon and its text."""
    outline = _outline(name, size, ratio)
    image = outline.copy(outline.rect().adjusted(0, 0, round(gap * ratio), 0))
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(color))
    return QPixmap.fromImage(image).copy()  # As in `render_svg`.


@cache
def _outline(name: str, size: int, ratio: float) -> QImage:
    """Tinting one drawing is quicker than drawing each colour, and start-up needs dozens."""
    path = (
        f'<path d="{PATHS[name]}" fill="none" stroke="black" stroke-width="1.8" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )
    return render_svg(path, 24, size, ratio).toImage()


def render_svg(body: str, grid: int, size: float, ratio: float) -> QPixmap:
    """A square drawing of `grid` units, `size` logical pixels wide."""
    pixmap = blank_pixmap(size, ratio)
    pixmap.setDevicePixelRatio(1)
    with QPainter(pixmap) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 {grid} {grid}">{body}</svg>'.encode()).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap.copy()  # What has been painted on keeps its paint engine, which is 25 KB.


def blank_pixmap(size: float, ratio: float) -> QPixmap:
    pixels = max(1, round(size * ratio))
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap

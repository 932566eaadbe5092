import pytest

from tests.doubles.window import running_loop, shown_window


@pytest.fixture
def loop(qapp):
    """asyncio's loop inside Qt's, so that `qtbot.waitUntil` drives both."""
    with running_loop(qapp) as running:
        yield running


@pytest.fixture
def window(loop, qtbot):
    """The window, with no page open yet: `window.open_page(name)` returns one."""
    with shown_window() as shown:
        yield shown

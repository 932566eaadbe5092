"""A colon parts minutes from seconds, or PGN's stages."""

import pytest

from knights.game.timecontrol import MINUTES, SECONDS, TimeControl
from knights.text.errors import UsageError


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("40/7200:3600", "40/7200, 3600"),
        ("40/7200:20/3600:900+30", "40/7200, 20/3600, 900+30"),
        ("40/5400+30:1800+30", "40/5400+30, 1800+30"),
        ("40/60+1:30", "40/60+1, 30"),
        ("40/60:20/30", "40/60, 20/30"),
        ("40/2:30+1", "40/150+1"),
        ("40/15:00", "40/900"),
        ("40/90:00, 10:30", "40/5400, 630"),
        ("10:30", "630"),
        ("0:90", "90"),
    ],
)
def test_a_colon_is_read_as_it_was_meant(text, meaning):
    assert TimeControl.parse(text, SECONDS).notation(SECONDS) == meaning


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("40/90:30", SECONDS, "two stages, or minutes from seconds"),
        ("40/7200:3600", MINUTES, "stages are in seconds"),
        ("7200:3600", SECONDS, "below 60"),
    ],
)
def test_a_colon_in_doubt_is_refused_with_the_cause(text, unit, cause):
    with pytest.raises(UsageError, match=cause):
        TimeControl.parse(text, unit)

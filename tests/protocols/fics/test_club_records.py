import json

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from knights.lobby import news
from protocols.fics.wire.extensions import ClubRecord
from protocols.fics.wire.read import read_line
from protocols.fics.wire.write import write_line
from tests.doubles.fics import Desk

VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
TAGS = [kind.__struct_config__.tag for kind in news.AnyNews.__args__]


def test_a_record_crosses_an_ascii_line_whole():
    record = ClubRecord(news.MemberNews("Zoe", 'Zoë "李"'))
    assert write_line(record).isascii() and read_line(write_line(record)) == record


@seed(1)
@settings(max_examples=200, deadline=None)
@given(st.sampled_from(TAGS), st.lists(VALUES | st.lists(VALUES, max_size=3), max_size=14))
def test_no_record_breaks_the_session_or_reaches_the_console(tag, fields):
    desk = Desk(pendinfo=False)
    desk.hear(
        '<kn> ["club",""]', f"<kn> {json.dumps([tag, *fields])}", '<kn> ["member","Al","A l"]'
    )
    assert desk.session.name_of("Al") == "A l" and not desk.lines


def test_a_record_with_a_clock_that_cannot_be_read_is_passed_over():
    desk = Desk(pendinfo=False)
    desk.hear('<kn> ["club",""]')
    for number, clock in enumerate(["300+3", "hourglass"]):
        game = news.GameNews(number, "Al", None, "Bo", None, clock, "standard", False)
        desk.hear(write_line(ClubRecord(game)))
    assert [game.clock for game in desk.session.club.all(news.GameNews)] == ["300+3"]


def test_the_variants_that_an_engine_switches_off_are_not_shown():
    desk = Desk()
    desk.hear("atomic unset.", "king-of-the-hill unset.")
    assert not desk.lines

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

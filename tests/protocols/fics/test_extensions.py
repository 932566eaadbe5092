import pytest

from protocols.fics.wire.extensions import (
    PlayerBack,
    PlayerDropped,
    RejoinCode,
    RoomEvent,
    RoomNotice,
)
from protocols.fics.wire.read import read_line

LINES = {
    "Your rejoin code is k3-9xQ. Type it as the password to come back as Ann.": RejoinCode(
        "Ann", "k3-9xQ"
    ),
    "Game 7: Ann has lost the connection, and has 60 seconds to come back.": PlayerDropped(
        7, "Ann", 60
    ),
    "Game 7: Ann is back.": PlayerBack(7, "Ann"),
    "Room our den: Ann has joined.": RoomNotice("our den", RoomEvent.JOINED, ("Ann",)),
    'Room den: It is occupied by Ann and Bob. Type "watch den" to watch.': RoomNotice(
        "den", RoomEvent.OCCUPIED, ("Ann", "Bob")
    ),
    "Room den: It is empty, and has closed.": RoomNotice("den", RoomEvent.CLOSED),
}


@pytest.mark.parametrize(("line", "message"), LINES.items())
def test_the_lines_of_our_own_server_are_read(line, message):
    assert read_line(line) == message


def test_a_rejoin_code_stays_out_of_logs():
    assert "k3" not in repr(RejoinCode("Ann", "k3"))

import pytest

from knights.text.errors import KnightsError
from protocols.server.room import Invitation


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("192.0.2.7:5050/den", "192.0.2.7:5050/den"),
        (" “club.example:23/Friday  night”.\n", "club.example:23/Friday night"),
        ("club.example", "club.example:5000/friends"),
        ("[::1]:5000/", "[::1]:5000/friends"),
        ("club/#club?KEY=K7MW2QHX3DFEK7MW2QHX.", "club:5000/#club?key=k7mw2qhx3dfek7mw2qhx"),
    ],
)
def test_an_invitation_is_read_as_people_paste_it(text, written):
    assert str(Invitation.parse(text)) == written


@pytest.mark.parametrize(
    "text",
    [
        "",
        "two words",
        "host:port",
        "host/den\nresign",
        "host/a;b",
        "host/den?key=k7mw",
        "host/den?",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(KnightsError):
        Invitation.parse(text)

import pytest

from knights.text.errors import UsageError
from tests.doubles.fics import Desk


@pytest.mark.parametrize("line", ["quit", "QUI", "$quit now", "exit", "leave"])
def test_a_typed_command_that_may_lose_the_game_is_sent_only_twice_in_a_row(line):
    desk = Desk()
    desk.begin()
    for between in ("who", line):
        with pytest.raises(UsageError, match="may count this game as lost"):
            desk.session.command(line)
        assert line not in desk.sent
        desk.session.command(between)
    assert desk.sent[-1] == line


def test_between_games_it_goes_at_once():
    desk = Desk()
    desk.session.command("quit")
    assert desk.sent[-1] == "quit"

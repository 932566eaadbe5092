from datetime import datetime

import pytest
from chess import BLACK, WHITE

from protocols.fics.wire.listing import HistoryRow
from protocols.fics.wire.messages import ServerTime, Text
from protocols.fics.wire.read import read_line
from tests.doubles.fics import Desk

THEN = datetime(2026, 12, 6, 5, 50)
ROW = "66: - 1735 B    0 GuestHKZX     [ bu  3   0] B23 Res Sun Dec  6, 05:50 EST 2026"


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        (ROW, HistoryRow(66, BLACK, "GuestHKZX", THEN)),
        (
            " 0: =    0 W    0 Bob           [ bu  5   0] --- Agr Sun Dec  6 05:50:31 2026",
            HistoryRow(0, WHITE, "Bob", THEN),
        ),
        ("Local time     - Sun Dec  6, 05:50 EURCST 2026", ServerTime(THEN, local=True)),
        ("Server time    - Sun Dec  6,  5:50 ??? 2026", ServerTime(THEN, local=False)),
        ("Server time - Sun Dec 32, 05:50 UTC 2026", None),
    ],
)
def test_dates_are_read_in_each_dialect(line, meaning):
    assert read_line(line) == (meaning or Text(line))


def test_a_history_is_shown_only_to_one_who_asks_for_it():
    desk = Desk()
    desk.hear("History for Ann:", ROW)
    desk.session.command("history")
    desk.hear("History for Ann:", ROW)
    assert desk.lines == ["History for Ann:", ROW]

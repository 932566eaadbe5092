import csv
import io

import pytest

from knights.lobby.export import standings_csv, standings_page
from knights.lobby.news import StandingNews


def standing(name):
    return StandingNews("Cup", "Handle", name, 1, 2.5, 2, 1, 0, 3.25, False)


@pytest.mark.parametrize(
    ("name", "cell"),
    [("Zoë", "Zoë"), ("Anna, B", "Anna, B"), ("=1+1", "'=1+1"), ("-2", "'-2"), ("007", "'007"),
     ("@SUM(A)", "'@SUM(A)"), ("May 5", "'May 5"), ("TRUE", "'TRUE")],
)  # fmt: skip
def test_a_name_stays_text_in_a_spreadsheet(name, cell):
    text = standings_csv("Cup", [standing(name)]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1] == ["1", cell, "2.5", "2", "1", "0", "3.25", "0"]


def test_a_name_stays_text_on_the_page():
    page = standings_page("<i>", [standing("<script>Zoë")]).decode()
    assert "&lt;script&gt;Zoë" in page and "<script>" not in page and "<i>" not in page

import json
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from knights.pgn.write import game_text
from knights.store import Store
from knights.store.backlog import Backlog
from knights.text.errors import KnightsError
from tests.doubles.library import numbered
from tests.doubles.stores import locked
from ui.cli.commands import root

GAMES = [
    ("Leko, Peter", 2700, "Ann", 2100, "2001.03.09", "1-0", "e4 c5 Nf3"),
    ("Bo", 1500, "Leko, Peter", 2650, "1999.??.??", "0-1", "e4 c5 c3"),
    ("Ann", "", "Bo", 1500, "????.??.??", "1/2-1/2", "d4 d5"),
]


def knights(*arguments, given=None):
    return CliRunner().invoke(root, arguments, given, catch_exceptions=False)


def found(*arguments):
    return [
        game["id"] for game in json.loads(knights("games", "list", "--json", *arguments).stdout)
    ]


@pytest.fixture
def games():
    names = ("White", "WhiteElo", "Black", "BlackElo", "Date", "Result")
    texts = [
        game_text(dict(zip(names, map(str, tags), strict=True)), moves.split())
        for *tags, moves in GAMES
    ]
    knights("games", "import", "--quick", "-", given="".join(texts))
    knights("games", "import", "--quick", "--collection", "Club", "-", given=texts[1])


def test_it_prints_json(games):
    answer = json.loads(knights("explore", "1.e4 c5", "--json").stdout)
    assert (answer["games"], answer["ids"]) == (2, [2, 1])
    assert answer["moves"][0] == {
        "move": "g1f3", "san": "Nf3", "games": 1, "white": 1, "draws": 0, "black": 0,
        "rating": 2700,
    }  # fmt: skip


def test_it_prints_a_players_moves_and_games(games):
    fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"
    text = knights("explore", "--fen", fen, "--player", "leko", "--color", "black").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert (lines[0], lines[3]) == ("1 game · Leko, Peter", "c5 1 0 0 1 100% 2650")
    assert lines[-1] == "2 1999 Bo Leko, Peter 0-1 2"
    assert knights("explore", "--player", "Lek").stdout == "No player is called Lek.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["explore", "e5"], "not legal here"),
        (["explore", "--color", "white"], "needs --player"),
        (["explore", "--collection", "Clubs"], "there is no collection 'Clubs'"),
        (["games", "list", "--since", "March"], "is not a date"),
        (["games", "import", "--collection", " ", "-"], "needs a name"),
    ],
)
def test_a_mistake_is_named(games, arguments, cause):
    with pytest.raises(KnightsError, match=cause):
        knights(*arguments)


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["--search", "Leko Sicilian"], [1, 2]),
        (["--player", "peter leko", "--color", "black"], [2]),
        (["--min-elo", "2000"], [1]),
        (["--max-elo", "2660"], [2]),
        (["--since", "2001-3"], [1]),
        (["--until", "2001"], [1, 2]),
        (["--result", "1/2-1/2"], [3]),
        (["--opening", "b20-b99"], [1, 2]),
        (["--opening", "D"], [3]),
        (["--opening", "alapin"], [2]),
        (["--opening", "leko"], []),
        (["--collection", "club"], [2]),
    ],
)
def test_filters(games, arguments, ids):
    assert found(*arguments) == ids


def test_collections_are_changed_listed_and_exported(games):
    knights("games", "collect", "CLUB", "1", "3")
    knights("games", "collect", "--remove", "club", "2")
    assert knights("games", "collections").stdout.split() == ["2", "Club"]
    assert knights("games", "export", "--collection", "Club").stdout.count("[Event ") == 2


def test_a_locked_store_still_answers(games):
    with closing(Store()) as store, locked(store.path):
        assert json.loads(knights("explore", "--json").stdout)["games"] == 3


def test_indexing_goes_on_after_a_kill():
    knights("games", "import", "--quick", "-", given=numbered(450))
    killed = """
import os
from knights.library.indexer import index_games, Library
from knights.store import Store
store = Store()
batches = index_games(Library(store))
next(batches)
store.database.set_trace_callback(lambda sql: sql.startswith("DELETE FROM backlog") and os._exit(9))
next(batches)
"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    with closing(Store()) as store:
        assert Backlog(store).size() == 200
        assert json.loads(knights("explore", "e4", "--json").stdout)["moves"][0]["games"] == 450
        assert Backlog(store).size() == 0
    knights("games", "index", "--rebuild")
    assert json.loads(knights("explore", "--json").stdout)["games"] == 450


def test_an_export_by_opening_works_off_a_long_backlog_first():
    many = "".join(game_text({"Round": str(number)}, ["e4", "c5"]) for number in range(2_001))
    knights("games", "import", "--quick", "-", given=many)
    assert knights("games", "export", "--opening", "sicilian").stdout.count("[Event ") == 2_001

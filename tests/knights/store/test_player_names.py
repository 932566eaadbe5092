import chess
import pytest

from knights.library.explorer import Explorer, Scope
from knights.library.indexer import catch_up
from knights.library.library import Library
from knights.store import Store
from knights.store.listing import Query
from knights.store.names import names_meant
from tests.doubles.library import take_in

NAMES = [
    "Leko, Peter",
    "Leko,P",
    "Leko,A",
    "Svidler, Peter",
    "Polgar, Judit",
    "Polgar,Ju",
    "Polgar, Sofia",
    "Polgar, Susan",
    "Polgar,S",
    "Wang, Yu",
    "Wang, Yue",
    "Botvinnik, M. M.",
    "Mikhail Botvinnik",
]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Leko, Peter", "Leko, Peter; Leko,P"),
        ("péter lékó", "Leko, Peter; Leko,P"),
        ("Leko, P.", "Leko, Peter; Leko,P"),
        ("Leko", "Leko, Peter; Leko,A; Leko,P"),
        ("Leko, Anna", "Leko,A"),
        ("Leko, Paul", ""),
        ("Judit Polgar", "Polgar, Judit; Polgar,Ju"),
        ("Polgar, Sofia", "Polgar, Sofia"),
        ("Sofia Polgar", "Polgar, Sofia"),
        ("Polgar,S", "Polgar,S"),
        ("Wang, Yue", "Wang, Yue"),
        ("Botvinnik, Mikhail", "Botvinnik, M. M.; Mikhail Botvinnik"),
    ],
)
def test_a_shortened_name_is_found_unless_it_fits_somebody_else(typed, meant):
    library = Library(Store(durable=False))
    take_in(library, "".join(f'[White "{name}"]\n\n1. e4 1-0\n\n' for name in NAMES))
    catch_up(library)
    listed = library.describe(library.find(Query(player=typed)))
    assert "; ".join(sorted(game.white for game in listed)) == meant
    explored = Explorer(library).explore(chess.Board(), Scope(player=typed), 0)
    assert "; ".join(explored.players) == meant
    library.store.close()


def test_a_rare_misspelling_is_not_somebody_else():
    games = {"Karpov, Anatoly": 400, "Karpov, Anantoly": 1, "Karpov,Ana": 100}
    assert names_meant("Anatoly Karpov", games) == ["Karpov, Anatoly", "Karpov,Ana"]

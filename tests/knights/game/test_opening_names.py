import chess
from ocn import Catalog

from knights.game.opening_names import DEEPEST, names, opening_name

NAJDORF = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"


def after(line):
    board = chess.Board()
    for san in line.split():
        board.push_san(san)
    return board


def test_a_name_holds_through_transposition_and_beyond_the_book():
    assert "Najdorf" in opening_name(after(NAJDORF))
    assert opening_name(after("Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6")) == opening_name(
        after(NAJDORF)
    )
    assert opening_name(after(NAJDORF + " Ke2 Kd7")) == opening_name(after(NAJDORF))


def test_the_start_and_other_positions_have_no_name():
    assert opening_name(chess.Board()) == ""
    assert opening_name(chess.Board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")) == ""


def test_every_line_of_the_catalogue_is_within_reach():
    catalog = Catalog.load()
    assert max(len(row.moves_uci) for row in catalog) <= DEEPEST
    for epd, name in names().items():
        assert name in [row.canonical_name for row in catalog.by_fen_key(epd)]
    assert len(names()) > 5000

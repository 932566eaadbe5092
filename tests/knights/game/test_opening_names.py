import chess
import chess.variant

from knights.game.opening_names import DEEPEST, named_lines, opening_at, opening_of

NAJDORF = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"


def after(line, kind=chess.Board):
    board = kind()
    for san in line.split():
        board.push_san(san)
    return board


def test_names_are_lichess_s_with_their_eco_codes():
    assert str(opening_of(after(NAJDORF))) == "B90 Sicilian Defense: Najdorf Variation"
    assert str(opening_of(after("Nf3 Na6 e4"))) == "A04 Zukertort Opening"


def test_a_name_holds_through_transposition_and_beyond_the_book():
    najdorf = opening_of(after(NAJDORF))
    assert opening_of(after("Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6")) == najdorf
    assert opening_of(after(NAJDORF + " Ke2 Kd7")) == najdorf
    assert opening_at(after(NAJDORF + " Ke2 Kd7")) is None


def test_the_start_other_positions_and_variants_have_no_name():
    assert opening_of(chess.Board()) is None
    assert opening_of(chess.Board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")) is None
    assert opening_of(after("e4 c5", chess.variant.AtomicBoard)) is None


def test_every_line_is_within_reach_and_has_its_name():
    lines = list(named_lines())
    assert len(lines) > 3000
    assert max(len(line.moves.split()) for line in lines) <= DEEPEST
    assert all(opening_at(chess.Board(line.epd)).name == line.opening.name for line in lines)

import random
import struct

import pytest

from knights.game.variant import VARIANTS
from knights.match.book import Book
from knights.match.cutechess.flags import read_flags
from knights.match.fixture import EndKind
from knights.pgn.replay import mainline
from knights.pgn.split import read_games
from knights.pgn.write import game_text
from knights.text.errors import KnightsError
from tests.doubles.matches import Spectator, instant, play, setup_for

OTHERS = [variant for variant in VARIANTS if not variant.orthodox]
each_variant = pytest.mark.parametrize("variant", OTHERS, ids=lambda variant: variant.name)
FORFEITS = {EndKind.CRASH, EndKind.STALL, EndKind.ILLEGAL_MOVE, EndKind.FALSE_CLAIM}


def opening(variant, plies=12):
    """Captures first, so that pockets fill and pieces explode."""
    for number in range(100):
        board, chance, sans = variant.board(), random.Random(number), []
        while len(sans) < plies and not board.is_game_over():
            moves = list(board.generate_legal_captures()) or list(board.legal_moves)
            sans.append(board.san_and_push(chance.choice(moves)))
        if not board.is_game_over():
            return board, sans
    raise AssertionError


@each_variant
def test_a_match_is_played_from_an_epd_book_and_its_pgn_replays(tmp_path, variant):
    start, seen = opening(variant)[0], Spectator()
    (book := tmp_path / "b.epd").write_text(f"{start.fen()}\n")
    pgn = tmp_path / "m.pgn"
    settings = {"variant": variant.name, "depth": 1, "max_moves": 12, "games": 1}
    play("builtin", "builtin", openings=book, pgn=pgn, display=seen, **settings)
    (outcome,), (game,) = seen.outcomes, read_games(pgn)
    assert outcome.played.kind not in FORFEITS and not seen.notices
    assert game.tags["FEN"] == start.fen() and mainline(game).fen() == outcome.final_fen


@each_variant
def test_books_of_both_kinds_hold_under_cutechess_too(tmp_path, variant):
    start, sans = opening(variant)
    (tmp_path / "b.pgn").write_text(game_text({}, sans))
    (tmp_path / "b.epd").write_text(f"{start.fen()}\n{start.epd()}\n")
    flags = f"-engine cmd=a -engine cmd=b -each proto=uci tc=1 -variant {variant.xboard} -openings"
    by_moves, by_epd = (
        Book(read_flags([*flags.split(), f"file={tmp_path / name}"])[0])
        for name in ("b.pgn", "b.epd")
    )
    assert by_moves[0].moves == tuple(move.uci() for move in start.move_stack)
    assert by_epd[0] == by_epd[1] and variant.board(by_epd[0].fen).epd() == start.epd()


@each_variant
def test_an_sprt_without_a_book_gets_openings_that_can_be_played(variant):
    book = Book(setup_for(variant=variant.name, sprt=[0, 5], seed=1), games=2)
    assert len({book[index] for index in range(20)}) == 20


def test_what_does_not_hold_for_a_variant_is_refused_before_game_one(tmp_path):
    seen = Spectator()
    with pytest.raises(KnightsError, match="b does not play Atomic"):
        play("builtin", instant(tmp_path, 1), variant="atomic", display=seen)
    assert not seen.outcomes
    with pytest.raises(KnightsError, match="Syzygy tablebases do not hold for Horde"):
        setup_for(variant="horde", syzygy=tmp_path)
    (tmp_path / "b.bin").write_bytes(struct.pack(">QHHI", 0x463B96181691FC9C, 0x031C, 1, 0))
    with pytest.raises(KnightsError, match="Polyglot book does not hold for Atomic"):
        Book(setup_for(variant="atomic", openings=tmp_path / "b.bin"))
    (tmp_path / "b.pgn").write_text(game_text({"Variant": "Crazyhouse"}, ["e4"]))
    with pytest.raises(KnightsError, match="needs --variant crazyhouse"):
        Book(setup_for(variant="atomic", openings=tmp_path / "b.pgn"))

import bz2
import gzip
import struct

import chess
import chess.polyglot
import pytest

from benchmarks.match_speed import book_lines
from knights.match.book import FEWEST_CHECKED, Book, Opening
from knights.text.errors import KnightsError
from tests.doubles.matches import setup_for

E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
D4 = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -"
SHUFFLED = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"


@pytest.fixture
def read(tmp_path):
    def read(content, count=2, total=None, name="my bóok.txt", **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        book = Book(setup_for(openings=path, **settings), total)
        read.skipped = book.skipped
        return [book[index] for index in range(count)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"{E4}\n{D4}",
        f"{E4} 0 1\r\n{D4} 0 1\r\n\r\n",
        f'{E4} id "king"; bm e5;\n{D4} c0 "queen";\n',
        f"\ufeffMy openings\n\n# first\n  {E4}\t\n; second\n{D4}\n",
        f"{E4}\r\n{D4}\r\n".encode("utf-16"),
        f'{E4} id "Réti";\n{D4}\n'.encode("cp1252"),
        f"{E4}\n{E4} 0 1\n{D4}\n",
    ],
)
def test_positions_are_read_as_people_save_them(read, content):
    first, second = Opening(f"{E4} 0 1"), Opening(f"{D4} 0 1")
    assert read(content, 3) == [first, second, first]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_a_compressed_book_is_read(read, pack):
    assert read(pack(f"{E4}\n{D4}\n".encode())) == [Opening(f"{E4} 0 1"), Opening(f"{D4} 0 1")]
    assert read(pack("1. e4 {Защита} e5 *\n".encode("cp1251")), 1)[0].moves == ("e2e4", "e7e5")


@pytest.mark.parametrize("entry", [f"{E4}\n", "1. e4 e5 *\n\n"])
def test_the_size_limit_holds_for_a_book_once_unpacked(read, monkeypatch, entry):
    monkeypatch.setattr("knights.match.book.MAX_BOOK_BYTES", 1000)
    with pytest.raises(KnightsError, match="larger than the limit"):
        read(gzip.compress(entry.encode() * 500))


@pytest.mark.parametrize("form", ["{}", '[FEN "{}"]\n\n*\n'])
def test_a_stale_castling_flag_is_dropped(read, form):
    fen = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKBR1 w {} - 0 1"
    assert read(form.format(fen.format("KQkq")), 1) == [Opening(fen.format("Qkq"))]


def test_openings_that_an_engine_cannot_be_told_are_left_out_with_one_notice(tmp_path):
    (tmp_path / "book").write_text(f"{E4}\n{D4}\n{E4.replace('KQkq', '-')}\n")
    book = Book(setup_for(openings=tmp_path / "book"))
    book.leave_out(lambda board: "No e4" if board.piece_at(chess.E4) else None)
    assert book[0] == book[1] == Opening(f"{D4} 0 1")
    assert book.skipped == ["No e4. Every such opening is left out."]
    with pytest.raises(KnightsError, match="left out"):
        book.leave_out(lambda board: "None will do")


def test_pgn_lines_are_cut_to_length(read):
    text = f'[Event "?"]\n\n1. e4 {{best}} e5 (1... c5) 2. Nf3 *\n\n[FEN "{D4} 0 1"]\n\n1... d5 *\n'
    assert read(text, plies=2) == [Opening(moves=("e2e4", "e7e5")), Opening(f"{D4} 0 1", ("d7d5",))]


def test_a_polyglot_book_gives_each_line_before_any_again(read):
    lines = [("e2e4", "e7e5"), ("e2e4", "c7c5"), ("d2d4",)]
    entries = set()
    for line in lines:
        board = chess.Board()
        for move in map(chess.Move.from_uci, line):
            weight = 1000 if move.uci() == "e7e5" else 1
            code = move.from_square << 6 | move.to_square
            entries.add(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), code, weight, 0))
            board.push(move)
    openings = read(b"".join(sorted(entries)), 6)
    assert sorted(opening.moves for opening in openings[:3]) == sorted(lines)
    assert openings[3:] == openings[:3]


def test_a_seed_fixes_the_order_and_start_skips_into_it(read):
    text = "".join(book_lines(30))
    order = read(text, 30, seed=5)
    assert order == read(text, 30, seed=5) != read(text, 30, seed=6)
    assert order != read(text, 30) and set(order) == set(read(text, 30))
    assert read(text, 30, seed=5, start=11) == order[10:] + order[:10]


def test_chess960_without_a_book_uses_every_start():
    book = Book(setup_for(chess960=True, seed=1))
    assert len({book[index] for index in range(960)}) == 960


def test_an_sprt_without_a_book_still_varies_its_games():
    book = Book(setup_for(sprt=[0, 5], seed=1), games=2)
    assert len({book[index] for index in range(200)}) == 200
    assert Book(setup_for())[1] == Opening()


def test_a_chess960_book_keeps_its_castling_rights(read):
    assert read(SHUFFLED, 1, chess960=True) == [Opening(SHUFFLED)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no openings"),
        (f"{E4}\nrnbqkbnr/pppppppp/8 w\n", "line 2: not a FEN"),
        (f"{E4}\n8/8/8/8/8/8/8/K7 w - -\n", "line 2: .*not legal"),
        ("1. e4 e5 2. Ke3 *\n", "line 1: 2. Ke3 is not a legal move"),
        ("1. f3 e5 2. g4 Qh4# 0-1\n", "already over"),
        ("1. e4 -- 2. d4 *\n", "null move"),
        (SHUFFLED, "needs --variant chess960"),
        (b"PK\x03\x04\x00\x00\x00\x00", "damaged|archive"),
    ],
)
def test_a_mistake_in_a_book_is_named(read, content, cause):
    with pytest.raises(KnightsError, match=cause):
        read(content)


def test_a_bad_opening_met_during_play_is_left_out(read):
    lines = book_lines(FEWEST_CHECKED + 1)
    text = "".join([*lines[:-1], "8/8/8/8/8/8/8/K7 w - -\n", lines[-1]])
    assert read(text, FEWEST_CHECKED + 1, total=2)[-1] == Opening(lines[-1].strip())
    assert f"line {FEWEST_CHECKED + 1}" in read.skipped[0]


def test_a_book_s_names_may_mix_encodings(read):
    content = b'[White "M\xc3\xbcller"]\n\n1. e4 *\n\n[White "M\xfcller"]\n\n1. d4 *\n'
    assert read(content)[1].moves == ("d2d4",)


def test_a_packed_book_is_measured_whole_before_it_is_read(read, monkeypatch):
    monkeypatch.setattr("knights.match.book.MAX_BOOK_BYTES", 1000)
    with pytest.raises(KnightsError, match="larger than the limit"):
        read(gzip.compress(b'[Event "A long name"]\n\n1. e4 *\n\n' * 50))

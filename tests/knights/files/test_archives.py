import io
import random
import tracemalloc
import zipfile

import pytest
from xopen import xopen

from knights.files.archives import ArchiveError
from knights.files.textfile import TextFile, read_lines
from knights.pgn.source import stream_games_or_positions
from knights.pgn.split import read_games
from tests.doubles.system import needs_detector

CHANCE = random.Random(1)
GAMES = [f'[White "Zoë"]\n\n1. e4 {{{CHANCE.randbytes(400).hex()}}} e5 1-0\n\n' for _ in range(600)]
TEXT = "".join(GAMES)
KINDS = ["gz", "bz2", "xz", "zst", "zip"]


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def pack(kind, text):
    if kind == "zip":
        return zipped({"a.pgn": "", "b.pgn": text})
    packed = io.BytesIO()
    with xopen(packed, "wb", format=kind, threads=0, compresslevel=1) as file:
        file.write(text.encode())
    return packed.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_an_archive_is_known_by_its_content_in_a_file_or_a_pipe(tmp_path, kind):
    path = tmp_path / "download"
    path.write_bytes(pack(kind, TEXT))
    assert list(read_lines(path)) == TEXT.splitlines()
    assert len(list(stream_games_or_positions(TextFile(Pipe(path.read_bytes()), "-")))) == 600


def test_a_file_that_a_browser_has_unpacked_is_read_whatever_its_name(tmp_path):
    path = tmp_path / "games.pgn.gz"
    path.write_text("1. e4 *")
    assert len(list(read_games(path))) == 1


@needs_detector
def test_each_chess_file_in_a_zip_is_read_in_its_own_encoding():
    files = {
        "readme.txt": "1. a4 is bad",
        "__MACOSX/._a.pgn": bytes(range(9)) * 9,
        "a.pgn": '[White "Иванов, Пётр"] 1. e4'.encode("cp1251"),
        "more/B.PGN": '[White "Zoë"] 1. d4',
    }
    file = TextFile(io.BytesIO(zipped(files)), "x.zip")
    assert [(game.source, game.tags["White"]) for game in stream_games_or_positions(file)] == [
        ("x.zip/a.pgn", "Иванов, Пётр"),
        ("x.zip/more/B.PGN", "Zoë"),
    ]
    assert file.encoding == "windows-1251, UTF-8"


@pytest.mark.parametrize("kind", KINDS)
def test_a_download_that_broke_off_gives_its_whole_games_and_says_so(tmp_path, kind):
    path, games = tmp_path / "cut", []
    packed = pack(kind, TEXT)
    path.write_bytes(packed[: len(packed) * 3 // 4])
    with pytest.raises(ArchiveError, match="cut short or damaged"):
        games.extend(read_games(path))
    assert 290 < len(games) < 600
    assert all(game.movetext.endswith("e5 1-0") for game in games)


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zip"])
@needs_detector
def test_damage_inside_an_archive_is_named(tmp_path, kind):
    path, packed = tmp_path / "damaged", pack(kind, TEXT)
    path.write_bytes(packed[:-5000] + bytes(100) + packed[-4900:])
    with pytest.raises(ArchiveError, match="cut short or damaged"):
        list(read_games(path))


def test_a_zip_of_bzip2_is_unpacked_piece_by_piece(tmp_path):
    path = tmp_path / "games.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.pgn", '[White "Zoe"]\n' + " " * 2**24)
    lines = read_lines(path)
    tracemalloc.start()
    try:
        assert next(lines) == '[White "Zoe"]'
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()

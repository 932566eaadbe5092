import gzip

import pytest

from knights.files.textfile import read_lines, read_text
from knights.text.errors import KnightsError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["é\n", "Van Nüss ½ “x”\nFrançois\n", ""])
def test_files_read_alike_however_they_were_saved(tmp_path, encoding, newline, text):
    path = tmp_path / "my gämes.txt"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_file_keeps_its_lines_and_a_late_accent(tmp_path, encoding):
    lines = [f"line {number}" for number in range(60_000)] + ["Müller"] * 40_000
    path = tmp_path / "large.txt"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert list(read_lines(path)) == lines


def test_an_archive_is_refused_with_advice(tmp_path):
    path = tmp_path / "games.pgn.gz"
    path.write_bytes(gzip.compress(b"1. e4 e5 *", mtime=0))
    with pytest.raises(KnightsError, match="unpack it"):
        read_text(path)


def test_oversized_files_and_lines_are_refused(tmp_path):
    path = tmp_path / "large.txt"
    path.write_text("x" * 600_000)
    with pytest.raises(KnightsError, match="limit is 1,000 bytes"):
        read_text(path, limit=1000)
    with pytest.raises(KnightsError, match="has a line of over"):
        list(read_lines(path))


@pytest.mark.parametrize("order", [("utf-8", "cp1252"), ("cp1252", "utf-8-sig")])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_joined_from_two_encodings_keep_their_accents(tmp_path, order, newline):
    text = "Van Nüss\n1. e4\nÁlvarez, François\n"
    path = tmp_path / "joined.pgn"
    path.write_bytes(b"".join(text.replace("\n", newline).encode(encoding) for encoding in order))
    assert read_text(path) == text * 2

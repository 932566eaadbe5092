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


def test_oversized_files_and_lines_are_refused(tmp_path):
    path = tmp_path / "large.txt"
    path.write_text("x" * 600_000)
    with pytest.raises(KnightsError, match="limit is 1,000 bytes"):
        read_text(path, limit=1000)
    with pytest.raises(KnightsError, match="has a line of over"):
        list(read_lines(path))

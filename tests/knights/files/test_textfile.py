import io

import pytest

from knights.files.textfile import TextFile, read_lines, read_text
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


def whole(file):
    return "".join(block for _, blocks in file.parts() for block in blocks)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", '[White "Bílý"]\n[Black "Černý"]\n1. e4 {dobrý tah, černý stojí lépe} *\n'),
        ("cp1251", '[White "Иванов, Пётр"]\n1. e4 {хороший ход} *\n'),
        ("cp1254", '[White "Yılmaz, Çağrı"]\n1. e4 {güzel başlangıç} *\n'),
        ("gbk", '[White "丁立人"]\n1. e4 {这是一步好棋} *\n'),
        ("shift_jis", '[White "小島慎也"]\n1. e4 {とても良い手です} *\n'),
        ("utf-8", '[White "Иванов, 丁, Zoë"]\n'),
    ],
)
@pytest.mark.parametrize("lines_of_ascii", [0, 300_000])
def test_the_encoding_is_detected_wherever_its_first_letter_comes(encoding, text, lines_of_ascii):
    text = "1. e4 e5 *\n" * lines_of_ascii + text
    file = TextFile(io.BytesIO(text.encode(encoding)), "x")
    assert whole(file)[-200:] == text[-200:]
    assert text[-200:].encode(file.encoding) == text[-200:].encode(encoding)
    assert not file.warning


def test_a_chosen_encoding_overrides_the_detector():
    file = TextFile(io.BytesIO("Müller".encode("cp850")), "x", "cp850")
    assert (whole(file), file.encoding) == ("Müller", "cp850")


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(KnightsError, match="is not an encoding"):
        TextFile(io.BytesIO(), "x", name)


@pytest.mark.parametrize("odd", [b"\x00", b"\x81", b"\x8d", b"\xff"])
def test_one_odd_byte_refuses_nothing(odd):
    assert whole(TextFile(io.BytesIO(b"1. e4 {" + odd + b"} e5 *"), "x")).endswith(" e5 *")


def test_characters_that_cannot_be_read_are_counted():
    file = TextFile(io.BytesIO("Zoë \ufffd ".encode() + b"\xff"), "x", "utf-8")
    assert whole(file) == "Zoë \ufffd \ufffd"
    assert file.warning.startswith("x: 1 character is not valid in utf-8")


def test_a_file_that_is_not_text_is_refused():
    with pytest.raises(KnightsError, match="is not text"):
        whole(TextFile(io.BytesIO(b"\x03\x1c\0\0\0\x01" * 50), "x"))

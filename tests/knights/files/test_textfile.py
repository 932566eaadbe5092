import io
import sys

import pytest

from knights.files.mixed import MixedEncodingError
from knights.files.textfile import TextFile, read_lines, read_text
from knights.text.errors import KnightsError
from tests.doubles.system import needs_detector


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["é\n", "Van Nüss ½ “x”\nFrançois\n", ""])
@needs_detector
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
@needs_detector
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
@needs_detector
def test_one_odd_byte_refuses_nothing(odd):
    assert whole(TextFile(io.BytesIO(b"1. e4 {" + odd + b"} e5 *"), "x")).endswith(" e5 *")


def test_characters_that_cannot_be_read_are_counted():
    file = TextFile(io.BytesIO("Zoë \ufffd ".encode() + b"\xff"), "x", "utf-8")
    assert whole(file) == "Zoë \ufffd \ufffd"
    assert file.warning.startswith("x: 1 character is not valid in utf-8")


def test_a_file_that_is_not_text_is_refused():
    with pytest.raises(KnightsError, match="is not text"):
        whole(TextFile(io.BytesIO(b"\x03\x1c\0\0\0\x01" * 50), "x"))


UTF8_PART = '[White "Müller, Zoë"]\n[Black "Иванов"]\n'.encode()


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    ("data", "sound", "stray"),
    [
        (UTF8_PART + b"1. e4 {it\x92s} *\n", 1, 3),
        (b'[White "M\xc3\xbcller\x92"]\n', 1, 1),
        ('[White "Bílý"]\n'.encode("cp1250") + UTF8_PART, 2, 1),
        ('[White "Иванов"]\n[Black "Петров"]\n'.encode() + b"{\x92}\n", 1, 3),
        (UTF8_PART + '[White "丁立人"]\n'.encode("gbk"), 1, 3),
        (b"\xef\xbb\xbf1. e4 *\n" + '[White "Müller"]\n'.encode("cp1252"), 1, 2),
    ],
)
@needs_detector
def test_a_file_that_is_partly_utf8_is_refused_with_its_lines(data, sound, stray, newline):
    file = TextFile(io.BytesIO(data.replace(b"\n", newline)), "x")
    with pytest.raises(MixedEncodingError, match=f"line {sound} is UTF-8, but line {stray} is not"):
        whole(file)


@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
@pytest.mark.parametrize("lines", [40_000, 900_000])  # Within the detector's sample, and past it.
@needs_detector
def test_nothing_of_a_large_joined_file_comes_out_garbled(encodings, lines):
    first, second = ('[White "Müller"]\n'.encode(encoding) for encoding in encodings)
    file, read = TextFile(io.BytesIO(first + b"1. e4 e5 *\n" * lines + second), "x"), []
    with pytest.raises(MixedEncodingError, match=f"line {lines + 2:,} is"):
        read.extend(block for _, blocks in file.parts() for block in blocks)
    assert {letter for block in read for letter in set(block) if not letter.isascii()} <= {"ü"}


def test_a_chosen_encoding_reads_a_mixed_file_and_names_the_line():
    file = TextFile(io.BytesIO(UTF8_PART + b"{it\x92s}"), "x", "utf-8")
    assert whole(file) == UTF8_PART.decode() + "{it\ufffds}"
    assert "line 3 is not ({it\ufffds})" in file.warning


@needs_detector
def test_a_chinese_name_that_happens_to_be_utf8_mixes_nothing():
    text = '[White "毛石"]\n[Black "丁立人"]\n{这是一步好棋}\n' * 3
    assert "毛石".encode("gbk").decode()
    assert whole(TextFile(io.BytesIO(text.encode("gbk")), "x")) == text


def test_a_file_cut_off_within_a_letter_is_still_utf8():
    assert whole(TextFile(io.BytesIO(UTF8_PART[:-4]), "x")).startswith('[White "Müller, Zoë"]')


def test_a_book_s_remarks_may_mix_encodings(tmp_path):
    (path := tmp_path / "book.epd").write_bytes(UTF8_PART + b"; it\x92s\n8/8\n")
    assert list(read_lines(path))[-1] == "8/8"


def test_zero_bytes_count_towards_a_limit(tmp_path):
    path = tmp_path / "match.toml"
    path.write_bytes(b"games = 2\n".ljust(1001, b"\0"))
    assert read_text(path, limit=1001) == "games = 2\n"
    with pytest.raises(KnightsError, match="limit is 1,000 bytes"):
        read_text(path, limit=1000)


def test_a_line_is_refused_from_one_character_past_the_limit(tmp_path):
    path = tmp_path / "book.epd"
    path.write_text(f"first\n{'x' * 262_144}\n{'y' * 262_145}\nlast\n")
    lines = read_lines(path)
    assert [len(next(lines)), len(next(lines))] == [5, 262_144]
    with pytest.raises(KnightsError, match="line of over 262,144"):
        next(lines)


@pytest.mark.parametrize(
    ("encoding", "by_chance", "others"),
    [
        ("cp1251", "Ні", "Іванчук, Василь;Пономарьов, Руслан;гарний хід"),
        ("cp1251", "Лі", "Іванчук, Василь;Пономарьов, Руслан;гарний хід"),
        ("cp866", "удачна", "Ботвинник, Михаил;хороший ход"),
        ("cp1250", "VÝŠKOV", "Černý, Tomáš;dobrý tah, černý stojí lépe"),
        ("cp1252", "„groß“", "Müller;Hübner"),
        ("gbk", "git目录", "丁立人;这是一步好棋"),
    ],
)
@needs_detector
def test_a_legacy_line_that_happens_to_be_utf8_mixes_nothing(encoding, by_chance, others):
    text = "".join(f'[White "{name}"]\n' for name in (by_chance, *others.split(";")))
    assert whole(TextFile(io.BytesIO(text.encode(encoding)), "x")) == text


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xff"])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", "丁立人 侯逸凡 这是一步好棋 白方优势 黑方认输"),
        ("shift_jis", "小島慎也 南條遼介 とても良い手です 白の勝ち 引き分け"),
        ("big5", "這是一步好棋 白方優勢 黑方認輸 台北大賽 西洋棋"),
        ("euc-kr", "김인규 이상훈 좋은수입니다 서울대회 무승부"),
    ],
)
@needs_detector
def test_a_stray_byte_costs_a_double_byte_file_no_other_line(encoding, names, stray):
    text = "".join(f'[White "{name}"]\n' for name in names.split())
    data = b'[Event "' + stray + b'"]\n' + text.encode(encoding)
    assert whole(TextFile(io.BytesIO(data), "x")).endswith(text)


def test_without_a_detector_nothing_is_guessed(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    assert whole(TextFile(io.BytesIO("Zoë".encode()), "x")) == "Zoë"
    legacy = "1. e4 {Иванов} *".encode("cp1251")
    with pytest.raises(KnightsError, match=r"x is not UTF-8.*name its encoding"):
        whole(TextFile(io.BytesIO(legacy), "x"))
    assert "Иванов" in whole(TextFile(io.BytesIO(legacy), "x", "cp1251"))
    assert whole(TextFile(io.BytesIO(legacy), "x", strict=False)).startswith("1. e4 {")

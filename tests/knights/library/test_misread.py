"""Importing a file again in the right encoding leaves the right games, once each."""

import io

import pytest

from knights.files.mixed import MixedEncodingError
from knights.library.importer import import_games
from knights.library.indexer import catch_up
from knights.store.listing import Query
from tests.doubles.system import needs_detector

GAMES = """[White "Erdős, Viktor"]
[Black "Szűcs, Gergő"]

1. e4 {erős lépés} e5 (1... c5 ±) 2. Nf3 1-0

[White "Erdős, Viktor"]

1. e4 e5 2. Ke3 Nc6 0-1

[White "Plain"]

1. d4 *
"""


def read(library, encoding, text=GAMES, saved_as="cp1250", replace=True, **options):
    file = io.BytesIO(text.encode(saved_as))
    *_, tally = import_games(library, file, "x", encoding=encoding, replace=replace, **options)
    catch_up(library)
    return tally


def whites(library):
    return [(game.id, game.white) for game in library.describe(sorted(library.find()))]


RIGHT = [(1, "Erdős, Viktor"), (2, "Erdős, Viktor"), (3, "Plain")]


@pytest.mark.parametrize(
    "tries", ["cp1252", "utf-8", "gbk", "cp1252 cp1251", "cp1250 cp1252", "cp1252 utf-8"]
)
def test_the_right_encoding_replaces_every_wrong_reading(library, tries):
    for wrong in tries.split():
        read(library, wrong)
    tally = read(library, "windows-1250")
    assert (tally.added, tally.duplicates, tally.corrected) == (0, 3, 2)
    assert whites(library) == RIGHT
    assert "{erős lépés}" in library.text(1)
    assert library.find(Query(player="Szucs")) == [1]


def test_a_corrected_game_keeps_its_collections_and_its_wrong_form_stays_out(library):
    read(library, "cp1252", collection="Club")
    read(library, "cp1250")
    file = io.BytesIO(GAMES.encode("cp1250"))
    *_, tally = import_games(library, file, "x", encoding="cp1252")
    assert (tally.added, whites(library)) == (0, RIGHT)
    assert library.collections.of(1) == ["Club"]


def test_utf8_that_was_read_as_a_legacy_encoding_is_corrected(library):
    text = '[White "Černý, Tomáš"]\n[Site "Città"]\n\n1. e4 {déjà vu} *\n'
    read(library, "cp1252", text, "utf-8")
    read(library, "utf-8", text, "utf-8")
    assert whites(library) == [(1, "Černý, Tomáš")]


def test_a_game_that_was_read_as_utf8_is_never_replaced(library):
    text = '[White "Müller"]\n\n1. e4 *\n'
    read(library, None, text, "utf-8")
    read(library, "cp1252", text, "utf-8")
    assert whites(library)[0] == (1, "Müller")


def test_an_edited_game_is_left_alone(library):
    read(library, "cp1252")
    library.set_tags(1, {"Annotator": "Me"})
    read(library, "cp1250")
    assert "Annotator" in library.text(1)
    assert whites(library)[-1] == (4, "Erdős, Viktor")


@needs_detector
def test_a_legacy_file_with_a_line_of_utf8_keeps_every_game_and_names_the_line(library):
    games = [f'[White "François {n}"]\n\n1. e4 *\n\n' for n in range(4)]
    joined = games[0].encode() + "".join(games[1:]).encode("cp1252")
    with pytest.raises(MixedEncodingError, match="line 1 is UTF-8") as raised:
        list(import_games(library, io.BytesIO(joined), "x"))
    assert raised.value.encoding == "windows-1252"
    tally = read(library, "utf-8", "".join(games), "utf-8")
    assert (tally.added, tally.corrected) == (0, 1)
    assert whites(library) == [(n + 1, f"François {n}") for n in range(4)]


@pytest.mark.parametrize("wrong", ["cp1252", "cp1251", "utf-8"])
def test_a_name_with_a_backslash_among_its_bytes_is_corrected(library, wrong):
    text = '[White "能登 表一"]\n[Black "Plain"]\n\n1. e4 {予想} e5 *\n'
    read(library, wrong, text, "cp932")
    read(library, "shift_jis", text, "cp932")
    assert whites(library) == [(1, "能登 表一")]


@pytest.mark.parametrize("wrong", ["cp1252", "cp1251"])
def test_a_wrong_encoding_alone_changes_no_stored_game(library, wrong):
    read(library, "cp1250")
    texts = [library.text(each) for each in (1, 2, 3)]
    tally = read(library, wrong, replace=False, collection="Club")
    assert (tally.added, tally.duplicates, tally.corrected, tally.differing) == (0, 3, 0, 2)
    assert tally.difference[0] == "Erdős" != tally.difference[1]
    assert [library.text(each) for each in sorted(library.find())] == texts
    assert library.collections.of(1) == ["Club"]


def test_a_reading_that_loses_letters_replaces_nothing(library):
    read(library, "cp1250")
    tally = read(library, "utf-8")
    assert (tally.corrected, whites(library)[:3]) == (0, RIGHT)


def test_notes_on_a_corrected_game_outlast_every_further_import(library):
    read(library, "cp1252")
    read(library, "cp1250")
    library.save(library.text(1).replace("2. Nf3", "2. Nf3 {mine}"), 1)
    for encoding in ("cp1252", "cp1250", "cp1251", "cp1250"):
        read(library, encoding)
    assert "{mine}" in library.text(1)
    assert whites(library) == RIGHT

"""Files as they come: all that is sound is kept, and survives export and a second import."""

import io

import pytest

from knights.library.importer import import_games
from knights.library.indexer import index_games
from knights.library.library import Library
from knights.library.study import Study
from knights.pgn.replay import mainline
from knights.pgn.split import PgnError, split_games
from knights.store import Store
from tests.doubles.system import needs_detector

TAGS = '[White "Ada"]\n[Black "Bo"]\n'
PAWN_ENDING = "4k3/8/8/8/8/8/4P3/4K3 w - -"


@pytest.fixture
def library():
    store = Store()
    yield Library(store)
    store.close()


def take_in(library, text, **options):
    *_, counts = import_games(library, io.BytesIO(text.encode()), "x.pgn", **options)
    return counts


def kept(library, text):
    """The counts and the exported games, once neither the file nor its export adds any more."""
    counts = take_in(library, text)
    for progress in index_games(library):
        counts.notices += progress.notices
        counts.mended += progress.mended
    export = "".join(map(library.text, sorted(library.find())))
    assert take_in(library, text).added == 0
    again = take_in(library, export)
    assert (again.added, again.duplicates, again.notices) == (0, counts.added, [])
    games = list(split_games(export))
    for game in games:
        mainline(game)
    return counts, games


def moves(game):
    return " ".join(game.movetext.split())


@pytest.mark.parametrize(
    ("tag", "movetext", "stored", "original"),
    [
        ("0-0", "0-0", "*", "0-0"),
        ("0-0", "1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6 0-0 {late}", "3. Nf3 Nf6 {late} *", "0-0"),
        ("0-0", "1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6 4. 0-0", "4. O-O *", "0-0"),
        ("1-0", "1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6 4. 0-0 0-0", "4. O-O O-O 1-0", None),
        ("+--", "+--", "1-0", "+--"),
        ("+/-", "+/-", "1-0", "+/-"),
        ("-:+", "", "0-1", "-:+"),
        ("*", "1. e4 +/-", "1. e4 $16 *", None),
        ("?", "1. e4 --+", "1. e4 0-1", "--+"),
        ("1-0 (ff)", "1-0", "1-0", "1-0 (ff)"),
        ("adjourned", "1. e4", "1. e4 *", "adjourned"),
        ("1:0", "1. e4 e5 1:0", "1. e4 e5 1-0", None),
        ("0,5-0,5", "1. e4 e5", "1. e4 e5 1/2-1/2", None),
        ("½:½", "1. e4 0,5:0,5", "1. e4 1/2-1/2", None),
    ],
)
def test_every_result_is_kept_or_mapped(library, tag, movetext, stored, original):
    counts, [game] = kept(library, f'{TAGS}[Result "{tag}"]\n\n{movetext}\n')
    assert not counts.notices
    assert moves(game).endswith(stored) and game.result == stored.split()[-1]
    assert game.tags.get("OriginalResult") == original


@pytest.mark.parametrize(
    ("movetext", "stored", "notice"),
    [
        ("1. e4 e5 2. Ke3 {hm} d6 1-0", "1. e4 e5 {Unreadable: 2. Ke3 (hm) d6} 1-0", "2. Ke3 is"),
        (
            "1. c4 e5 (1... c5 2. Nc3 Nc3 (2... a6)) 2. Nc3 *",
            "1. c4 e5 (1... c5 2. Nc3 {Unreadable: Nc3 (2... a6)}) 2. Nc3 *",
            "2... Nc3 is not a legal move",
        ),
        ("1. e4 (1. d5) e5 *", "1. e4 {Unreadable: 1. d5} 1... e5 *", "1. d5 is not"),
        ("(1. d4) 1. e4 *", "{Unreadable: (1. d4)} 1. e4 *", "before any move"),
        ("1. e4 ) e5 *", "1. e4 e5 *", "no variation to close"),
        ("1. e4 (1. d4 d5", "1. e4 (1. d4 d5) *", "never closed"),
        ("1. e4 {open", "1. e4 {open} *", "never closed"),
        ("1. e4 {a {b} be c} e5 *", "1. e4 {a (b} {be c} 1... e5 *", '"be" is not a move'),
        ("1. e4 see Diagram e5 *", "1. e4 {see Diagram} 1... e5 *", '"see" is not a move'),
        ("1. e4 what a bad move e5 *", "1. e4 {what a bad move} 1... e5 *", '"what" is not a move'),
        ("1. e4 d5 2. ed Qxd5 *", "1. e4 d5 {Unreadable: ed Qxd5} *", '"ed" is not a move'),
        ('[Result "1-0"]\n1. c4 1/2-1/2', "1. c4 1-0", "but the moves end in 1/2-1/2"),
        ('[Result "1-0"]\n[Result "0-1"]\n1. c4', "1. c4 0-1", "two different Result tags"),
        ("[Diagram]\n1. c4 *", "{[Diagram]} 1. c4 *", "is not of the form"),
    ],
)
def test_a_damaged_game_keeps_what_is_sound_and_is_named(library, movetext, stored, notice):
    counts, [game] = kept(library, TAGS + movetext)
    assert moves(game) == stored
    assert (counts.mended, counts.unreadable) == (1, 0)
    assert counts.notices[0].startswith("x.pgn, game 1, line ") and notice in counts.notices[0]
    with pytest.raises(PgnError, match=notice):
        mainline(next(split_games(TAGS + movetext)))


@pytest.mark.parametrize(
    "tag",
    ['[Event "Club night]', '[Event "Club night"', "[Event Club night]", '[Event "Club\nnight"]'],
)
def test_a_broken_tag_keeps_its_value(library, tag):
    counts, [game] = kept(library, f"{tag}\n{TAGS}\n1. c4 e5 *")
    assert (game.tags["Event"], game.tags["White"], counts.mended) == ("Club night", "Ada", 1)


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        (f"{{Intro}}\n{TAGS}\n1. e4 *", "{Intro} 1. e4 *"),
        (f"; Intro\n{TAGS}; More\n1. e4 *\n\n; The end\n", "{Intro} {More} 1. e4 {The end} *"),
        (f"{TAGS}; More\n1. e4 *", "{More} 1. e4 *"),
        (f'{TAGS}{{Between}}\n[Round "1"]\n\n1. e4 *', "{Between} 1. e4 *"),
        (f"[pgn]\n{TAGS}\n1. e4 *\n[/pgn]", "1. e4 *"),
        ("[PGN]1. e4 e5[/PGN]", "1. e4 e5 *"),
    ],
)
def test_comments_around_the_tags_survive_and_forum_marks_go(library, text, stored):
    counts, [game] = kept(library, text)
    assert (moves(game), counts.notices) == (stored, [])


def test_a_repeated_tag_keeps_both_values(library):
    _, [game] = kept(library, f'{TAGS}[Annotator "X"]\n[Annotator "Y"]\n\n1. e4 *')
    assert (game.tags["Annotator"], game.tags["Annotator2"]) == ("Y", "X")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1. P-K4 P-K4 1-0", "descriptive notation"), ('[Variant "Shogi"]\n1. e4 *', "is Shogi")],
)
def test_a_game_with_nothing_to_keep_is_named(library, text, cause):
    counts = take_in(library, f"{text}\n\n{TAGS}\n1. e4 *")
    assert (counts.added, counts.unreadable) == (1, 1) and cause in counts.problems[0]


def test_positions_keep_their_solutions_and_notes(library):
    text = f'{PAWN_ENDING} am e4; c0 "one; two";\n{PAWN_ENDING} bm Kd2 Kf2; id "B";\n'
    _, games = kept(library, text)
    assert [*map(moves, games)] == ["{Avoid: e4} {one; two} *", "{Best move: Kd2 Kf2} *"]
    assert games[0].tags["EPDOperations"] == 'am e4; c0 "one; two";'


@pytest.mark.parametrize(
    ("bare", "full", "gain"),
    [
        (f"{TAGS}1. e4 *", f"{{Intro}}\n{TAGS}1. e4 *", "{Intro}"),
        (f"{TAGS}1. e4 *", f'{TAGS}[Result "0,5-0,5"]\n1. e4', "1/2-1/2"),
        (PAWN_ENDING, f"{PAWN_ENDING} bm Kd2;", "Best move: Kd2"),
    ],
)
def test_a_game_stored_without_its_notes_gains_them_and_no_twin(library, bare, full, gain):
    take_in(library, bare)
    assert take_in(library, full).duplicates == 1
    [game_id] = library.find()
    assert gain in library.text(game_id)


def test_a_quick_imports_illegal_move_becomes_a_comment_when_the_game_is_opened(library):
    take_in(library, f"{TAGS}1. e4 e4 *")
    assert "1. e4 {Unreadable: e4} *" in Study.from_library(library, 1).text()


@needs_detector
def test_an_import_says_which_encoding_it_read_and_what_it_could_not(library):
    data = '[White "Иванов, Пётр"] 1. e4 *'.encode("cp1251")
    assert [*import_games(library, io.BytesIO(data), "x")][-1].encoding == "windows-1251"
    *_, counts = import_games(library, io.BytesIO(data), "x", encoding="utf-8")
    assert "characters are not valid in utf-8" in counts.notices[0]


def test_after_a_thousand_problems_the_rest_is_one_comment(library):
    counts, [game] = kept(library, f"{TAGS}1. e4 {') ' * 1001}e5 *")
    assert (moves(game), len(counts.notices)) == ("1. e4 {Unreadable: ) e5} *", 10)

import io

import pytest

from knights.library.importer import import_games
from knights.library.library import Library
from knights.offers import Action
from knights.store import Store
from knights.store.listing import Order, Query, Show
from knights.text.errors import KnightsError
from tests.doubles.library import BROKEN, DRAWN, SCHOLAR, numbered, play, start_game, take_in


def export(library):
    return "".join(map(library.text, sorted(library.find())))


def test_an_import_counts_what_it_read_and_names_the_bad_game(library):
    tally = take_in(library, SCHOLAR + BROKEN + DRAWN + SCHOLAR)
    assert (tally.added, tally.duplicates, tally.unreadable) == (2, 1, 1)
    assert tally.problems == ["games.pgn, game 2, line 9: 1. e5 is not a legal move"]
    first, second = library.describe(library.find())
    assert (first.white, first.date, first.moves, first.score) == (
        "Müller, Zoë",
        "2024-03-09",
        4,
        "1-0",
    )
    assert (second.date, second.occasion) == ("1999", "Open")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("muller", [1, 2]), ("MÜLLER zoe", [1, 2]), ("sorensen", [1]), ("Adams,Ann", [2]),
        ("müller 1-0", [1]), ("1999", [2]), ("club 2024-03", [1]), ("%", []), ("' OR 1 --", []),
        ("\0\udc80", [1, 2]),
    ],
)  # fmt: skip
def test_search_ignores_case_accents_and_order(library, text, found):
    take_in(library, SCHOLAR + DRAWN)
    assert library.find(Query(text)) == found


def test_the_latest_come_first_and_an_import_keeps_its_order(library):
    start_game(library.store, "f3 e5 g4 Qh4#")
    take_in(library, SCHOLAR + DRAWN)
    start_game(library.store, "e4")
    assert library.find() == [4, 2, 3, 1]
    assert [library.find(Query(show=show)) for show in Show][1:] == [[4, 1], [4], [2, 3], []]
    assert library.find(Query(order=Order.LENGTH, descending=False)) == [4, 3, 1, 2]
    assert library.find(Query("ben")) == [4, 1]
    assert library.store.last_played("local") == 4


def test_an_export_comes_back_as_duplicates_and_moves_to_another_library_whole(library, tmp_path):
    manager = start_game(library.store, "f3 e5")
    take_in(library, SCHOLAR + "1. e2e4 e5 2. Sf3")
    play(manager, "g4 Qh4#")
    exported = export(library)
    assert "{Eyeing f7.} Nc6 (2... Nf6 3. d3)" in exported
    assert "1. e4 e5 2. Nf3 *" in exported
    assert take_in(library, exported).duplicates == 3
    other = Library(Store(tmp_path / "other.sqlite"))
    assert take_in(other, exported).added == 3
    assert export(other) == exported


def test_other_spacing_is_a_duplicate_but_other_notes_are_not(library):
    take_in(library, SCHOLAR)
    assert take_in(library, SCHOLAR.replace(". ", ".").replace("\n", "\r\n")).added == 0
    assert take_in(library, SCHOLAR.replace("Eyeing", "Aiming at")).added == 1


def test_positions_are_imported_as_games_without_moves(library):
    tally = take_in(library, '# mates\n7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id "One";\n\nnonsense\n')
    assert tally.added == 1
    assert "line 4: not a FEN" in tally.problems[0]
    assert library.raw(1).tags["FEN"] == "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
    assert library.raw(1).tags["Event"] == "One"


def test_a_file_without_games_is_an_error(library):
    with pytest.raises(KnightsError, match="holds no game"):
        take_in(library, "Dear Bo,\nsee you on Monday.\n")


def test_games_before_a_fault_of_the_file_are_kept(library):
    with pytest.raises(KnightsError, match="longer than the limit"):
        take_in(library, SCHOLAR + '[White "x"]\n\n1. e4 ' + "{x} " * 600_000)
    assert library.find() == [1]


def test_a_stopped_import_is_completed_by_importing_again(library):
    first = next(import_games(library, io.BytesIO(numbered(450).encode()), "games.pgn")).added
    tally = take_in(library, numbered(450))
    assert 0 < first < 450
    assert (tally.duplicates, tally.added) == (first, 450 - first)


def test_a_full_disk_is_reported_and_keeps_what_was_stored(library):
    take_in(library, SCHOLAR)
    library.store.database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(KnightsError, match="disk is full"):
        take_in(library, numbered(300))
    assert library.find() == [1]


def test_annotations_stay_with_their_game_and_the_original_stays_known(library):
    take_in(library, SCHOLAR)
    assert library.save(SCHOLAR.replace("Qh5", "Qh5 {Threat!}"), 1) == 1
    assert "Threat!" in library.text(1)
    assert take_in(library, SCHOLAR).added == 0


def test_other_moves_never_replace_a_game_but_do_replace_an_analysis(library):
    take_in(library, DRAWN)
    assert library.save("1. d4 Nf6 *", 1) == 2
    assert library.save("1. d4 Nf6 2. c4 *", 2) == 2
    assert [game.length for game in library.describe([1, 2])] == [2, 3]


def test_playing_on_keeps_both_the_new_moves_and_the_annotations(library):
    manager = start_game(library.store, "e4 e5")
    assert manager.game.id == 1
    library.save(library.text(1).replace("e5", "e5 {Solid.}"), 1)
    manager.offer(Action.PAUSE)
    manager.offer(Action.RESUME)
    assert library.find() == [1]
    play(manager, "Nf3")
    assert "2. Nf3" in library.text(1)
    assert "Solid." in library.text(2)


def test_a_game_deleted_while_in_play_returns_whole_with_its_next_move(library):
    manager = start_game(library.store, "e4 e5")
    library.delete([1])
    assert library.find() == []
    play(manager, "Nf3")
    assert "1. e4 e5 2. Nf3" in library.text(*library.find())


@pytest.mark.parametrize("game_id", [0, 7, -1, 10**30])
def test_an_unknown_game_is_named(library, game_id):
    with pytest.raises(KnightsError, match=f"there is no game {game_id}"):
        library.text(game_id)


def test_an_imported_game_cannot_be_resumed(library):
    take_in(library, "1. e4 *")
    with pytest.raises(KnightsError, match="not played here"):
        library.store.load(1)


def test_a_finished_game_that_is_taken_back_is_unfinished_again(library):
    manager = start_game(library.store, "f3 e5 g4 Qh4#")
    assert library.store.unfinished("local") == []
    manager.offer(Action.UNDO)
    assert library.store.unfinished("local") == [1]
    assert library.text(1).endswith("2. g4 *\n\n")


def test_a_search_finds_the_events_that_are_shown(library):
    start_game(library.store, "e4")
    library.save("1. d4 *")
    library.save('[Event "Homework"]\n\n1. c4 *')
    assert (library.find(Query("Analysis")), library.find(Query("casual game"))) == ([2], [1])


@pytest.mark.parametrize("text", ["½–½", "1/2-1/2", "2024.03.09", "2024.3"])
def test_a_search_finds_a_result_or_date_as_it_is_printed(library, text):
    take_in(library, '[Date "2024.03.09"]\n\n1. e4 1/2-1/2\n\n[Date "2024.09.03"]\n\n1. d4 1-0')
    assert library.find(Query(text)) == [1]


def test_a_date_with_day_and_month_swapped_is_refused(library):
    with pytest.raises(KnightsError, match="not a date"):
        library.find(Query(since="2024-31-03"))


def test_changed_tags_reach_the_list_but_not_during_play(library):
    manager = start_game(library.store, "f3 e5 g4")
    with pytest.raises(KnightsError, match="not over yet"):
        library.set_tags(1, {"White": "Zoë"})
    play(manager, "Qh4#")
    [before] = library.describe([1])
    library.set_tags(1, {"White": "Zoë", "WhiteElo": "1234"})
    [after] = library.describe(library.find(Query("zoe casual")))
    assert (after.white, after.white_elo, after.started) == ("Zoë", 1234, before.started)
    library.set_tags(1, {"White": "", "Date": "1999.01.02", "Result": "1/2-1/2"})
    [after] = library.describe([1])
    assert (after.white, after.date, after.score) == ("?", "1999-01-02", "1/2-1/2")

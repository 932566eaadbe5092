import chess
from hypothesis import given
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD
from knights.pgn.played import TERMINATION_TAGS, played_text
from knights.pgn.split import split_games
from knights.pgn.tree import parse_game, tree_movetext, tree_text
from knights.pgn.write import game_text, line_text
from knights.text.printable import printable


def reread(text):
    [raw] = split_games(text)
    return parse_game(raw)


def test_a_game_is_laid_out_in_export_format():
    tags = {"PlyCount": "4", "White": 'A "B"', "Result": "0-1"}
    assert game_text(tags, ["f3", "e5", "g4", "Qh4#"], ["", "", "oh", "", "mate"]) == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[White "A \\"B\\""]\n'
        '[Black "?"]\n[Result "0-1"]\n[PlyCount "4"]\n\n'
        "1. f3 e5 2. g4 {oh} 2... Qh4# {mate} 0-1\n\n"
    )


def test_numbers_follow_the_starting_position():
    assert game_text({}, ["e5", "Nf3"], first_ply=9).endswith("\n5... e5 6. Nf3 *\n\n")


def test_lines_fit_in_80_columns_and_none_is_an_escape():
    text = game_text({}, ["Nf3", "Nf6", "Ng1", "Ng8"] * 40, ["99 % sure [%clk 0:01:00]"] * 160)
    assert all(len(line) < 80 and not line.startswith("%") for line in text.splitlines())
    assert len(list(reread(text).mainline())) == 160


@given(st.text(st.characters(exclude_characters="\ufeff")), st.text('{}[]"%; \n\\1-0e'))
def test_no_text_escapes_its_tag_or_comment(name, comment):
    game = reread(game_text({"White": name, "Result": "1-0"}, ["e4", "e5"], [comment * 20]))
    assert game.headers["White"] == printable(name)
    assert game.headers["Result"] == "1-0"
    assert len(list(game.mainline())) == 2


def test_comments_variations_and_tags_survive_a_round_trip():
    movetext = (
        "{Intro} 1. e4 $1 {a} {[%clk 0:01:00]} ({or} 1. d4 d5 (1... f5 $6) 2. c4) "
        "($142 1. c4) 1... e5 2. -- Nc6 1-0"
    )
    text = tree_text(reread(f'[Annotator "Zoë"]\n{movetext}'))
    assert tree_movetext(reread(text)).replace("\n", " ") == movetext
    assert reread(text).headers["Annotator"] == "Zoë"


def test_chess960_is_written_as_other_programs_read_it():
    fen = "4k3/8/8/8/8/8/8/2K2R2 w F - 0 1"
    text = tree_text(reread(f'[Variant "chess 960"][FEN "{fen}"] 1. O-O *'))
    assert '[Variant "Chess960"]' in text
    assert reread(text).end().board().board_fen() == "4k3/8/8/8/8/8/8/5RK1"


def test_a_played_game_has_its_terms_clocks_and_ending():
    fen = "4k3/8/8/8/8/8/8/R3K3 b - - 0 7"
    game = Game(Terms(fen, STANDARD, TimeControl.of(300, 3), TimeControl.of(300, 3)))
    game.push(chess.Move.from_uci("e8d8")).clock = 3661.25
    game.result = Result(Ending.FLAG, winner=chess.WHITE)
    text = played_text(game, {"White": "Ann"})
    assert text.endswith("\n7... Kd8 {[%clk 1:01:01.2]} {Black loses on time} 1-0\n\n")
    tags = reread(text).headers
    assert (tags["FEN"], tags["TimeControl"], tags["Termination"]) == (fen, "300+3", "time forfeit")


def test_tags_beyond_the_seven_are_in_ascii_order():
    text = game_text({"SetUp": "0", "Annotator": "x", "White": "Ann", "ECO": "A00"}, [])
    [raw] = split_games(text)
    assert list(raw.tags)[4:] == ["White", "Black", "Result", "Annotator", "ECO", "SetUp"]


def test_a_time_for_each_move_is_written_as_a_period_of_one_move():
    control = TimeControl.parse("10/move", 1)
    game = Game(Terms(white_clock=control, black_clock=control))
    assert '[TimeControl "1/10"]' in played_text(game, {})


def test_every_ending_has_a_termination_tag():
    assert set(TERMINATION_TAGS) == set(Ending)


def test_a_match_has_a_line_for_each_move():
    text = line_text(["e5", "Nf3", "Nc6", "Bb5"], ["{a}", "{b}", "", "{c}"], 1, line_per_move=True)
    assert text == "1... e5 {a}\n2. Nf3 {b} Nc6\n3. Bb5 {c}"

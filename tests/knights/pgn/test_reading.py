import chess
import pytest

from knights.pgn.positions import parse_position
from knights.pgn.replay import mainline
from knights.pgn.split import MAX_GAME_CHARACTERS, PgnError, read_games, split_games
from knights.pgn.tree import parse_game
from knights.text.errors import KnightsError, UsageError

GOOD = '[Event "Good"]\n[White "Ann"]\n\n1. d4 {fine} d5 1/2-1/2\n\n'
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 Nxe5"


def sans(raw):
    board = mainline(raw)
    replay = board.root()
    return " ".join(replay.san_and_push(move) for move in board.move_stack)


def only(text):
    [game] = split_games(text)
    return game


@pytest.mark.parametrize(
    "movetext",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.0-0 Nf6 5.Nxe5",
        "1. e4 e5\n\n2. Nf3 Nc6\n\n\n3. Bc4 Bc5 4. o-o Nf6 5. Ne5 *",
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗c4 ♝c5 4. O–O ♞f6 5. ♘×e5",
        "1. e4 e5 2. Sf3 Sc6 3. Lc4 Lc5 4. 0-0 Sf6 5. S:e5",
        "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-c4 Bf8-c5 4. O-O Ng8-f6 5. Nf3xe5",
        "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8f6 f3e5",
        "1 e4 e5 2 Nf3! Nc6?! 3 Bc4 += Bc5 = 4 O-O± Nf6 $1 5 Nxe5?? -+",
        "1.\xa0e4 1… e5 2. Nf3 2. ... Nc6, 3. Bc4 ; 1-0 {\nBc5\n% 0-1\n4. O-O Nf6 5. Nxe5\n\x1a",
        "1. e4 (\n1. d4 d5 1-0) e5 2. Nf3 {1-0 (} Nc6 3. Bc4 Bc5 4. O-O Nf6 5. Nxe5 0-1 {lost}",
        '1. e4 {see\n[Event "x"]\n} e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 5. Nxe5 ½–½',
    ],
)
@pytest.mark.parametrize("tags", ["", '[White "Ann"]\n\n', '[White "Ann"][Black "Bo"] '])
def test_moves_read_alike_however_they_are_written(tags, movetext):
    assert sans(only(tags + movetext)) == ITALIAN


@pytest.mark.parametrize(
    ("movetext", "message"),
    [
        ("1. e4 e5\n2. Ke3 *", "line 8: 2. Ke3 is not a legal move"),
        ("1. e4 e5 2. Cf3 *", 'line 7: "Cf3" is not a move: pieces are written K, Q, R, B and N'),
        ("1. e4 e5 2. Pf3 Pc6 *", '"Pf3" is not a move: pieces are written'),  # Dutch knights.
        ("1. e4 e5 2. Sf3 Nc6 *", '"Sf3" is not a move'),
        ("1. e4 e5 2. nf3 *", '"nf3" is not a move'),
        ("1. d4 d5 2. Nf3 e6 3. Nd2 *", "3. Nd2 is ambiguous"),
        ("1. e4\n{never closed 1-0", "line 8: a comment is opened with { and never closed"),
        ("1. e4 (1. d4 d5 1-0", "a variation is opened with ( and never closed"),
        ("1. e4 ) e5 *", "no variation to close"),
        ("1. e4 (1. d5) *", "1. d5 is not a legal move"),
        ("(1. d4) 1. e4 *", "before any move"),
        ("1. e4 e5\n\n1. d4 d5 *", "line 9: the move numbers start again"),
        ("1. e4 f5 2. Qh5+ -- *", "passes while in check"),
        ('[Result "1-0"]\n1. e4 0-1', "the Result tag says 1-0, but the moves end in 0-1"),
        ("[Black Bo]\n1. e4 *", "line 7: the tag [Black Bo] is not of the form"),
        ('[Variant "Bughouse"]\n1. e4 *', "the variant is Bughouse"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n*', "king is missing"),
        ("1. e4 " + "(1. d4 " * 101, "nested deeper than the limit"),
    ],
)
def test_a_bad_game_is_named_and_hides_no_other(movetext, message):
    first, bad, last = split_games(f'{GOOD}[Event "Bad"]\n{movetext}\n\n{GOOD}', "x.pgn")
    assert sans(first) == sans(last) == "d4 d5"
    for read in (mainline, parse_game):
        with pytest.raises(PgnError, match=r"x\.pgn, game 2, ") as error:
            read(bad)
        assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ('[White "a"]\n1. e4 1-0\n[White "b"]\n1. d4 0-1[White "c"] 1. c4', ["e4", "d4", "c4"]),
        ('[Event "a"]\n\n[White "b"]\n\n1. e4 *', ["e4"]),
        ('[Event "a"]\n[White "b"]\n\n[Event "c"]\n[White "d"]\n\n1. e4 *', ["", "e4"]),
        ("1. e4 e5 1-0 1. d4 0-1\n1. c4", ["e4 e5", "d4", "c4"]),
        ("1. e4 e5\n\n1. d4 d5\n1. c4", ["e4 e5", "d4 d5", "c4"]),
        (f"My games, 2024-01-01\n\n{GOOD}-----\n\ufeff{GOOD}Sent from my phone", ["d4 d5"] * 2),
        ("1. e4 -- 2. d4 Z0 *", ["e4 -- d4 --"]),
        ("1. e4 a6 2. e5 d5 3. exd6 e.p. *", ["e4 a6 e5 d5 exd6"]),
        ("", []),
    ],
)
def test_games_are_told_apart(text, games):
    assert [sans(game) for game in split_games(text)] == games


def test_moves_after_a_result_do_not_pass_for_a_new_game():
    _, rest = split_games('[White "a"]\n1. e4 e5 1-0 2. Nf3 Nc6')
    with pytest.raises(PgnError, match="begin at number 2"):
        mainline(rest)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (r'[White "a \"b\" \\ c"]', 'a "b" \\ c'),
        ('[White "Ann "Rook" Lee"]', 'Ann "Rook" Lee'),
        (r'[White "C:\games\"]', "C:\\games\\"),
        ("  [ white  “Ann” ]  ; a remark", "Ann"),
    ],
)
def test_tags_as_people_write_them(line, value):
    assert only(f'{line}\n[Black "Bo"]\n\n*').tags == {"White": value, "Black": "Bo"}


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("1. e4 1-0", "1-0"),
        ("1. e4 0 - 1", "0-1"),
        ('[Result "½-½"] 1. e4', "1/2-1/2"),
        ('[Result "?"] 1. e4 0–1', "0-1"),
        ('[Result "1-0"] 1. e4 *', "1-0"),
        ("1. e4", "*"),
    ],
)
def test_the_result_comes_from_the_tag_or_the_moves(text, result):
    assert only(text).result == result


def test_a_book_line_stops_at_its_plies_past_variations():
    board = mainline(only("1. e4 (1. d4 d5 2. c4) e5 2. Nf3 nonsense"), plies=2)
    assert [move.uci() for move in board.move_stack] == ["e2e4", "e7e5"]


def test_a_file_of_many_blocks_gives_every_game_with_its_line(tmp_path):
    path = tmp_path / "many.pgn"
    path.write_text(GOOD * 12_000)
    assert [game.line for game in read_games(path)] == list(range(1, 60_000, 5))


def test_an_oversized_game_is_refused():
    with pytest.raises(PgnError, match="longer than the limit"):
        only("1. e4 " + "{x} " * (MAX_GAME_CHARACTERS // 4))


def test_positions_in_fen_and_epd():
    placement = "4k3/8/8/8/8/8/8/4K2R b K -"
    assert parse_position(f"{placement} 3 9\r").fen() == f"{placement} 3 9"
    assert parse_position(f'{placement} bm Kd7; id "x"; hmvc 3;').fen() == f"{placement} 3 1"
    assert parse_position(placement.replace(" K ", " KQkq ")).fen() == f"{placement} 0 1"
    assert parse_position("4k3/8/8/8/8/8/8/2K2R2 w F - 0 1").castling_rights == chess.BB_F1
    with pytest.raises(KnightsError, match="not to move is in check"):
        parse_position("4k3/8/8/8/8/8/8/K3R3 w - - 0 1")


def test_a_list_of_bare_lines_may_be_longer_than_any_one_game():
    line = f"1. e4 {{{'x' * 1000}}} e5\n"
    assert len(list(split_games(line * 1500))) == 1500


def test_an_endless_game_is_refused():
    with pytest.raises(PgnError, match="limit of 20,000 plies"):
        mainline(only("Sf3 Sf6 Sg1 Sg8 " * 5001))


def test_a_position_is_read_as_people_paste_it():
    assert parse_position(f' "{chess.STARTING_FEN.replace(" ", "  ")}"\r\n') == chess.Board()
    assert parse_position(f"“{chess.STARTING_FEN.replace('-', '–')}”") == chess.Board()
    with pytest.raises(UsageError, match="king is missing"):
        parse_position("8/8/8/8/8/8/8/K7 w - - 0 1")


@pytest.mark.parametrize("rights", ["GEge", "KQkq"])
def test_a_chess960_position_keeps_its_castling_however_it_is_spelled(rights):
    board = parse_position(f"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w {rights} - 0 1")
    assert board.chess960
    assert board.castling_shredder_fen() == "GEge"


def test_a_move_number_may_stand_apart_from_its_periods():
    [game] = split_games("1 . e4 1 ... e5 2 . Nf3 *")
    assert len(mainline(game).move_stack) == 3


@pytest.mark.parametrize(
    ("placement", "rights"),
    [
        ("r3k2r/ppp2ppp/8/8/8/8/PPP2PPP/R3K1R1", "Qkq"),
        ("1r2k2r/8/8/8/8/8/8/1R2K2R", "Kk"),
        ("r2k3r/8/8/8/8/8/8/R2K3R", "-"),
        ("r4rk1/8/8/8/8/8/8/R4RK1", "-"),
    ],
)
def test_stale_castling_flags_are_dropped_and_make_no_chess960(placement, rights):
    fen = f"{placement} w KQkq - 0 1"
    for board in (parse_position(fen), mainline(only(f'[FEN "{fen}"]\n*'))):
        assert (board.chess960, board.castling_xfen()) == (False, rights)


@pytest.mark.parametrize("name", ["Chess960", "Fischer Random", "fischerandom", "wild/fr"])
def test_a_variant_tag_is_believed(name):
    game = only(f'[Variant "{name}"][FEN "1r2k2r/8/8/8/8/8/8/1R2K2R w KQkq - 0 1"] 1. e1b1 *')
    assert sans(game) == "O-O-O"

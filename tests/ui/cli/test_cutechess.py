import json

import pytest

from knights.match.cutechess.flags import read_flags
from knights.match.cutechess.ranking import fixed
from knights.pgn.split import read_games
from knights.text.errors import UsageError
from tests.doubles.matches import faulty, instant, scripted, write_book
from ui.cli.cutechessview import play

TWO = "-engine cmd=./instant arg=1 name=a -engine cmd=./instant arg=2 name=b -each proto=uci tc=60"
THREE = f"-engine cmd=./instant arg=3 name=c {TWO}"
BOOK = "-openings file=book.epd format=epd"

# Some of the last lines that cutechess-cli 1.5.1 printed for these flags.
RECORDED = {
    f"{TWO} -games 2 -rounds 99 -repeat {BOOK} -sprt elo0=0 elo1=99 alpha=.05 beta=.05": """
Started game 7 of 198 (a vs b)
Finished game 7 (a vs b): 1/2-1/2 {Draw by 3-fold repetition}
Score of a vs b: 0 - 1 - 6  [0.429] 7
...      a playing White: 0 - 1 - 3  [0.375] 4
...      a playing Black: 0 - 0 - 3  [0.500] 3
...      White vs Black: 0 - 1 - 6  [0.429] 7
Elo difference: -50.0 +/- 94.2, LOS: 15.9 %, DrawRatio: 85.7 %
SPRT: llr -3.09 (-105.0%), lbound -2.94, ubound 2.94 - H0 was accepted
Player: a
   "Draw by 3-fold repetition": 2
   "Draw by insufficient mating material": 2
   "Draw by stalemate": 2
   "Loss: Black mates": 1
Finished match
""",
    f"{THREE} -tournament gauntlet -games 3 -rounds 2 -repeat {BOOK} order=random -srand 7": """
Started game 12 of 12 (b vs c)
Finished game 12 (b vs c): 1/2-1/2 {Draw by insufficient mating material}
Rank Name                          Elo     +/-   Games   Score    Draw
   0 c                             -29     100      12   45.8%   75.0%
   1 a                             120     162       6   66.7%   66.7%
   2 b                             -58     110       6   41.7%   83.3%
SPRT: llr 0 (0.0%), lbound -inf, ubound inf
Player: c
   "Draw by fifty moves rule": 2
   "Draw by insufficient mating material": 7
   "Loss: Black mates": 1
   "Loss: White mates": 1
   "Win: Black mates": 1
Finished match
""",
    f"{TWO} -rounds 3 -reverse {BOOK} -draw movenumber=90 movecount=14 score=0 -maxmoves 120": """
Started game 3 of 3 (b vs a)
Finished game 3 (b vs a): 1/2-1/2 {Draw by adjudication: maximal game length}
Score of a vs b: 0 - 0 - 3  [0.500] 3
...      a playing White: 0 - 0 - 1  [0.500] 1
...      a playing Black: 0 - 0 - 2  [0.500] 2
...      White vs Black: 0 - 0 - 3  [0.500] 3
Elo difference: 0.0 +/- 0.0, LOS: nan %, DrawRatio: 100.0 %
SPRT: llr 0 (0.0%), lbound -inf, ubound inf
Player: a
   "Draw by adjudication": 1
   "Draw by adjudication: maximal game length": 2
Finished match
""",
}


@pytest.fixture
def cutechess(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    instant(tmp_path, 1)
    write_book(tmp_path)

    def cutechess(flags, *more):
        play([*flags.split(), *more])
        return capsys.readouterr()

    return cutechess


@pytest.mark.parametrize("flags", RECORDED, ids=["sprt", "gauntlet", "adjudication"])
def test_the_lines_are_those_of_cutechess_cli(cutechess, flags):
    lines = iter(line.rstrip() for line in cutechess(flags).out.splitlines())
    assert [line for line in RECORDED[flags].strip().splitlines() if line not in lines] == []


def test_figures_are_rounded_as_cutechess_cli_rounds_them():
    assert [fixed(18 / 32, 3), fixed(19.5 / 40, 3), fixed(-0.01, 1)] == ["0.563", "0.487", "0.0"]


def test_games_are_appended_in_order_and_an_unknown_option_only_warns(cutechess, tmp_path):
    (tmp_path / "out.pgn").write_text('[Round "0"]\n\n1. e4 *\n\n')
    flags = f"{TWO} option.Hash=1 -rounds 9 -concurrency 3 {BOOK} -pgnout out.pgn -epdout out.epd"
    assert "Warning: a has no option 'Hash'" in cutechess(flags).err
    assert [game.tags["Round"] for game in read_games(tmp_path / "out.pgn")] == list("0123456789")
    assert len((tmp_path / "out.epd").read_text().splitlines()) == 9


@pytest.mark.parametrize(("recover", "games"), [("", 1), ("-recover", 3)])
def test_a_crash_ends_the_match_unless_it_is_to_recover(cutechess, recover, games):
    flags = f"-each proto=uci tc=60 -games 3 {recover} -engine cmd=./instant -engine"
    printed = cutechess(flags, f"cmd={faulty('uci', 'crash', 'search')[4:]}")
    assert printed.out.count("Finished game") == games
    assert "1-0 {Black disconnects}" in printed.out and "disconnect" not in printed.err


def test_a_last_score_that_is_only_a_bound_adjudicates(cutechess):
    flags = "-each proto=uci tc=60 -resign movecount=1 score=500 -maxmoves 3 -engine cmd=./instant"
    printed = cutechess(flags, "-engine", f"cmd={scripted('failing')[4:]}")
    assert "1-0 {White wins by adjudication}" in printed.out


def test_each_overrides_engine_and_engines_json(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    option = {"name": "Hash", "type": "spin", "value": 64, "default": 16}
    entry = {"name": "x", "command": "./x", "protocol": "xboard", "options": [option]}
    (tmp_path / "engines.json").write_text(json.dumps([entry]))
    flags = "-each tc=40/2:30+1 timemargin=250 -engine conf=x tc=1 -engine conf=x name=y"
    first, second = read_flags(flags.split())[0].entrants
    assert (first.command, first.options, second.name) == ("xboard:./x", {"Hash": "64"}, "y")
    assert (first.clock.pgn(), first.clock.initial, first.clock.margin) == ("40/150+1", 151, 0.25)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("-bookmode disk", "-bookmode"),
        ("tc=hg10", "hourglass"),
        ("book=x.bin", "book=x.bin"),
        ("-variant shogi", "-variant must be one of standard, fischerandom"),
        ("-tournament knockout", "-tournament knockout"),
        ("-draw movenumber=40", "-draw needs movecount="),
        ("-games", "-games takes a value"),
        ("-games -2", "-games must be"),
    ],
)
def test_what_is_lacking_or_wrong_is_refused_by_name(flags, named):
    with pytest.raises(UsageError, match=named):
        read_flags(f"{TWO} {flags}".split())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("inf/10+0.1", "10+0.1"),
        ("0/10+0.1", "10+0.1"),
        ("/10", "10"),
        ("10/10", "10/10"),
        ("40/120:3600", "40/10800"),
        ("0/1.5:30+2", "120+2"),
    ],
)
def test_clocks_mean_what_they_do_to_cutechess_cli(written, meant):
    assert read_flags(f"{TWO} tc={written}".split())[0].entrants[0].clock.pgn() == meant


@pytest.mark.parametrize(
    ("rest", "counters"), [("hmvc 7; fmvn 30;", "7 30"), ("fmvn 9;", "0 9"), ("7 30", "0 1")]
)
def test_only_an_epd_lines_operations_set_its_counters(cutechess, tmp_path, rest, counters):
    position = "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -"
    (tmp_path / "book.epd").write_text(f"{position} {rest}\n")
    cutechess(f"{TWO} {BOOK} -maxmoves 2 -pgnout out.pgn")
    assert next(read_games(tmp_path / "out.pgn")).tags["FEN"] == f"{position} {counters}"


def test_fastchess_spelling_of_a_file_names_that_file(cutechess, tmp_path):
    cutechess(f"{TWO} -maxmoves 2 -pgnout file=x.pgn -epdout file=x.epd")
    assert sorted(path.name for path in tmp_path.glob("*x.*")) == ["x.epd", "x.pgn"]

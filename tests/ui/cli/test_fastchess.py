import re
import sys
import zlib
from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from knights.match.fastchess.flags import read_fastchess_flags
from knights.match.fastchess.twister import twister64
from knights.pgn.split import read_games
from knights.text.errors import KnightsError, UsageError
from tests.doubles.live import FAULTY
from tests.doubles.matches import SCRIPTED, instant, knights, write_book
from ui.cli.fastchessview import play

A, B = "-engine cmd=./instant args=1 name=a", "-engine cmd=./instant args=2 name=b"
TWO = f"{A} {B} -each tc=60"
FOUR = f"{TWO} -engine cmd=./instant args=3 -engine cmd=./instant args=4"
BOOK = "-openings file=book.epd order=random start=3 -srand 18446744073709551557"

# The last lines that fastchess 1.8.2 printed for these flags, before `Finished match`.
RECORDED = {
    f"{TWO} -rounds 200 {BOOK} -sprt elo0=0 elo1=150 alpha=.2 beta=.2": """
Finished game 8 (b vs a): 1/2-1/2 {Draw by 3-fold repetition}
--------------------------------------------------
Results of a vs b (60, NULL, NULL, book.epd):
Elo: -43.66 +/- 76.14, nElo: -141.84 +/- 240.76
LOS: 12.41 %, DrawRatio: 75.00 %, PairsRatio: 0.00
Games: 8, Wins: 1, Losses: 2, Draws: 5, Points: 3.5 (43.75 %)
Ptnml(0-2): [0, 1, 3, 0, 0], WL/DD Ratio: 0.50
LLR: -1.61 (-116.5%) (-1.39, 1.39) [0.00, 150.00]
--------------------------------------------------
SPRT ([0.00, 150.00]) completed - H0 was accepted
""",
    f"{TWO} -games 30 {BOOK}"
    " -output format=cutechess -sprt elo0=0 elo1=9 alpha=.1 beta=.1 model=bayesian": """
Finished game 60 (b vs a): 1/2-1/2 {Draw by insufficient mating material}
Score of a vs b: 3 - 8 - 49  [0.458] 60
Elo difference: -29.02 +/- 37.33, LOS: 6.22 %, DrawRatio: 81.67 %
SPRT: llr -0.22 (10.1%), lbound -2.20, ubound 2.20
""",
    f"{FOUR} -tournament gauntlet -seeds 2 -games 1 -rounds 9 -reverse {BOOK}": """
Started game 45 of 45 (instant_2 vs b)
Finished game 45 (instant_2 vs b): 1/2-1/2 {Draw by insufficient mating material}
--------------------------------------------------
Rank Name                             Elo        +/-       nElo        +/-      Games      Score       Draw           Ptnml(0-2)
   1 a                              25.78      62.01      55.28     131.05         27      53.7%      77.8%
   2 b                              12.87      56.77      30.01     131.05         27      51.9%      81.5%
   3 instant                        -0.00      76.89       0.00     160.50         18      50.0%      77.8%
   4 instant_2                     -58.45      62.24    -155.38     160.50         18      41.7%      83.3%
--------------------------------------------------
""",  # noqa: E501
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    instant(tmp_path, 1)
    write_book(tmp_path)

    def run(flags, *more, status=0):
        assert play([*flags.split(), *more]) == status
        return capsys.readouterr().out

    return run


def python_engine(name, *arguments):
    return ["-engine", f"name={name}", f"cmd={sys.executable}", f"args={' '.join(arguments)}"]


def test_the_shuffle_is_the_standard_64_bit_twister():
    assert next(islice(twister64(5489), 9999, None)) == 9981545732273789042


@pytest.mark.parametrize("flags", RECORDED)
def test_it_prints_what_fastchess_printed(run, flags):
    lines = [line.rstrip() for line in run(flags).splitlines() if line[:9] != "Warning: "]
    wanted = RECORDED[flags].strip("\n").splitlines()
    assert lines[-3 - len(wanted) : -2] == [*wanted, "Finished match"]


def test_openbench_gets_pairs_slices_and_verbose_comments(run, tmp_path):
    def fens(start, rounds):
        book = f"-openings file=book.epd format=epd order=random start={start} -srand 7"
        pgn = f"-pgnout file={start}.pgn seldepth=true nodes=true match_line=^bestmove"
        said = run(
            f"-recover -variant standard -testEnv -rounds {rounds} -games 2 {TWO} {book} {pgn}"
        )
        assert said.isascii() and "\n\n" not in said.partition("Finished match")[0]
        return [
            (game.tags["White"], game.tags["FEN"]) for game in read_games(tmp_path / f"{start}.pgn")
        ]

    whole = fens(1, 3)
    assert [white for white, _ in whole] == list("ababab") and whole[0][1] == whole[1][1] != whole[
        2
    ][1]
    assert fens(2, 2) == whole[2:]
    text = (tmp_path / "1.pgn").read_text()
    assert re.search(r'\{0\.00/1 \d\.\d{3}s, n=1, sd=1, line="bestmove \w+"\}', text)
    assert '[SetUp "1"]\n[FEN ' in text and '[Termination "normal"]' in text


@pytest.mark.parametrize("append", ["true", "false"])
def test_fishtest_gets_each_pairs_totals_and_the_files_checksum(run, tmp_path, append):
    (pgn := tmp_path / "r.pgn").write_text("; older\n")
    said = run(
        f"{TWO} {BOOK} -repeat -games 2 -rounds 3 -ratinginterval 1 -scoreinterval 1 "
        f"-autosaveinterval 0 -report penta=true -pgnout file=r.pgn append={append} "
        "-crc32 pgn=true -check-mate-pvs -concurrency 2 -force-concurrency"
    )
    assert re.findall(r"Games: (\d+),", said) == ["2", "4", "6"]
    assert re.findall(r"has CRC32: (\S+)", said)[-1] == hex(zlib.crc32(pgn.read_bytes()))
    assert pgn.read_text().startswith("; older") == (append == "true")


def test_weather_factory_gets_cutechess_lines_and_its_bare_pgnout(run, tmp_path):
    state = "-config discard=true outname=c.json -output format=cutechess"
    said = run(f"{state} {TWO} {BOOK} -repeat 2 -games 2 -rounds 2 -pgnout games.pgn")
    assert len(re.findall(r"Score of a vs b: \d - \d - \d  \[", said)) == 4
    assert "Elo difference: " in said and len(list(read_games(tmp_path / "games.pgn"))) == 4


def test_a_crash_is_named_once_and_stops_the_match_unless_it_may_recover(run):
    crasher = python_engine("c", FAULTY, "uci", "crash", "search")
    said = run(f"{A} -each tc=60 -rounds 1 -recover", *crasher)
    assert said.count("disconnect") == 2 and "Player: c\n  Timeouts: 0\n  Crashed: 2" in said
    said = run(f"{A} -each tc=60 -rounds 2", *crasher, status=1)
    assert "no recover option set" in said and "Finished game 2" not in said


def test_warnings_have_fastchess_words_and_strict_stops_at_one(run):
    sloppy = python_engine("s", str(SCRIPTED), "sloppy")
    said = run(f"{A} -each nodes=1 -maxmoves 2 -testEnv", *sloppy, "option.UCI_Chess=1")
    assert said.count("Warning; Illegal PV move - move d4d8 from s :: Info; info depth 2") == 1
    assert "Warning; s doesn't have option UCI_Chess" in said
    assert "Finished game 2" not in run(f"{A} -each nodes=1 -maxmoves 2 -strict", *sloppy, status=1)


def test_a_mistake_does_not_empty_the_pgn(run, tmp_path):
    (tmp_path / "r.pgn").write_text("kept")
    with pytest.raises(KnightsError, match="does not exist"):
        run(f"{TWO} -openings file=none.epd -pgnout file=r.pgn append=false")
    assert (tmp_path / "r.pgn").read_text() == "kept"


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("-show-latency", "-show-latency"),
        ("-debug", "-debug"),
        ("-config file=config.json", "-config"),
        ("-autosaveinterval 20", "-autosaveinterval"),
        ("-log file=a compress=true", "compress"),
        ("-pgnout mood=true", "mood"),
        ("-pgnout file=a match_line=(", "match_line"),
        ("-pgnout file=a -epdout file=./a", "a file of their own"),
        ("-each ponder", "ponder"),
        ("-each st=1", "either tc= or st="),
        ("-games 3 -rounds 3", "-games"),
        ("-srand 18446744073709551616", "-srand"),
        ("-concurrency 5", "-force-concurrency"),
        ("-variant fischerandom", "-openings"),
        ("-use-affinity 3-1", "-use-affinity"),
    ],
)
def test_what_it_lacks_or_cannot_do_is_refused_by_name(flags, named):
    with pytest.raises(UsageError, match=named):
        read_fastchess_flags(f"{TWO} {flags}".split(), cpus=4)


def test_its_defaults_and_swapped_counts_are_fastchess_own():
    def read(flags):
        config, options, _ = read_fastchess_flags(flags.split(), cpus=4)
        return config.games, config.rounds, options.concurrency

    assert read(TWO) == (2, 2, 1)
    assert read(f"{TWO} -games 100 -concurrency -1") == (2, 100, 3)
    assert read(f"{TWO} -games 1 -repeat -rounds 7 -rounds 9") == (2, 9, 1)
    assert read("-quick cmd=a cmd=a book=b.epd") == (2, 25000, 2)


def test_openbench_accepts_the_version():
    assert re.search(r"\d+\.\d+(\.\d+)?", knights("fastchess", "--version").stdout)[0] == "1.8.2"


WORDS = """-engine -each -games -repeat -rounds -sprt -draw -resign -openings -pgnout -epdout -log
-quick -srand -tb -use-affinity -config -variant -event cmd=a book=b tc=1+1 tc= st=0 nodes=1 file=x
file= args=' elo0=0 elo1=1 alpha=.1 beta=.1 score=-1 plies=0 0 1 -1 3 = 1e999 nan""".split()  # noqa: SIM905


@seed(1)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=8))
def test_any_command_line_is_read_or_refused(words):
    with suppress(UsageError):
        read_fastchess_flags([*TWO.split(), *words], cpus=4)


@pytest.mark.parametrize("report", ["", "-report penta=false"])
def test_an_sprt_accepts_nothing_on_repeats(run, tmp_path, report):
    write_book(tmp_path, 2)
    test = "-sprt elo0=0 elo1=150 alpha=.2 beta=.2"
    out = run(f"{TWO} -rounds 500 -openings file=book.epd {test} {report}", status=1)
    assert "was accepted" not in out and "LLR: " in out and "the games only repeat" in out
    assert out.count("passed a bound on repeated games") == 1

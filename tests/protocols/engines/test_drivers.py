"""The drivers as state machines: lines in, lines out, no process."""

from dataclasses import replace

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.clock import Clock
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.game.timecontrol import SECONDS, TimeControl
from knights.game.variant import CHESS960
from protocols.engines import cecp, editing, uci
from protocols.engines.driver import Client, Handling, Job
from protocols.engines.spec import EngineSpec, Limits
from protocols.engines.uci import UciDriver
from protocols.engines.xboard import XBoardDriver
from tests.doubles.timers import FakeTimers

FEATURES = "feature ping=1 setboard=1 done=1"
UCI_OPTIONS = [
    "option name Skill Level type spin default 20 min 0 max 20",
    "option name Style type combo default Solid var Solid var Very Risky",
    "option name Ponder type check default false",
    "option name Book File type string default <empty>",
]


class Bench(Client):
    """Plays host and client to one driver."""

    name = "mine"

    handling = Handling()

    def __init__(self, kind, *handshake, terms=None, moves="", limits=None, **spec):
        self.timers, self.text, self.heard = FakeTimers(), "", []
        self.game = Game(terms)
        self.play(moves)
        self.driver = kind(replace(EngineSpec(("mine",)), **spec), self.send, self.timers, self)
        self.driver.start()
        self.handshake = self.feed(*handshake)
        self.clock = Clock(self.game, self.timers.time)
        self.job = Job(self, self.game, self.clock, limits or Limits(), live=True)
        self.driver.assign(self.job)

    def send(self, text):
        self.text += text

    def sent(self):
        lines, self.text = self.text.splitlines(), ""
        return lines

    def feed(self, *lines):
        for line in lines:
            self.driver.feed(line)
        return self.sent()

    def search(self, moves=""):
        self.play(moves)
        self.driver.search()
        return self.sent()

    def play(self, moves):
        for san in moves.split():
            self.game.push(self.game.board.parse_san(san))

    def ready(self):
        pass

    def restart(self):
        self.heard.append("restart")
        self.driver.retire()

    def fail(self, problem, ending, detail=""):
        self.heard.append(problem)
        self.driver.retire()

    def engine_moved(self, move, thought):
        self.heard.append(move.uci())
        if self.game.board.is_legal(move):
            self.game.push(move).thought = thought

    def engine_offers_draw(self):
        self.heard.append("draw")

    def engine_resigns(self):
        self.heard.append("resign")


def clocked(text):
    control = TimeControl.parse(text, SECONDS)
    return Terms(white_clock=control, black_clock=control)


def thinking_xboard(*handshake, **options):
    bench = Bench(XBoardDriver, *(handshake or [FEATURES]), **options)
    bench.setup = bench.search()
    bench.go = bench.feed("pong 1")
    return bench


def ready_uci(**options):
    bench = Bench(UciDriver, *UCI_OPTIONS, "uciok", "readyok", **options)
    bench.feed("readyok")
    return bench


class TestXBoard:
    def test_it_replays_once_and_then_sends_single_moves(self):
        bench = thinking_xboard(terms=clocked("40/90+0.5"), moves="e4")
        assert bench.setup == [
            "new",
            "force",
            "easy",
            "post",
            "level 40 1:30 0.5",
            "e2e4",
            "ping 1",
        ]
        bench = thinking_xboard(terms=clocked("90"))
        assert bench.go == ["time 9000", "otim 9000", "go"]
        bench.feed("3 +25 1 99 e4 e5", "move e2e4")
        assert bench.game.plies[0].thought == Thought(25, 3, 99, "e4 e5")
        assert bench.search("e5") == ["time 9000", "otim 9000", "e7e5"]

    def test_features_are_answered_and_obeyed(self):
        line = 'feature san=1 usermove=1 time=0 highlight=1 myname="A B" ping=1 done=1'
        bench = thinking_xboard(line, terms=clocked("60"), moves="Nf3")
        assert {"accepted san", "rejected highlight"} <= set(bench.handshake)
        assert (bench.setup[-2], bench.go, bench.driver.info.name) == (
            "usermove Nf3",
            ["go"],
            "A B",
        )

    def test_options_are_set_in_the_engines_spelling(self):
        line = 'feature memory=1 option="Resign -check 0" option="Level -spin 10 1 10" done=1'
        bench = Bench(XBoardDriver, line, options={"resign": "True", "memory": "64"}, level=4)
        assert bench.handshake[-3:] == ["accepted done", "option Resign=1", "memory 64"]

    def test_protocol_1_gets_edit_and_no_ping(self):
        terms = Terms("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1")
        bench = Bench(XBoardDriver, "Illegal move: protover", terms=terms)
        bench.driver.search()
        bench.timers.advance(2.2)
        edit = ["a2a3", "edit", "#", "Pe2", "Ke1", "c", "Ke8", "."]
        assert bench.sent() == ["new", "force", "easy", "post", *edit, "st 3600", "black", "go"]
        bench.driver.interrupt()
        bench.driver.finish(Result(Ending.RESIGNATION, chess.BLACK, chess.WHITE))
        assert bench.sent()[-1].startswith("result 0-1 {")
        bench.timers.advance(0.01)
        assert bench.heard == ["restart"]

    def test_a_stale_move_is_dropped_and_the_game_replayed(self):
        bench = thinking_xboard(moves="e4")
        bench.driver.interrupt()
        bench.game.undo()
        assert bench.search("d4") == ["force", "ping 2"]
        assert bench.feed("move e7e5", "resign", "pong 1") == []
        assert bench.feed("pong 2")[-2:] == ["d2d4", "ping 3"]
        assert bench.feed("pong 2", "pong 3") == ["go"]
        assert bench.heard == []

    def test_an_engine_that_ignores_an_interruption_is_restarted(self):
        bench = thinking_xboard()
        bench.driver.interrupt()
        bench.timers.advance(2)
        assert bench.heard == ["restart"]

    def test_a_draw_offer_waits_for_the_search(self):
        bench = thinking_xboard()
        bench.job.draw_offered = True
        bench.driver.deliver_draw()
        assert bench.sent() == []
        assert bench.feed("move e2e4", "offer draw") == ["draw"]
        assert bench.heard == ["e2e4", "draw"]

    def test_depth_falls_back_once_sd_is_refused(self):
        bench = Bench(XBoardDriver, FEATURES, limits=Limits(depth=2))
        assert "sd 2" in bench.search()
        assert bench.feed("Illegal move: sd 2", "pong 1") == ["depth 2", "go"]

    def test_an_engine_that_takes_depth_for_time_is_told_when_to_move(self):
        bench = Bench(XBoardDriver, FEATURES, limits=Limits(depth=18, seconds=1))
        bench.search()
        bench.feed("Illegal move: sd 18", "pong 1")
        bench.timers.advance(1.1)
        assert (bench.sent(), bench.heard) == (["?"], [])
        bench.timers.advance(15)
        assert bench.heard == ["mine did not move within its deadline"]

    def test_a_new_stage_is_announced(self):
        bench = thinking_xboard(terms=clocked("1/60, 30+5"))
        bench.feed("move e2e4")
        bench.clock.press(0)
        assert "level 0 1:30 5" in bench.search("e5")

    @pytest.mark.parametrize(
        ("lines", "heard"),
        [
            (["1. ... e2e4", "My move is : e2e4"], ["e2e4"]),
            (["1. ... e2e4"], ["e2e4"]),
            (["1 ... Nf3"], ["g1f3"]),
            (["White resigns"], ["resign"]),
            (["computer resigns"], ["resign"]),
            (["move Nf3"], ["g1f3"]),
            (["  move   Ng1-f3 "], ["g1f3"]),
            (["move e2e4", "move e7e5"], ["e2e4"]),
            (["move e2e4", "resign"], ["e2e4", "resign"]),
            (["0-1 {White resigns}"], ["resign"]),
            (["move e2e4", "1/2-1/2 {Repetition}"], ["e2e4", "draw"]),
            (["Illegal move: computer", "# move a2a3"], []),
        ],
    )
    def test_what_engines_say(self, lines, heard):
        bench = thinking_xboard()
        bench.feed(*lines)
        assert bench.heard == heard

    def test_a_move_that_is_repeated_late_is_not_played_twice(self):
        bench = thinking_xboard()
        bench.feed("1. ... e4")
        bench.search("e5")
        bench.feed("My move is : e2e4", "1. ... e7e5", "2. ... g1f3", "My move is : g1f3")
        assert bench.heard == ["e2e4", "g1f3"]

    def test_an_engine_that_asks_for_colors_is_told_who_is_to_move(self):
        assert thinking_xboard("feature colors=1 ping=1 done=1", moves="e4").go == ["black", "go"]

    def test_the_result_comes_also_in_a_search_or_before_the_first(self):
        for bench in (thinking_xboard(), Bench(XBoardDriver, FEATURES)):
            bench.driver.interrupt()
            bench.driver.finish(Result(Ending.FLAG, chess.BLACK, chess.WHITE))
            assert bench.sent()[-1].startswith("result 0-1 {")

    def test_a_fraction_of_a_second_goes_only_to_an_engine_that_takes_one(self):
        short = Limits(seconds=0.3)
        assert "st 0.300" in thinking_xboard("feature fractions=1", FEATURES, limits=short).setup
        assert "st 1" in thinking_xboard(limits=short).setup

    def test_rights_that_edit_cannot_give_are_refused_beforehand(self):
        boxed_in = Terms("4k3/8/8/8/8/8/5PPP/R3K1BR w Q - 0 1")
        bench = Bench(XBoardDriver, "feature ping=1 done=1", terms=boxed_in)
        assert "cannot be told the castling rights" in bench.heard[0]

    def test_refusing_a_legal_move_is_a_fault(self):
        bench = thinking_xboard()
        bench.feed("move e2e4")
        bench.search("e5")
        bench.feed("Illegal move (in check): e7e5")
        assert bench.heard[-1] == "mine refused the legal move e7e5: Illegal move (in check): e7e5"

    @pytest.mark.parametrize(
        ("score", "mate"),
        [
            (100002, 2),
            (9997, 2),
            (29999, 1),
            (99997, 2),
            (999996, 2),
            (-15998, -1),
            (9000, None),
            (31997, 2),
            (-19996, -2),
            (32500, None),
        ],
    )
    def test_each_engines_mate_scale(self, score, mate):
        assert cecp.read_thought(cecp.THINKING.match(f" 5 {score} 1 1 e4")).mate == mate

    @pytest.mark.parametrize(
        "fen",
        [
            "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w Kq - 0 1",
            "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b - - 0 1",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b Kq - 0 1",
            "rnbqk2r/pppp1ppp/5n2/4p3/1b1PP3/5N2/PPP2PPP/RNBQK2R w - - 0 1",
            "r3k2r/ppp1pppp/8/3pP3/8/8/PPPP1PPP/R3K2R w Q d6 0 1",
        ],
    )
    def test_edit_reaches_the_exact_rights(self, fen):
        assert editing.lead_in(chess.Board(fen)).epd() == chess.Board(fen).epd()


class TestUci:
    def test_position_and_clock(self):
        bench = ready_uci(terms=clocked("40/60+1"))
        go = "go wtime 60000 btime 60000 winc 1000 binc 1000 movestogo 40"
        assert bench.search() == ["position startpos", go]
        bench.feed("info depth 7 nodes 5 score mate -2 pv e2e4", "bestmove e2e4")
        assert bench.game.plies[0].thought.mate == -2
        bench.clock.set(-1, 0)
        assert bench.search("e5") == [
            "position startpos moves e2e4 e7e5",
            go.replace("60000", "1"),
        ]

    def test_stop_keeps_its_distance_and_its_bestmove_is_dropped(self):
        bench = ready_uci(moves="e4", limits=Limits(depth=3))
        bench.search()
        bench.driver.interrupt()
        bench.game.undo()
        assert bench.search("d4") == []
        bench.timers.advance(0.06)
        assert bench.feed("readyok") == ["stop"]
        assert bench.feed("bestmove e7e5") == ["position startpos moves d2d4", "go depth 3"]
        assert bench.heard == []

    @pytest.mark.parametrize(("reply", "sent"), [("e5", ["ponderhit"]), ("c5", ["stop"])])
    def test_pondering(self, reply, sent):
        bench = ready_uci(ponder=True, limits=Limits(seconds=1))
        assert "setoption name Ponder value true" in bench.handshake
        bench.search()
        bench.feed("bestmove e2e4 ponder e7e5")
        bench.driver.ponder()
        assert bench.sent() == ["position startpos moves e2e4 e7e5", "go ponder movetime 1000"]
        bench.timers.advance(1)
        assert bench.search(reply) == sent

    def test_a_level_leaves_the_options_alone(self):
        bench = ready_uci(level=7, options={"style": "very risky"})
        assert bench.handshake[1:] == ["setoption name Style value Very Risky", "isready"]
        assert bench.search()[-1] == "go infinite"

    def test_a_spin_option_without_bounds_takes_any_number(self):
        assert uci.read_option("option name Seed type spin default 1").checked("-70") == "-70"
        assert uci.read_option("option name Hash type spin default 1 min 1").checked("64") == "64"

    @pytest.mark.parametrize("option", [{"UCI_Variant": "atomic"}, {"uci_chess960": "true"}])
    def test_an_option_that_would_change_the_rules_is_refused(self, option):
        offered = [
            "option name UCI_Variant type combo default chess var chess var atomic",
            "option name UCI_Chess960 type check default false",
        ]
        bench = Bench(
            UciDriver, *offered, "uciok", "readyok", options=option, skip_bad_options=True
        )
        assert bench.heard[0].startswith("mine cannot be given UCI_")

    @pytest.mark.parametrize(("move", "quoted"), [("\u04352e4", "\\u04352e4"), ("e\0", "e\\x00")])
    def test_an_unreadable_move_is_quoted_exactly(self, move, quoted):
        bench = ready_uci()
        bench.search()
        bench.feed(f"bestmove {move}")
        assert bench.heard == [f"mine made an illegal move: {quoted}"]

    @pytest.mark.parametrize(
        ("options", "problem"),
        [
            ({"Skil Level": "1"}, "did you mean 'Skill Level'"),
            ({"Skill Level": "21"}, "from 0 to 20"),
            ({"Book File": "a\nquit"}, "control characters"),
        ],
    )
    def test_a_wrong_option_is_named(self, options, problem):
        assert problem in Bench(UciDriver, *UCI_OPTIONS, "uciok", options=options).heard[0]

    def test_a_weakened_engine_does_not_keep_its_opponent_waiting(self):
        assert ready_uci(level=6, terms=clocked("300")).search()[-1] == "go movetime 2000"
        assert "wtime 50000" in ready_uci(level=6, terms=clocked("50")).search()[-1]

    def test_a_fixed_time_per_move_leaves_room_to_answer(self):
        assert ready_uci(terms=clocked("10/move")).search()[-1] == "go movetime 9500"
        assert "st 9" in thinking_xboard(terms=clocked("10/move")).setup

    def test_chess960_needs_the_option(self):
        assert ready_uci(terms=Terms(variant=CHESS960)).heard == ["mine does not play Chess960"]

    def test_any_white_space_parts_words(self):
        bench = ready_uci()
        bench.search()
        bench.feed("  info\tdepth 2\tscore cp 7", "\tbestmove   e2e4 ")
        assert bench.game.plies[0].thought == Thought(7, 2)

    def test_unknown_words_and_free_text_are_skipped(self):
        bench = ready_uci()
        bench.search()
        bench.feed("info pv e2e4 depth 2 score\tcp 7", "info nodes 1 string score cp 99")
        assert bench.feed("registration error", "registration error") == ["register later"]
        bench.feed("info string bestmove a2a3", "joho bestmove e2e4")
        assert (bench.heard, bench.game.plies[0].thought.score) == (["e2e4"], 7)

    def test_analysis_is_announced(self):
        option = "option name UCI_AnalyseMode type check default false"
        bench = Bench(UciDriver, option, "uciok", "readyok")
        assert bench.feed("readyok") == ["ucinewgame", "isready"]
        bench.driver.assign(Job(bench, bench.game, None, Limits()))
        assert bench.sent()[0] == "setoption name UCI_AnalyseMode value true"

    def test_a_variation_is_read_as_far_as_it_is_legal(self):
        thought = uci.read_thought("info depth 1 score cp 0 pv 1. e2e4 e7-e5 2.Nf3! <Nc6> Ke8 a6")
        assert len(thought.moves(chess.Board())) == 4


WORDS = "info score cp mate depth pv multipv bestmove ponder readyok uciok option name type spin"
WORDS += ' move pong feature done=1 option=" -spin -combo " 1 2 -5 e2e4 e7e8 O-O @@@@ P@e4 resign'
WORDS += " offer draw 1-0 1/2-1/2 Illegal sd : 99999999999999999999999 ² --"
LINES = st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text())


@given(LINES)
def test_no_line_breaks_a_driver_or_plays_two_moves(lines):
    searching = ready_uci()
    searching.search()
    for bench in (searching, thinking_xboard(), Bench(UciDriver), Bench(XBoardDriver)):
        bench.feed(*lines)
        assert len(bench.game.plies) <= 1


@pytest.mark.parametrize(
    "fields",
    [
        "depth 9 seldepth 12 multipv 1 score cp -31 nodes 77 nps 5 hashfull 0 tbhits 0 time 3",
        "depth 9 score cp -31 time 3 nodes 77",
        "nodes 77 score cp -31 wdl 1 2 3 depth 9",
    ],
)
def test_the_order_of_an_info_lines_fields_does_not_matter(fields):
    assert uci.read_thought(f"info {fields} pv e2e4 e7e5") == Thought(-31, 9, 77, "e2e4 e7e5")


@pytest.mark.parametrize("nodes", ["-5", "9" * 400])
def test_a_count_of_nodes_that_cannot_be_is_dropped(nodes):
    assert uci.read_thought(f"info depth 2 score cp 1 nodes {nodes} pv e2e4").nodes == 0

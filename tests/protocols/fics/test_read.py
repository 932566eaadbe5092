import chess
import pytest

from knights.game.result import Ending
from protocols.fics.wire import listing, login
from protocols.fics.wire import messages as m
from protocols.fics.wire.endings import result_of
from protocols.fics.wire.read import read_line
from protocols.fics.wire.stream import Stream
from protocols.fics.wire.talk import Chat, Presence
from protocols.online.chat import Voice

BLITZ = m.ServerTerms(True, "blitz", 5, 0)
AFTER_E4 = "rnbqkbnr pppppppp -------- -------- ----P--- -------- PPPP-PPP RNBQKBNR B"
LINES = {
    "<s> 4 w=Cat ti=12 rt=1997E t=5 i=0 r=r tp=blitz c=B rr=1200-2200 a=f f=t": m.SeekNotice(
        4, "Cat", 1997, BLITZ, m.TitleBits(0x12), chess.BLACK, 1200, 2200, True, True
    ),
    'Cat (++++) seeking 5 0 rated blitz [white] m ("play 9" to respond)': m.SeekNotice(
        9, "Cat", None, BLITZ, color=chess.WHITE, manual=True
    ),
    "  0 1882 Cat                 5   0 rated    wild fr  ": m.SeekNotice(
        0, "Cat", 1882, m.ServerTerms(True, "wild/fr", 5, 0)
    ),
    "AD_DESTROY: 0": m.SeeksRemoved((0,)),
    "Challenge: Bob ( 999) [black] Ann (UNR) unrated untimed.": m.ChallengeNotice(
        m.Pairing("Bob", 999, "Ann", None, m.ServerTerms(False, "untimed", 0, 0), chess.BLACK), True
    ),
    "Issuing: Ann (1) Bob (2) rated wild 5 0 Loaded from blitz/0 (adjourned).": m.ChallengeNotice(
        m.Pairing("Ann", 1, "Bob", 2, BLITZ, adjourned=True), False
    ),
    "<pt> 24 w=Bob t=takeback p=3": m.Pending(24, False, "Bob", "takeback", 3),
    "Bob proposes a different number (1) of half-move(s).": m.Offered("Bob", "takeback", 1),
    "Game 4: Cat requests to unpause the game.": m.Offered("Cat", "unpause", game=4),
    "Bob withdraws abort request.": m.Answered("Bob", m.Reply.WITHDRAW, "abort"),
    "You accept the challenge of Bob.": m.YouAnswered("Bob", m.Reply.ACCEPT, "match"),
    "Bob accepted pause. Game clock paused.": m.ClockState(None, True),
    "60 seconds were added to your opponents clock": m.TimeAdded(60, mine=False),
    "  1.  ...                e5      (1:00:02.5)": listing.ListRow(1, None, None, "e5", 3602.5),
    "Cat(C)( 958)[235] kibitzes: a: b": Chat(Voice.KIBITZ, "Cat", "a: b", ("C",), None, 235, 958),
    "Cat(1757) kibitzes: hi": Chat(Voice.KIBITZ, "Cat", "hi", rating=1757),
    "Cat(U)(53): hi": Chat(Voice.CHANNEL, "Cat", "hi", ("U",), channel=53),
    "Notification: Bob, who has an adjourned game with you, has arrived.": Presence(
        "Bob", "arrived"
    ),
    "**** Starting FICS session as Ann(C)(TD) ****": login.SessionStart("Ann", ("C", "TD")),
    " **** Ann is already logged in - kicking them out. ****": m.Text(
        " **** Ann is already logged in - kicking them out. ****"
    ),
}  # fmt: skip


@pytest.mark.parametrize("line", LINES)
def test_a_line_becomes_its_message(line):
    assert read_line(line) == LINES[line]


def test_the_unit_of_the_clocks_is_taken_from_each_board():
    fine = read_line(
        f"<12> {AFTER_E4} 4 1 1 0 1 0 7 Ann Bob -1 5 0 39 39 -1500 300000 1 "
        "P/e2-e4 (0:01.250) e4 0 1 80 9"
    )
    assert fine.fen == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQq e3 0 1"
    assert (fine.white_clock, fine.black_clock, fine.move_time, fine.lag) == (-1.5, 300, 1.25, 0.08)
    coarse = read_line(
        f"<12> {AFTER_E4} 32724 0 0 0 0 -1 7 Ann Bob 1 5 0 39 39 299 300 1 P/e2-e4 (0:01) e4 0 0"
    )
    assert coarse.fen.endswith(" b - - 0 1")
    assert (coarse.white_clock, coarse.plies, coarse.ticking) == (299, 1, False)


@pytest.mark.parametrize(
    ("ending", "reason", "score"),
    [
        (Ending.CHECKMATE, "Bob checkmated", "1-0"),
        (Ending.DISCONNECTION, "aborted forfeits by disconnection", "0-1"),
        (Ending.FLAG, "Bob ran out of time and aborted has no material to mate", "1/2-1/2"),
        (Ending.FIFTY_MOVES, "Game drawn by the 50 move rule", "1/2-1/2"),
        (Ending.ADJUDICATION, "Something new happened", "0-1"),
        (Ending.ABORTED, "Game courtesyaborted by Bob", "*"),
        (Ending.ABORTED, "Game aborted on move 1", "*"),
        (Ending.ADJOURNED, "aborted lost connection; game adjourned", "*"),
    ],
)
def test_the_score_is_trusted_whatever_the_players_are_called(ending, reason, score):
    result = result_of(read_line(f"{{Game 7 (aborted vs. Bob) {reason}}} {score}"))
    assert (result.ending, result.score, result.detail) == (ending, score, reason)


def messages(*reads):
    stream = Stream()
    return [message for data in reads for _, message in stream.feed(data)]


def test_prompts_bells_highlights_and_telnet_bytes_are_not_text():
    assert messages(
        b"fics% 07:13_fics% \a\x1b[7mBob\x1b[0m off\xff\xfc", b"\x01ers you a draw.\n\r"
    ) == [m.Offered("Bob", "draw")]


def test_a_wrapped_game_end_is_rejoined_even_after_a_long_wait():
    stream = Stream()
    stream.feed(b"{Game 7 (Ann vs. Bob) Game drawn by mutual \n\r")
    stream.flush()
    ((_, message),) = stream.feed(b"\\   agreement} 1/2-1/2\n\r")
    assert message.reason == "Game drawn by mutual agreement"


def test_text_beside_a_login_prompt_does_not_hide_it():
    expected = [login.LoginPrompt(), m.Observing(9)]
    assert messages(b"login: You are now observing game 9.\n\r") == expected
    assert messages(b"login: ", b"You are now observing game 9.\n\r") == expected


def test_a_highlight_before_a_backslash_is_no_continuation_wherever_the_read_ends():
    first, rest = b"News.\n\r\x1b", b"[7m\\   More.\n\rfics% "
    assert (
        messages(first + rest) == messages(first, rest) == [m.Text("News."), m.Text("\\   More.")]
    )


def test_a_continuation_of_nothing_is_only_text():
    (message,) = messages(b"\n\r\\   {Game 7 (Ann vs. Bob) Bob resigns} 1-0\n\rfics% ")
    assert isinstance(message, m.Text)

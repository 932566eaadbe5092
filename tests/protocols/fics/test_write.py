import random
from dataclasses import replace

import chess
import pytest

from protocols.fics.wire import listing, login
from protocols.fics.wire import messages as m
from protocols.fics.wire.read import read_line
from protocols.fics.wire.talk import Chat, Told
from protocols.fics.wire.write import games_row, seeking_line, sought_row, stored_row, write_line
from protocols.fics.wire.write_board import duration, verbose_move
from protocols.online.chat import Voice

BLITZ = m.ServerTerms(False, "blitz", 5, 3)
TERMS = [BLITZ, m.ServerTerms(True, "wild/fr", 120, 30), m.ServerTerms(False, "untimed", 0, 0)]
PAIRINGS = [m.Pairing("Ann", None, "Abcdefghijklmnopq", 987, terms) for terms in TERMS]
CHALLENGES = [*PAIRINGS, *(replace(each, first_color=False, adjourned=True) for each in PAIRINGS)]
SEEKS = [
    m.SeekNotice(7, "Ann", None, BLITZ),
    m.SeekNotice(
        1234, "Abcdefghijklmnopq", 1500, TERMS[1], m.TitleBits.COMPUTER, False, manual=True
    ),
]
KINDS = ["draw", "abort", "adjourn", "pause", "unpause"]
MESSAGES = [
    *SEEKS,
    replace(SEEKS[0], own=True, titles=m.TitleBits.GUEST, color=True),
    m.SeeksCleared(), m.SeeksRemoved((1, 20)), m.SeekPosted(3), m.OwnSeeksRemoved(),
    m.OwnSeeksRemoved(3), m.SoughtEnd(1), m.SoughtEnd(0),
    *(m.ChallengeNotice(pairing, incoming) for pairing in CHALLENGES for incoming in (True, False)),
    *(m.Pending(1, True, "Ann", "match", pairing=pairing) for pairing in CHALLENGES),
    m.ChallengeGone("Ann", True), m.ChallengeGone("Ann", False),
    m.Pending(2, False, "Ann", "takeback", 2), m.Pending(3, True, "Ann", "draw"),
    m.PendingRemoved(3), m.OfferSent("takeback"),
    *(m.Offered("Ann", kind, game=game) for kind in KINDS for game in (None, 4)),
    m.Offered("Ann", "takeback", 2), m.Offered("Ann", "takeback", 1, 4),
    *(m.Answered("Ann", answer, kind) for answer in m.Reply for kind in ("draw", "match")),
    *(m.YouAnswered("Ann", answer, kind) for answer in m.Reply for kind in ("pause", "match")),
    m.Answered("Ann", m.Reply.DECLINE, "draw", 4),
    *map(m.Creating, PAIRINGS), *(m.GameHeader(4, pairing) for pairing in PAIRINGS),
    m.GameStart(4, "Ann", "Bob", False, "blitz"),
    m.GameStart(4, "Ann", "Bob", True, "wild/fr", resumed=True),
    m.GameEnd(4, "Ann", "Bob", "Bob resigns", "1-0"), m.ClockState(4, True), m.ClockState(4, False),
    m.TimeAdded(15, True), m.TimeAdded(15, False), m.MoveRefused("Illegal move (e2e5).", "e2e5"),
    m.Observing(4), m.Unobserving(4), m.StoredStart("Ann"), m.NoStoredGames("Ann"),
    listing.ListStart(4), listing.ListTerms(BLITZ), listing.ListEnd("Still in progress", "*"),
    listing.ListPlayers("Ann", None, "Bob", 1500, "Sat Jan  2, 08:00 UTC 2027"),
    listing.ListRow(1, "e4", 0.0, "Qh4xe1#", 3723.5), listing.ListRow(120, "exd8=Q+", 61.25),
    listing.ListRow(1, None, None, "e5", 1.0),
    login.LoginPrompt(), login.PasswordPrompt(), login.GuestName("GuestABCD"),
    login.NameStatus("Ann", True), login.NameStatus("Ann", False), login.PressReturn("Ann"),
    login.SessionStart("Ann", ("U",)), login.Ejected("Ann"), login.Logout(),
    Chat(Voice.TELL, "Ann", "hello: there", ("U",)), Chat(Voice.SAY, "Ann", "hi", game=4),
    Chat(Voice.KIBITZ, "Ann", "hi", ("C",), game=4), Chat(Voice.WHISPER, "Ann", "hi", game=4),
    Chat(Voice.SHOUT, "Ann", "hi"), Told("Ann"),
]  # fmt: skip


@pytest.mark.parametrize("message", MESSAGES, ids=write_line)
def test_a_written_line_reads_back_as_its_message(message):
    assert read_line(write_line(message)) == message


def test_rows_of_lists_read_back():
    for seek in SEEKS:
        assert read_line(seeking_line(seek)) == read_line(sought_row(seek)) == seek
    game = m.GamesRow(12, PAIRINGS[0])
    assert read_line(games_row(game, "5:00 -  5:00 (39-39) W:  1")) == game
    stored = m.StoredRow(chess.BLACK, "Abcdefghijklmnopq", True, 120, 30)
    assert read_line(stored_row(1, stored, "standard", "39-39 W2")) == stored


def test_every_board_of_random_games_reads_back():
    chance = random.Random(1)
    for _ in range(5):
        board = chess.Board()
        while not board.is_game_over():
            move = chance.choice(list(board.legal_moves))
            san = board.san_and_push(move)
            state = m.Style12(
                board.fen(en_passant="fen"), 4, "Ann", "Bob", m.Relation.MY_MOVE, 5, 3, 61.5, -0.25,
                board.ply(), verbose_move(move, san), 1.004, san, flip=True, ticking=True,
            )  # fmt: skip
            assert read_line(write_line(state)) == state


@pytest.mark.parametrize(
    ("uci", "san", "verbose"),
    [("e2e4", "e4", "P/e2-e4"), ("b7a8n", "bxa8=N+", "P/b7-a8=N"), ("e1c1", "O-O-O#", "o-o-o")],
)
def test_verbose_moves(uci, san, verbose):
    assert verbose_move(chess.Move.from_uci(uci), san) == verbose


def test_durations_carry_into_minutes_and_hours():
    assert [duration(59.9996, True), duration(3600, False)] == ["1:00.000", "1:00:00"]

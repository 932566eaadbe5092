"""Whatever a server or another player says."""

import random
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.offers import Action, State
from knights.text.errors import UsageError
from protocols.fics.wire import commands
from protocols.fics.wire.stream import Stream
from protocols.online.chat import Voice
from tests.doubles.fics import Desk, board_line, wire
from tests.doubles.fics_lines import GAME_LINES, LINES, mangled, pieces

CARRIERS = [
    "Bob tells you: ", "Bob(U)[7] says: ", "Bob(53): ", "Bob(1600)[7] kibitzes: ", "--> Bob ", ":",
    "Bob shouts: ", "Game tells you: ", "You(----) whispers: ", "Creating(1): ",
]  # fmt: skip
PRINTABLE = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=90)
IMITATIONS = st.sampled_from([*LINES, "fics% ", "login: ", "password: ", "\\   ", "x" * 70])


@given(
    st.sampled_from(CARRIERS),
    st.lists(IMITATIONS | PRINTABLE, min_size=1, max_size=4),
    st.integers(32, 240),
    st.booleans(),
    st.randoms(use_true_random=False),
)
def test_no_chat_text_changes_a_game(carrier, parts, width, pendinfo, rng):
    desk = Desk(pendinfo=pendinfo)
    desk.begin()
    desk.hear(board_line("e4"))
    said = carrier + " ".join(parts)
    wrapped = textwrap.wrap(said, width, drop_whitespace=False, break_on_hyphens=False)
    heard = len(desk.lines)
    for piece in pieces(random.Random(rng.random()), wire("\n\r\\   ".join(wrapped))):
        desk.feed(piece)
    assert (desk.sans, desk.result, desk.manager.paused) == (["e4"], None, False)
    assert (len(desk.games), desk.offers, desk.sent, desk.session.farewell) == (1, [], [], None)
    assert (len(desk.chats), len(desk.lines), desk.stream.take_pings()) == (1, heard, 0)


@given(st.text(st.characters() | st.sampled_from(";\n\r\u037e\uff1b\x85"), max_size=450))
def test_no_typed_text_becomes_a_second_command(text):
    for build in (
        lambda: commands.chat(Voice.TELL, "Bob", text),
        lambda: commands.typed(f"t {text}"),
    ):
        with suppress(UsageError):
            command = build()
            assert commands.is_sendable(command)
            assert ";" not in command


def run_stream(seed, lines=LINES):
    rng = random.Random(seed)
    data = wire(*(mangled(rng, lines) for _ in range(60)))
    whole, split = Stream(), Stream()
    expected = whole.feed(data)
    assert [line for piece in pieces(rng, data) for line in split.feed(piece)] == expected
    assert split.take_pings() == whole.take_pings()


def run_session(seed):
    rng = random.Random(seed)
    desk = Desk(pendinfo=rng.random() < 0.5)
    desk.begin()
    for _ in range(150):
        desk.hear(mangled(rng, GAME_LINES if rng.random() < 0.8 else LINES))
        game = desk.session.game
        if game and rng.random() < 0.1:
            game.manager.offer(rng.choice(list(Action)))
        if desk.offers and rng.random() < 0.2:
            offer = desk.offers[-1]
            rng.choice((offer.accept, offer.decline, offer.withdraw))()
        desk.timers.advance(rng.choice((0, 0, 0.2, 2)))
    desk.session.close(lost=True)
    assert all(offer.state is not State.PENDING for offer in desk.offers)
    assert not any(game.live for game in desk.games)
    assert len(desk.challenges_ended) == len(desk.challenged)
    assert all(map(commands.is_sendable, desk.sent))


@pytest.mark.parametrize("seed", range(40))
def test_lines_do_not_depend_on_where_reads_end(seed):
    run_stream(seed)


@pytest.mark.parametrize("seed", range(40))
def test_a_session_survives_nonsense_and_ends_every_offer(seed):
    run_session(seed)

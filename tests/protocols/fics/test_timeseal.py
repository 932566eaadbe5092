import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocols.fics import timeseal
from protocols.fics.timeseal import Stamped, seal, unseal

# What zseal (github.com/fbergo/zseal) sends for these commands with its clock fixed.
ZSEAL = [
    (1234567, b"", "c5b8bcb6a4a1b7b9c97279be800a"),
    (1234567, b"abc", "ad6bbbdda7a6b2bca5a37f87800a"),
    (1234567, b"e2e4", "c3bbb8b1a0a5b3d5a4a57e83d8d2c27871a7607f61717c99800a"),
    (9999999, timeseal.PONG, "c5b0b4bcaaadb8b4a99891a4800a"),
    (10000005, b"draw", "c57bbc72a2a1d8d5a1a17982800a"),
    (
        1234567,
        timeseal.greeting(1),
        "9a8071809e80809e80cda37287849bbdb96aa1bda4a8a2a9a1cad6b5a4b5b8beb2b5717e800a",
    ),
    (
        1234567,
        timeseal.greeting(2),
        "9a8071809f91809ea2cda37287849bbdb96aa1bda4a8a2a9a1cad6b5a4b5b8beb2b5717e800a",
    ),
    (
        42,
        b"tell 50 the quick brown fox jumps over the lazy dog again",
        "d46c6569b3a1b1ad64acad92c99684aab2b6b3a5bfa9a3b1667dafa762746067767caf64b9b292716277"
        "a963a1c76b64bfa1aca9646272756f6aa4a479d7d8d2c27871a7607f6199800a",
    ),
]


@pytest.mark.parametrize(("clock", "text", "wire"), ZSEAL)
def test_sealing_gives_the_bytes_of_zseal(clock, text, wire):
    assert seal(text, clock).hex() == wire


@pytest.mark.parametrize(
    ("text", "wire"),
    [
        (b"e2e4", "babfb0b073b3ab98dc60b8777ab2b674758cb8decc889bdc9e"),
        (b"abc", "9796bfd5b1a1a7b0b87377a96b869197dbb6a466d7dfc3cbb1"),
    ],
)
def test_lines_with_any_offset_and_filler_are_opened(text, wire):
    assert unseal(bytes.fromhex(wire)) == Stamped(text, 1234567)


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)), st.integers(0, 9_999_999))
def test_a_sealed_command_is_one_line_that_opens_again(text, clock):
    line, end, rest = seal(text.encode(), clock).partition(b"\n")
    assert (end, rest) == (b"\n", b"")
    assert unseal(line) == Stamped(text.encode(), clock)


@pytest.mark.parametrize("line", [b"", b"e2e4", b"thirteen char", b"\x80", b"x" * 12 + b"\x80"])
def test_plain_and_damaged_lines_do_not_open(line):
    assert unseal(line) is None

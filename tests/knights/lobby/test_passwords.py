import pytest

from knights.lobby import passwords
from knights.lobby.names import Refusal
from tests.doubles.timers import FakeTimers


def test_a_hash_at_full_cost_matches_its_password_alone():
    stored = passwords.hash_password("correct-horse")
    assert stored.startswith("scrypt$16384$")
    assert passwords.password_matches("correct-horse", stored)
    assert not passwords.password_matches("correct-horsE", stored)


def test_guesses_lock_out_one_address_for_a_minute():
    timers = FakeTimers()
    attempts = passwords.Attempts(timers.time)
    for _ in range(passwords.GUESSES_PER_ACCOUNT):
        attempts.begin("stranger", "Ann")
    attempts.forgive("stranger", "Eve")
    with pytest.raises(Refusal):
        attempts.begin("stranger", "ANN")
    attempts.begin("home", "Ann")
    timers.advance(passwords.WINDOW)
    attempts.begin("stranger", "Ann")


def test_one_address_cannot_try_a_password_on_every_account():
    attempts = passwords.Attempts(FakeTimers().time)
    for number in range(passwords.HASHES_PER_ADDRESS):
        attempts.begin("stranger", f"player{number}")
    with pytest.raises(Refusal):
        attempts.begin("stranger", "Ann")

from dataclasses import replace

import keyring
import pytest
from keyring.backends import chainer, fail

from knights.text.errors import KnightsError, UsageError
from protocols.fics.account import Account, forget_password, save_password, saved_password
from protocols.fics.known_keys import remember_key
from tests.doubles.fics import MemoryKeyring

ANN = Account("chess.example", 5000, "Ann", "hunter2")


@pytest.fixture
def use_keyring():
    before = keyring.get_keyring()
    yield keyring.set_keyring
    keyring.set_keyring(before)


def test_a_saved_password_belongs_to_its_host_port_and_user(use_keyring):
    use_keyring(MemoryKeyring())
    save_password(ANN)
    assert saved_password(replace(ANN, host="Chess.Example.", user="ANN")) == "hunter2"
    for other in ({"host": "other.example"}, {"port": 23}, {"user": "Bob"}, {"user": ""}):
        assert saved_password(replace(ANN, **other)) == ""
    forget_password(ANN)
    forget_password(ANN)
    assert saved_password(ANN) == ""


@pytest.mark.parametrize("later", ["b" * 20, ""])
def test_a_saved_password_does_not_follow_its_address_to_another_key(use_keyring, later):
    use_keyring(kept := MemoryKeyring())
    save_password(ANN)
    for key, password in (("a" * 20, "hunter2"), (later, ""), ("a" * 20, "hunter2"), (later, "")):
        remember_key(ANN.server, key)
        assert saved_password(ANN) == password
    save_password(ANN)
    assert saved_password(ANN) == "hunter2"
    forget_password(ANN)
    assert not kept.entries


def test_without_a_keyring_nothing_is_found_and_saving_says_why(use_keyring):
    with pytest.raises(KnightsError, match="switched off"):
        save_password(ANN)
    use_keyring(fail.Keyring())
    assert saved_password(ANN) == ""
    with pytest.raises(KnightsError, match="cannot save the password"):
        save_password(ANN)


def test_a_password_never_goes_to_a_backend_that_is_not_recommended(use_keyring, monkeypatch):
    plain, secure = MemoryKeyring(), MemoryKeyring()
    plain.priority = 0.5  # That of keyrings.alt's plain-text file.
    chain = [plain]
    monkeypatch.setattr(chainer.ChainerBackend, "backends", chain)
    for backend in (plain, chainer.ChainerBackend()):
        use_keyring(backend)
        with pytest.raises(KnightsError, match="not secure"):
            save_password(ANN)
    chain.append(secure)
    save_password(ANN)
    assert (plain.entries, saved_password(ANN)) == ({}, "hunter2")


def test_an_account_never_prints_its_password():
    assert "hunter2" not in repr(ANN)


@pytest.mark.parametrize(
    "wrong",
    [
        {"user": "Al", "host": "freechess.org"},
        {"user": "Ann\nquit"},
        {"password": "a\nb"},
        {"password": "é"},
        {"host": ""},
    ],
)
def test_what_a_server_could_not_take_is_refused(wrong):
    with pytest.raises(UsageError):
        replace(ANN, **wrong)


@pytest.mark.parametrize(
    ("host", "expected"),
    [("freechess.org", True), ("WWW.FreeChess.org.", True), ("notfreechess.org", False)],
)
def test_freechess_is_known_under_each_of_its_names(host, expected):
    assert Account(host).on_freechess is expected

"""What somebody between Knights and its server can read, or get by standing in for the server."""

import asyncio
import ssl
import stat
import sys
from pathlib import Path

import pytest

from knights.text.errors import KnightsError
from protocols.fics import tls
from protocols.fics.known_keys import KeyChanged, known_key, remember_key
from protocols.online.errors import Dropped, PasswordNeeded, Refused
from protocols.online.events import Status
from protocols.server.keys import KEY_FILE
from protocols.server.room import HomeServer
from protocols.server.server import usual_folder
from tests.doubles import fics_flows as flows
from tests.doubles.certificates import loopback_certificate
from tests.doubles.fics import Player, ScriptedServer
from tests.doubles.server import PASSWORD, ScriptedBot, Terminal
from tests.doubles.wiretap import Wiretap

EXAMPLE = Path(__file__).parents[3] / "examples" / "random_bot.py"
OTHER_KEY = "a" * 20


@pytest.fixture
async def tap(club):
    async with Wiretap(club.port) as tap:
        yield tap


def kept_code(home):
    (file,) = home.rglob("guest-ann.code")
    return file.read_text().split()[-1]


async def visit(port, *login, **account):
    async with Player(port, *login, **account) as player:
        return player.session.handle


async def hold_name(player):
    player.session.command("tournament create Cup")
    await player.until(lambda: any("Cup" in line for line in player.lines))


async def replace_key(club):
    (club.config.folder / KEY_FILE).unlink()
    await club.restart(port=club.port)


async def test_the_tap_reads_a_client_that_does_not_encrypt(club, tap):
    ann = await Terminal.login(tap.port, "Ann", sealed=True)
    await ann.ask(f"register {PASSWORD}")
    assert tap.saw(ann.code) and tap.saw(PASSWORD)


@pytest.mark.parametrize("timeseal", [0, 1, 2])
async def test_no_name_code_or_password_can_be_read_on_the_way(club, tap, home, timeseal):
    async with Player(tap.port, "Ann", timeseal=timeseal) as ann:
        await hold_name(ann)
    code = kept_code(home)
    async with Player(tap.port, "Ann", timeseal=timeseal) as ann:
        ann.session.command(f"register {PASSWORD}")
        await ann.until(lambda: ann.client.account.password)
    assert await visit(tap.port, "Ann", PASSWORD, timeseal=timeseal) == "Ann"
    assert tap.saw(tls.START)
    assert not any(map(tap.saw, ("Starting FICS", "tournament", code, PASSWORD)))


async def test_the_key_is_private_and_outlasts_a_restart(club):
    key, file = club.server.fingerprint, club.config.folder / KEY_FILE
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    await visit(club.port)
    await club.restart(port=club.port)
    assert club.server.fingerprint == key == known_key(f"127.0.0.1:{club.port}")
    await visit(club.port)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: text.replace("version 1", "version 2"),
        lambda text: text.replace("PRIVATE", "PIRATE"),
    ],
)
async def test_a_key_that_cannot_be_read_is_not_replaced(club, spoil):
    file = club.config.folder / KEY_FILE
    file.write_text(spoilt := spoil(file.read_text()))
    with pytest.raises(KnightsError, match="damaged, or from a newer Knights"):
        await club.restart()
    assert file.read_text() == spoilt


async def test_a_server_with_another_key_is_told_nothing_until_it_is_trusted(club):
    (await club.member("Ann")).send("quit")
    await visit(club.port, "Ann", PASSWORD)
    await replace_key(club)
    with pytest.raises(KeyChanged, match=f"new key, {club.server.fingerprint}") as refusal:
        await visit(club.port, "Ann", PASSWORD)
    assert not club.lobby.roster.players
    remember_key(refusal.value.server, refusal.value.key)
    assert await visit(club.port, "Ann", PASSWORD) == "Ann"


async def test_a_key_that_changes_during_a_drop_ends_the_session(club):
    async with Player(club.port, "Ann") as ann:
        await replace_key(club)
        await ann.until(lambda: ann.client.status is Status.OFFLINE)
        assert "has a new key" in ann.statuses[-1][1]


async def test_an_offer_that_is_taken_out_on_the_way_is_missed(club, tap):
    await visit(tap.port, "Ann")
    tap.hidden = tls.OFFER.encode()
    with pytest.raises(KeyChanged, match="no longer offers encryption") as refusal:
        await visit(tap.port, "Annabel", PASSWORD)
    assert not tap.saw("Annabel") and not tap.saw(PASSWORD)
    remember_key(refusal.value.server, refusal.value.key)
    assert await visit(tap.port, "Annabel") == "Annabel"


@pytest.mark.parametrize(
    "opening",
    [
        "password: ",
        "**** Starting FICS session as Ann ****\n\r",
        f"freechess.org\n\r{tls.OFFER}\n\rlogin: ",
    ],
)
async def test_a_known_server_cannot_talk_its_way_around_the_key(opening):
    async with ScriptedServer() as server:
        remember_key(f"127.0.0.1:{server.port}", OTHER_KEY)
        visiting = asyncio.ensure_future(visit(server.port, "Ann", PASSWORD, timeseal=0))
        caller = await server.call()
        caller.write(opening.encode())
        with pytest.raises(KeyChanged):
            await visiting
        assert await caller.reader.read() == b""


async def test_an_offer_that_is_not_kept_gets_no_secret():
    async with ScriptedServer() as server, Wiretap(server.port) as tap:
        visiting = asyncio.ensure_future(visit(tap.port, "Annabel", PASSWORD, timeseal=0))
        caller = await server.call()
        caller.write(f"{tls.OFFER}\n\rlogin: \n\rlogin: \n\rpassword: ".encode())
        assert await caller.line() == tls.START
        caller.write(b"\n\rpassword: ")
        with pytest.raises(Dropped, match=r"the encryption with .* failed"):
            await visiting
        assert not tap.saw("Annabel") and not tap.saw(PASSWORD)


async def test_freechess_is_never_asked_for_encryption():
    async with ScriptedServer() as server:
        visiting = asyncio.ensure_future(visit(server.port, "Ann"))
        caller = await server.call()
        assert await caller.ask_name(f"www.freechess.org\n\r{tls.OFFER}") == "Ann"
        visiting.cancel()


async def test_an_unreadable_memory_of_a_key_trusts_nobody(club, home):
    await visit(club.port)
    (file,) = home.rglob("known-keys/*")
    file.write_text("")
    with pytest.raises(KeyChanged):
        await visit(club.port)


async def test_an_invitations_key_is_checked_from_the_first_visit(club, tap):
    with pytest.raises(Refused, match="does not have the key in the invitation"):
        await visit(tap.port, "Ann", key=OTHER_KEY)
    tap.hidden = tls.OFFER.encode()
    with pytest.raises(Refused, match="does not have the key in the invitation"):
        await visit(tap.port, "Annabel", key=club.server.fingerprint)
    assert not tap.saw("Annabel") and not known_key(f"127.0.0.1:{tap.port}")


async def test_an_invitation_to_another_server_at_a_known_address_gets_no_kept_code(club):
    async with Player(club.port, "Ann") as ann:
        await hold_name(ann)
    await replace_key(club)
    for _ in range(2):
        with pytest.raises(PasswordNeeded):
            await visit(club.port, "Ann", key=club.server.fingerprint)
    await visit(club.port, "Bob", key=club.server.fingerprint)
    assert known_key(f"127.0.0.1:{club.port}") == club.server.fingerprint


async def test_trusting_a_new_key_hands_over_no_code_and_spoils_none(club):
    async with Player(club.port, "Ann") as ann:
        await hold_name(ann)
    file, address = club.config.folder / KEY_FILE, f"127.0.0.1:{club.port}"
    real = file.read_bytes()
    await replace_key(club)
    remember_key(address, club.server.fingerprint)
    with pytest.raises(PasswordNeeded):
        await visit(club.port, "Ann")
    file.write_bytes(real)
    await club.restart(port=club.port)
    assert await visit(club.port, "Ann", key=club.server.fingerprint) == "Ann"


@pytest.mark.parametrize("shares_key", [False, True])
async def test_a_visit_to_another_server_at_the_address_keeps_the_place(club, tmp_path, shares_key):
    async with Player(club.port, "Ann") as ann:
        await hold_name(ann)
    first = club.config.folder
    for folder in (tmp_path / "room", first):
        await club.restart(port=club.port, folder=folder, key_folder=first if shares_key else None)
        assert await visit(club.port, "Ann", key=club.server.fingerprint) == "Ann"


async def test_so_does_registering_the_name_there(club, tmp_path):
    async with Player(club.port, "Ann") as ann:
        await hold_name(ann)
    first = club.config.folder
    await club.restart(folder=tmp_path / "room", key_folder=first)
    async with Player(club.port, "Ann") as ann:
        ann.session.command(f"register {PASSWORD}")
        await ann.until(lambda: ann.client.account.password)
    with pytest.raises(PasswordNeeded, match="is registered there"):
        await visit(club.port, "Ann")
    await club.restart(folder=first)
    assert await visit(club.port, "Ann") == "Ann"


async def test_so_does_hosting_a_room_meanwhile_with_the_same_key(club):
    async def play_host(account):
        async with Player(account.port, account.user, account.password) as host:
            await hold_name(host)

    await club.restart(key_folder=usual_folder())
    async with Player(club.port, "Ann") as ann:
        await hold_name(ann)
        for _evening in range(2):
            room = HomeServer(0, open_to_network=False, club=False)
            await room.open("Ann", "", play_host)
            await room.stop()
    assert await visit(club.port, "Ann") == "Ann"


async def test_a_server_that_moves_keeps_its_guests_and_their_records(club, tap):
    async with Player(tap.port, "Ann") as ann, Player(club.port, "Bob") as bob:
        await flows.begin(ann, bob, "e4 e5")
        await ann.client.close(on_purpose=False)
        async with Player(club.port, "Ann") as moved:
            await moved.until(lambda: moved.games)
            assert moved.manager.game.id == ann.manager.game.id


async def test_a_code_from_before_the_server_encrypted_still_opens_the_name(club, tap):
    tap.hidden = tls.OFFER.encode()
    async with Player(tap.port, "Ann") as ann:
        await hold_name(ann)
    tap.hidden = b""
    assert await visit(tap.port, "Ann") == "Ann"


async def test_a_line_slipped_in_before_the_handshake_is_not_served(club):
    terminal = await Terminal.open(club.port)
    await terminal.until("login: ")
    terminal.writer.write(f"{tls.START}\nMallory\n\n".encode())
    assert "Mallory" not in await terminal.rest()
    assert not club.lobby.roster.players


async def test_any_tls_library_can_upgrade_once_and_hears_the_servers_last_words(club):
    ann = await Terminal.open(club.port)
    await ann.until(tls.OFFER, "login: ")
    ann.send(tls.START)
    await ann.writer.start_tls(tls.any_key_context())
    await ann.until("login: ")
    ann.send(tls.START)
    await ann.until("Try again.", "login: ")
    ann.send("Ann", "")
    assert len(await ann.ask(*["help"] * 40)) > 16_384
    ann.send("quit")
    assert "Logging you out." in await ann.rest()


async def test_a_bot_can_upgrade_at_the_first_call_alone(club):
    bot = await ScriptedBot.open(club.bot_port)
    await bot.expect("setRuleKind", "startTls")
    await bot.writer.start_tls(tls.any_key_context())
    await bot.expect("setRuleKind", "true\t2")
    await bot.expect("getName", "startTls")
    assert await bot.expect("setToken")
    assert club.lobby.roster.named("startTls")
    bot.drop()


async def test_the_example_bots_token_cannot_be_read_on_the_way(club, tmp_path):
    ann = await club.guest("Ann")
    await ann.ask("tournament create Cup bots")
    async with Wiretap(club.bot_port) as tap:
        command = sys.executable, "-I", "-S", EXAMPLE, "Rook", str(tap.port)
        bot = await asyncio.create_subprocess_exec(*command, cwd=tmp_path)
        await ann.until("Rook has joined")
        await club.server.stop()
        assert await bot.wait() == 0
    (file,) = tmp_path.glob("Rook.*.token")
    assert tap.saw("setRuleKind") and not tap.saw(file.read_text())


async def test_with_a_certificate_both_doors_speak_tls_from_the_start(club, tmp_path):
    certificate, key = loopback_certificate(tmp_path)
    with pytest.raises(KnightsError, match="a certificate and its key in PEM"):
        await club.restart(certificate=certificate)
    await club.restart(key=key)
    checking = ssl.create_default_context(cafile=certificate)
    ann = await club.guest("Ann", ssl=checking)
    async with Player(club.port, "Bob", certificate=certificate):
        assert "Bob(U)" in await ann.ask("who")
    bot = ScriptedBot(*await asyncio.open_connection("127.0.0.1", club.bot_port, ssl=checking))
    await bot.expect("setRuleKind")
    bot.drop()
    for options, words in [
        ({"tls": True}, "is not trusted"),
        ({"certificate": key}, "not in PEM format"),
        ({"certificate": tmp_path / "none.pem"}, "No such file"),
    ]:
        with pytest.raises(Refused, match=words):
            await visit(club.port, **options)
    with pytest.raises(Dropped, match="connect with --tls or --certificate FILE"):
        await visit(club.port)


async def test_tls_from_the_start_is_refused_by_a_server_without_a_certificate(club):
    with pytest.raises(Refused, match="does not seem to have a TLS certificate"):
        await visit(club.port, tls=True)

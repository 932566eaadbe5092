import asyncio
import logging
import os
import traceback

import aiohttp
import keyring
import pytest
from aiohttp import web
from keyring.backend import KeyringBackend

from knights.text.errors import KnightsError, UsageError
from protocols.lichess.account import (
    TOKEN_VARIABLE,
    LichessAccount,
    save_token,
    saved_token,
    take_token_from_environment,
)
from protocols.lichess.login import log_in_with_token
from protocols.lichess.oauth import authorize, give_up_token
from protocols.online.errors import Refused
from protocols.online.web import TokenRefused
from tests.doubles.lichess import LichessSite
from tests.doubles.lichess_player import logged_in


@pytest.fixture
def secrets():
    kept, before = {}, keyring.get_keyring()

    class InMemory(KeyringBackend):
        priority = 1

        def get_password(self, service, username):
            return kept.get((service, username))

        def set_password(self, service, username, password):
            kept[service, username] = password

        def delete_password(self, service, username):
            del kept[service, username]

    keyring.set_keyring(InMemory())
    yield kept
    keyring.set_keyring(before)


async def through_browser(account):
    async def browse(address):
        async with aiohttp.ClientSession() as browser:
            async with browser.get(address, allow_redirects=False) as page:
                back = page.headers["Location"]
            async with browser.get(back.replace("state=", "state=x")) as stranger:
                assert stranger.status == 400
            async with browser.get(back) as page:
                assert "go back to Knights" in await page.text()

    async with asyncio.TaskGroup() as group:
        try:
            return await authorize(account, lambda address: group.create_task(browse(address)))
        except KnightsError as error:
            failure = error
    raise failure


async def test_the_browser_brings_a_token_unless_the_user_says_no(site, ann):
    with pytest.raises(KnightsError, match="cancelled"):
        await through_browser(LichessAccount(site.url))
    site.browser_user = ann
    assert (await through_browser(LichessAccount(site.url))).token == ann.token


async def test_an_expired_saved_token_gives_way_to_a_new_one(site, ann, secrets):
    site.browser_user, tried = ann, []
    save_token(LichessAccount(site.url, "expired"))

    async def attempt(account):
        tried.append(account.token)
        if account.token != ann.token:
            raise TokenRefused

    save_token(await log_in_with_token(LichessAccount(site.url), attempt, through_browser))
    assert await log_in_with_token(LichessAccount(site.url), attempt, through_browser) is None
    assert tried == ["expired", ann.token, ann.token]


async def test_a_saved_token_belongs_to_its_address_and_can_be_given_up(site, ann, secrets):
    save_token(LichessAccount(f"{site.url.upper()}/", f" {ann.token}\n"))
    assert saved_token(LichessAccount(site.url)) == ann.token
    others = LichessAccount("http://127.0.0.1:1"), LichessAccount(site.url, bot=True)
    assert not any(map(saved_token, others))
    await give_up_token(LichessAccount(site.url))
    assert not (secrets or ann.scopes)


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("http://chess.invalid", "a"),
        ("https://me:pw@chess.invalid", "a"),
        ("ftp://chess.invalid", "a"),
        ("", "a"),
        ("https://chess.invalid:x", "a"),
        ("https://chess.invalid", "secret\nHost: b"),
    ],
)
def test_an_unsafe_address_or_a_malformed_token_is_refused(url, token):
    with pytest.raises(UsageError) as refusal:
        LichessAccount(url, token)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "given"),
    [("LICHESS.org/", "secret"), ("http://127.0.0.1:1", "secret"), ("https://chess.invalid", "")],
)
def test_a_token_in_the_environment_is_for_no_other_site(monkeypatch, url, given):
    monkeypatch.setenv(TOKEN_VARIABLE, "secret")
    assert take_token_from_environment(url) == given
    assert TOKEN_VARIABLE not in os.environ


async def test_the_token_follows_no_redirect_and_reaches_no_message(site, ann, caplog):
    caplog.set_level(logging.DEBUG)
    async with LichessSite() as other:
        site.mishaps["/api/account"] = [
            web.Response(status=307, headers={"Location": f"{other.url}/api/account"}),
            web.json_response({"error": f"Bad {ann.token}"}, status=400),
        ]
        for words in ("redirects", "Bad"):
            with pytest.raises(Refused, match=words) as refusal:
                async with logged_in(site, ann):
                    pass
            assert ann.token not in "".join(traceback.format_exception(refusal.value))
        assert not other.requests
    assert ann.token not in caplog.text + repr(LichessAccount(site.url, ann.token))


@pytest.mark.parametrize(
    ("scopes", "words"),
    [
        ((), "does not accept the token"),
        (("email:read",), "scope board:play"),
        (("challenge:read", "challenge:write"), "scope board:play"),
        (("bot:play",), "scope board:play"),
    ],
)
async def test_a_token_that_cannot_play_is_explained(site, scopes, words):
    with pytest.raises(Refused, match=words):
        async with logged_in(site, site.user("Eve", scopes=scopes)):
            pass

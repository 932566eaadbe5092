"""`knights lichess`."""

import os
import sys
from typing import TYPE_CHECKING

import click

from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from ui.cli.frontend import text_option, wants_window

if TYPE_CHECKING:
    from protocols.engines.spec import EngineSpec
    from protocols.lichess.account import LichessAccount
    from protocols.lichess.bot import ChallengeFilter


@click.command("lichess")
@click.option("--url", help="Default: https://lichess.org.")
@click.option("--engine", help="This engine plays, on a BOT account.")
@click.option("--games", type=click.IntRange(1, 64), help="The engine's games at once. Default: 2.")
@click.option("--speeds", metavar="LIST", help="Default: bullet,blitz,rapid,classical.")
@click.option("--variants", metavar="LIST", help="Default: all that the engine plays.")
@click.option("--only", type=click.Choice(["rated", "casual"]), help="Default: both.")
@click.option("--against", type=click.Choice(["people", "bots"]), help="Default: both.")
@click.option("--paste-token", is_flag=True, help="Ask for a personal token, and keep it.")
@click.option("--forget-token", is_flag=True, help="Remove and revoke the saved token, and stop.")
@text_option
def command(
    url: str | None,
    engine: str | None,
    games: int | None,
    speeds: str | None,
    variants: str | None,
    only: str | None,
    against: str | None,
    paste_token: bool,
    forget_token: bool,
    text: bool,
) -> None:
    """Play on Lichess, or run a bot there.

    The token comes from KNIGHTS_LICHESS_TOKEN, from the keyring, or through the browser.
    --games, --speeds, --variants, --only and --against say which challenges an engine accepts.
    """
    from protocols.engines.spec import EngineSpec
    from protocols.lichess.account import LICHESS, LichessAccount, take_token_from_environment
    from ui.wording.language import choose_language

    choose_language()
    url = LICHESS if url is None else url
    account = LichessAccount(url, take_token_from_environment(url), bool(engine))
    if not engine and any((games, speeds, variants, only, against)):
        raise UsageError(_("those options choose an engine's challenges: name one with --engine"))
    if forget_token:
        return _forget(account)
    wanted = _filter(games, speeds, variants, only, against)
    spec = EngineSpec.parse(engine) if engine else None
    if paste_token:
        account = _pasted(account)
    keep = paste_token or not account.token
    if not wants_window(text):
        sys.exit(_in_terminal(account, spec, wanted, keep))

    from ui.qt.app import run_window_on
    from ui.qt.online.lichess_form import LichessEntry
    from ui.qt.online.page import OnlinePage

    entry = LichessEntry(account, engine or "", wanted, keep)
    sys.exit(run_window_on(OnlinePage, lambda page: page.log_in_to_lichess(entry)))


def _filter(
    games: int | None,
    speeds: str | None,
    variants: str | None,
    only: str | None,
    against: str | None,
) -> "ChallengeFilter":
    from knights.game.variant import variant_named
    from protocols.lichess.bot import ChallengeFilter
    from protocols.lichess.terms import speed_named

    usual = ChallengeFilter()
    return ChallengeFilter(
        games or usual.games,
        tuple(map(speed_named, speeds.split(","))) if speeds else usual.speeds,
        tuple(map(variant_named, variants.split(","))) if variants else usual.variants,
        None if only is None else only == "rated",
        None if against is None else against == "bots",
    )


def _forget(account: "LichessAccount") -> None:
    from protocols.lichess.oauth import give_up_token
    from protocols.system import run

    run(give_up_token(account))
    print(_("No token is saved for {server}.").format(server=account.server))


def _pasted(account: "LichessAccount") -> "LichessAccount":
    from dataclasses import replace
    from getpass import getpass

    if not sys.stdin.isatty():
        raise _no_token(account)
    print(_("Make a token at {address}").format(address=account.token_page))
    return replace(account, token=getpass(_("Token: ")))


def _no_token(account: "LichessAccount") -> KnightsError:
    from protocols.lichess.account import TOKEN_VARIABLE

    words = _("{server} needs a token: make one at {address} and set {variable}, or use a terminal")
    if not account.takes_environment_token:
        words = _("{server} needs a token: make one at {address}, and paste it in a terminal")
    return KnightsError(
        words.format(server=account.server, address=account.token_page, variable=TOKEN_VARIABLE)
    )


async def _through_browser(account: "LichessAccount") -> "LichessAccount":
    import threading
    import webbrowser

    from protocols.lichess.oauth import authorize
    from protocols.system import has_display
    from ui.text.console import say

    def show(address: str) -> None:
        say(_("Log in with a browser on this machine: {address}").format(address=address))
        say(_("Without one, press Ctrl-C and start again with --paste-token."))
        if has_display() or "BROWSER" in os.environ:  # Some browsers return only when closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    if not (sys.stdin.isatty() or has_display() or "BROWSER" in os.environ):
        raise _no_token(account)
    return await authorize(account, show)


def _in_terminal(
    account: "LichessAccount", engine: "EngineSpec | None", wanted: "ChallengeFilter", keep: bool
) -> int:
    import asyncio

    from protocols.hosting.lichess import LichessClient
    from protocols.lichess.account import save_token
    from protocols.lichess.login import log_in_with_token
    from protocols.online.events import Listener
    from protocols.system import run
    from ui.text.console import say
    from ui.text.online import run_online
    from ui.wording.online import filter_in_words

    async def main() -> int:
        client: LichessClient
        new: LichessAccount | None = None

        def make_client(listener: Listener) -> LichessClient:
            nonlocal client
            client = LichessClient(account, listener, engine=engine, wanted=wanted)
            return client

        async def attempt(chosen: "LichessAccount") -> None:
            client.account = chosen
            await client.connect()

        async def connect() -> None:
            nonlocal new
            new = await log_in_with_token(account, attempt, _through_browser)

        async def logged_in() -> None:
            if engine:
                say(filter_in_words(wanted, client.session.variants))
            try:
                if new and keep:
                    await asyncio.to_thread(save_token, new)
            except KnightsError as error:
                say(f"{error}.")

        return await run_online(make_client, logged_in, engine is not None, connect)

    return run(main())

"""`knights fics`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from ui.cli.frontend import rating_option, text_option, wants_window

if TYPE_CHECKING:
    from protocols.engines.spec import EngineSpec
    from protocols.fics.account import Account

PASSWORD_VARIABLE = "KNIGHTS_FICS_PASSWORD"


@click.command("fics")
@click.option("--host", help="Default: freechess.org.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 5000.")
@click.option("--user", metavar="NAME", help="Default: a guest.")
@click.option("--engine", help="This engine plays in your place.")
@rating_option
@click.option("--accept-all", is_flag=True, help="Accept every challenge while no game is on.")
@click.option("--tls", is_flag=True, help="For a server with a TLS certificate.")
@click.option(
    "--certificate",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Use TLS and trust this certificate.",
)
@click.option(
    "--trust",
    metavar="KEY",
    help="The key that a Knights server must have from now on; 'none' forgets the remembered one.",
)
@click.option(
    "--timeseal",
    type=click.IntRange(0, 2),
    default=1,
    show_default=True,
    help="Its version; 0 for none.",
)
@click.option("--save-password", is_flag=True, help="Keep the password in the system's keyring.")
@click.option("--forget-password", is_flag=True, help="Remove the saved password, and stop.")
@text_option
def command(
    host: str | None,
    port: int | None,
    user: str | None,
    engine: str | None,
    rating: int | None,
    accept_all: bool,
    tls: bool,
    certificate: Path | None,
    trust: str | None,
    timeseal: int,
    save_password: bool,
    forget_password: bool,
    text: bool,
) -> None:
    """Play and watch on freechess.org or another FICS server.

    A password comes from KNIGHTS_FICS_PASSWORD, from the keyring, or from a prompt.
    """
    from protocols.engines.handicap import shortfall
    from protocols.engines.spec import EngineSpec
    from protocols.fics import account as accounts
    from ui.wording.language import choose_language

    choose_language()
    # Taken out of the environment, so that no engine inherits it.
    password = os.environ.pop(PASSWORD_VARIABLE, "").rstrip("\r\n")
    account = accounts.Account(
        accounts.FREECHESS if host is None else host.strip(),
        port or accounts.USUAL_PORT,
        user or "",
        password if user else "",
        timeseal,
        tls,
        certificate,
    )
    if (save_password or forget_password) and account.anonymous:
        raise UsageError(_("a saved password belongs to a user: name one with --user"))
    if forget_password:
        accounts.forget_password(account)
        words = _("No password is saved for {name} on {server}.")
        print(words.format(name=account.user, server=account.server))
        return
    if rating and not engine:
        raise UsageError(_("--rating is an engine's: name one with --engine"))
    spec = replace(EngineSpec.parse(engine), rating=rating) if engine else None
    if spec and (remark := shortfall(spec)):
        print(remark)
    if trust is not None:
        _trust(account, trust.strip().lower())
    if not wants_window(text or bool(rating)):  # The login form has no place for a rating.
        sys.exit(_in_terminal(account, spec, accept_all, save_password))

    from ui.qt.app import run_window_on
    from ui.qt.online.login import LoginEntry
    from ui.qt.online.page import OnlinePage

    entry = LoginEntry(account, engine or "", accept_all, save_password)
    named = any((host, port, user, engine, tls, certificate))
    sys.exit(run_window_on(OnlinePage, lambda page: page.log_in(entry) if named else None))


def _trust(account: "Account", key: str) -> None:
    from protocols.fics.known_keys import NO_KEY, remember_key
    from protocols.fics.tls import FINGERPRINT

    if account.on_freechess or account.tls or account.certificate:
        raise UsageError(_("--trust needs the --host of a Knights server without a certificate"))
    if key != NO_KEY and not FINGERPRINT.fullmatch(key):
        raise UsageError(_("--trust needs the 20 letters and digits of a server's key, or none"))
    remember_key(account.server, "" if key == NO_KEY else key)


def _in_terminal(
    account: "Account", engine: "EngineSpec | None", accept_all: bool, save: bool
) -> int:
    import asyncio
    from functools import partial
    from getpass import getpass

    from protocols.fics.account import save_password, saved_password
    from protocols.fics.known_keys import NO_KEY, KeyChanged
    from protocols.hosting.fics import FicsClient
    from protocols.online.errors import PasswordNeeded
    from protocols.system import run
    from ui.text.console import say
    from ui.text.online import run_online

    async def remember() -> None:
        try:
            if save and account.password:
                await asyncio.to_thread(save_password, account)
        except KnightsError as error:
            say(f"{error}.")

    def play() -> int:
        client = partial(FicsClient, account, engine=engine, accept_all=accept_all)
        try:
            return run(run_online(client, remember, unattended=engine is not None))
        except KeyChanged as change:
            words = _("{reason}. To go on, add --trust {key}")
            raise KnightsError(words.format(reason=change, key=change.key or NO_KEY)) from None

    if not account.password and not save:  # To save a password is to replace the old one.
        account = replace(account, password=saved_password(account))
    try:
        return play()
    except PasswordNeeded as error:
        if account.anonymous or not sys.stdin.isatty():
            words = _("{reason}: set {variable}, or use a terminal")
            raise KnightsError(words.format(reason=error, variable=PASSWORD_VARIABLE)) from None
        say(f"{error}.")
    prompt = _("Password for {name} on {server}: ").format(name=account.user, server=account.server)
    account = replace(account, password=getpass(prompt))
    return play()

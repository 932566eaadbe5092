"""`knights fics`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knights.text.errors import KnightsError, UsageError
from ui.cli.frontend import Text, wants_window

if TYPE_CHECKING:
    from protocols.engines.spec import EngineSpec
    from protocols.fics.account import Account

PASSWORD_VARIABLE = "KNIGHTS_FICS_PASSWORD"


def register(app: typer.Typer) -> None:
    app.command()(fics)


def fics(
    host: Annotated[str | None, typer.Option(help="Default: freechess.org.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 5000.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Default: a guest.")] = None,
    engine: Annotated[str | None, typer.Option(help="This engine plays in your place.")] = None,
    accept_all: Annotated[
        bool, typer.Option("--accept-all", help="Accept every challenge while no game is on.")
    ] = False,
    tls: Annotated[bool, typer.Option("--tls", help="Connect with TLS.")] = False,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use TLS and trust this certificate.")
    ] = None,
    timeseal: Annotated[int, typer.Option(min=0, max=2, help="Its version; 0 for none.")] = 1,
    save_password: Annotated[
        bool, typer.Option("--save-password", help="Keep the password in the system's keyring.")
    ] = False,
    forget_password: Annotated[
        bool, typer.Option("--forget-password", help="Remove the saved password, and stop.")
    ] = False,
    text: Text = False,
) -> None:
    """Play and watch on freechess.org or another FICS server.

    A password comes from KNIGHTS_FICS_PASSWORD, from the keyring, or from a prompt.
    """
    from protocols.engines.spec import EngineSpec
    from protocols.fics import account as accounts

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
        raise UsageError("a saved password belongs to a user: name one with --user")
    if forget_password:
        accounts.forget_password(account)
        print(f"No password is saved for {account.user} on {account.server}.")
        return
    spec = EngineSpec.parse(engine) if engine else None
    if not wants_window(text):
        raise typer.Exit(_in_terminal(account, spec, accept_all, save_password))

    from ui.qt.app import run_window
    from ui.qt.online.login_form import LoginEntry

    entry = LoginEntry(account, engine or "", accept_all, save_password)
    named = any((host, port, user, engine, tls, certificate))
    raise typer.Exit(run_window(page="online", prepare=lambda page: named and page.log_in(entry)))


def _in_terminal(
    account: "Account", engine: "EngineSpec | None", accept_all: bool, save: bool
) -> int:
    from getpass import getpass

    from protocols.fics.account import saved_password
    from protocols.fics.login import PasswordNeeded
    from protocols.system import run
    from ui.text.fics import run_fics

    if not account.password and not save:  # To save a password is to replace the old one.
        account = replace(account, password=saved_password(account))
    try:
        return run(run_fics(account, engine, accept_all, save))
    except PasswordNeeded as error:
        if account.anonymous or not sys.stdin.isatty():
            raise KnightsError(f"{error}: set {PASSWORD_VARIABLE}, or use a terminal") from None
    password = getpass(f"Password for {account.user} on {account.server}: ")
    return run(run_fics(replace(account, password=password), engine, accept_all, save))

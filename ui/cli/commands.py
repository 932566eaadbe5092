"""The commands, as one Typer application."""

import os
from importlib import import_module
from typing import Annotated

import typer

# Each is a module of this package with a `register(app)` function.
COMMANDS = (
    "play", "resume", "games", "engines", "review", "match", "stats", "cutechess", "fics", "serve",
)  # fmt: skip


def build(arguments: list[str]) -> typer.Typer:
    """The application, with only the command that `arguments` name: imports cost start-up time."""
    app = typer.Typer(
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    if arguments and arguments[0] in COMMANDS:
        wanted: tuple[str, ...] = (arguments[0],)
    else:
        wanted = COMMANDS if arguments or "_KNIGHTS_COMPLETE" in os.environ else ()
    for name in wanted:
        if register := getattr(import_module(f"ui.cli.{name}"), "register", None):
            register(app)
    return app


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Play chess against engines and people, and run engine matches.

    Without a command, opens the window, or the text board where there is no display.
    """
    if version:
        from importlib.metadata import version as installed

        print("knights", installed("knights"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from ui.cli.frontend import open_default_text

        open_default_text()

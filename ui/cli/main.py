"""Finds the command that was asked for, runs it, and turns errors into messages."""

import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from knights.errors import KnightsError, UsageError
from knights.folders import log_folder
from knights.printable import printable_lines

# Each is a module of this package with a `register(app)` function.
COMMANDS = (
    "play", "resume", "games", "engines", "review", "match", "stats", "cutechess", "fics", "serve",
)  # fmt: skip


def main() -> None:
    _keep_log()
    try:
        build(sys.argv[1:])(prog_name="knights")
    except KnightsError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        logging.exception("A system call failed")
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except Exception as error:
        logging.exception("Unexpected error")
        _fail(f"unexpected error: {error!r}. The details are in {log_folder() / 'knights.log'}", 1)


def build(arguments: list[str]) -> typer.Typer:
    """The application, with only the command that `arguments` name: imports cost start-up time."""
    app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_root)
    if arguments and arguments[0] in COMMANDS:
        wanted: tuple[str, ...] = (arguments[0],)
    else:
        wanted = COMMANDS if arguments or "_KNIGHTS_COMPLETE" in os.environ else ()
    for name in wanted:
        import_module(f"ui.cli.{name}").register(app)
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
        from ui.cli.frontend import open_frontend

        open_frontend()


def _keep_log() -> None:
    logging.raiseExceptions = False
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):  # A disk that takes no log should not stop a match or a listing.
        log_folder().mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(log_folder() / "knights.log", encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")


def _fail(message: str, status: int) -> None:
    print(f"knights: {printable_lines(message)}", file=sys.stderr)
    sys.exit(status)

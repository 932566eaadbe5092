"""The entry point: runs the command, and turns errors into messages."""

import gc
import io
import logging
import os
import sys
from contextlib import suppress

from knights.files.folders import log_folder
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from knights.text.printable import printable_lines


def main() -> None:
    _keep_log()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the locale lacks is no error.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        _replace_null_input()
    try:
        _dispatch(sys.argv[1:])
    except KnightsError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        logging.exception("A system call failed")
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except Exception as error:
        logging.exception("Unexpected error")
        message = _("unexpected error: {error}. The details are in {log}")
        _fail(message.format(error=repr(error), log=log_folder() / "knights.log"), 1)


def _dispatch(arguments: list[str]) -> None:
    if not arguments and "_KNIGHTS_COMPLETE" not in os.environ:
        gc.disable()  # The window's imports begin here. It collects again once it is open.
        from protocols.system import has_display

        if has_display():
            from ui.qt.app import run_window  # Without Click, the window opens sooner.

            sys.exit(run_window())
        gc.enable()
    from ui.cli.commands import root

    root(prog_name="knights")


def _replace_null_input() -> None:
    """Windows calls NUL a terminal, so a script would be taken for a person who has left."""
    is_file = sys.stdin and isinstance(getattr(sys.stdin.buffer, "raw", None), io.FileIO)
    if is_file and sys.stdin.isatty():  # A console has a class of its own.
        empty, other_end = os.pipe()
        os.close(other_end)
        os.dup2(empty, sys.stdin.fileno())
        os.close(empty)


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

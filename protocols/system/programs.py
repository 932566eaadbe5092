"""Other programs' command lines, environments and exits."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence

_SECRET_NAME = re.compile(
    r"PASSW(OR)?D|PASSPHRASE|SECRET|CREDENTIAL|COOKIE|TOKEN(?!I[SZ])|SSHPASS"
    r"|(API|ACCESS|PRIVATE)_?KEY|_(KEY|PASS|PWD|PAT|AUTH|JWT)$|^(BW|OP)_SESSION",
    re.IGNORECASE,
)
_ADDRESS_WITH_LOGIN = re.compile(r"://[^/@\s]+@")
_BEFORE_QUOTE = re.compile(r'(\\*)"')
_PROGRAM_SUFFIXES = (".exe", ".com", ".bat", ".cmd") if sys.platform == "win32" else ()


def program_file(path: str) -> str | None:
    """The file that `path` names as a command: on Windows, `new` is new.exe."""
    candidates = (path + suffix for suffix in (*_PROGRAM_SUFFIXES, ""))
    return next(filter(os.path.isfile, candidates), None)


def is_runnable(file: str) -> bool:
    if sys.platform == "win32":
        return file.lower().endswith(_PROGRAM_SUFFIXES)
    return os.access(file, os.X_OK)


def split_command(line: str) -> list[str]:
    """The reverse of `join_command`. Raises `ValueError` for a quote that is not closed."""
    if sys.platform != "win32":
        return shlex.split(line)
    words = shlex.shlex(_BEFORE_QUOTE.sub(_unescape, line), posix=True)
    words.whitespace_split, words.quotes, words.escape, words.commenters = True, '"', "", ""
    return [word.replace("\0", '"') for word in words]


def _unescape(found: re.Match[str]) -> str:
    """On Windows, backslashes escape only before a quote. NUL stands for a quote that is text."""
    pairs, is_text = divmod(len(found[1]), 2)
    return "\\" * pairs + ("\0" if is_text else '"')


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def environment_without_secrets() -> dict[str, str]:
    """For another's program: no variable that is named like a password or token, or holds one."""
    return {
        name: value
        for name, value in os.environ.items()
        if not (_SECRET_NAME.search(name) or _ADDRESS_WITH_LOGIN.search(value))
    }


def exit_in_words(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    return f"signal {-status} ({signal.strsignal(-status)})"

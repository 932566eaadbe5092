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


def split_command(line: str) -> list[str]:
    if sys.platform == "win32":  # A backslash is no escape there.
        return [word.strip('"') for word in shlex.split(line, posix=False)]
    return shlex.split(line)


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

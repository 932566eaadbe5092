"""What tests do differently on Windows, and marks for those that need what a system lacks."""

import ctypes
import signal
import sys

import pytest

from protocols.system import WINDOWS

EXE = ".exe" if WINDOWS else ""
SCRIPT = ".cmd" if WINDOWS else ""  # The suffix that `write_program` adds.
KILLED = 1 if WINDOWS else -signal.SIGKILL  # The status after `Popen.kill`.


def windows_lacks(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}")


def wine_lacks(what):
    on_wine = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
    return pytest.mark.skipif(on_wine, reason=f"Wine has no {what}")


needs_pty = windows_lacks("POSIX terminal")
needs_shell = windows_lacks("POSIX shell")
needs_modes = windows_lacks("POSIX file modes")
needs_signals = windows_lacks("POSIX signals, and cannot aim Ctrl-C at one process")
needs_links = windows_lacks("symbolic links for an ordinary user")
needs_file_limit = windows_lacks("limit on a process's file sizes, to stand for a full disk")
needs_detector = pytest.mark.skipif(
    sys.version_info >= (3, 15), reason="chardetng-py has no wheels for this Python"
)


def write_program(path, source):
    """Python source that runs under this name. Returns the file that is run."""
    path = path.with_name(path.name + SCRIPT)
    if WINDOWS:
        path.write_text(f'@"{sys.executable}" -x "%~f0" %* & exit /b\n{source}', encoding="utf-8")
    else:
        path.write_text(f"#!{sys.executable}\n{source}", encoding="utf-8")
        path.chmod(0o755)
    return path


def write_wrapper(path, command, first=""):
    """A program that runs the Python in `first`, and then the command."""
    run = f"sys.exit(subprocess.call({list(map(str, command))!r}))"
    return write_program(path, f"import os, subprocess, sys\n{first}\n{run}\n")

import os
import shlex
import subprocess
import sys

import pytest

from tests.doubles.system import needs_shell
from ui.cli import completion
from ui.cli.commands import root

KNIGHTS = [sys.executable, "-m", "ui.cli"]


def bash(script, home):
    """A new shell, in which `knights` is on the path."""
    program = home / "knights"
    program.write_text(f'#!/bin/bash\nexec {shlex.join(KNIGHTS)} "$@"\n')
    program.chmod(0o755)
    environment = {**os.environ, "HOME": str(home), "PATH": f"{home}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


@needs_shell
def test_installed_completion_completes_commands_and_flags(tmp_path):
    (tmp_path / ".bashrc").write_text("alias mine=yes")
    bash("knights --install-completion; knights --install-completion; true", tmp_path)
    assert (tmp_path / ".bashrc").read_text().count("knights.sh") == 1
    ask = 'COMP_WORDS=(knights {}); COMP_CWORD={}; _knights_completion knights; echo "$COMPREPLY"'
    assert bash(f"source ~/.bashrc; {ask.format('mat', 1)}; alias mine", tmp_path).split() == [
        "match", "alias", "mine='yes'",
    ]  # fmt: skip
    assert bash(f"source ~/.bashrc; {ask.format('match --conc', 2)}", tmp_path) == "--concurrency\n"


@pytest.mark.parametrize("shell", ["zsh", "fish", "pwsh"])
def test_the_other_shells_have_a_script(shell):
    assert completion.VARIABLE in completion.script(root, shell)


def test_a_command_imports_no_other():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ui.cli", "games", "list"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"PyQt6", "asyncio", "knights.match", "protocols.engines", "pydantic"}

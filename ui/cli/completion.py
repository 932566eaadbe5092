"""Puts Click's completion script where the user's shell finds it."""

import subprocess
from pathlib import Path

import click
import shellingham
from click.shell_completion import get_completion_class

from knights.text.errors import UsageError
from knights.text.language import _

VARIABLE = "_KNIGHTS_COMPLETE"


def current_shell() -> str:
    try:
        return str(shellingham.detect_shell()[0])
    except shellingham.ShellDetectionFailure:
        return ""


def script(root: click.Command, shell: str) -> str:
    completion = get_completion_class("powershell" if shell == "pwsh" else shell)
    if not completion:
        raise UsageError(_("completion needs bash, zsh, fish or PowerShell; run this from there"))
    return completion(root, {}, "knights", VARIABLE).source()


def install(root: click.Command, shell: str) -> Path:
    """Returns the file that holds the script."""
    text, home = script(root, shell), Path.home()
    if shell == "fish":
        path = home / ".config/fish/completions/knights.fish"
    elif shell == "bash":
        path = home / ".bash_completions/knights.sh"
        _add_line(home / ".bashrc", f"source '{path}'")
    elif shell == "zsh":
        path = home / ".zfunc/_knights"
        _add_line(home / ".zshrc", "fpath+=~/.zfunc; autoload -Uz compinit; compinit")
    else:
        ask = [shell, "-NoProfile", "-Command", "echo $profile"]
        profile = Path(subprocess.run(ask, capture_output=True, text=True).stdout.strip())
        path = profile.with_name("knights-completion.ps1")
        _add_line(profile, '. "$PSScriptRoot/knights-completion.ps1"')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n", "utf-8")
    return path


def _add_line(startup_file: Path, line: str) -> None:
    startup_file.parent.mkdir(parents=True, exist_ok=True)
    with startup_file.open("a+b") as file:
        file.seek(0)
        if line.encode() not in file.read():
            file.write(f"\n{line}\n".encode())

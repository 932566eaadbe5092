"""What a file's name tells of its use to an engine."""

import os
import re
from pathlib import Path

_NETWORK = re.compile(r"\.(nnue|nn|net|pb(\.gz)?|onnx|np[yz]|pth?|safetensors|weights)$", re.I)
_PROGRAM = re.compile(r"\.(exe|dll|dylib|so(\.\d+)*|jar|py|[cm]?js|rb|pl|lua|sh|bat|cmd)$", re.I)
_SETTINGS = re.compile(r"\.(ini|cfg|conf|toml|ya?ml)$|^net[^a-z]|weight|param|config", re.I)
# The last four are what a match itself writes, perhaps in an engine's folder.
_OUTPUT_SUFFIX = re.compile(
    r"\.(log|lrn|exp|out|err|tmp|pid|lock|dmp|pgn|html|match\.json|faults\.txt)$", re.I
)
_OUTPUT_WORD = re.compile(
    r"learn|experience|(?<![a-z])(logs?|logfile|debug|errors?|trace|crash|dump|output)(?![a-z])",
    re.I,
)


def is_network(name: str) -> bool:
    return bool(_NETWORK.search(name))


def is_program(file: Path) -> bool:
    is_executable = file.suffix in ("", ".out") and os.access(file, os.X_OK)
    return is_executable or bool(_PROGRAM.search(file.name))


def is_input(file: Path) -> bool:
    """Whether it is surely one that an engine only reads. `engine-debug` is a build, not a log."""
    if is_network(file.name) or is_program(file):
        return True
    return bool(_SETTINGS.search(file.name)) and not _OUTPUT_WORD.search(file.name)


def is_output(file: Path) -> bool:
    """Whether it is surely one that an engine writes. `params_debug.txt` may be either."""
    if is_network(file.name) or is_program(file):
        return False
    says_output = _OUTPUT_WORD.search(file.name) and not _SETTINGS.search(file.name)
    return bool(says_output or _OUTPUT_SUFFIX.search(file.name))

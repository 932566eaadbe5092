"""What a file's name tells of its use to an engine."""

import os
import re
from pathlib import Path

_NETWORK = re.compile(r"\.(nnue|nn|net|pb(\.gz)?|onnx|np[yz]|pth?|safetensors|weights)$", re.I)
_PROGRAM = re.compile(r"\.(exe|dll|dylib|so(\.\d+)*|jar|py|[cm]?js|rb|pl|lua|sh|bat|cmd)$", re.I)
_SETTINGS = re.compile(r"\.(ini|cfg|conf|toml|ya?ml)$|^net|weight|param|config", re.I)
_OUTPUT_SUFFIXES = (".log", ".lrn", ".exp", ".out", ".err", ".tmp", ".pid", ".lock", ".dmp")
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
    """Whether it is surely one that an engine only reads."""
    return is_network(file.name) or is_program(file) or bool(_SETTINGS.search(file.name))


def is_output(file: Path) -> bool:
    """Whether it is surely one that an engine writes. `engine-debug` is a build, not a log."""
    if file.suffix.lower() in _OUTPUT_SUFFIXES:
        return not is_program(file)
    return bool(_OUTPUT_WORD.search(file.name)) and not is_input(file)

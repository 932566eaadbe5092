"""Which way `knights match` shows its progress."""

import sys

from protocols.hosting.match.runner import Display
from ui.cli.matchview import JsonDisplay, LogDisplay


def choose_display(as_json: bool) -> Display:
    if as_json:
        return JsonDisplay()
    if sys.stdout.isatty():
        from ui.cli.matchlive import LiveDisplay

        return LiveDisplay()
    return LogDisplay()

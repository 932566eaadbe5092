"""Drops the variations from movetext, in one pass however deep they are."""

import re

_BRACKET = re.compile(r"([()])")


def without_variations(moves: str) -> str:
    """Of movetext without comments. A bracket that has no partner stays."""
    if "(" not in moves:
        return moves
    kept: list[str] = []
    opened: list[int] = []
    for part in _BRACKET.split(moves):
        if part == ")" and opened:
            kept[opened.pop() :] = " "
            continue
        if part == "(":
            opened.append(len(kept))
        kept.append(part)
    return "".join(kept)

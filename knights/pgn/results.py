"""A game's result, as tournament programs and people write it."""

import re

DASH = "[-‐‑–—−]"

_SPELLINGS = {
    **{result: result for result in ("1-0", "0-1", "1/2-1/2", "*")},
    **dict.fromkeys(("½-½", "0.5-0.5", ".5-.5", "1/2", "½", "=-=", "draw", "remis"), "1/2-1/2"),
    "1.0-0.0": "1-0",
    "0.0-1.0": "0-1",
    "?": "*",
    "": "*",
}
# These say more than PGN's four results can.
_FORFEITS = {
    **dict.fromkeys(("+--", "+/-", "+-", "1f-0f", "1-0f"), "1-0"),
    **dict.fromkeys(("--+", "-/+", "-+", "0f-1f", "0f-1"), "0-1"),
    **dict.fromkeys(("0-0", "---", "-/-", "0f-0f"), "*"),
}
_WITH_REMARK = re.compile(r"(1-0|0-1|1/2-1/2|½-½)[a-z(]")
_SEPARATOR = re.compile(f"{DASH}|:")


def standard_result(text: str) -> str:
    """One of PGN's four; `*` for a text that names neither a winner nor a draw."""
    if text in _SPELLINGS:
        return _SPELLINGS[text]
    plain = _plain(text)
    if remarked := _WITH_REMARK.match(plain):
        plain = remarked[1]
    return _SPELLINGS.get(plain) or _FORFEITS.get(plain, "*")


def says_more(text: str) -> bool:
    """Whether something is lost when `standard_result` replaces this text."""
    return _plain(text) not in _SPELLINGS


def is_result(word: str) -> bool:
    plain = _plain(word)
    return plain not in ("", "?") and (plain in _SPELLINGS or plain in _FORFEITS)


def _plain(text: str) -> str:
    return _SEPARATOR.sub("-", "".join(text.lower().split())).replace(",", ".")

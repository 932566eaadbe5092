"""A game's names, event, date and result, as a person types them."""

import re
from collections.abc import Mapping
from datetime import date

import chess.pgn

from knights.game.rules import final_result
from knights.pgn.write import ROSTER
from knights.text.errors import UsageError
from knights.text.language import _
from knights.text.printable import printable

EDITED_TAGS = (*ROSTER, "WhiteElo", "BlackElo")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[./-](\d\d?)(?:[./-](\d\d?))?)?")
_DAY_FIRST = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})")  # With slashes, the month may be first.


def shown_details(tags: Mapping[str, str]) -> dict[str, str]:
    """What is unknown is empty."""
    known = {name: tags.get(name, "") for name in EDITED_TAGS}
    known["Date"] = known["Date"].replace(".??", "").replace(".", "-")
    return {name: value if value.strip("?") else "" for name, value in known.items()}


def checked_details(typed: Mapping[str, str], game: chess.pgn.Game) -> dict[str, str]:
    """As PGN spells them; a tag that is to go is empty. Raises `UsageError`."""
    tags = {name: " ".join(printable(value).split()) for name, value in typed.items()}
    if tags.get("Date"):
        tags["Date"] = _pgn_date(tags["Date"])
    for rating in filter(None, map(tags.get, ("WhiteElo", "BlackElo"))):
        if not re.fullmatch("[0-9]{1,4}", rating):
            raise UsageError(_("{text} is not a rating; write it like 1850").format(text=rating))
    if "Result" in tags and (forced := forced_result(game)) not in (None, tags["Result"]):
        raise UsageError(_("by its last position, the game ended {result}").format(result=forced))
    return {name: value or ROSTER.get(name, "") for name, value in tags.items()}


def forced_result(game: chess.pgn.Game) -> str | None:
    board = game.end().board()
    return None if any(board.legal_moves) else final_result(board).score


def _pgn_date(text: str) -> str:
    parts: tuple[str | None, ...] = ()
    if found := _YEAR_FIRST.fullmatch(text.replace(".??", "")):
        parts = found.groups()
    elif found := _DAY_FIRST.fullmatch(text):
        parts = found.groups()[::-1]
    try:
        year, month, day = (int(part or 1) for part in parts)
        whole = date(year, month, day).isoformat().split("-")
    except ValueError:
        message = _("{text} is not a date; write it like 2024-03-09, 2024-03 or 2024")
        raise UsageError(message.format(text=text)) from None
    return ".".join(value if part else "??" for value, part in zip(whole, parts, strict=True))

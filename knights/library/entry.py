"""A game made ready for the store. Making one needs no store, so any process can do it."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from knights.game.variant import STANDARD, find_variant
from knights.pgn.replay import mainline, plain_length, standard_tags, start_board
from knights.pgn.split import RESULT, RESULTS, PgnError, RawGame
from knights.pgn.write import ROSTER, with_tags, wrap
from knights.store.listing import iso_date
from knights.store.store import search_words
from knights.text.printable import printable

_SEARCHED = ("White", "Black", "Event", "Site", "ECO", "Opening")
_ASCII_SPACES = bytes(code for code in range(128) if chr(code).isspace())
_ECO = re.compile(r"[A-E]\d\d")


class PreparedGame(NamedTuple):
    fingerprint: bytes
    pgn: str
    words: str
    event: str
    length: int
    white: str
    black: str
    started: str
    score: str
    white_elo: int
    black_elo: int
    eco: str
    time_control: str
    variant: str


def make_entry(
    game: RawGame, quick: bool = False, notices: list[str] | None = None
) -> PreparedGame:
    """Replays every move, in the variations too. Raises PgnError; for `notices`, see `parse_game`.

    With `quick`, moves that are spelled by the standard are trusted until the game is indexed.
    """
    length, movetext = _moves(game, quick, notices)
    is_usual = "FEN" not in game.tags and "Variant" not in game.tags  # Then no board is needed.
    tags = ROSTER | (game.tags if is_usual else standard_tags(game, start_board(game)))
    tags["Result"] = result = game.result
    started = _date(tags["Date"])
    return PreparedGame(
        fingerprint(tags, movetext),
        with_tags(tags, movetext),
        search_words(*(tags.get(name, "") for name in _SEARCHED), started),
        tags["Event"].removeprefix("?"),
        length,
        tags["White"],
        tags["Black"],
        started,
        result,
        *details(tags),
    )


def details(tags: Mapping[str, str]) -> tuple[int, int, str, str, str]:
    """Both ratings, the ECO code, the time control and the variant, from standard tags."""
    eco = _ECO.match(tags.get("ECO", ""))
    variant = find_variant(tags["Variant"]) if "Variant" in tags else None
    return (
        _rating(tags.get("WhiteElo", "")),
        _rating(tags.get("BlackElo", "")),
        eco[0] if eco else "",
        tags.get("TimeControl", "").removeprefix("?"),
        (variant or STANDARD).name,
    )


def bare_fingerprint(game: RawGame) -> bytes | None:
    """That of the same game without the notes outside its movetext, if it has any.

    The library may hold it in that form, and then it gains the notes instead of a twin.
    """
    if not (game.preface or game.added_tags or game.tags.get("Result", "*") not in RESULTS):
        return None
    tags = {name: value for name, value in game.tags.items() if name not in game.added_tags}
    if not re.fullmatch(f"{RESULT}|1/2", tags.get("Result", "*").strip()):
        tags["Result"] = "*"
    try:
        return make_entry(replace(game, tags=tags, preface=()), quick=True).fingerprint
    except PgnError:
        return None


def _moves(game: RawGame, quick: bool, notices: list[str] | None) -> tuple[int, str]:
    """The length of the main line, and the movetext to store."""
    quick = quick and bool(game.tags)  # Without tags, only its moves show that it is a game.
    if (length := plain_length(game)) is not None:
        with suppress(PgnError):  # The tree below names the problem, or mends it.
            length = length if quick else len(mainline(game).move_stack)
            return length, wrap(game.movetext.split())
    from knights.pgn.tree import parse_game, tree_movetext

    tree = parse_game(game, notices)
    return sum(1 for _ in tree.mainline()), tree_movetext(tree)


def fingerprint(tags: Mapping[str, str], movetext: str) -> bytes:
    """The same for games that differ only in spacing and the order of tags.

    Other comments or tags make another game: nobody's notes are dropped as a duplicate.
    """
    pairs = map('="'.join, sorted({**ROSTER, **tags}.items()))
    head = '"]'.join(pairs)
    head = head if head.isprintable() else printable(head)
    moves = movetext if movetext.isascii() else "".join(movetext.split())
    text = head.encode() + moves.encode().translate(None, _ASCII_SPACES)
    return hashlib.blake2b(text, digest_size=16).digest()


def _date(tag: str) -> str:
    """As much of an ISO date as is known. Any other form is shown as it was written."""
    return iso_date(tag) or ("" if tag.startswith("?") else tag)


def _rating(tag: str) -> int:
    digits = tag.strip().removesuffix("?")  # Lichess marks a provisional one so.
    return int(digits) if digits.isdecimal() and len(digits) <= 4 else 0

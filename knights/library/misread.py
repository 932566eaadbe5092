"""Finds the copies of a game that were read from the same bytes in another encoding.

Which reading is right, only a person can tell.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from knights.library.entry import PreparedGame, fingerprint, make_entry
from knights.library.library import Library
from knights.pgn.split import PgnError, RawGame, split_games
from knights.pgn.write import with_tags
from knights.store.texts import Texts

# All that the detector can answer, and what DOS programs and old Macs wrote.
_CODECS = (
    "utf-8", *(f"cp{number}" for number in (*range(1250, 1259), 437, 850, 852, 866, 874, 932, 949)),
    *(f"iso8859-{number}" for number in (1, 2, 4, 5, 6, 7, 8, 9, 13, 15)),
    "koi8-r", "koi8-u", "gb18030", "big5", "euc_jp", "mac-roman",
)  # fmt: skip
_WORD = re.compile(r'[^ \n"{},]{1,30}')


def with_signs(game: RawGame, entry: PreparedGame) -> str:
    """The game as written, if it has signs such as ± or ½ that are stored in other forms."""
    if game.movetext.isascii():
        return ""
    signs = "".join(set(game.movetext) - set(entry.pgn))
    return "" if signs.isascii() else with_tags(game.tags, game.movetext)


def other_readings(
    library: Library, entry: PreparedGame, written: str, codec: str
) -> dict[int, str]:
    """The text of each, by id, for a game that was read with `codec`. None that was edited since.

    `written` is from `with_signs`.
    """
    if (written or entry.pgn).isascii():
        return {}
    readings = dict(_parsed(written, codec) if written else _respelled(entry.pgn, codec))
    texts, stale = Texts(library.store), dict[int, str]()
    for listed, game_id in texts.holders(list(readings)).items():
        if (text := texts.text(game_id)) and text != entry.pgn:
            [stored] = split_games(text)
            present = fingerprint(stored.tags, stored.movetext)
            with suppress(PgnError):  # The indexer may have mended it since it was listed.
                other = readings[listed]
                if present == listed or present == make_entry(other, notices=[]).fingerprint:
                    stale[game_id] = text
    return stale


def first_difference(stored: str, read: str) -> tuple[str, str]:
    """A word as each reading has it."""
    words = zip(_WORD.findall(stored), _WORD.findall(read), strict=False)
    return next((pair for pair in words if pair[0] != pair[1]), ("", ""))


def _parsed(written: str, codec: str) -> Iterator[tuple[bytes, RawGame]]:
    """Each other reading, after the fingerprint with which it would have been listed."""
    for text in set(_readings(written, codec)) - {written}:
        for game in split_games(text):
            with suppress(PgnError):
                yield make_entry(game, quick=True, notices=[]).fingerprint, game


def _respelled(pgn: str, codec: str) -> Iterator[tuple[bytes, RawGame]]:
    """Likewise, but without parsing each, where only names and comments can differ."""
    [game] = split_games(pgn)
    names = [name for name, value in game.tags.items() if not value.isascii()]
    parts = (game.movetext, *map(game.tags.__getitem__, names))
    readings = set(zip(*(_readings(part, codec) for part in parts), strict=True))
    for movetext, *values in readings - {parts}:
        tags = game.tags | dict(zip(names, values, strict=True))
        yield fingerprint(tags, movetext), RawGame(tags, movetext, marker=game.marker)


def _readings(text: str, codec: str) -> list[str]:
    """One for each of `_CODECS`. What is valid UTF-8 was not misread as UTF-8."""
    if text.isascii():
        return [text] * len(_CODECS)
    data = text.encode(codec, "replace")
    readings = (data.decode(other, "replace") for other in _CODECS)
    return [text if reading.encode() == data else reading for reading in readings]

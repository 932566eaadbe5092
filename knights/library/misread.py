"""Corrects games that were imported in the wrong encoding, when their file is imported again."""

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


def with_signs(game: RawGame, entry: PreparedGame) -> str:
    """The game as written, if it has signs such as ± or ½ that are stored in other forms."""
    if game.movetext.isascii():
        return ""
    signs = "".join(set(game.movetext) - set(entry.pgn))
    return "" if signs.isascii() else with_tags(game.tags, game.movetext)


def correct_misread(library: Library, entry: PreparedGame, written: str, codec: str) -> bool:
    """Puts this game, read with `codec`, in place of other readings of its bytes. True if any.

    `written` is from `with_signs`. A game that the user has edited since is left alone.
    """
    texts, stale = Texts(library.store), dict[int, str]()
    for other in _other_readings(written or entry.pgn, codec):
        with suppress(PgnError):
            # Parsing is slow, and the stored text needs none: it is spelled by the standard.
            listed = (
                make_entry(other, quick=True, notices=[]).fingerprint
                if written
                else fingerprint(other.tags, other.movetext)
            )
            if (game_id := texts.holder(listed)) and (text := texts.text(game_id)):
                [stored] = split_games(text)
                unedited = listed, make_entry(other, notices=[]).fingerprint  # Also as mended.
                if text != entry.pgn and fingerprint(stored.tags, stored.movetext) in unedited:
                    stale[game_id] = text
    return bool(stale) and texts.supersede(stale, entry._asdict())


def _other_readings(pgn: str, codec: str) -> Iterator[RawGame]:
    if pgn.isascii():
        return
    data = pgn.encode(codec, "replace")
    for text in {data.decode(other, "replace") for other in _CODECS} - {pgn}:
        if text.encode() != data:  # What is valid UTF-8 was not misread as UTF-8.
            yield from split_games(text)

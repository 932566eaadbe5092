"""A player's games on chess.com, a month at a time."""

import re
from collections.abc import AsyncGenerator
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from protocols.fetching.source import BATCH_GAMES, Bookmark, FetchedBatch
from protocols.lichess.wire import read
from protocols.online.web import LONGEST_ANSWER, WebClient

CHESS_COM = "https://api.chess.com"
LONGEST_MONTH = 128 << 20  # Bytes, after decompression.
_RULES = ("chess", "chess960")
_STALENESS = timedelta(days=2)  # The site's data can be 12 hours old, and its months are not UTC's.
_MONTH = re.compile(r"/(\d{4}/\d\d)\Z", re.ASCII)


class _Archives(Struct):
    archives: list[str]


class _ArchivedGame(Struct):
    url: str
    pgn: str = ""
    rules: str = "chess"


class _Month(Struct):
    games: list[_ArchivedGame]


async def chess_com_games(
    web: WebClient, name: str, mark: Bookmark
) -> AsyncGenerator[FetchedBatch, None]:
    """Of the addresses that the site lists, only the year and month are used."""
    path = f"/pub/player/{name.lower()}/games"
    listed = await web.download("games", f"{path}/archives", "", LONGEST_ANSWER)
    found = map(_MONTH.search, read(listed.body, _Archives).archives)
    months = sorted({each[1] for each in found if each} - mark.whole_months)
    open_from = f"{datetime.now(UTC) - _STALENESS:%Y/%m}"
    for done, month in enumerate(months):
        etag = mark.etags.get(month, "")
        answer = await web.download("games", f"{path}/{month}", etag, LONGEST_MONTH)
        games = read(answer.body, _Month).games if answer.body or not etag else []
        seen = mark.seen.setdefault(month, set())
        games = [game for game in games if game.url not in seen]
        for start in range(0, len(games), BATCH_GAMES):
            some = games[start : start + BATCH_GAMES]
            seen.update(game.url for game in some)
            kept = [game.pgn for game in some if game.pgn and game.rules in _RULES]
            share = (done + start / len(games)) / len(months)
            yield FetchedBatch(share, kept, len(some) - len(kept))
        mark.etags[month] = answer.etag
        if month < open_from:
            mark.whole_months.add(month)
            del mark.seen[month], mark.etags[month]
        yield FetchedBatch((done + 1) / len(months))

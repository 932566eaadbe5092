"""A player's games on Lichess, oldest first."""

import time
from collections.abc import AsyncGenerator, Container
from urllib.parse import urlencode

from protocols.fetching.source import BATCH_GAMES, Bookmark, FetchedBatch
from protocols.lichess import wire
from protocols.online.errors import Dropped
from protocols.online.web import WebClient

_EARLIEST = 1356998400070  # The least `since` that the site takes.
_BATCH_SECONDS = 1.0  # It sends 20 games a second.
_ASKED = {"sort": "dateAsc", "pgnInJson": "true", "clocks": "true", "opening": "true"}


async def lichess_games(
    web: WebClient, name: str, mark: Bookmark, played_here: Container[str]
) -> AsyncGenerator[FetchedBatch, None]:
    """Games in progress are asked for too, since the next fetch must begin at the oldest."""
    since = min([mark.reached, *mark.unfinished.values()])
    query = _ASKED | {"ongoing": "true"} | ({"since": str(since)} if since > _EARLIEST else {})
    path = f"/api/games/user/{name}?{urlencode(query)}"
    missing = set(mark.unfinished)
    batch, began, first = FetchedBatch(0.0), time.monotonic(), 0
    try:
        async with web.stream("GET", "export", path, quiet=True) as lines:
            async for line in lines:
                if line:
                    game = _whole(line)
                    missing.discard(game.id)
                    if _note(game, mark) and game.id not in played_here:
                        batch.games += [game.pgn] if game.pgn else []
                        batch.left_out += not game.pgn
                    first = first or game.created_at
                    batch.share = (game.created_at - first) / max(1.0, time.time() * 1000 - first)
                if len(batch.games) >= BATCH_GAMES or time.monotonic() > began + _BATCH_SECONDS:
                    yield batch
                    batch, began = FetchedBatch(batch.share), time.monotonic()
    except Dropped:
        yield batch
        raise
    for game_id in missing:  # The site deletes a game in which nobody moved.
        del mark.unfinished[game_id]
    yield batch


def _whole(line: bytes) -> wire.ExportedGame:
    try:
        return wire.read(line, wire.ExportedGame)
    except wire.Unreadable as error:
        raise Dropped(str(error)) from None


def _note(game: wire.ExportedGame, mark: Bookmark) -> bool:
    """Moves the bookmark past the game, and says whether it is a new, finished one."""
    unseen = game.created_at >= mark.reached and game.id not in mark.at_reached
    awaited = mark.unfinished.pop(game.id, None) is not None
    if game.created_at > mark.reached:
        mark.reached, mark.at_reached = game.created_at, set()
    if game.created_at == mark.reached:
        mark.at_reached.add(game.id)
    if game.status in wire.LIVE:
        mark.unfinished[game.id] = game.created_at
        return False
    return (unseen or awaited) and game.status != "aborted"  # `ongoing` brings these too.

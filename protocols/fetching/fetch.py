"""Fetches a player's new games and stores them. Stop at any time: the next fetch goes on."""

import asyncio
import hashlib
import io
import math
import re
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

import msgspec

from knights.files.folders import data_folder
from knights.files.replace import replacing
from knights.library.importer import import_games
from knights.library.library import Library
from knights.store import Store
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols.fetching.chesscom import CHESS_COM, chess_com_games
from protocols.fetching.lichess import lichess_games
from protocols.fetching.source import Bookmark, FetchedBatch
from protocols.lichess.account import LICHESS, LichessAccount, saved_token
from protocols.lichess.record import played_here
from protocols.online.address import site_url
from protocols.online.errors import Dropped
from protocols.online.web import RateLimited, Rejected, TokenRefused, WebClient, WebTimeouts

SITES = {"lichess": LICHESS, "chess.com": CHESS_COM}
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,49}")
_TRIES = 3  # In a row without a new game.


@dataclass(frozen=True)
class FetchOrder:
    site: str
    name: str
    url: str = ""  # Empty for the site's own.
    again: bool = False  # Also the games that were fetched before.
    contact: str = ""  # chess.com may refuse a program that names no e-mail address.

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", site_url(self.url or SITES[self.site]))
        object.__setattr__(self, "name", self.name.strip().removeprefix("@"))
        if not _NAME.fullmatch(self.name):
            words = _("{name} cannot be a player's name there")
            raise UsageError(words.format(name=repr(self.name[:60])))
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise UsageError(_("the e-mail address must be printable ASCII"))

    @property
    def collection(self) -> str:
        return f"{self.site}: {self.name.lower()}"


@dataclass
class FetchCounts:
    added: int = 0
    duplicates: int = 0
    unreadable: int = 0
    left_out: int = 0
    share: float = 0.0
    waiting: int = 0  # Seconds until the next try.
    problems: list[str] = field(default_factory=list)  # Since the last yield.


def fetch_games(
    order: FetchOrder, token: str = "", timeouts: WebTimeouts | None = None
) -> Generator[FetchCounts, None, None]:
    """Yields the running tally about every second. It blocks, so call it off any event loop.

    Lichess is faster with a token: `token`, or else the one that is saved for its address.
    """
    if order.site == "lichess":
        account = LichessAccount(order.url, token)
        token = account.token or saved_token(account)
    else:
        token = ""
    counts, path = FetchCounts(), _bookmark_file(order)
    mark = Bookmark() if order.again else _load(path)
    # Durable, since the bookmark must never be ahead of the library.
    with closing(Store()) as store, asyncio.Runner() as runner:
        library, tries = Library(store), 0
        while True:
            batches = _batches(order, token, timeouts, mark, store)
            try:
                while batch := runner.run(_next(batches)):
                    _store(batch, library, order, counts)
                    _save(mark, path)
                    tries = 0 if batch.games else tries
                    yield counts
                break
            except TokenRefused:
                token = ""
            except Dropped as error:
                tries += 1
                if tries >= _TRIES:
                    words = _("{reason}. Fetch again to go on.")
                    raise KnightsError(words.format(reason=error)) from None
                seconds = error.seconds if isinstance(error, RateLimited) else tries - 1
                yield from _wait(seconds, counts)
            finally:
                runner.run(_close(batches))
    counts.share, counts.problems = 1.0, []
    yield counts


async def _batches(
    order: FetchOrder, token: str, timeouts: WebTimeouts | None, mark: Bookmark, store: Store
) -> AsyncGenerator[FetchedBatch, None]:
    async with aclosing(WebClient(order.url, token, timeouts, order.contact)) as web:
        if order.site == "lichess":
            source = lichess_games(web, order.name, mark, played_here(store, order.url))
        else:
            source = chess_com_games(web, order.name, mark)
        try:
            async with aclosing(source):
                async for batch in source:
                    yield batch
        except Rejected as error:
            if error.status == HTTPStatus.NOT_FOUND:
                words = _("{site} has no player named {name}")
                raise KnightsError(words.format(site=web.server, name=order.name)) from None
            if error.status == HTTPStatus.FORBIDDEN and order.site == "chess.com":
                words = _("{reason}. It may want an e-mail address to contact you at.")
                raise KnightsError(words.format(reason=error)) from None
            raise


async def _next(batches: AsyncGenerator[FetchedBatch, None]) -> FetchedBatch | None:
    return await anext(batches, None)


async def _close(batches: AsyncGenerator[FetchedBatch, None]) -> None:
    await batches.aclose()


def _wait(seconds: float, counts: FetchCounts) -> Generator[FetchCounts, None, None]:
    until, counts.problems = time.monotonic() + seconds, []
    while (left := until - time.monotonic()) > 0:
        counts.waiting = math.ceil(left)
        yield counts
        time.sleep(min(left, 1.0))
    counts.waiting = 0


def _store(batch: FetchedBatch, library: Library, order: FetchOrder, counts: FetchCounts) -> None:
    counts.share, counts.problems = min(batch.share, 1.0), []
    counts.left_out += batch.left_out
    if not batch.games:
        return
    file = io.BytesIO("\n\n".join(batch.games).encode(errors="replace"))
    before = counts.added, counts.duplicates, counts.unreadable
    for tally in import_games(
        library, file, order.site, encoding="UTF-8", collection=order.collection
    ):
        counts.problems += tally.problems
        counts.added = before[0] + tally.added
        counts.duplicates = before[1] + tally.duplicates
        counts.unreadable = before[2] + tally.unreadable


def _bookmark_file(order: FetchOrder) -> Path:
    key = f"{order.site} {order.url} {order.name.lower()}"
    return data_folder() / "fetched" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"


def _load(path: Path) -> Bookmark:
    """Without one, all is fetched, and the library skips what it has."""
    with suppress(OSError, ValueError):
        return msgspec.json.decode(path.read_bytes(), type=Bookmark)
    return Bookmark()


def _save(mark: Bookmark, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(msgspec.json.encode(mark))

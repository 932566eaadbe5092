"""A polite HTTP client for one site: a request at a time, no redirects, and a pause after 429."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, NamedTuple

import aiohttp
import msgspec
from aiohttp.http import HttpProcessingError

from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable
from protocols.online.errors import Dropped, Refused

LONGEST_LINE = 1 << 20  # Bytes, like the next two, and after decompression.
LONGEST_ANSWER = 4 << 20
_LONGEST_ERROR = 1 << 16
_LONGEST_PAUSE = 24 * 3600.0

Form = Mapping[str, str]


@dataclass(frozen=True)
class WebTimeouts:
    """Seconds."""

    answer: float = 10.0
    silence: float = 20.0  # Lichess sends an empty line about every 7 s.
    long_silence: float = 75.0  # After a challenge, it sends one only every 50 s.
    pause: float = 60.0  # After a 429. It doubles each time that one recurs.


class Rejected(KnightsError):
    """The site has answered, and the answer is no."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class TokenRefused(Refused):
    """It has expired or been revoked."""


class RateLimited(Dropped):
    """The request has had no effect."""

    def __init__(self, server: str, seconds: float) -> None:
        words = _("{server} has had too many requests, and asks for a pause of {seconds} s")
        super().__init__(words.format(server=server, seconds=math.ceil(seconds)))
        self.seconds = seconds


class WebAnswer(NamedTuple):
    body: bytes  # Empty where the `etag` that was given still holds.
    etag: str


class _Pause(NamedTuple):
    until: float
    seconds: float


class WebClient:
    """Paths are below `url`, so the token can reach no other host.

    Each request names its `endpoint`: a 429 pauses that one alone, so that moves go on. A failure
    is `Rejected`, `TokenRefused`, `RateLimited`, or `Dropped` where the outcome is unknown.
    """

    def __init__(
        self, url: str, token: str = "", timeouts: WebTimeouts | None = None, contact: str = ""
    ) -> None:
        self.url = url
        self.server = url.partition("://")[2]
        self._token = token
        self._timeouts = timeouts or WebTimeouts()
        self._turn = asyncio.Lock()
        self._pauses: dict[str, _Pause] = {}
        agent = f"Knights/{version('knights')}" + (f" (contact: {contact})" if contact else "")
        self._session = aiohttp.ClientSession(
            headers={
                "User-Agent": agent,
                **({"Authorization": f"Bearer {token}"} if token else {}),
            },
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            read_bufsize=LONGEST_LINE // 2,  # aiohttp refuses a line of twice this.
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def idle(self) -> None:
        """Returns once the calls made so far have been answered."""
        async with self._turn:
            pass

    async def call(
        self,
        method: str,
        endpoint: str,
        path: str,
        form: Form | str | None = None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> bytes:
        """Nothing is sent unless it is still `wanted` when its turn comes."""
        async with self._turn:
            if not wanted():
                return b""
            with self._dropping():
                async with asyncio.timeout(self._timeouts.answer):
                    async with self._request(method, endpoint, path, form, {}) as response:
                        return await self._body(response, LONGEST_ANSWER)

    async def download(self, endpoint: str, path: str, etag: str, limit: int) -> WebAnswer:
        headers = {"If-None-Match": etag} if etag else {}
        async with self._turn, self._request("GET", endpoint, path, None, headers) as response:
            with self._dropping():
                body = await self._body(response, limit)
            return WebAnswer(body, response.headers.get("ETag", etag))

    @asynccontextmanager
    async def stream(
        self, method: str, endpoint: str, path: str, form: Form | None = None, quiet: bool = False
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """Gives the lines, empty ones too, until the site ends them. A `quiet` one has few."""
        headers = {"Accept": "application/x-ndjson"}
        async with self._request(method, endpoint, path, form, headers, quiet) as response:
            yield _Lines(response.content, self._dropping)

    @asynccontextmanager
    async def _request(
        self,
        method: str,
        endpoint: str,
        path: str,
        form: Form | str | None,
        headers: Form,
        quiet: bool = False,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        pause = self._pauses.get(endpoint)
        if pause and (left := pause.until - time.monotonic()) > 0:
            raise RateLimited(self.server, left)
        silence = self._timeouts.long_silence if quiet else self._timeouts.silence
        timeout = aiohttp.ClientTimeout(connect=self._timeouts.answer, sock_read=silence)
        with self._dropping():
            response = await self._session.request(
                method,
                self.url + path,
                data=form,
                headers=headers,
                allow_redirects=False,
                timeout=timeout,
            )
        async with response:
            if response.status >= HTTPStatus.MULTIPLE_CHOICES and not (
                response.status == HTTPStatus.NOT_MODIFIED and "If-None-Match" in headers
            ):
                raise await self._failure(endpoint, response)
            self._pauses.pop(endpoint, None)
            yield response

    async def _body(self, response: aiohttp.ClientResponse, limit: int) -> bytes:
        body = bytearray()
        async for piece in response.content.iter_any():
            body += piece
            if len(body) > limit:
                words = _("{server} sent an answer of more than {size:,} bytes")
                raise Rejected(words.format(server=self.server, size=limit), response.status)
        return bytes(body)

    async def _failure(self, endpoint: str, response: aiohttp.ClientResponse) -> KnightsError:
        status, said = response.status, dict[str, Any]()
        with suppress(KnightsError, ValueError, RecursionError), self._dropping():
            said = msgspec.json.decode(await self._body(response, _LONGEST_ERROR), type=dict)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            last = self._pauses.get(endpoint)
            usual = min(2 * last.seconds, 16 * self._timeouts.pause) if last else 0.0
            usual = max(usual, self._timeouts.pause)
            seconds = max(usual, _asked_pause(response.headers.get("Retry-After"), said))
            self._pauses[endpoint] = _Pause(time.monotonic() + seconds, usual)
            return RateLimited(self.server, seconds)
        if status == HTTPStatus.UNAUTHORIZED and self._token:
            words = _("{server} does not accept the token; log in again")
            return TokenRefused(words.format(server=self.server))
        if status < HTTPStatus.BAD_REQUEST:
            words = _("{server} redirects to another address, which Knights does not follow")
            return Rejected(words.format(server=self.server), status)
        plain = _("{server} answers with error {status}").format(server=self.server, status=status)
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Dropped(plain)
        reason = _flattened(said.get("error_description") or said.get("error"))
        return Rejected(self._shown(reason) or plain, status)

    @contextmanager
    def _dropping(self) -> Iterator[None]:
        # Never chained: aiohttp's errors carry the request's headers, and so the token.
        try:
            yield
        except TimeoutError:
            raise Dropped(_("{server} does not answer").format(server=self.server)) from None
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            words = _("the connection to {server} failed: {error}")
            reason = self._shown(getattr(error, "strerror", None) or str(error))
            raise Dropped(words.format(server=self.server, error=reason)) from None

    def _shown(self, text: str) -> str:
        return printable(text.replace(self._token, "…") if self._token else text)[:300]


class _Lines:
    def __init__(self, content: aiohttp.StreamReader, dropping: Callable[[], Any]) -> None:
        self._content = content
        self._dropping = dropping

    def __aiter__(self) -> "_Lines":
        return self

    async def __anext__(self) -> bytes:
        with self._dropping():
            line = await self._content.readline()
        if not line:
            raise StopAsyncIteration
        return line.strip()


def _asked_pause(header: str | None, said: Mapping[str, Any]) -> float:
    limit = said.get("ratelimit")
    asked = [0.0]
    for value in (header, limit.get("seconds") if isinstance(limit, dict) else None):
        with suppress(ValueError):
            asked.append(min(_LONGEST_PAUSE, float(int(str(value)))))
    return max(asked)


def _flattened(error: object) -> str:
    """A bad form's error is an object, with a list of faults for each field."""
    if isinstance(error, dict):
        return "; ".join(f"{field}: {_flattened(fault)}" for field, fault in error.items())
    if isinstance(error, list):
        return ", ".join(map(str, error))
    return str(error or "")

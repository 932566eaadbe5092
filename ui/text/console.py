"""The terminal's two ends."""

import asyncio
import sys
from collections.abc import AsyncIterator

from knights.text.language import _
from knights.text.printable import printable_lines
from protocols.system import ThreadedReader


def say(text: str) -> None:
    """Print text that may hold an engine's or a server's words."""
    print(printable_lines(text), flush=True)


async def typed_lines() -> AsyncIterator[str]:
    """Standard input, a terminal or not, as stripped lines. It never blocks the loop."""
    stream = asyncio.StreamReader()
    reader = ThreadedReader(
        sys.stdin.fileno(), lambda data: stream.feed_data(data) if data else stream.feed_eof()
    )
    try:
        while True:
            try:
                line = await stream.readline()
            except ValueError:
                say(_("That line is longer than 64 KB, and was dropped."))
                continue
            if not line:
                return
            yield line.decode("utf-8-sig", "replace").strip()
    finally:
        reader.close()

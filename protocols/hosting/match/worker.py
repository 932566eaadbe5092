"""A worker's life: it answers the requests on one connection until that is gone."""

import asyncio
import gc
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols import system
from protocols.hosting.match.arena import Arena
from protocols.hosting.match.boards import BoardReporter
from protocols.hosting.match.messages import Assignment, Request, WorkerConfig
from protocols.loop import cancel_on_error


def work_as_process(connection: Connection) -> None:
    # A collection that walks every module would be charged to some engine's clock.
    gc.freeze()
    gc.set_threshold(10_000)
    work(connection, is_process=True)


def work(connection: Connection, is_process: bool = False) -> None:
    """None on the connection ends the work at once."""
    with suppress(asyncio.CancelledError):
        system.run(_serve(connection, is_process))


async def _serve(connection: Connection, is_process: bool) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    requests: asyncio.Queue[Request] = asyncio.Queue()
    surprises = cancel_on_error(task)

    def deliver(request: Request | None) -> None:
        loop.call_soon_threadsafe(*((requests.put_nowait, request) if request else (task.cancel,)))

    threading.Thread(target=_listen, args=(connection, deliver), daemon=True).start()
    config = await requests.get()
    assert isinstance(config, WorkerConfig)
    reporter = BoardReporter(partial(_tell, connection))
    arena = Arena(config, reporter.follow if config.boards and is_process else lambda *_game: None)
    try:
        while True:
            request = await requests.get()
            if isinstance(request, WorkerConfig):
                await arena.configure(request)
            else:
                _tell(connection, await _answer(arena, request))
    finally:
        if surprises:
            _tell(connection, _failure(surprises[0]))
        await arena.close()


async def _answer(arena: Arena, request: Request) -> object:
    try:
        if not isinstance(request, Assignment):
            return await arena.inspect()
        return await arena.play(request)
    except KnightsError as error:
        return error
    except Exception as error:
        return _failure(error)


def _failure(cause: BaseException) -> KnightsError:
    logging.error("A match worker failed", exc_info=cause)
    return KnightsError(_("A worker cannot go on: {cause!r}").format(cause=cause))


def _tell(connection: Connection, answer: object) -> None:
    with suppress(OSError):  # The listener finds out too that nobody is there.
        connection.send(answer)


def _listen(connection: Connection, deliver: Callable[[Request | None], None]) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        with suppress(EOFError, OSError):
            while request := connection.recv():
                deliver(request)
        deliver(None)

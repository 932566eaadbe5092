"""A worker's life: it answers the requests on one connection until that, or its parent, is gone."""

import asyncio
import gc
import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from knights.text.errors import KnightsError
from protocols import system
from protocols.hosting.match.arena import Arena
from protocols.hosting.match.messages import Assignment, Request, WorkerConfig
from protocols.loop import cancel_on_error


def work_as_process(connection: Connection, cpu: int | None) -> None:
    # Ctrl-C reaches the whole process group, and it is for the coordinator to say what follows.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if cpu is not None:
        system.pin(0, cpu)
    # A collection that walks every module would be charged to some engine's clock.
    gc.freeze()
    gc.set_threshold(10_000)
    parent = multiprocessing.parent_process()
    assert parent
    work(connection, parent.sentinel)


def work(connection: Connection, *lifelines: int) -> None:
    """None on the connection, or anything on a lifeline, ends the work at once."""
    with suppress(asyncio.CancelledError):
        system.run(_serve(connection, lifelines))


async def _serve(connection: Connection, lifelines: tuple[int, ...]) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    requests: asyncio.Queue[Request] = asyncio.Queue()
    surprises = cancel_on_error(task)

    def deliver(request: Request | None) -> None:
        loop.call_soon_threadsafe(*((requests.put_nowait, request) if request else (task.cancel,)))

    threading.Thread(target=_listen, args=(connection, lifelines, deliver), daemon=True).start()
    briefing = await requests.get()
    assert isinstance(briefing, WorkerConfig)
    arena = Arena(briefing)
    try:
        while True:
            request = await requests.get()
            if isinstance(request, WorkerConfig):
                arena.brief(request)
            else:
                _tell(connection, await _answer(arena, request))
    finally:
        if surprises:
            _tell(connection, _failure(surprises[0]))
        await arena.close()


async def _answer(arena: Arena, request: Request) -> object:
    try:
        return await (arena.play(request) if isinstance(request, Assignment) else arena.inspect())
    except KnightsError as error:
        return error
    except Exception as error:
        return _failure(error)


def _failure(cause: BaseException) -> KnightsError:
    logging.error("A match worker failed", exc_info=cause)
    return KnightsError(f"A worker cannot go on: {cause!r}")


def _tell(connection: Connection, answer: object) -> None:
    with suppress(OSError):  # The listener finds out too that nobody is there.
        connection.send(answer)


def _listen(
    connection: Connection, lifelines: tuple[int, ...], deliver: Callable[[Request | None], None]
) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        with suppress(EOFError, OSError):
            while wait([connection, *lifelines]) == [connection] and (request := connection.recv()):
                deliver(request)
        deliver(None)

"""Shortens the start of a command that has much to import."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Importing makes many objects and little garbage, so no collection need ever visit them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

import pytest

from knights.library.library import Library
from knights.store import Store


@pytest.fixture
def library():
    store = Store(durable=False)
    yield Library(store)
    store.close()

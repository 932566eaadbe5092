import pytest

from knights.library.shelf import Shelf
from knights.store import Store


@pytest.fixture
def shelf():
    store = Store(durable=False)
    yield Shelf(store)
    store.close()

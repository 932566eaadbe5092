from contextlib import closing

import pytest

from knights.store.training import TrainingStore


@pytest.fixture
def training():
    with closing(TrainingStore()) as store:
        yield store


@pytest.fixture
def written(tmp_path):
    def write(content, name="deck.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write

import platform
import sqlite3
from contextlib import closing

import pytest

from knights.store import Store, network
from knights.store.database import connect, uri_of
from knights.store.server import Records
from knights.store.training import TrainingStore
from knights.text.errors import KnightsError


@pytest.fixture
def move_to(monkeypatch):
    return lambda machine: monkeypatch.setattr(platform, "node", lambda: machine)


@pytest.fixture
def shared(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "is_on_network", lambda folder: True)
    return tmp_path / "shared.sqlite"


@pytest.mark.parametrize("kind", [Store, TrainingStore, lambda path: Records(path).store])
def test_a_store_in_a_network_folder_serves_one_machine_at_a_time(kind, shared, move_to):
    move_to("desk")
    with closing(kind(shared)), closing(kind(shared)):
        move_to("laptop")
        with pytest.raises(KnightsError, match="network folder and open on desk"):
            kind(shared)
    with closing(kind(shared)):
        move_to("desk")
        with pytest.raises(KnightsError, match="open on laptop"):
            kind(shared)


def test_a_local_store_does_not_mind_that_its_machine_is_renamed(tmp_path, move_to, monkeypatch):
    monkeypatch.setattr(network, "is_on_network", lambda folder: False)
    with closing(Store(tmp_path / "games.sqlite")):
        move_to("renamed")
        Store(tmp_path / "games.sqlite").close()
    assert [file.name for file in tmp_path.iterdir()] == ["games.sqlite"]


@pytest.mark.parametrize("code", [sqlite3.SQLITE_IOERR_SHMMAP, sqlite3.SQLITE_IOERR_LOCK])
def test_a_file_system_that_cannot_map_or_lock_is_named_as_the_cause(code):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = code
    refusal = pytest.raises(KnightsError, match=r"no write-ahead log there.*local disk")
    with closing(Store()) as store, refusal, store.failing_as("open"):
        raise error


def test_a_file_with_an_awkward_name_opens_by_its_address(tmp_path):
    path = tmp_path / "100%41 #1 é.sqlite"
    Store(path).close()
    with closing(connect(uri_of(path, "mode=ro"))) as database:
        assert database.execute("SELECT count(*) FROM games").fetchone()[0] == 0

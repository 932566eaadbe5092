from contextlib import closing

import pytest

from knights.store.training import TrainingStore
from knights.text.errors import KnightsError


def test_a_file_that_cannot_be_opened_is_set_aside(tmp_path):
    (path := tmp_path / "training.sqlite").write_bytes(b"rubbish" * 1000)
    with pytest.raises(KnightsError, match="set aside"):
        TrainingStore(path)
    with closing(TrainingStore(path)) as store:
        assert store.own_names() == []
    assert (tmp_path / "training.sqlite.damaged-1").read_bytes() == b"rubbish" * 1000

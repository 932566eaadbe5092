import pytest

from knights.files.replace import replacing
from tests.doubles.system import needs_modes


@needs_modes
def test_a_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to("real")
    with replacing(link) as file:
        file.write(b"new")
        assert real.read_text() == "old"
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@needs_modes
def test_a_new_private_file_is_its_owners_alone(tmp_path):
    with replacing(tmp_path / "file", private=True) as file:
        file.write(b"secret")
    assert (tmp_path / "file").stat().st_mode & 0o077 == 0


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    path = tmp_path / "missing" / "file"
    with pytest.raises(FileNotFoundError) as error, replacing(path):
        pass
    assert error.value.filename == str(path)

import os

import pytest
from hypothesis import settings

from protocols.engines.guard import GUARD

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test, and every Knights that it starts, has empty user folders."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KNIGHTS_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_online_game_is_left_over():
    yield
    GUARD.reset()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report

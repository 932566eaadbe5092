"""Where Knights keeps things: the platform's user folders, or all under `KNIGHTS_HOME`."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM = PlatformDirs("knights-chess", appauthor=False)  # KDE's Knights owns "knights".


def data_folder() -> Path:
    return _folder("data", _PLATFORM.user_data_dir)


def config_folder() -> Path:
    return _folder("config", _PLATFORM.user_config_dir)


def cache_folder() -> Path:
    return _folder("cache", _PLATFORM.user_cache_dir)


def log_folder() -> Path:
    return _folder("log", _PLATFORM.user_log_dir)


def _folder(kind: str, usual: str) -> Path:
    home = os.environ.get("KNIGHTS_HOME")
    return Path(home, kind) if home else Path(usual)

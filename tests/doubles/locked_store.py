"""Another program that is writing to the stored games."""

import sqlite3
from contextlib import closing, contextmanager

from knights.files.folders import data_folder


@contextmanager
def locked_store():
    with closing(sqlite3.connect(data_folder() / "games.sqlite", check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield

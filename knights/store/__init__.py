"""The SQLite files, their migrations, and all SQL."""

from knights.store.store import Store, StoredGame

__all__ = ["Store", "StoredGame"]

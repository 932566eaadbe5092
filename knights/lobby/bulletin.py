"""Records under topics. A reader gets a topic whole, and from then on what changes in it."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from knights.lobby.news import Gone, News, NewsKey


class BulletinReader(Protocol):
    def on_news(self, records: Sequence[News]) -> None: ...


class Topic:
    def __init__(self) -> None:
        self.readers: set[BulletinReader] = set()
        self._records: dict[NewsKey, News] = {}

    def add_reader(self, reader: BulletinReader) -> None:
        if reader not in self.readers:
            self.readers.add(reader)
            reader.on_news(list(self._records.values()))

    def remove_reader(self, reader: BulletinReader) -> None:
        """It is told to forget the topic, of which it will hear no more."""
        if reader in self.readers:
            self.readers.remove(reader)
            reader.on_news([Gone(key) for key in self._records])

    def put(self, record: News) -> None:
        self._records[record.key] = record
        self._tell([record])

    def remove(self, record: News) -> None:
        del self._records[record.key]
        self._tell([Gone(record.key)])

    def replace(self, records: Iterable[News]) -> None:
        before, self._records = self._records, {record.key: record for record in records}
        changes: list[News] = [Gone(key) for key in before if key not in self._records]
        changes += [new for key, new in self._records.items() if before.get(key) != new]
        if changes:
            self._tell(changes)

    def _tell(self, records: Sequence[News]) -> None:
        for reader in self.readers:
            reader.on_news(records)

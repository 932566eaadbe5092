"""Which players a typed name stands for."""

import re
from collections.abc import Iterable

from knights.store.store import search_words


def name_words(name: str) -> list[str]:
    return sorted(re.findall(r"\w+", search_words(name)))


def names_meant(typed: str, names: Iterable[str]) -> list[str]:
    """Those that have all its words, in any case, accents and order: "Li" is not "Lisa".

    If it is somebody's whole name, it means no others, except as a surname before a comma:
    "Ann" is then not "Smith, Ann", but a stray "Fischer" does not hide "Fischer, Robert".
    """
    wanted = name_words(typed)
    if not wanted:
        return [name for name in names if name == typed.strip()]
    having = {name: words for name in names if set(wanted).issubset(words := name_words(name))}
    if wanted not in having.values():
        return sorted(having)
    return sorted(
        name for name, words in having.items() if wanted in (words, name_words(name.split(",")[0]))
    )

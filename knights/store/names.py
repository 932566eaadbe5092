"""Which players a typed name stands for."""

import re
from collections.abc import Iterable

from knights.store.store import search_words


def name_words(name: str) -> list[str]:
    return sorted(re.findall(r"\w+", search_words(name)))


def names_meant(typed: str, names: Iterable[str]) -> list[str]:
    """Those that are this very name, in any case, accents and order of words.

    Without one, those that have all its words: "Leko" is "Leko, Peter", but "Li" is not "Lisa".
    """
    wanted = name_words(typed)
    if not wanted:
        return [name for name in names if name == typed.strip()]
    having = {name: words for name in names if set(wanted).issubset(words := name_words(name))}
    return sorted([name for name, words in having.items() if words == wanted] or having)

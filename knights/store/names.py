"""Which players a typed name stands for."""

import re
from collections.abc import Iterable

from knights.store.store import search_words


def name_words(name: str) -> list[str]:
    return sorted(re.findall(r"\w+", search_words(name)))


def names_meant(typed: str, names: Iterable[str]) -> list[str]:
    """Those that have all its words, in any case, accents and order: "Li" is not "Lisa".

    A surname before a comma goes before given names: "Anand" is not "Pranav, Anand". Somebody's
    whole name means only that and the same surname, so a stray "Fischer" hides no "Fischer, R".
    """
    wanted = name_words(typed)
    if not wanted:
        return [name for name in names if name == typed.strip()]
    having = {name: words for name in names if set(wanted).issubset(words := name_words(name))}
    surnames = {name: name_words(name.split(",")[0]) for name in having}
    if wanted in having.values():
        return sorted(name for name in having if wanted in (having[name], surnames[name]))
    if wanted in surnames.values():
        return sorted(name for name in having if set(wanted).issubset(surnames[name]))
    return sorted(having)

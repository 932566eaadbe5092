"""Which players a typed name stands for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from knights.store.store import search_words

# As in "Leko, P." and "Botvinnik,M.M.", or in "Polgar,Ju", which is how TWIC shortens a name.
_SHORTENED = re.compile(r"[^,]+,(?:(?:\s*+[^\W\d]\b\.?)++|[^\W\d]{2,3}\.?)\s*")
_NEARLY_ALL = 0.95  # Of the games under a name's full forms. Any large file has some misspelt.


def name_words(name: str) -> list[str]:
    return sorted(_in_order(name))


def clues(typed: str) -> list[str]:
    """Every name that `names_meant` needs to see has one of these words."""
    surname = _surname(typed) if "," in typed else []
    return [max(surname, key=len)] if surname else name_words(typed) or [""]


def may_mean(typed: str, name: str) -> bool:
    """Whether `names_meant` needs to see this name."""
    wanted = set(name_words(typed))
    shared = _surname(typed) if "," in typed else wanted
    return set(shared).issubset(name_words(name)) or wanted.issuperset(_surname(name))


def names_meant(typed: str, names: Mapping[str, int]) -> list[str]:
    """Those that have all its words, and their short or full forms if these fit nobody else.

    `names` gives each one's number of games.
    """
    meant = set(_with_words(typed, names))
    if _SHORTENED.fullmatch(typed):
        meant.update(_full_forms(typed, names))
    for name in filter(_SHORTENED.fullmatch, names):
        if typed in _full_forms(name, {typed: 0, **names}):
            meant.add(name)
    return sorted(meant)


def _with_words(typed: str, names: Collection[str]) -> list[str]:
    """In any case, accents and order: "Li" is not "Lisa".

    A surname before a comma goes before given names: "Anand" is not "Pranav, Anand". Somebody's
    whole name means only that and the same surname, so a stray "Fischer" hides no "Fischer, R".
    """
    wanted = name_words(typed)
    if not wanted:
        return [name for name in names if name == typed.strip()]
    having = {name: words for name in names if set(wanted).issubset(words := name_words(name))}
    surnames = {name: sorted(_surname(name)) for name in having}
    if wanted in having.values():
        return [name for name in having if wanted in (having[name], surnames[name])]
    if wanted in surnames.values():
        return [name for name in having if set(wanted).issubset(surnames[name])]
    return list(having)


def _full_forms(short: str, names: Mapping[str, int]) -> list[str]:
    """None if it could be either of two people."""
    full = (name for name in names if _shortens(short, name) and not _SHORTENED.fullmatch(name))
    people, games = {name: _given(name, _surname(short))[0] for name in full}, Counter[str]()
    for name, person in people.items():
        games[person] += names[name]
    return [name for name in people if games[people[name]] >= _NEARLY_ALL * games.total()]


def _shortens(short: str, name: str) -> bool:
    surname = _surname(short)
    if not set(surname).issubset(_surname(name)) or ("," in name and _surname(name) != surname):
        return False
    given = _given(name, surname)
    return bool(given) and all(map(str.startswith, given, _given(short, surname)))


def _surname(name: str) -> list[str]:
    """Without a comma, any of its words may be."""
    return _in_order(name.partition(",")[0])


def _given(name: str, surname: list[str]) -> list[str]:
    return [word for word in _in_order(name) if word not in surname]


def _in_order(name: str) -> list[str]:
    return re.findall(r"\w+", search_words(name))

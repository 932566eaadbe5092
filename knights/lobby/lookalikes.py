"""Names in plain letters that can pass for one another, as `AIex` for `Alex`."""

from collections.abc import Iterator

_PAIRS = (("rn", "m"), ("vv", "w"))
_STROKES = frozenset("Il1")
_ROUGHLY = str.maketrans("i1", "ll")


def look_alike(one: str, other: str) -> bool:
    """Case makes no difference, but for a capital I: `Ian` passes for `lan`, and not for `Lan`."""
    first, second = _letters(one), _letters(other)
    return len(first) == len(second) and all(
        a.lower() == b.lower() or {a, b} <= _STROKES for a, b in zip(first, second, strict=True)
    )


class Spellings:
    """How handles are shown, so that a newcomer is compared with a few and not with all."""

    def __init__(self) -> None:
        self._by_outline: dict[str, set[tuple[str, str]]] = {}  # Each with its handle.
        self._by_handle: dict[str, set[str]] = {}

    def add(self, handle: str, *names: str) -> None:
        for name in (handle, *names):
            self._by_outline.setdefault(_outline(name), set()).add((name, handle.lower()))
            self._by_handle.setdefault(handle.lower(), set()).add(name)

    def remove(self, handle: str) -> None:
        for name in self._by_handle.pop(handle.lower(), ()):
            self._by_outline[_outline(name)].remove((name, handle.lower()))
            if not self._by_outline[_outline(name)]:
                del self._by_outline[_outline(name)]

    def like(self, name: str) -> Iterator[tuple[str, str]]:
        """Each with its handle, in lower case."""
        return (it for it in self._by_outline.get(_outline(name), ()) if look_alike(name, it[0]))


def _letters(name: str) -> str:
    name = name.rstrip(".").replace("0", "O")
    for pair, letter in _PAIRS:
        name = name.replace(pair, letter)
    return name


def _outline(name: str) -> str:
    """The same for all that look alike, and for some that do not."""
    return _letters(name).lower().translate(_ROUGHLY)

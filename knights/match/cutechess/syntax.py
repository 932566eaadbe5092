"""The form of cutechess-cli's command line, which fastchess has too: -FLAG WORD KEY=VALUE."""

import re
from collections.abc import Collection, Sequence

from msgspec import structs

from knights.game.variant import VARIANTS, Variant, find_variant
from knights.match.settings.checks import Shape, keys_of, read_table
from knights.text.errors import UsageError

Flags = dict[str, list[str]]  # In the order in which each was last given.

_FLAG = re.compile(r"-[^\d.]")


def split_flags(
    arguments: Sequence[str],
    bare: Collection[str],
    one_value: Collection[str],
    several: Collection[str],
    optional: Collection[str],
    repeatable: bool = False,
) -> tuple[list[list[str]], Flags]:
    """The words after each `-engine`, and after each of the other flags.

    If flags are `repeatable`, a later value replaces an earlier one, and KEY=VALUE words add up.
    """
    engines: list[list[str]] = []
    flags: Flags = {}
    words: list[str] | None = None
    for argument in arguments:
        if not _FLAG.match(argument):
            if words is None:
                raise UsageError(f"{argument!r} follows no flag.")
            words.append(argument)
        elif argument == "-engine":
            engines.append(words := [])
        elif argument not in (*bare, *one_value, *several, *optional):
            raise UsageError(f"Knights does not have the flag {argument}.")
        elif argument in flags and not repeatable:
            raise UsageError(f"{argument} is given twice.")
        else:
            earlier = flags.pop(argument, [])
            adds_up = argument not in one_value and all("=" in word for word in earlier)
            words = flags[argument] = earlier if adds_up else []
    for flag, words in flags.items():
        unfit = bool(words) == (flag in bare) or (flag in one_value and len(words) > 1)
        if unfit and not (flag in optional and not words):
            wanted = "no value" if flag in bare else "one value" if words else "a value"
            raise UsageError(f"{flag} takes {wanted}.")
    return engines, flags


def read_values(flags: Flags, shape: type[Shape]) -> Shape:
    """The flags that take one value."""
    return read_table(shape, {flag: flags[flag][0] for flag in keys_of(shape) if flag in flags})


def read_words(flags: Flags, flag: str, shape: type[Shape]) -> Shape | None:
    """The KEY=VALUE words after a flag."""
    if flag not in flags:
        return None
    values = dict(word.partition("=")[::2] for word in flags[flag])
    for field in structs.fields(shape):
        if field.required and field.name not in values:
            raise UsageError(f"{flag} needs {field.name}=.")
    return read_table(shape, values, flag)


def read_variant(name: str) -> Variant:
    if variant := find_variant(name):
        return variant
    known = ", ".join(variant.xboard.replace("normal", "standard") for variant in VARIANTS)
    raise UsageError(f"-variant must be one of {known}, not {name!r:.80}.")

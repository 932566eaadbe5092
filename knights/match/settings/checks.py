"""Checks a table of settings, typed or from TOML, against a msgspec struct.

msgspec decides what is valid. Around it are the spellings that people use, and messages that name
the setting and what it takes.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, inspect

from knights.text.errors import UsageError
from knights.text.language import _

Shape = TypeVar("Shape", bound=msgspec.Struct)

LARGEST = 10**15
Count = Annotated[int, Meta(ge=1, le=LARGEST)]
Whole = Annotated[int, Meta(ge=0, le=LARGEST)]
Text = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]
PathText = Annotated[Text, Meta(min_length=1)]

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def keys_of(shape: type[msgspec.Struct]) -> tuple[str, ...]:
    return shape.__struct_encode_fields__


def read_table(shape: type[Shape], values: Mapping[str, Any], place: str = "") -> Shape:
    """Raises `UsageError`, whose message starts with `place`."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    try:
        for key in values:
            if key not in fields:
                raise UsageError(_unknown(key, list(fields)))
        return shape(
            **{
                fields[key].name: _checked(key, value, fields[key].type)
                for key, value in values.items()
                if value is not None
            }
        )
    except UsageError as error:
        raise UsageError(f"{place}: {error}" if place else str(error)) from None


def _checked(key: str, value: Any, annotation: Any) -> Any:
    wanted = inspect.type_info(annotation)
    if isinstance(wanted, inspect.UnionType):  # With None, for a setting that may be left out.
        wanted = wanted.types[0]
    if isinstance(wanted, inspect.StructType):
        return _group(key, value, wanted)
    try:
        return msgspec.convert(_respelled(value, wanted), annotation)
    except (msgspec.ValidationError, UnicodeError):  # An argument's bytes need not be text.
        raise UsageError(_refusal(key, value, wanted)) from None


def _group(key: str, value: Any, wanted: inspect.StructType) -> msgspec.Struct:
    """A setting with several parts, given as a table of them or as a list in their order."""
    names, parts = keys_of(wanted.cls), value
    if isinstance(value, list | tuple) and len(value) == len(names):
        parts = dict(zip(names, value, strict=True))
    if not isinstance(parts, dict) or set(parts) != set(names) or None in parts.values():
        raise UsageError(_refusal(key, value, wanted))
    return read_table(wanted.cls, parts, key)


def _respelled(value: Any, wanted: inspect.Type) -> Any:
    """Flags arrive as text, and TOML makes a number of `tc = 10`."""
    if isinstance(wanted, inspect.BoolType):
        return _SWITCHES.get(str(value).lower(), value)
    if isinstance(value, bool | list | dict):
        return value
    if isinstance(wanted, inspect.IntType | inspect.FloatType):
        with suppress(TypeError, ValueError, OverflowError):
            number = float(value)
            return int(number) if number.is_integer() else number
    if isinstance(wanted, inspect.LiteralType):
        return next((each for each in wanted.values if _letters(each) == _letters(value)), value)
    if isinstance(wanted, inspect.StrType):
        return os.path.expanduser(str(value)) if wanted.min_length else str(value)
    return value


def _letters(word: object) -> str:
    return "".join(filter(str.isalnum, str(word).lower()))


def _unknown(key: str, known: list[str]) -> str:
    from difflib import get_close_matches  # Only a mistake pays for it.

    if close := get_close_matches(key, known, n=1):
        return _("there is no setting {key!r}. Did you mean {other}?").format(
            key=key, other=close[0]
        )
    return _("there is no setting {key!r}. Known: {known}.").format(key=key, known=", ".join(known))


def _refusal(key: str, value: Any, wanted: inspect.Type) -> str:
    facts: dict[str, object] = {"key": key, "value": f"{value!r:.80}"}
    match wanted:
        case inspect.IntType(ge=least, le=most) if most == LARGEST:
            text = _("{key} must be a whole number from {least} up, not {value}.")
            facts |= {"least": least}
        case inspect.IntType(ge=least, le=most):
            text = _("{key} must be a whole number from {least} to {most}, not {value}.")
            facts |= {"least": least, "most": f"{most:,}"}
        case inspect.FloatType(ge=least, le=most):
            text = _("{key} must be a number from {least} to {most}, not {value}.")
            facts |= {"least": f"{least:g}", "most": f"{most:,g}"}
        case inspect.BoolType():
            text = _("{key} must be true or false, not {value}.")
        case inspect.LiteralType(values=choices):
            text = _("{key} must be one of {choices}, not {value}.")
            facts |= {"choices": ", ".join(map(str, choices))}
        case inspect.StructType(cls=shape):
            text = _("{key} must be [{parts}], not {value}.")
            facts |= {"parts": ", ".join(keys_of(shape))}
        case inspect.DictType():
            text = _("{key} must be a table such as {example}, not {value}.")
            facts |= {"example": "{ Hash = 64 }"}
        case inspect.StrType(min_length=1):
            text = _("{key} must be a path, not {value}.")
        case inspect.ListType():
            text = _("{key} must be a list, not {value}.")
        case _:
            text = _("{key} must be text, not {value}.")
    return text.format(**facts)

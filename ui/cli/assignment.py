"""A NAME=VALUE from the command line."""

from knights.text.errors import UsageError
from knights.text.language import _


def read_assignment(text: str, flag: str, example: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise UsageError(
            _("{flag} {text}: write it like {flag} {example}.").format(
                flag=flag, text=text, example=example
            )
        )
    return name.strip(), value.strip()

"""A NAME=VALUE from the command line."""

from knights.text.errors import UsageError


def read_assignment(text: str, flag: str, example: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise UsageError(f"{flag} {text}: write it like {flag} {example}.")
    return name.strip(), value.strip()

"""`--encoding`, for the commands that read PGN."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from knights.text.errors import KnightsError
from knights.text.language import _


def _checked(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    from knights.files.textfile import check_encoding

    return check_encoding(name)


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_checked,
    help="Such as windows-1251.  [default: detected]",
)


@contextmanager
def offering_encoding() -> Iterator[None]:
    """Adds the way out to the refusal of a file that mixes encodings."""
    from knights.files.mixed import MixedEncodingError

    try:
        yield
    except MixedEncodingError as error:
        advice = _("To accept all of it as {encoding}, give --encoding {encoding}.")
        raise KnightsError(f"{error} {advice.format(encoding=error.encoding)}") from error

"""`knights engines`."""

from typing import TYPE_CHECKING

import click

from knights.text.language import _
from knights.text.printable import printable

if TYPE_CHECKING:
    from protocols.engines.options import Option

_PROTOCOLS = {"xboard": "XBoard", "uci": "UCI"}


@click.command("engines")
@click.argument("engine", required=False)
def command(engine: str | None) -> None:
    """List the engines that were found, and which protocol each speaks.

    With ENGINE, a name or command line, list that engine's options.
    """
    if engine is None:
        _list_engines()
    else:
        _list_options(engine)


def _list_engines() -> None:
    from knights.game.variant import STANDARD, VARIANTS
    from protocols.engines.discovery import survey
    from protocols.system import run

    for name, info in run(survey()).items():
        if isinstance(info, Exception):
            protocol, about = _("broken"), str(info)
        else:
            others = [_(each.title) for each in VARIANTS if each != STANDARD and info.plays(each)]
            protocol, about = _PROTOCOLS[info.dialect], ", ".join((info.name, *others))
        print(printable(f"{name:<16} {protocol:<7} {about}"))


def _list_options(engine: str) -> None:
    from protocols.engines.discovery import describe
    from protocols.engines.spec import EngineSpec
    from protocols.system import run

    info = run(describe(EngineSpec.parse(engine)))
    print(f"{info.name} ({_PROTOCOLS[info.dialect]})")
    for option in info.options.values():
        print(printable(f"  {option.name} = {option.default}  ({_allowed(option)})"))


def _allowed(option: "Option") -> str:
    from protocols.engines.options import UNBOUNDED

    if option.kind == "spin" and option.least == -UNBOUNDED and option.most == UNBOUNDED:
        return _("a whole number")
    return {
        "spin": _("{least} to {most}").format(least=option.least, most=option.most),
        "combo": ", ".join(option.choices),
        "check": _("true or false"),
        "string": _("text"),
        "button": _("button"),
    }[option.kind]

"""`knights engines`."""

from typing import Annotated

import typer

from knights.text.printable import printable

_PROTOCOLS = {"xboard": "XBoard", "uci": "UCI"}


def register(app: typer.Typer) -> None:
    app.command()(engines)


def engines(
    engine: Annotated[
        str | None, typer.Argument(help="A name or command line: list its options.")
    ] = None,
) -> None:
    """List the engines that were found, and which protocol each speaks."""
    if engine is None:
        _list_engines()
    else:
        _list_options(engine)


def _list_engines() -> None:
    from protocols.engines.discovery import survey
    from protocols.system import run

    for name, info in run(survey()).items():
        if isinstance(info, Exception):
            print(printable(f"{name:<16} broken  {info}"))
        else:
            variant = ", Chess960" if info.chess960 else ""
            print(f"{name:<16} {_PROTOCOLS[info.dialect]:<7} {info.name}{variant}")


def _list_options(engine: str) -> None:
    from protocols.engines.discovery import describe
    from protocols.engines.spec import EngineSpec
    from protocols.system import run

    info = run(describe(EngineSpec.parse(engine)))
    print(f"{info.name} ({_PROTOCOLS[info.dialect]})")
    for option in info.options.values():
        allowed = {
            "spin": f"{option.least} to {option.most}",
            "combo": ", ".join(option.choices),
            "check": "true or false",
            "string": "text",
        }.get(option.kind, option.kind)
        print(printable(f"  {option.name} = {option.default}  ({allowed})"))

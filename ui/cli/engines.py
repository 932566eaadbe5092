"""`knights engines`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knights.text.errors import UsageError
from knights.text.language import _
from knights.text.printable import printable
from ui.cli.assignment import read_assignment
from ui.cli.enginecheck import check

if TYPE_CHECKING:
    from protocols.engines.options import Option

_PROTOCOLS = {"xboard": "XBoard", "uci": "UCI"}


class _EnginesGroup(click.Group):
    """A word that is no subcommand names an engine."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in self.commands or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        return "", _list_options, args


@click.group(
    "engines",
    cls=_EnginesGroup,
    invoke_without_command=True,
    subcommand_metavar="[ENGINE | COMMAND [ARGS]...]",
)
@click.pass_context
def command(context: click.Context) -> None:
    """List, add, remove and check engines.

    Alone, it lists the engines, and which protocol each speaks. With ENGINE, a name or command
    line, it lists that engine's options.
    """
    if context.invoked_subcommand is None:
        _list_engines()


@command.command()
@click.argument("engine")
@click.option("--name", default="", help="Default: the name that the engine gives itself.")
@click.option("--folder", default="", help="Where it runs. For maia: where its networks are.")
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="An option to remember.")
@click.option("--url", default="", help="For maia: a mirror of its authors' networks.")
def add(engine: str, name: str, folder: str, option: tuple[str, ...], url: str) -> None:
    """Remember ENGINE, a path or command line, under a name.

    `add maia` downloads Maia's networks, 12 MB, from their authors.
    """
    from protocols.engines.manage import add_engine
    from protocols.engines.spec import MAIA
    from protocols.system import run

    if engine.lower() == MAIA and not (name or option):
        _add_maia(folder, url)
        return
    if url:
        raise UsageError(_("--url is only for `knights engines add maia`."))
    options = dict(read_assignment(each, "--option", "Hash=64") for each in option)
    added = run(add_engine(engine, name, folder, options))
    _say_how_to_play(added.name)


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget an added engine; its files stay. `remove maia` deletes Maia's networks."""
    from protocols.engines.maia import remove_networks
    from protocols.engines.manage import remove_engine
    from protocols.engines.spec import MAIA, has_maia

    if name.lower() == MAIA and has_maia():
        remove_networks()
    else:
        name = remove_engine(name).name
    print(printable(_("Removed {name}.").format(name=name)))


command.add_command(check)


def _add_maia(folder: str, url: str) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from protocols.engines.maia import copy_networks, download_networks
    from protocols.engines.spec import MAIA
    from protocols.system import run

    if folder:
        copy_networks(Path(folder))
    else:
        with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
            task = bar.add_task(_("Downloading Maia's networks"), total=1)
            run(download_networks(lambda share: bar.update(task, completed=share), url))
    _say_how_to_play(MAIA)


def _say_how_to_play(name: str) -> None:
    from protocols.system import join_command

    play = join_command(("knights", "play", "--black", name))
    print(printable(_("Added {name}. To play it: {command}").format(name=name, command=play)))


def _list_engines() -> None:
    from knights.game.variant import STANDARD, VARIANTS
    from protocols.engines.added import added_engines
    from protocols.engines.discovery import survey
    from protocols.engines.spec import has_maia
    from protocols.system import run

    for name, info in run(survey()).items():
        if isinstance(info, Exception):
            protocol, about = _("broken"), str(info)
        else:
            others = [_(each.title) for each in VARIANTS if each != STANDARD and info.plays(each)]
            protocol, about = _PROTOCOLS[info.dialect], ", ".join((info.name, *others))
        print(printable(f"{name:<16} {protocol:<7} {about}"))
    added_engines()  # Says what is wrong with their file, if the list had to leave them out.
    if not has_maia() and sys.stdout.isatty():
        print(_("For an opponent that plays as people do: knights engines add maia"))


@click.command()
@click.argument("engine")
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

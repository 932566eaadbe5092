"""`knights serve`: a chess server of one's own."""

import gc
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from knights.text.printable import printable_lines
from ui.cli.frontend import rating_option

if TYPE_CHECKING:
    from knights.tournament.tournament import Tournament, TournamentConfig
    from protocols.server.server import Server, ServerConfig


_PORT = click.IntRange(0, 65535)
_PATH = click.Path(path_type=Path, readable=False)


@click.command("serve", context_settings={"show_default": True})
@click.option(
    "--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 lets other machines in."
)
@click.option("--port", type=_PORT, default=5000, help="For people; 0 takes any that is free.")
@click.option("--bot-port", type=_PORT, help="Also open a door for bots.")
@click.option(
    "--engine",
    multiple=True,
    metavar="ENGINE",
    help="Seat an engine in the lobby. Can be repeated.",
)
@rating_option
@click.option("--data", type=_PATH, metavar="FOLDER", help="Where accounts and games are kept.")
@click.option(
    "--certificate", type=_PATH, metavar="FILE", help="Speak only TLS, with this PEM certificate."
)
@click.option("--key", type=_PATH, metavar="FILE", help="Its key, if that is a file of its own.")
@click.option(
    "--tournament", metavar="NAME", help="Hold a tournament, which bots enter by connecting."
)
@click.option("--players", default=0, help="It starts once so many have entered.")
@click.option(
    "--swiss",
    type=click.IntRange(0),
    default=0,
    metavar="ROUNDS",
    help="Make it a Swiss, not a round robin.",
)
@click.option("--clock", help="Its clock, in minutes. [default: 5+3]")
@click.option("--variant", metavar="NAME", help="Its variant. [default: standard]")
@click.option(
    "--director",
    metavar="NAME",
    help="An account that alone creates tournaments, and directs them all.",
)
@click.option(
    "--wait",
    type=click.FloatRange(0, 86400),
    default=60,
    metavar="SECONDS",
    help="For a player whose line has dropped, or who is absent from a tournament.",
)
@click.option(
    "--new-code",
    multiple=True,
    metavar="NAME",
    help="Print a new rejoin code for a guest who has lost theirs. Can be repeated.",
)
@click.option("--export", is_flag=True, help="Print the server's games as PGN, and exit.")
def command(
    host: str,
    port: int,
    bot_port: int | None,
    engine: tuple[str, ...],
    rating: int | None,
    data: Path | None,
    certificate: Path | None,
    key: Path | None,
    tournament: str | None,
    players: int,
    swiss: int,
    clock: str | None,
    variant: str | None,
    director: str | None,
    wait: float,
    new_code: tuple[str, ...],
    export: bool,
) -> None:
    """Run a chess server for FICS clients and bots, until Ctrl-C."""
    from knights.lobby.services import WaitLimits
    from protocols import system
    from protocols.engines.handicap import shortfall
    from protocols.engines.spec import EngineSpec
    from protocols.server.server import DATABASE, ServerConfig, usual_folder

    folder = data.expanduser() if data else usual_folder()
    if export:
        _export(folder / DATABASE)
        return
    if key and not certificate:
        raise UsageError(_("--key needs --certificate"))
    if not host.strip():
        raise UsageError(_("--host needs an address: 127.0.0.1 for this machine, 0.0.0.0 for all"))
    if tournament is None and (players or swiss or clock or variant):
        raise UsageError(_("--players, --swiss, --clock and --variant describe a --tournament"))
    event = None if tournament is None else (tournament, _plan(players, swiss, clock, variant))
    engines = tuple(replace(EngineSpec.parse(name), rating=rating) for name in engine)
    for remark in filter(None, map(shortfall, engines)):
        _say(remark)
    config = ServerConfig(
        host, port, bot_port, folder, engines, certificate, key, patience=WaitLimits(wait)
    )
    system.run(_run(config, event, new_code, director))


def _export(database: Path) -> None:
    from knights.lobby.scoresheets import server_pgn

    if not database.exists():
        raise KnightsError(_("no server has kept games in {folder}").format(folder=database.parent))
    sys.stdout.buffer.writelines(text.encode() for text in server_pgn(database))


def _plan(players: int, swiss: int, clock: str | None, variant: str | None) -> "TournamentConfig":
    from knights.game.timecontrol import MINUTES, TimeControl
    from knights.game.variant import chosen_variant
    from knights.lobby.conditions import USUAL_CLOCK
    from knights.tournament.tournament import System, TournamentConfig

    if players < 2:
        raise UsageError(_("--tournament needs --players, the number with which it starts"))
    control = TimeControl.parse(clock, MINUTES) if clock else USUAL_CLOCK
    system = System.SWISS if swiss else System.ROUND_ROBIN
    return TournamentConfig(
        "",
        system,
        control.notation(MINUTES),
        swiss,
        players,
        bots=True,
        variant=chosen_variant(variant, False).name,
    )


async def _run(
    config: "ServerConfig",
    event: "tuple[str, TournamentConfig] | None",
    lost_codes: tuple[str, ...],
    director: str | None,
) -> None:
    import asyncio

    from protocols import system
    from protocols.server.server import Server
    from protocols.server.upkeep import collect_garbage_forever

    interrupted = asyncio.Event()
    system.on_interrupt(interrupted.set)
    async with Server(config, _say) as server:
        if director:
            _appoint(server, director)
        held = server.lobby.tournaments.hold(*event) if event else None
        _hand_out_codes(server, lost_codes)
        _introduce(server, held)
        gc.freeze()  # No collection need visit the modules.
        collecting = asyncio.ensure_future(collect_garbage_forever(server.lobby.games))
        await interrupted.wait()
        collecting.cancel()
        adjourned = sum(game.worth_resuming for game in server.lobby.games.by_number.values())
    if adjourned:
        _say(_("Stopped. Games adjourned: {count}.").format(count=adjourned))
    else:
        _say(_("Stopped."))


def _appoint(server: "Server", name: str) -> None:
    """Anybody could log in under a name that is no account's."""
    account = server.lobby.records.account(name)
    if account is None:
        words = _(
            '--director needs an account: log in as {name} and type "register PASSWORD" first'
        )
        raise UsageError(words.format(name=name))
    server.lobby.appoint(account.handle)


def _hand_out_codes(server: "Server", lost_codes: tuple[str, ...]) -> None:
    """Only the operator can tell who a guest is."""
    claims = server.lobby.claims
    for name in lost_codes:
        if not claims.by_guest(name):
            raise UsageError(_("no guest holds the name {name}").format(name=name))
    names = {name.lower(): name for name in (*lost_codes, *claims.without_code())}
    if names:
        _say(_("Give each of these guests their rejoin code, to type as the password:"))
    for name in names.values():
        _say(f"  {name:17} {claims.new_code(name)}")


def _introduce(server: "Server", held: "Tournament | None") -> None:
    from protocols.server.server import LOOPBACK

    config = server.config
    if config.certificate:
        people, bots = (
            _("Serving people on {address} with TLS"),
            _("Serving bots on {address} with TLS"),
        )
    else:
        people, bots = _("Serving people on {address}"), _("Serving bots on {address}")
    lines = [people.format(address=f"{config.host}:{server.port}")]
    if server.bot_port:
        lines.append(bots.format(address=f"{config.host}:{server.bot_port}"))
    if config.host == LOOPBACK:
        lines.append(_("Only this machine can connect; --host 0.0.0.0 lets others in."))
    elif not config.certificate:
        lines.append(_("Knights encrypts its connections here; xboard, PyChess and telnet do not."))
    if server.fingerprint:
        lines.append(_("This server's key is {key}").format(key=server.fingerprint))
    residents = [each.handle for each in server.lobby.roster.players.values() if each.resident]
    if residents:
        lines.append(_("House engines: {names}").format(names=", ".join(residents)))
    tournaments = server.lobby.entries.unfinished()
    lines += [each.summary() for each in tournaments]
    if held and held not in tournaments:
        lines += [*held.table(), _("To hold another tournament, give it a new name.")]
    lines.append(_("Accounts and games are kept in {folder}").format(folder=config.folder))
    _say("\n".join([*lines, _("Ctrl-C stops.")]))


def _say(text: str) -> None:
    """A closed pipe or a full disk behind standard output must not break off a game."""
    with suppress(OSError):
        print(printable_lines(text), flush=True)

"""`knights serve`: a chess server of one's own."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knights.text.errors import KnightsError, UsageError
from knights.text.printable import printable_lines

if TYPE_CHECKING:
    from knights.tournament.tournament import Tournament, TournamentConfig
    from protocols.server.server import Server, ServerConfig


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="For people; 0 takes any that is free.")
    ] = 5000,
    bot_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Also open a door for bots.")
    ] = None,
    engine: Annotated[
        list[str] | None,
        typer.Option(metavar="ENGINE", help="Seat an engine in the lobby. Can be repeated."),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where accounts and games are kept.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Speak TLS, with this PEM certificate.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its key, if that is a file of its own.")
    ] = None,
    tournament: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Hold a tournament, which bots enter by connecting."),
    ] = None,
    players: Annotated[int, typer.Option(help="It starts once so many have entered.")] = 0,
    swiss: Annotated[
        int, typer.Option(min=0, metavar="ROUNDS", help="Make it a Swiss, not a round robin.")
    ] = 0,
    clock: Annotated[str | None, typer.Option(help="Its clock, in minutes. [default: 5+3]")] = None,
    wait: Annotated[
        float,
        typer.Option(
            min=0, max=86400, metavar="SECONDS", help="For a tournament's absent players."
        ),
    ] = 60,
    export: Annotated[
        bool, typer.Option("--export", help="Print the server's games as PGN, and exit.")
    ] = False,
) -> None:
    """Run a chess server for FICS clients and bots, until Ctrl-C."""
    from knights.lobby.lobby import WaitLimits
    from protocols import system
    from protocols.engines.spec import EngineSpec
    from protocols.server.server import DATABASE, ServerConfig, usual_folder

    folder = data.expanduser() if data else usual_folder()
    if export:
        _export(folder / DATABASE)
        return
    if key and not certificate:
        raise UsageError("--key needs --certificate")
    if not host.strip():
        raise UsageError("--host needs an address: 127.0.0.1 for this machine, 0.0.0.0 for all")
    if tournament is None and (players or swiss or clock):
        raise UsageError("--players, --swiss and --clock describe a --tournament")
    event = None if tournament is None else (tournament, _plan(players, swiss, clock))
    engines = tuple(map(EngineSpec.parse, engine or ()))
    setup = ServerConfig(
        host, port, bot_port, folder, engines, certificate, key, patience=WaitLimits(wait)
    )
    system.run(_run(setup, event))


def _export(database: Path) -> None:
    from knights.lobby.scoresheets import server_pgn

    if not database.exists():
        raise KnightsError(f"no server has kept games in {database.parent}")
    sys.stdout.writelines(server_pgn(database))


def _plan(players: int, swiss: int, clock: str | None) -> "TournamentConfig":
    from knights.game.timecontrol import MINUTES, TimeControl
    from knights.lobby.conditions import USUAL_CLOCK
    from knights.tournament.tournament import System, TournamentConfig

    if players < 2:
        raise UsageError("--tournament needs --players, the number with which it starts")
    control = TimeControl.parse(clock, MINUTES) if clock else USUAL_CLOCK
    system = System.SWISS if swiss else System.ROUND_ROBIN
    return TournamentConfig("", system, control.notation(MINUTES), swiss, players, bots=True)


async def _run(setup: "ServerConfig", event: "tuple[str, TournamentConfig] | None") -> None:
    import asyncio

    from protocols import system
    from protocols.server.server import Server

    interrupted = asyncio.Event()
    system.on_interrupt(interrupted.set)
    async with Server(setup, _say) as server:
        held = server.lobby.tournaments.hold(*event) if event else None
        _introduce(server, held)
        # A full collection stops every game for as long as it takes to visit all their moves.
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], 70)
        await interrupted.wait()
        adjourned = len(server.lobby.tables)
    _say(f"Stopped. Games adjourned: {adjourned}." if adjourned else "Stopped.")


def _introduce(server: "Server", held: "Tournament | None") -> None:
    from protocols.server.server import LOOPBACK

    setup = server.setup
    tls = " with TLS" if setup.certificate else ""
    lines = [f"Serving people on {setup.host}:{server.port}{tls}"]
    if server.bot_port:
        lines.append(f"Serving bots on {setup.host}:{server.bot_port}{tls}")
    if setup.host == LOOPBACK:
        lines.append("Only this machine can connect; --host 0.0.0.0 lets others in.")
    elif not tls:
        lines.append("Passwords travel unencrypted; --certificate turns on TLS.")
    residents = [player.handle for player in server.lobby.players.values() if player.resident]
    if residents:
        lines.append(f"House engines: {', '.join(residents)}")
    tournaments = server.lobby.tournaments.unfinished()
    lines += [each.summary() for each in tournaments]
    if held and held not in tournaments:
        lines += [*held.table(), "To hold another tournament, give it a new name."]
    _say("\n".join([*lines, f"Accounts and games are kept in {setup.folder}", "Ctrl-C stops."]))


def _say(text: str) -> None:
    """A closed pipe or a full disk behind standard output must not break off a game."""
    with suppress(OSError):
        print(printable_lines(text), flush=True)

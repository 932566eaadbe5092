"""`knights review`: annotate the games of a PGN file with an engine."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from knights.text.errors import KnightsError, UsageError
from knights.text.printable import printable

if TYPE_CHECKING:
    from collections.abc import Iterator

    from knights.library.review import Review
    from knights.pgn.split import RawGame
    from protocols.engines.review import Reviewer


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    file: Annotated[Path, typer.Argument(help="A PGN file; - is standard input.")],
    engine: Annotated[
        str, typer.Option(help="The engine to ask. [default: the strongest found]")
    ] = "",
    depth: Annotated[int, typer.Option(min=0, max=99, help="Depth for each position.")] = 0,
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="Time for each position.")] = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file. [default: standard output]")
    ] = None,
) -> None:
    """Write annotated PGN: scores, mistakes with the better line, and each side's accuracy.

    Without --depth or --seconds, each position gets 0.3 seconds.
    """
    from contextlib import ExitStack

    from knights.files import settings
    from knights.pgn.source import stream_games_or_positions
    from protocols import system
    from protocols.engines.review import USUAL_LIMITS, Reviewer, analysis_spec
    from protocols.engines.spec import Limits

    if output and output.exists():
        raise UsageError(f"{output} exists, and would be overwritten; name a new file")
    spec = analysis_spec(settings.load(), engine)
    limits = Limits(depth=depth, seconds=seconds) if depth or seconds else USUAL_LIMITS

    async def run(games: "Iterator[RawGame]", out: BinaryIO) -> bool:
        async with Reviewer(spec, limits) as reviewer:
            return await _review_all(reviewer, games, out)

    with ExitStack() as files:
        source = sys.stdin.buffer if str(file) == "-" else files.enter_context(file.open("rb"))
        out = sys.stdout.buffer
        if output:
            files.callback(_remove_if_empty, output)
            out = files.enter_context(output.open("xb"))
        if not system.run(run(stream_games_or_positions(source, str(file)), out)):
            raise typer.Exit(1)


async def _review_all(reviewer: "Reviewer", games: "Iterator[RawGame]", out: BinaryIO) -> bool:
    """Each game is written as soon as it is done. True if every game could be read."""
    from knights.pgn.split import PgnError
    from knights.pgn.tree import parse_game, tree_text
    from ui.cli.progress import progress_bar

    complete, raw = True, None
    for raw in games:
        try:
            game = parse_game(raw)
        except PgnError as error:
            print(printable(str(error)), file=sys.stderr)
            complete = False
            continue
        title = printable(f"Game {raw.number}, {game.headers['White']} - {game.headers['Black']}")
        summary = "no moves"
        if game.variations:
            with progress_bar() as show:
                summary = _summary(await reviewer.review(game, partial(show, title)))
        out.write(tree_text(game).encode())
        out.flush()
        print(f"{title}: {summary}", file=sys.stderr)
    if raw is None:
        raise KnightsError("the file holds no game in PGN")
    return complete


def _summary(review: "Review") -> str:
    import chess

    from knights.library.review import MoveVerdict
    from ui.wording.game import side

    lines = [f"{len(review.scores) - 1} plies"]
    for color in chess.COLORS:
        if (accuracy := review.accuracy(color)) is not None:
            blunders, mistakes, inaccuracies = (
                len(review.faults(color, kind)) for kind in MoveVerdict
            )
            lines.append(
                f"  {side(color)}: accuracy {accuracy:.0f}%, inaccuracies {inaccuracies}, "
                f"mistakes {mistakes}, blunders {blunders}"
            )
    return "\n".join(lines)


def _remove_if_empty(path: Path) -> None:
    if path.exists() and not path.stat().st_size:
        path.unlink()

"""`knights review`: annotate the games of a PGN file with an engine."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from knights.text.errors import KnightsError, UsageError
from knights.text.language import _, ngettext
from knights.text.printable import printable
from ui.cli.encoding import encoding_option, offering_encoding

if TYPE_CHECKING:
    from collections.abc import Iterator

    from chess.pgn import Game

    from knights.library.review import Review
    from knights.pgn.split import RawGame
    from protocols.engines.review import Reviewer


@click.command("review")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), required=False)
@click.option("--mine", is_flag=True, help="Review your own games in the library.")
@click.option("--search", metavar="WORDS", help="Review the library's games that match.")
@click.option("--resume", is_flag=True, help="Go on with the games that are still waiting.")
@click.option("--engine", default="", help="The engine to ask.  [default: the strongest found]")
@click.option("--depth", type=click.IntRange(0, 99), default=0, help="Depth for each position.")
@click.option(
    "--seconds", type=click.FloatRange(0, 3600), default=0, help="Time for each position."
)
@encoding_option
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    help="A new file.  [default: standard output]",
)
def command(
    file: Path | None,
    mine: bool,
    search: str | None,
    resume: bool,
    engine: str,
    depth: int,
    seconds: float,
    encoding: str | None,
    output: Path | None,
) -> None:
    """Write annotated PGN: scores, mistakes with the better line, and each side's accuracy.

    FILE is PGN, or an archive of it; - is standard input.
    In its place, --mine, --search or --resume reviews stored games where they are.
    Without --depth or --seconds, each position gets 0.3 seconds.
    """
    from knights.files import settings
    from protocols import system
    from protocols.engines.review import USUAL_LIMITS, Reviewer
    from protocols.engines.saved import engine_from_settings
    from protocols.engines.spec import Limits

    if bool(file) == (mine or search is not None or resume):
        raise UsageError(_("Give either a file, or --mine, --search or --resume."))
    if not file and (output or encoding):
        raise UsageError(
            _("--output and --encoding are for a file; stored games are kept in place.")
        )
    saved = settings.load()
    engine_from_settings(saved, engine)  # One that is missing is named before any work is done.
    limits = Limits(depth=depth, seconds=seconds) if depth or seconds else USUAL_LIMITS
    reviewer = Reviewer(saved, engine, limits)
    if file:
        _review_file(reviewer, file, encoding, output)
    elif not system.run(_review_stored(reviewer, saved.name, mine, search)):
        raise click.exceptions.Exit(1)


async def _review_stored(reviewer: "Reviewer", name: str, mine: bool, search: str | None) -> bool:
    """True if every game could be reviewed."""
    from contextlib import closing

    from knights.library.library import Library
    from knights.library.player import You, unreviewed
    from knights.store import Store
    from knights.store.listing import Query
    from knights.store.training import TrainingStore
    from protocols.training import review_queued
    from ui.cli.importing import finish_indexing
    from ui.cli.progress import progress_bar

    complete = True
    with closing(Store()) as store, closing(TrainingStore()) as training:
        library, you = Library(store), You(training, name)
        if search:  # It finds openings and variants only in games that are indexed.
            finish_indexing(library)
        if mine or search is not None:
            ids = library.find(Query(search or ""))
            if mine:
                own = {game.id for game, _color in you.games(library)}
                ids = [each for each in ids if each in own]
            training.enqueue(unreviewed(library, ids))
        if not training.queue_length():
            _say(_("No games are waiting for a review."))
            if mine and not you.games(library):
                _say(_("To say which player you are, run `knights train me NAME`."))
        async with reviewer:
            with progress_bar() as show:

                def advanced(left: int, done: int, total: int) -> None:
                    words = ngettext("{count:,} game left", "{count:,} games left", left)
                    show(words.format(count=left), done, total)

                async for number, game, outcome in review_queued(
                    library, training, reviewer, advanced
                ):
                    if isinstance(outcome, KnightsError):
                        _say(str(outcome))
                        complete = False
                    elif game:
                        print(f"{_title(number, game)}: {_summary(outcome)}", file=sys.stderr)
    return complete


def _review_file(
    reviewer: "Reviewer", file: Path, encoding: str | None, output: Path | None
) -> None:
    from contextlib import ExitStack

    from knights.files.textfile import TextFile
    from knights.pgn.source import stream_games_or_positions
    from protocols import system

    if output and output.exists():
        message = _("{file} exists, and would be overwritten; name a new file")
        raise UsageError(message.format(file=output))

    async def run(games: "Iterator[RawGame]", out: BinaryIO) -> bool:
        async with reviewer:
            return await _review_all(reviewer, games, out)

    with offering_encoding(), ExitStack() as files:
        source = sys.stdin.buffer if str(file) == "-" else files.enter_context(file.open("rb"))
        name = _("standard input") if str(file) == "-" else str(file)
        text, out = TextFile(source, name, encoding), sys.stdout.buffer
        if output:
            files.callback(_remove_if_empty, output)
            out = files.enter_context(output.open("xb"))
        complete = system.run(run(stream_games_or_positions(text), out))
    if text.encoding != "UTF-8":
        _say(_("{file} was read as {encoding}").format(file=name, encoding=text.encoding))
    if text.warning:
        _say(text.warning)
    if not complete:
        raise click.exceptions.Exit(1)


async def _review_all(reviewer: "Reviewer", games: "Iterator[RawGame]", out: BinaryIO) -> bool:
    """Each game is written as soon as it is done. True if every game could be read."""
    from knights.pgn.split import PgnError
    from knights.pgn.tree import parse_game, tree_text
    from protocols.engines.choice import UnplayedVariantError
    from ui.cli.progress import progress_bar

    complete, raw = True, None
    for raw in games:
        notices: list[str] = []
        try:
            game = parse_game(raw, notices)
        except PgnError as error:
            _say(str(error))
            complete = False
            continue
        for notice in notices:
            _say(notice)
        title, summary = _title(raw.number, game), _("no moves")
        if game.variations:
            try:
                with progress_bar() as show:
                    summary = _summary(await reviewer.review(game, partial(show, title)))
            except UnplayedVariantError as error:
                summary, complete = printable(str(error)), False
        out.write(tree_text(game).encode())
        out.flush()
        print(f"{title}: {summary}", file=sys.stderr)
    if raw is None:
        raise KnightsError(_("the file holds no game in PGN"))
    return complete


def _title(number: int, game: "Game") -> str:
    title = _("Game {number}, {white} - {black}")
    tags = game.headers
    return printable(title.format(number=number, white=tags["White"], black=tags["Black"]))


def _summary(review: "Review") -> str:
    import chess

    from knights.library.review import MoveVerdict
    from ui.wording.game import side

    plies = len(review.scores) - 1
    lines = [ngettext("{count} ply", "{count} plies", plies).format(count=plies)]
    for color in chess.COLORS:
        if (accuracy := review.accuracy(color)) is not None:
            blunders, mistakes, inaccuracies = (
                len(review.faults(color, kind)) for kind in MoveVerdict
            )
            line = _(
                "{side}: accuracy {accuracy:.0f}%, inaccuracies {inaccuracies}, "
                "mistakes {mistakes}, blunders {blunders}"
            ).format(
                side=side(color),
                accuracy=accuracy,
                inaccuracies=inaccuracies,
                mistakes=mistakes,
                blunders=blunders,
            )
            lines.append(f"  {line}")
    return "\n".join(lines)


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _remove_if_empty(path: Path) -> None:
    if path.exists() and not path.stat().st_size:
        path.unlink()

"""`knights train`: your mistakes, puzzles and repertoires, by spaced repetition."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knights.store.training import Deck, DeckKind, TrainingStore
from knights.text.errors import UsageError
from knights.text.language import _
from knights.text.printable import printable

if TYPE_CHECKING:
    from knights.library.player import You


@click.group("train", invoke_without_command=True)
@click.option("--text", is_flag=True, help="Train in the terminal, not in a window.")
@click.option("--deck", type=int, help="A number from `knights train list`.  [default: all]")
@click.pass_context
def command(context: click.Context, text: bool, deck: int | None) -> None:
    """Train your mistakes, puzzles and repertoires."""
    context.obj = store = context.with_resource(closing(TrainingStore()))
    if context.invoked_subcommand:
        return
    from ui.cli.frontend import wants_window

    if deck is not None:
        _deck(store, deck)
    if wants_window(text):
        from ui.qt.app import run_window_on
        from ui.qt.train.page import TrainPage

        sys.exit(run_window_on(TrainPage, lambda page: page.practice.choose_deck(deck)))
    from knights.files import settings
    from knights.library.training.trainer import Trainer
    from protocols import system
    from protocols.engines.review import Reviewer
    from ui.text.train import train_in_text

    _collect_mistakes(store)
    system.run(train_in_text(Trainer(store), deck, Reviewer(settings.load())))


@command.command("list")
@click.pass_obj
def list_decks(store: TrainingStore) -> None:
    """List the decks, with what is due."""
    from knights.library.training.trainer import Trainer
    from ui.wording.training import deck_counts, deck_title

    _collect_mistakes(store)
    for deck in Trainer(store).decks():
        print(printable(f"{deck.id:3}  {deck_title(deck)}: {deck_counts(deck.due, deck.new)}"))


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.option(
    "--repertoire",
    type=click.Choice(["white", "black"], case_sensitive=False),
    help="The file's moves and variations are your repertoire for this side.",
)
@click.pass_obj
def import_deck(store: TrainingStore, file: Path, repertoire: str | None) -> None:
    """Import puzzles (EPD, PGN, lichess's CSV; also compressed) or a repertoire (PGN)."""
    from knights.library.training.puzzles import import_puzzles
    from knights.library.training.repertoire import import_repertoire
    from ui.cli.progress import progress_bar
    from ui.wording.training import deck_import_summary

    if repertoire:
        steps = import_repertoire(store, file, repertoire == "white")
    else:
        steps = import_puzzles(store, file)
    with progress_bar() as show:
        for done in steps:
            show(done.name, round(done.share * 100), 100)
    for problem in done.problems:
        print(printable(problem), file=sys.stderr)
    print(deck_import_summary(done))
    if done.skipped:
        raise click.exceptions.Exit(1)


@command.command("remove")
@click.argument("deck", type=int)
@click.pass_obj
def remove_deck(store: TrainingStore, deck: int) -> None:
    """Remove an imported deck, with its schedule."""
    found = _deck(store, deck)
    if found.kind is DeckKind.MISTAKES:
        raise UsageError(_("Only an imported deck can be removed."))
    while store.shrink_deck(deck):
        pass
    print(_("Removed {name}.").format(name=found.name))


@command.command("me")
@click.argument("name", nargs=-1)
@click.option("--not", "disown", is_flag=True, help="Take the name back, with its mistakes.")
@click.pass_obj
def me(store: TrainingStore, name: tuple[str, ...], disown: bool) -> None:
    """Say that NAME in the library's games is you, and list your names."""
    from knights.library.library import Library
    from knights.library.player import games_of
    from knights.store import Store
    from knights.store.listing import player_names
    from ui.wording.training import games_counted

    you = _you(store)
    if disown:
        you.disown(" ".join(name))
    elif name:
        you.claim(printable(" ".join(name).encode(errors="replace").decode()))
    with closing(Store()) as games:
        library = Library(games)
        for own in you.names:
            count = len(games_of(library, [own]))
            print(printable(f"{own}: {games_counted(count)}"))
            if not count and (similar := player_names(games, own)[:5]):
                hint = _("The whole name must match. The library has: {names}")
                print(printable("  " + hint.format(names="; ".join(similar))))
        total = games_counted(len(you.games(library)))
        print(_("Yours in all, with those played here: {games}").format(games=total))


@command.command("departures")
@click.pass_obj
def list_departures(store: TrainingStore) -> None:
    """Show where your games left your repertoires."""
    from knights.library.library import Library
    from knights.library.training.repertoire import departures
    from knights.store import Store
    from ui.wording import training as words

    decks = [deck for deck in store.decks(0) if deck.kind is DeckKind.REPERTOIRE]
    if not decks:
        raise UsageError(
            _("Import a repertoire first: knights train import --repertoire white FILE")
        )
    with closing(Store()) as games:
        library = Library(games)
        own = _you(store).games(library)
        for deck in decks:
            ids = [game.id for game, color in own if color == deck.white]
            print(f"{words.deck_title(deck)}: {words.games_counted(len(ids))}")
            for left in departures(library, ids, store.lines(deck.id)):
                way = words.line_in_words(left.board.root(), left.board.move_stack)
                print(f"{len(left.games):5}  {words.departure_in_words(left, deck.white)}")
                if way:
                    print(f"       {way}")


def _you(store: TrainingStore) -> "You":
    from knights.files import settings
    from knights.library.player import You

    return You(store, settings.load().name)


def _collect_mistakes(store: TrainingStore) -> None:
    from knights.library.library import Library
    from knights.store import Store

    with closing(Store()) as games:
        library, you = Library(games), _you(store)
        for _finding in you.findings(library, you.games(library)):
            pass


def _deck(store: TrainingStore, number: int) -> Deck:
    for deck in store.decks(0):
        if deck.id == number:
            return deck
    raise UsageError(_("there is no deck {id}; `knights train list` shows them").format(id=number))

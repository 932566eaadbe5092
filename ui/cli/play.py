"""`knights play`."""

from typing import TYPE_CHECKING

import click

from knights.text.errors import UsageError
from knights.text.language import _
from ui.cli.assignment import read_assignment
from ui.cli.frontend import (
    chosen_book,
    open_text,
    open_window,
    rating_option,
    saved_engine,
    text_option,
    wants_window,
)

if TYPE_CHECKING:
    from knights.game import Terms
    from knights.game.variant import Variant
    from knights.offers import Action
    from knights.offers.policy import Answer

HUMAN = "human"


@click.command("play")
@click.option(
    "--white", metavar="PLAYER", help="human, builtin, an engine's name or its command line."
)
@click.option("--black", metavar="PLAYER", help="A side not named opposes the other.")
@click.option(
    "--clock",
    default="none",
    show_default=True,
    help="In minutes: 5+3, 5d2 (delay), 40/90, '40/90+30, 30+30', none.",
)
@click.option("--black-clock", help="For time odds.")
@rating_option
@click.option(
    "--level",
    type=click.IntRange(1, 10),
    help="Steps of 250 Elo; 10 is full strength. Default: 3 for builtin, else 10.",
)
@click.option("--book", metavar="FILE", help="A Polyglot book for the engine, or none.")
@click.option("--fen", help="The position to start from.")
@click.option("--variant", metavar="NAME", help="Such as crazyhouse, atomic or three-check.")
@click.option("--chess960", is_flag=True, help="The same as --variant chess960.")
@click.option("--ponder", is_flag=True, help="Engines think on your time.")
@click.option(
    "--option", multiple=True, metavar="NAME=VALUE", help="An engine option, over the saved ones."
)
@click.option(
    "--answer",
    multiple=True,
    metavar="ACTION=ANSWER",
    help="The opponent's policy, as in undo=decline.",
)
@text_option
def command(
    white: str | None,
    black: str | None,
    clock: str,
    black_clock: str | None,
    rating: int | None,
    level: int | None,
    book: str | None,
    fen: str | None,
    variant: str | None,
    chess960: bool,
    ponder: bool,
    option: tuple[str, ...],
    answer: tuple[str, ...],
    text: bool,
) -> None:
    """Play a game: by default you have White against the builtin engine."""
    from knights.game.variant import chosen_variant
    from protocols.engines.spec import BUILTIN
    from protocols.hosting.setup import Setup
    from ui.wording.language import choose_language

    choose_language()
    white = white or (BUILTIN if black == HUMAN else HUMAN)
    black = black or (BUILTIN if white == HUMAN else HUMAN)
    terms = _terms(fen, chosen_variant(variant, chess960), clock, black_clock)
    options = dict(read_assignment(each, "--option", "Hash=64") for each in option)
    players = [
        None if name == HUMAN else saved_engine(name, level, ponder, options, rating)
        for name in (white, black)
    ]
    book = chosen_book(book) if any(players) else ""
    setup = Setup(players[0], players[1], terms, answers=_answers(answer), book=book)
    if not wants_window(text):
        open_text(setup, None)
    words = _("Clock: {white} for White, {black} for Black") if black_clock else _("Clock: {white}")
    print(words.format(white=terms.white_clock, black=terms.black_clock), flush=True)
    open_window(setup, None)


def _terms(fen: str | None, variant: "Variant", clock: str, black_clock: str | None) -> "Terms":
    from knights.game import Terms
    from knights.game.timecontrol import MINUTES, TimeControl
    from knights.pgn.positions import parse_position

    board = variant.start_position() if fen is None else parse_position(fen, variant)
    white, black = (TimeControl.parse(text, MINUTES) for text in (clock, black_clock or clock))
    return Terms.of(board, white, black)


def _answers(items: tuple[str, ...]) -> "dict[Action, Answer]":
    from knights.offers import Action
    from knights.offers.policy import Answer

    pairs = dict(read_assignment(text, "--answer", "undo=decline") for text in items)
    try:
        return {Action(name.lower()): Answer(value.lower()) for name, value in pairs.items()}
    except ValueError:
        words = _("--answer takes one of {actions}, then = and one of {answers}")
        raise UsageError(
            words.format(actions=", ".join(Action), answers=", ".join(Answer))
        ) from None

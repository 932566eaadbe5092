"""`knights play`."""

import random
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from knights.text.assignment import read_assignment
from knights.text.errors import UsageError
from ui.cli.frontend import DEFAULT_LEVEL, Text, open_text, open_window, wants_window

if TYPE_CHECKING:
    from knights.game import Terms
    from knights.offers import Action
    from knights.offers.policy import Answer
    from protocols.engines.spec import EngineSpec

HUMAN = "human"
_PLAYER = "human, builtin, an engine's name or its command line."


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    white: Annotated[str | None, typer.Option(metavar="PLAYER", help=_PLAYER)] = None,
    black: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="A side not named opposes the other.")
    ] = None,
    clock: Annotated[
        str, typer.Option(help="In minutes: 5+3, 5d2 (delay), 40/90, '40/90+30, 30+30', none.")
    ] = "none",
    black_clock: Annotated[str | None, typer.Option(help="For time odds.")] = None,
    level: Annotated[
        int | None,
        typer.Option(min=1, max=10, help="10 is full strength. Default: 3 for builtin, else 10."),
    ] = None,
    fen: Annotated[str | None, typer.Option(help="The position to start from.")] = None,
    chess960: Annotated[
        bool, typer.Option("--chess960", help="From a random position, or from --fen.")
    ] = False,
    ponder: Annotated[bool, typer.Option("--ponder", help="Engines think on your time.")] = False,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="An engine option.")
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="ACTION=ANSWER", help="The opponent's policy, as in undo=decline."),
    ] = None,
    text: Text = False,
) -> None:
    """Play a game: by default you have White against the builtin engine."""
    from protocols.engines.spec import BUILTIN
    from protocols.hosting.setup import Setup

    white = white or (BUILTIN if black == HUMAN else HUMAN)
    black = black or (BUILTIN if white == HUMAN else HUMAN)
    terms = _terms(fen, chess960, clock, black_clock)
    options = dict(read_assignment(text, "--option", "Hash=64") for text in option or ())
    players = [_player(name, level, ponder, options) for name in (white, black)]
    setup = Setup(players[0], players[1], terms, answers=_answers(answer))
    if not wants_window(text):
        open_text(setup, None)
    odds = f" for White, {terms.black_clock} for Black" if black_clock else ""
    print(f"Clock: {terms.white_clock}{odds}", flush=True)
    open_window(setup, None)


def _terms(fen: str | None, chess960: bool, clock: str, black_clock: str | None) -> "Terms":
    import chess

    from knights.game import Terms
    from knights.game.timecontrol import MINUTES, TimeControl
    from knights.pgn.positions import read_position

    if fen is not None:
        board = read_position(fen, chess960)
    else:
        board = chess.Board.from_chess960_pos(random.randrange(960)) if chess960 else chess.Board()
    white, black = (TimeControl.parse(text, MINUTES) for text in (clock, black_clock or clock))
    return Terms.of(board, white, black)


def _player(
    name: str, level: int | None, ponder: bool, options: dict[str, str]
) -> "EngineSpec | None":
    from protocols.engines.spec import BUILTIN, FULL_STRENGTH, EngineSpec

    if name == HUMAN:
        return None
    level = level or (DEFAULT_LEVEL if name == BUILTIN else FULL_STRENGTH)
    return replace(EngineSpec.parse(name), level=level, ponder=ponder, options=options)


def _answers(items: list[str] | None) -> "dict[Action, Answer]":
    from knights.offers import Action
    from knights.offers.policy import Answer

    pairs = dict(read_assignment(text, "--answer", "undo=decline") for text in items or ())
    try:
        return {Action(name.lower()): Answer(value.lower()) for name, value in pairs.items()}
    except ValueError:
        raise UsageError(
            f"--answer takes one of {', '.join(Action)}, then = and one of {', '.join(Answer)}"
        ) from None

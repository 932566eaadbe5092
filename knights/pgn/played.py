"""PGN for a game that a Manager runs or has run."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import Protocol

from knights.game import Game, Ply
from knights.game.result import Ending
from knights.game.timecontrol import TimeControl
from knights.pgn.tags import clock_tags, position_tags
from knights.pgn.write import game_text

TERMINATION_TAGS = {
    Ending.CHECKMATE: "normal",
    Ending.STALEMATE: "normal",
    Ending.INSUFFICIENT_MATERIAL: "normal",
    Ending.REPETITION: "normal",
    Ending.FIFTY_MOVES: "normal",
    Ending.AGREEMENT: "normal",
    Ending.RESIGNATION: "normal",
    Ending.FLAG: "time forfeit",
    Ending.ADJUDICATION: "adjudication",
    Ending.ILLEGAL_MOVE: "rules infraction",
    Ending.FALSE_CLAIM: "rules infraction",
    Ending.DISCONNECTION: "abandoned",
    Ending.STALL: "abandoned",
    Ending.ABORTED: "abandoned",
    Ending.ADJOURNED: "unterminated",
    Ending.EXPLOSION: "normal",
    Ending.NO_PIECES_LEFT: "normal",
    Ending.THREE_CHECKS: "normal",
    Ending.KING_IN_CENTRE: "normal",
    Ending.HORDE_CAPTURED: "normal",
    Ending.RACE: "normal",
    Ending.VARIANT_RULE: "normal",
}


class DatedGame(Protocol):
    """What PGN needs of a stored game."""

    @property
    def game(self) -> Game: ...
    @property
    def white(self) -> str: ...
    @property
    def black(self) -> str: ...
    @property
    def started(self) -> str: ...


def played_text(game: Game, tags: Mapping[str, str]) -> str:
    """With clock comments and the ending in words. `tags` gives White, Black, Date and the like."""
    comments = [_clock_comment(ply) for ply in game.plies]
    known = {"Result": "*", **position_tags(game.terms), **clock_tags(game.terms, _control_tag)}
    if game.result:
        comments.append(game.result.sentence)
        known["Result"] = game.result.score
        known["Termination"] = TERMINATION_TAGS[game.result.ending]
    sans = [ply.san for ply in game.plies]
    return game_text({**known, **tags}, sans, comments, first_ply=game.board.ply() - len(sans))


def stored_text(stored: DatedGame, tags: Mapping[str, str]) -> str:
    """With its players and when it began. `tags` gives the Event and the like."""
    started = datetime.fromisoformat(stored.started)
    known = {
        "White": stored.white,
        "Black": stored.black,
        "Date": f"{started:%Y.%m.%d}",
        "Time": f"{started:%H:%M:%S}",
    }
    return played_text(stored.game, {**known, **tags})


def _control_tag(control: TimeControl) -> str:
    """The standard has no "10/move", as testers write it. Its nearest is a one-move period."""
    return f"1/{control.pgn().removesuffix('/move')}" if control.per_move else control.pgn()


def _clock_comment(ply: Ply) -> str:
    if not math.isfinite(ply.clock):
        return ""
    minutes, tenths = divmod(int(max(ply.clock, 0.0) * 10), 600)
    seconds = f"{tenths / 10:04.1f}".removesuffix(".0")
    return f"[%clk {minutes // 60}:{minutes % 60:02}:{seconds}]"

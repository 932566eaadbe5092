"""Reads how a game ended from the server's sentence about it."""

import re

from chess import BLACK, WHITE

from knights.game.result import Ending, Result
from protocols.fics.wire.messages import GameEnd

_ABORTED = re.compile(r"^aborted$|[Gg]ame (?:courtesy)?aborted")
_WINNERS = {"1-0": WHITE, "0-1": BLACK}
# Each phrase holds a space, so that no player's name can be taken for it.
_WON = {
    " checkmated": Ending.CHECKMATE,
    " resigns": Ending.RESIGNATION,
    " forfeits on time": Ending.FLAG,
    " forfeits by disconnection": Ending.DISCONNECTION,
    " (stalemate)": Ending.STALEMATE,
    " king exploded": Ending.EXPLOSION,
    " losing all material": Ending.NO_PIECES_LEFT,
    " three checks": Ending.THREE_CHECKS,
    " in the centre": Ending.KING_IN_CENTRE,
    " the horde": Ending.HORDE_CAPTURED,
    " the race": Ending.RACE,
    " variant's rule": Ending.VARIANT_RULE,
}
_DRAWN = {
    "mutual agreement": Ending.AGREEMENT,
    "by repetition": Ending.REPETITION,
    "by stalemate": Ending.STALEMATE,
    "move rule": Ending.FIFTY_MOVES,
    "ran out of time": Ending.FLAG,
    "mating material": Ending.INSUFFICIENT_MATERIAL,
    " the race": Ending.RACE,
    " variant's rule": Ending.VARIANT_RULE,
}


def result_of(end: GameEnd) -> Result:
    """The score is trusted, and the reason is kept word for word whether we know it or not."""
    if end.result == "*":
        aborted = _ABORTED.search(end.reason)
        return Result(Ending.ABORTED if aborted else Ending.ADJOURNED, detail=end.reason)
    winner = _WINNERS.get(end.result)
    phrases = _DRAWN if winner is None else _WON
    known = (ending for phrase, ending in phrases.items() if phrase in end.reason)
    ending = next(known, Ending.ADJUDICATION)
    forfeited = ending in (Ending.RESIGNATION, Ending.FLAG, Ending.DISCONNECTION)
    return Result(
        ending, winner, not winner if forfeited and winner is not None else None, end.reason
    )

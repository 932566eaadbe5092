"""Why a game ended, in the words that cutechess-cli and fastchess use and that scripts look for."""

import re
from functools import lru_cache
from math import isnan, nan

from knights.game.result import Ending, Result
from knights.match.fixture import CUT_SHORT, Ground

_DRAWS = {
    Ending.STALEMATE: "stalemate",
    Ending.INSUFFICIENT_MATERIAL: "insufficient mating material",
    Ending.REPETITION: "3-fold repetition",
    Ending.FIFTY_MOVES: "fifty moves rule",
    Ending.AGREEMENT: "agreement",
    Ending.ADJUDICATION: "adjudication",
    Ending.FLAG: "timeout",
    Ending.DISCONNECTION: "disconnection",
    Ending.STALL: "stalled connection",
    Ending.ILLEGAL_MOVE: "adjudication: illegal move",
    Ending.FALSE_CLAIM: "adjudication: invalid result claim",
    Ending.VARIANT_RULE: "the variant's rule",
}
_WINS = {
    Ending.CHECKMATE: "{winner} mates",
    Ending.RESIGNATION: "{loser} resigns",
    Ending.ADJUDICATION: "{winner} wins by adjudication",
    Ending.FLAG: "{loser} loses on time",
    Ending.DISCONNECTION: "{loser} disconnects",
    Ending.STALL: "{loser}'s connection stalls",
    Ending.ILLEGAL_MOVE: "{loser} makes an illegal move",
    Ending.FALSE_CLAIM: "{winner} wins by adjudication: Invalid result claim",
    Ending.STALEMATE: "{winner} wins",
    Ending.EXPLOSION: "{loser}'s king exploded",
    Ending.NO_PIECES_LEFT: "{winner} wins",
    Ending.THREE_CHECKS: "{winner} checks 3 times",
    Ending.KING_IN_CENTRE: "{winner} wins with king in the center",
    Ending.HORDE_CAPTURED: "{winner} wins",
    Ending.RACE: "{winner} wins the race",
    Ending.VARIANT_RULE: "{winner} wins",
}
TERMINATIONS = {
    Ending.ADJUDICATION: "adjudication",
    Ending.FALSE_CLAIM: "adjudication",
    Ending.FLAG: "time forfeit",
    Ending.ILLEGAL_MOVE: "illegal move",
    Ending.DISCONNECTION: "abandoned",
    Ending.STALL: "stalled connection",
}

# The first of these words found in a file's reason or Termination tag gives the ending.
_WORDS = {
    "illegal": Ending.ILLEGAL_MOVE,
    "result claim": Ending.FALSE_CLAIM,
    "adjudication": Ending.ADJUDICATION,
    "stalemate": Ending.STALEMATE,
    "insufficient": Ending.INSUFFICIENT_MATERIAL,
    "repetition": Ending.REPETITION,
    "fifty": Ending.FIFTY_MOVES,
    " mates": Ending.CHECKMATE,
    "agreement": Ending.AGREEMENT,
    "resign": Ending.RESIGNATION,
    "exploded": Ending.EXPLOSION,
    "checks 3": Ending.THREE_CHECKS,
    "in the center": Ending.KING_IN_CENTRE,
    " race": Ending.RACE,
    "variant's rule": Ending.VARIANT_RULE,
    "time": Ending.FLAG,
    "stall": Ending.STALL,
    "disconnect": Ending.DISCONNECTION,
    "abandoned": Ending.DISCONNECTION,
}
_OVERRUN = re.compile(r"\((?:at least )?(\d{1,12})ms overrun\)")


def reason_for(result: Result | None, with_overrun: bool = True) -> str:
    if result is None or not result.played_out:
        return "No result"
    # As with `Result.sentence`, an ending that does not fit the score reads as an adjudication.
    if result.winner is None and result.ending is Ending.RACE:
        reason = "Drawn race"
    elif result.winner is None:
        reason = f"Draw by {_DRAWS.get(result.ending, _DRAWS[Ending.ADJUDICATION])}"
    else:
        winner, loser = ("White", "Black") if result.winner else ("Black", "White")
        words = _WINS.get(result.ending, _WINS[Ending.ADJUDICATION])
        reason = words.format(winner=winner, loser=loser)
    if result.detail and result.ending in (Ending.ADJUDICATION, Ending.ILLEGAL_MOVE):
        reason += f": {result.detail}"
    if result.ending is Ending.FLAG and with_overrun and not isnan(result.overrun):
        doubt = f"{CUT_SHORT} " if result.detail == CUT_SHORT else ""
        reason += f" ({doubt}{result.overrun * 1000:.0f}ms overrun)"
    return reason


@lru_cache(maxsize=256)
def read_reason(reason: str, score: str) -> Result | None:
    """The ending that a PGN file gives in words. An overrun that it does not give is NaN."""
    lowered = reason.lower()
    ending = next((ending for word, ending in _WORDS.items() if word in lowered), None)
    if lowered in ("white wins", "black wins"):  # All that cutechess says in antichess and horde.
        ending = Ending.VARIANT_RULE
    if ending is None:
        return None
    detail = next((ground for ground in (*Ground, CUT_SHORT) if ground.lower() in lowered), "")
    late = _OVERRUN.search(reason)
    overrun = int(late[1]) / 1000 if late else nan if ending is Ending.FLAG else 0.0
    return Result(ending, {"1-0": True, "0-1": False}.get(score), detail=detail, overrun=overrun)

"""Why a game ended, in the words that cutechess-cli and fastchess use and that scripts look for."""

import re

from knights.game.result import Ending, Result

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
}
TERMINATIONS = {
    Ending.ADJUDICATION: "adjudication",
    Ending.FALSE_CLAIM: "adjudication",
    Ending.FLAG: "time forfeit",
    Ending.ILLEGAL_MOVE: "illegal move",
    Ending.DISCONNECTION: "abandoned",
    Ending.STALL: "stalled connection",
}

# The first of these words found in a reason, or in a Termination tag, gives its kind.
_KINDS = {
    "illegal": "illegal move",
    "result claim": "false claim",
    "syzygy": "tablebase",
    "game length": "move limit",
    "draw by adjudication": "adjudicated draw",
    "adjudication": "adjudicated win",
    "stalemate": "stalemate",
    "insufficient": "insufficient material",
    "repetition": "repetition",
    "fifty": "fifty moves",
    " mates": "checkmate",
    "agreement": "agreement",
    "resign": "resignation",
    "time": "time loss",
    "stall": "stall",
    "disconnect": "crash",
    "abandoned": "crash",
}
_OVERRUN = re.compile(r"\((\d{1,12})ms overrun\)")


def reason_for(result: Result, with_overrun: bool = True) -> str:
    if result.winner is None:
        reason = f"Draw by {_DRAWS[result.ending]}"
    else:
        winner, loser = ("White", "Black") if result.winner else ("Black", "White")
        reason = _WINS[result.ending].format(winner=winner, loser=loser)
    if result.detail and result.ending in (Ending.ADJUDICATION, Ending.ILLEGAL_MOVE):
        reason += f": {result.detail}"
    if result.ending is Ending.FLAG and with_overrun:
        reason += f" ({result.overrun * 1000:.0f}ms overrun)"
    return reason


def kind_of(reason: str) -> str:
    reason = reason.lower()
    return next((kind for word, kind in _KINDS.items() if word in reason), "not recorded")


def overrun_in(reason: str) -> int | None:
    """Milliseconds past the flag, where the reason gives them."""
    found = _OVERRUN.search(reason)
    return int(found[1]) if found else None

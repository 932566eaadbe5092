"""Moves, offers, results and times in plain English, for the text board and screen readers."""

import math
from enum import Enum

import chess
from chess import Color

from knights.game import Game, Ply
from knights.game.result import Result
from knights.offers import Action, Offer, State
from knights.pgn.write import move_number
from knights.text.language import _

_OFFERS = {
    Action.UNDO: "asks to take back {plies}",
    Action.REDO: "asks to redo {plies}",
    Action.DRAW: "offers a draw",
    Action.PAUSE: "asks to pause",
    Action.RESUME: "asks to resume",
    Action.ADJOURN: "asks to adjourn",
    Action.ABORT: "asks to abort the game",
    Action.RESIGN: "resigns",
    Action.REMATCH: "offers a rematch",
}


def side(color: Color) -> str:
    return "White" if color else "Black"


def result_in_words(result: Result) -> str:
    return _(result.sentence)


def reason_in_words(reason: str) -> str:
    """One of our reasons is translated; anybody else's words stay as they are."""
    return _(reason.value) if isinstance(reason, Enum) else reason


def offer_in_words(offer: Offer) -> str:
    """What is asked while it is pending, and afterwards how it ended."""
    if offer.state is State.PENDING:
        sender = offer.sender.name if offer.sender else "A spectator"
        plies = f"{offer.plies} half-move" + ("" if offer.plies == 1 else "s")
        return f"{sender} {_OFFERS[offer.action].format(plies=plies)}"
    outcome = f"{offer.action.capitalize()} {offer.state}"
    return f"{outcome}: {reason_in_words(offer.reason)}" if offer.reason else outcome


def ply_in_words(ply: Ply) -> str:
    """As in "White knight g1 to f3"."""
    san = ply.san.rstrip("+#")
    if san.startswith("O-O"):
        words = "castles " + ("kingside" if san == "O-O" else "queenside")
    else:
        piece = chess.Piece.from_symbol(san[0]).piece_type if san[0].isupper() else chess.PAWN
        origin, target = map(chess.square_name, (ply.move.from_square, ply.move.to_square))
        words = f"{chess.piece_name(piece)} {origin} {'takes' if 'x' in san else 'to'} {target}"
    if ply.move.promotion:
        words += f", promotes to {chess.piece_name(ply.move.promotion)}"
    check = {"+": ", check", "#": ", checkmate"}.get(ply.san[-1], "")
    return f"{side(ply.color)} {words}{check}"


def last_move_numbered(game: Game) -> str:
    """As in "12... Nf6"."""
    return f"{move_number(game.board.ply() - 1)} {game.plies[-1].san}"


def score_in_print(score: str) -> str:
    """With real halves and a dash."""
    return score.replace("1/2", "½").replace("-", "–")


def clock_face(seconds: float) -> str:
    """As in "4:59", with hours where needed and tenths under ten seconds."""
    if seconds == math.inf:
        return ""
    tenths = int(max(seconds, 0.0) * 10)
    minutes, whole = divmod(tenths // 10, 60)
    if minutes >= 60:
        return f"{minutes // 60}:{minutes % 60:02}:{whole:02}"
    return f"{minutes}:{whole:02}" + (f".{tenths % 10}" if tenths < 100 else "")

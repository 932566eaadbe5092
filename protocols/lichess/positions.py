"""A game's start, moves and ending, from what its stream says."""

import chess
from chess import Move

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.timecontrol import DAY, UNTIMED, Stage, TimeControl
from knights.game.variant import CHESS960
from protocols.lichess import wire
from protocols.lichess.terms import COLORS, FROM_POSITION, variant_for

_ENDINGS = {
    "mate": Ending.CHECKMATE,
    "resign": Ending.RESIGNATION,
    "stalemate": Ending.STALEMATE,
    "outoftime": Ending.FLAG,
    "timeout": Ending.DISCONNECTION,
    "insufficientMaterialClaim": Ending.INSUFFICIENT_MATERIAL,
    "aborted": Ending.ABORTED,
}
_FAULTS = (Ending.RESIGNATION, Ending.FLAG, Ending.DISCONNECTION)


def start_terms(full: wire.GameFull, engine: bool) -> Terms:
    """Raises `ValueError`. An engine is not told of days for a move, or it would use them."""
    variant = variant_for(full.variant.key)
    if variant is None:
        raise ValueError(full.variant.key)
    fen = None if full.initial_fen == "startpos" else full.initial_fen
    if full.variant.key == FROM_POSITION and CHESS960.board(fen).has_chess960_castling_rights():
        variant = CHESS960
    control = UNTIMED
    if full.clock:
        control = TimeControl.of(full.clock.initial / 1000, full.clock.increment / 1000)
    elif full.days_per_turn and not engine:
        control = TimeControl((Stage(full.days_per_turn * DAY),), per_move=True)
    return Terms.of(variant.board(fen), control, control)


def read_move(board: chess.Board, text: str) -> Move:
    """Castling comes in either spelling, in every variant. Raises `ValueError`."""
    try:
        move = board.parse_uci(text)
    except chess.IllegalMoveError:
        king = Move.from_uci(text)
        castling = {"g": "O-O", "c": "O-O-O"}.get(text[2])
        if not castling or king.from_square != board.king(board.turn) or text[1] != text[3]:
            raise
        return board.parse_san(castling)
    if not move:
        raise ValueError(text)
    return move


def shared_plies(game: Game, moves: list[str]) -> int:
    """How many of the game's plies these moves begin with, however they are spelled."""
    board = game.terms.board()
    for played, text in zip(game.board.move_stack, moves, strict=False):
        if read_move(board, text) != played:
            break
        board.push(played)
    return len(board.move_stack)


def result_of(state: wire.GameState, game: Game) -> Result:
    """The winner is always the server's. The board only says which rule it was."""
    winner, status = COLORS.get(state.winner or ""), state.status
    loser = None if winner is None else not winner
    if ending := _ENDINGS.get(status):
        if ending is Ending.FLAG and winner is None:
            loser = game.board.turn
        return Result(ending, winner, loser if ending in _FAULTS else None)
    by_rules = game.verdict(claim_draws=True)
    if status in ("draw", "variantEnd") and by_rules and by_rules.winner == winner:
        return by_rules
    if status == "draw":
        return Result(Ending.AGREEMENT if len(game.plies) < 600 else Ending.ADJUDICATION)
    if status == "variantEnd":
        return Result(game.terms.variant.ending, winner)
    if winner is None:  # To call an ending that we do not know a draw would mislead.
        return Result(Ending.ABORTED, detail=status[:40])
    ending = Ending.STALL if status == "noStart" else Ending.ADJUDICATION
    return Result(ending, winner, loser, status[:40])

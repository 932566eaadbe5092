"""Why an offer or a move came to nothing.

Each value is the fixed English text for a wire, and the key to its translation.
"""

from enum import StrEnum

from knights.text.language import N_


class Obstacle(StrEnum):
    """Why an offer cannot be made."""

    CLOSED = N_("the game has been closed")
    NOT_A_PLAYER = N_("only a player can do that")
    NOT_OVER = N_("the game is not over")
    OVER = N_("the game is over")
    NOTHING_TO_UNDO = N_("there is no move to take back")
    TOO_FEW_MOVES = N_("fewer moves than that have been played")
    NOTHING_TO_REDO = N_("there is no move to redo")
    PAUSED = N_("the game is already paused")
    NOT_PAUSED = N_("the game is not paused")
    SERVER_HAS_NO_REDO = N_("a chess server has no redo")
    SERVER_HAS_NO_PAUSE = N_("this server cannot pause a game")
    SERVER_HAS_NO_ADJOURNING = N_("this server cannot adjourn a game")
    BEFORE_BOTH_MOVED = N_("both players must have moved first")
    AFTER_BOTH_MOVED = N_("both players have already moved")
    IN_TOURNAMENT = N_("a tournament does not allow it")
    COMPUTER_TAKES_NO_DRAW = N_("the server's computer takes no draw offers")
    OWN_LAST_MOVE_ONLY = N_("this server goes back to just before your last move")
    ANSWER_FIRST = N_("your opponent's request is waiting for your answer")


class Cause(StrEnum):
    """Why an offer that was made has ended."""

    MOVE_PLAYED = N_("a move was played")
    TAKEN_BACK = N_("moves were taken back")
    REDONE = N_("moves were redone")
    HAPPENED = N_("it has happened")
    GAME_ENDED = N_("the game ended")
    GAME_CLOSED = N_("the game was closed")
    REPLACED = N_("replaced by another number of moves")
    COUNTERED = N_("answered with another number of moves")
    UNANSWERABLE = N_("the opponent could not be asked")
    ENGINE_PLAYS_ON = N_("the engine plays on")
    IGNORED_BY_SERVER = N_("the server did not take it up")
    TOO_SOON = N_("the server takes no other so soon after your last")


class MoveRefusal(StrEnum):
    """Why a move was not played."""

    ILLEGAL = N_("it is not legal")  # The only one that is the mover's fault.
    OVER = N_("the game is over")
    PAUSED = N_("the game is paused")
    OUT_OF_TURN = N_("it is not your move")
    IN_FLIGHT = N_("your last move is still on its way")
    NOT_STORED = N_("it could not be stored")

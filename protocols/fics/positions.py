"""Works out the moves behind a server's boards and move lists."""

import math
import re
from dataclasses import dataclass, field, replace

import chess

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.timecontrol import MINUTES, UNTIMED, TimeControl
from knights.game.variant import STANDARD
from protocols.fics.wire import listing
from protocols.fics.wire.endings import result_of
from protocols.fics.wire.messages import GameEnd, Holdings, Message, Relation, ServerTerms, Style12
from protocols.fics.wire.variants import variant_in

LONGEST_LIST = 12_000  # Plies; the fifty-move rule ends every game sooner.
_NO_MINUTES = 10.0  # The seconds that freechess.org starts a "0 1" game with.
_NOT_SHOWN = re.compile(r"~|\[.*")  # Marks of promoted pieces, and pockets.


@dataclass
class ListedGame:
    """A server's answer to `moves`, gathered line by line."""

    players: listing.ListPlayers
    terms: ServerTerms | None = None
    start: Style12 | None = None
    moves: list[tuple[str, float]] = field(default_factory=list)
    result: Result | None = None  # None while the game is on, or adjourned.
    in_heading: bool = True

    def close(self, end: listing.ListEnd) -> None:
        result = result_of(
            GameEnd(0, self.players.white, self.players.black, end.reason, end.result)
        )
        self.result = None if result.ending is Ending.ADJOURNED else result

    def add(self, message: Message) -> bool:
        """False if the line is no part of the list."""
        match message:
            case listing.ListTerms():
                self.terms = message.terms
            case Style12(relation=Relation.STARTING_POSITION):
                self.start = message
            case Style12(san=None) if self.in_heading and message.white == self.players.white:
                self.start = message  # Capablanca's starting position, and not a takeback.
            case listing.ListHeading():
                self.in_heading = False
            case listing.ListRow(_, white, white_time, black, black_time):
                halves = ((white, white_time), (black, black_time))
                self.moves += [(san, spent or 0.0) for san, spent in halves if san]
                del self.moves[LONGEST_LIST:]
            case _:
                return False
        return True


def shows(state: Style12, board: chess.Board) -> bool:
    """Servers garble the en passant square and the move counter, so those are not compared."""
    placement, turn, _ = state.fen.split(" ", 2)
    return board.turn == (turn == "w") and board.board_fen(promoted=False) == _NOT_SHOWN.sub(
        "", placement
    )


def with_holdings(state: Style12, holdings: Holdings) -> Style12:
    placement, rest = state.fen.split(" ", 1)
    pockets = holdings.white.upper() + holdings.black.lower()
    return replace(state, fen=f"{placement.partition('[')[0]}[{pockets}] {rest}")


def move_to(state: Style12, board: chess.Board) -> chess.Move | None:
    """The legal move that turns `board` into `state`."""
    named = _parse(board, state.san or "")
    trial = board.copy(stack=False)
    for move in [named] if named else board.legal_moves:
        trial.push(move)
        if shows(state, trial):
            return move
        trial.pop()
    return None


def stood(state: Style12, board: chess.Board, plies_ago: int) -> bool:
    if plies_ago > len(board.move_stack):
        return False
    earlier = board.copy(stack=plies_ago)
    for _ in range(plies_ago):
        earlier.pop()
    return shows(state, earlier)


def game_from_board(state: Style12, category: str) -> Game | None:
    """A game that starts at this position, if the position is legal."""
    try:
        board = (variant_in(category) or STANDARD).board(state.fen)
    except ValueError:
        return None
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    if not board.is_valid():
        return None
    control = _control(state, category)
    return Game(Terms.of(board, *state.odds or (control, control)))


def game_from_list(listed: ListedGame, state: Style12, category: str) -> Game | None:
    """The listed game, if it leads to `state`."""
    control = _control(state, category)
    usual = Game(Terms.of((variant_in(category) or STANDARD).board(), control, control))
    start = game_from_board(listed.start, category) if listed.start else usual
    game = start and _replayed(listed, start)
    return game if game and game.board.ply() == state.plies and shows(state, game.board) else None


def game_like(listed: ListedGame, terms: Terms, from_any_start: bool) -> Game | None:
    """The listed game, if it can be one on these terms."""
    if listed.terms and variant_in(listed.terms.category) is not terms.variant:
        return None
    if from_any_start:
        start = (
            listed.start and listed.terms and game_from_board(listed.start, listed.terms.category)
        )
        terms = replace(terms, fen=start.terms.fen if start else terms.variant.board().fen())
    elif listed.start and not shows(listed.start, terms.board()):
        return None
    return _replayed(listed, Game(terms))


def _replayed(listed: ListedGame, game: Game) -> Game | None:
    """`game`, which has no moves yet, with those of the list. None if one is illegal."""
    controls = game.terms.black_clock, game.terms.white_clock
    left = [control.initial for control in controls]
    for number, (san, spent) in enumerate(listed.moves):
        move = _parse(game.board, san)
        if move is None:
            return None
        ply = game.push(move)
        if number >= 2:  # The first move of each side is free and earns no increment.
            left[ply.color] += controls[ply.color].stages[0].increment - spent
        ply.spent, ply.clock = spent, left[ply.color]
    return game


def clocks(state: Style12, game: Game) -> tuple[float, float, bool]:
    """White's time, Black's time, and whether one of them runs."""
    if game.terms.white_clock.timed:
        return state.white_clock, state.black_clock, state.ticking
    return math.inf, math.inf, False


def _control(state: Style12, category: str) -> TimeControl:
    if category == "untimed" or not (state.minutes or state.increment):
        return UNTIMED
    return TimeControl.of(state.minutes * MINUTES or _NO_MINUTES, state.increment)


def _parse(board: chess.Board, san: str) -> chess.Move | None:
    try:
        return board.parse_san(san) or None  # A null move is false.
    except ValueError:
        return None

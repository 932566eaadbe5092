"""The lobby's games, seeks and challenges as FICS messages."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

from chess import BLACK, STARTING_BOARD_FEN, WHITE, Board, Color
from chess.variant import CrazyhouseBoard

from knights.game import Game
from knights.game.result import Ending, Result
from knights.lobby.conditions import Conditions
from knights.lobby.endings import BreakOff
from knights.lobby.live_games import LiveGames
from knights.lobby.participant import Participant
from knights.lobby.player import Challenge, Seek
from knights.lobby.quick_fen import quick_fen
from knights.lobby.server_game import ServerGame
from knights.offers import Action
from protocols.fics.wire import listing
from protocols.fics.wire import messages as m
from protocols.fics.wire.variants import category_of
from protocols.fics.wire.write_board import verbose_move

OFFER_KINDS = {
    Action.DRAW: "draw",
    Action.UNDO: "takeback",
    Action.PAUSE: "pause",
    Action.RESUME: "unpause",
    Action.ADJOURN: "adjourn",
    Action.ABORT: "abort",
}

# In FICS's own words, by which clients tell one ending from another.
_ADJUDICATED = "{winner} wins by adjudication"
WON = {
    Ending.CHECKMATE: "{loser} checkmated",
    Ending.RESIGNATION: "{loser} resigns",
    Ending.FLAG: "{loser} forfeits on time",
    Ending.DISCONNECTION: "{loser} forfeits by disconnection",
    Ending.ADJUDICATION: _ADJUDICATED,
    Ending.ILLEGAL_MOVE: _ADJUDICATED,
    Ending.FALSE_CLAIM: _ADJUDICATED,
    Ending.STALL: _ADJUDICATED,
    Ending.STALEMATE: "{winner} wins by having no legal move (stalemate)",
    Ending.EXPLOSION: "{loser}'s king exploded",
    Ending.NO_PIECES_LEFT: "{winner} wins by losing all material",
    Ending.THREE_CHECKS: "{winner} wins by three checks",
    Ending.KING_IN_CENTRE: "{winner} wins with the king in the centre",
    Ending.HORDE_CAPTURED: "{winner} captured the horde",
    Ending.RACE: "{winner} wins the race",
    Ending.VARIANT_RULE: "{winner} wins by the variant's rule",
}
UNDECIDED = {
    Ending.STALEMATE: "Game drawn by stalemate",
    Ending.INSUFFICIENT_MATERIAL: "Neither player has mating material",
    Ending.REPETITION: "Game drawn by repetition",
    Ending.FIFTY_MOVES: "Game drawn by the 50 move rule",
    Ending.AGREEMENT: "Game drawn by mutual agreement",
    Ending.ADJUDICATION: "Game drawn by adjudication",
    Ending.RACE: "Game drawn because both kings finished the race",
    Ending.VARIANT_RULE: "Game drawn by the variant's rule",
    Ending.FLAG: "{culprit} ran out of time and {other} has no material to mate",
    Ending.ABORTED: "{culprit} lost connection and too few moves; game aborted",
    Ending.ADJOURNED: "{culprit} lost connection; game adjourned",
}
_BROKEN_OFF: dict[str, str] = {
    BreakOff.AGREED: "Game {ending} by mutual agreement",
    BreakOff.TOO_EARLY: "Game {ending} on move 1",
    BreakOff.SHUTDOWN: "Game {ending} by server shutdown",
    BreakOff.IDLE: "Game {ending} because no move came, and others may want the engine",
    BreakOff.ENGINE_NEEDED: "Game {ending} because the engine is due in a tournament",
    BreakOff.DIRECTOR: "Game {ending} by the tournament's director",
}
# Some clients look for these anywhere in the stream, even inside chat: timeseal's ping, boards
# and other tagged lines, the start and end of a game, and the prompt.
_MARKERS = re.compile(r"\[(?=G\])|<(?=\w{1,3}>)|\{(?=Game)|ics(?=%)", re.IGNORECASE)


@lru_cache(maxsize=4)  # A long notice, such as the standings, goes to hundreds.
def harmless(text: str) -> str:
    """Somebody's words, in a form that no client takes for the server's."""
    return _MARKERS.sub(r"\g<0> ", text)


def titles(player: Participant) -> tuple[str, ...]:
    return ("C",) if player.computer else () if player.registered else ("U",)


def title_bits(player: Participant) -> m.TitleBits:
    if player.computer:
        return m.TitleBits.COMPUTER
    return m.TitleBits(0) if player.registered else m.TitleBits.GUEST


def clock_terms(conditions: Conditions) -> tuple[int, int]:
    """Whole minutes and seconds, which is all the dialect has. Boards carry the true times."""
    clock = conditions.clock
    if not clock.timed:
        return 0, 0
    if clock.per_move:
        return 0, math.ceil(clock.initial)
    minutes, increment = int(clock.initial // 60), math.ceil(clock.stages[0].increment)
    return (minutes, increment) if minutes or increment else (1, 0)


def terms(conditions: Conditions) -> m.ServerTerms:
    minutes, increment = clock_terms(conditions)
    category = category_of(conditions.variant, minutes, increment)
    return m.ServerTerms(conditions.rated, category, minutes, increment)


def pairing(server_game: ServerGame) -> m.Pairing:
    (white, black), ratings = server_game.handles, server_game.ratings
    return m.Pairing(white, ratings[WHITE], black, ratings[BLACK], terms(server_game.conditions))


def challenge_pairing(challenge: Challenge, games: LiveGames) -> m.Pairing:
    sender, receiver, variant = challenge.sender, challenge.receiver, challenge.conditions.variant
    return m.Pairing(
        sender.handle, games.rating(sender, variant),
        receiver.handle, games.rating(receiver, variant),
        terms(challenge.conditions), challenge.color, adjourned=challenge.resumed is not None,
    )  # fmt: skip


def seek(posted: Seek, own: bool = False) -> m.SeekNotice:
    return m.SeekNotice(
        posted.number, posted.player.handle, posted.rating, terms(posted.conditions),
        title_bits(posted.player), posted.color, posted.ratings.start, posted.ratings.stop - 1,
        manual=posted.manual, own=own,
    )  # fmt: skip


def board(server_game: ServerGame, viewer: Participant) -> list[m.Message]:
    color = server_game.color_of(viewer)
    shown = _board(server_game)
    shown.relation, shown.flip = _relation(server_game, color), color == BLACK
    return [shown, *holdings(server_game)]


def holdings(server_game: ServerGame) -> list[m.Message]:
    position = server_game.game.board
    if not isinstance(position, CrazyhouseBoard):
        return []
    white, black = (str(position.pockets[color]).upper() for color in (WHITE, BLACK))
    return [m.Holdings(server_game.number, white, black)]


def full_position(number: int, position: Board, conditions: Conditions) -> list[m.Message]:
    """What style 12 leaves out, if anything. `conditions` are as White sees them."""
    if conditions.variant.orthodox and not conditions.odds:
        return []
    odds = (conditions.clock, conditions.odds) if conditions.odds else ()
    return [m.FullPosition(number, position.fen(), odds)]


def _relation(server_game: ServerGame, color: Color | None) -> m.Relation:
    if color is None:
        return m.Relation.OBSERVING
    is_theirs = color == server_game.game.board.turn
    return m.Relation.MY_MOVE if is_theirs else m.Relation.OPPONENT_TO_MOVE


def _board(server_game: ServerGame) -> m.Style12:
    game, manager = server_game.game, server_game.manager
    timed = server_game.conditions.clock.timed
    last = game.plies[-1] if game.plies else None
    return m.Style12(
        server_game.fen,
        server_game.number,
        *server_game.handles,
        m.Relation.OBSERVING,
        *clock_terms(server_game.conditions),
        manager.clock.left(WHITE) if timed else 0.0,
        manager.clock.left(BLACK) if timed else 0.0,
        len(game.plies),
        verbose_move(last.move, last.san) if last else None,
        last.spent if last else 0.0,
        fics_san(last.san) if last else None,
        ticking=timed and server_game.clocks_run and not manager.paused,
    )


def fics_san(san: str) -> str:
    """FICS names a dropped pawn, which python-chess does not."""
    return f"P{san}" if san[0] == "@" else san


def game_end(server_game: ServerGame) -> m.GameEnd:
    result = server_game.game.result
    assert result
    white, black = server_game.handles
    return m.GameEnd(server_game.number, white, black, reason(result, white, black), result.score)


def reason(result: Result, white: str, black: str) -> str:
    names = (black, white)
    if result.winner is not None:
        form = WON[result.ending]
        return form.format(winner=names[result.winner], loser=names[not result.winner])
    if result.culprit is not None:
        form = UNDECIDED[result.ending]
        return form.format(culprit=names[result.culprit], other=names[not result.culprit])
    if result.played_out:
        return UNDECIDED[result.ending]
    return _BROKEN_OFF[result.detail].format(ending=result.ending)


def date(moment: datetime | None = None) -> str:
    moment = (moment or datetime.now(UTC)).astimezone(UTC)
    return f"{moment.ctime()[:10]}, {moment:%H:%M} UTC {moment.year}"


def move_list(
    game: Game,
    players: tuple[str, str],
    started: datetime,
    state: str,
    rated: bool,
    for_knights: bool,
    number: int = 0,
    ratings: Sequence[int | None] = (None, None),
) -> list[m.Message | str]:
    """All but the line that names the game. `state` says how it stands. Ratings are by colour."""
    (white, black), conditions = players, Conditions.of(game.terms, rated)
    lines: list[m.Message | str] = [
        listing.ListPlayers(white, ratings[WHITE], black, ratings[BLACK], date(started)),
        listing.ListTerms(terms(conditions)),
        "",
    ]
    start = game.terms.board()
    usual = start.board_fen() == STARTING_BOARD_FEN and not conditions.variant.shuffled
    if conditions.fen or conditions.odds or not usual:
        lines += full_position(number, start, conditions) if for_knights else []
        lines += [_start_board(start, number, white, black, conditions), ""]
    lines += [f"Move  {white:23} {black}", f"----  {'-' * 21}   {'-' * 21}"]
    halves: list[tuple[str | None, float | None]] = [(None, None)] * (start.turn == BLACK)
    halves += [*((fics_san(ply.san), ply.spent) for ply in game.plies), (None, None)]
    for row, (first, second) in enumerate(zip(halves[::2], halves[1::2], strict=False)):
        if first[0] or second[0]:
            lines.append(listing.ListRow(start.fullmove_number + row, *first, *second))
    return [*lines, listing.ListEnd(state, game.result.score if game.result else "*")]


def _start_board(
    start: Board, number: int, white: str, black: str, conditions: Conditions
) -> m.Style12:
    clocks = conditions.clock, conditions.odds or conditions.clock
    whites, blacks = (clock.initial if clock.timed else 0.0 for clock in clocks)
    return m.Style12(
        quick_fen(start), number, white, black, m.Relation.STARTING_POSITION,
        *clock_terms(conditions), whites, blacks, 0,
    )  # fmt: skip

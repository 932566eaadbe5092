"""The lobby's games, seeks and challenges as FICS messages."""

import math
from datetime import UTC, datetime

from chess import BLACK, WHITE, Board

from knights.game import Game
from knights.game.result import Ending, Result
from knights.game.variant import STANDARD
from knights.lobby.conditions import Conditions
from knights.lobby.player import Challenge, Seek
from knights.lobby.server_game import BreakOff, Participant, ServerGame
from knights.offers import Action
from protocols.fics.wire import listing
from protocols.fics.wire import messages as m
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
}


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
    expected = minutes + increment * 40 / 60  # The length of a game of forty moves.
    category = "standard" if expected >= 15 else "blitz" if expected >= 3 else "lightning"
    if conditions.variant.fics:
        category = conditions.variant.fics
    elif not expected:
        category = "untimed"
    return m.ServerTerms(False, category, minutes, increment)


def pairing(server_game: ServerGame) -> m.Pairing:
    white, black = server_game.handles
    return m.Pairing(white, None, black, None, terms(server_game.conditions))


def challenge_pairing(challenge: Challenge) -> m.Pairing:
    return m.Pairing(
        challenge.sender.handle, None, challenge.receiver.handle, None,
        terms(challenge.conditions), challenge.color, adjourned=challenge.resumed is not None,
    )  # fmt: skip


def seek(posted: Seek, own: bool = False) -> m.SeekNotice:
    return m.SeekNotice(
        posted.number, posted.player.handle, None, terms(posted.conditions),
        title_bits(posted.player), posted.color, manual=posted.manual, own=own,
    )  # fmt: skip


def board(server_game: ServerGame, viewer: Participant) -> m.Style12:
    game, manager = server_game.game, server_game.manager
    color = server_game.color_of(viewer)
    if color is None:
        relation = m.Relation.OBSERVING
    else:
        relation = m.Relation.MY_MOVE if color == game.board.turn else m.Relation.OPPONENT_TO_MOVE
    timed = server_game.conditions.clock.timed
    last = game.plies[-1] if game.plies else None
    return m.Style12(
        server_game.fen,
        server_game.number,
        *server_game.handles,
        relation,
        *clock_terms(server_game.conditions),
        manager.clock.left(WHITE) if timed else 0.0,
        manager.clock.left(BLACK) if timed else 0.0,
        len(game.plies),
        verbose_move(last.move, last.san) if last else None,
        last.spent if last else 0.0,
        last.san if last else None,
        flip=color == BLACK,
        ticking=timed and server_game.clocks_run and not manager.paused,
    )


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
    game: Game, white: str, black: str, started: datetime | None, state: str, number: int = 0
) -> list[m.Message | str]:
    """All but the line that names the game. `state` says how the game stands."""
    conditions = Conditions.of(game.terms)
    lines: list[m.Message | str] = [
        listing.ListPlayers(white, None, black, None, date(started)),
        listing.ListTerms(terms(conditions)),
        "",
    ]
    if conditions.variant is not STANDARD:
        lines += [_start_board(game.terms.board(), number, white, black, conditions), ""]
    lines += [f"Move  {white:23} {black}", f"----  {'-' * 21}   {'-' * 21}"]
    for index in range(0, len(game.plies), 2):
        first, *reply = game.plies[index : index + 2]
        second = (reply[0].san, reply[0].spent) if reply else (None, None)
        lines.append(listing.ListRow(index // 2 + 1, first.san, first.spent, *second))
    return [*lines, listing.ListEnd(state, game.result.score if game.result else "*")]


def _start_board(
    start: Board, number: int, white: str, black: str, conditions: Conditions
) -> m.Style12:
    seconds = conditions.clock.initial if conditions.clock.timed else 0.0
    return m.Style12(
        start.fen(), number, white, black, m.Relation.STARTING_POSITION, *clock_terms(conditions),
        seconds, seconds, 0,
    )  # fmt: skip

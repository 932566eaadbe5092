"""Moves, and offers with their answers."""

import chess

from knights.lobby.names import Refusal
from knights.lobby.player import Challenge, ChallengeOutcome
from knights.lobby.quick_move import quick_move
from knights.offers import Action, Offer
from knights.pgn.move_input import MoveError, MoveProblem, read_move
from protocols.fics.wire import messages as m
from protocols.fics.wire.write_frames import Code
from protocols.server.fics import views
from protocols.server.fics.commands.table import (
    Reply,
    command,
    echo,
    number,
    own_game,
    usage,
)
from protocols.server.fics.person import Person

MOST_MORETIME = 600
_PROMOTIONS = {"q": chess.QUEEN, "r": chess.ROOK, "b": chess.BISHOP, "n": chess.KNIGHT}


@command("move MOVE", Code.MOVE)
def _move(person: Person, text: str) -> Reply:
    """Play a move. The word "move" can be left out: e4, Nf3, e2e4, e7e8=q, o-o, N@f3."""
    return _play(person, text, claim=False)


def _play(person: Person, text: str, claim: bool) -> Reply:
    server_game = own_game(person)
    board = server_game.game.board
    if server_game.color_of(person) != board.turn:
        return [m.MoveRefused("It is not your move.")]
    try:
        move = quick_move(board, text) or read_move(board, text, promotion=person.promotion)
    except MoveError as error:
        kind = "Ambiguous" if error.problem is MoveProblem.AMBIGUOUS else "Illegal"
        return [m.MoveRefused(f"{kind} move ({echo(text)})."), *views.board(server_game, person)]
    if claim:
        server_game.offer(person, Action.DRAW)
    if person.server_game:
        lag = person.lag.credit(person.session.stamp, person.lobby.timers.time())
        server_game.move(person, move, lag)
    return None


@command("promote q|r|b|n", 92)
def _promote(person: Person, text: str) -> Reply:
    """Choose what a pawn becomes when the move does not say."""
    letter = "n" if text.lower().startswith("k") else text[:1].lower()
    if letter not in _PROMOTIONS:
        raise usage("promote")
    person.promotion = _PROMOTIONS[letter]
    return [f"Promotion piece set to {chess.piece_name(person.promotion).upper()}."]


@command("draw [MOVE]", 34)
def _draw(person: Person, text: str) -> Reply:
    """Offer or accept a draw, or claim one by repetition or fifty moves, with a move if given."""
    if text:
        return _play(person, text, claim=True)
    own_game(person).offer(person, Action.DRAW)
    return None


@command("takeback [PLIES]", 131)
def _takeback(person: Person, text: str) -> Reply:
    """Ask to take back one half move, or more."""
    server_game, plies = own_game(person), number(text or "1")
    played = len(server_game.game.plies)
    if not plies:
        raise usage("takeback")
    if not played:
        raise Refusal("There are no moves in your game.")
    if plies > played:
        raise Refusal(f"There are only {played} half moves in your game.")
    server_game.offer(person, Action.UNDO, plies)
    return None


@command("pause", 86)
def _pause(person: Person, text: str) -> None:
    """Ask to stop the clocks."""
    own_game(person).offer(person, Action.PAUSE)


@command("unpause", 139)
def _unpause(person: Person, text: str) -> None:
    """Ask to start the clocks again."""
    server_game = own_game(person)
    if not server_game.manager.paused:
        raise Refusal("The clock is not paused.")
    server_game.offer(person, Action.RESUME)


@command("adjourn", 13)
def _adjourn(person: Person, text: str) -> None:
    """Ask to store the game and finish it another time."""
    own_game(person).offer(person, Action.ADJOURN)


@command("abort", 10)
def _abort(person: Person, text: str) -> None:
    """Ask to end the game with no result. Until both have moved, nobody need agree."""
    own_game(person).offer(person, Action.ABORT)


@command("resign", 103)
def _resign(person: Person, text: str) -> None:
    """Give up the game that you are playing."""
    server_game = own_game(person)
    if text and text.lower() != server_game.opponent_of(person).handle.lower():
        raise Refusal("You cannot resign a stored game; resume it first.")
    server_game.offer(person, Action.RESIGN)


@command("flag", 38)
def _flag(person: Person, text: str) -> None:
    """Claim a win on time. The server does so by itself, so you need not."""
    own_game(person)
    raise Refusal("Opponent is not out of time.")


@command("moretime SECONDS", 76)
def _moretime(person: Person, text: str) -> Reply:
    """Give your opponent more time."""
    server_game, seconds = own_game(person), number(text)
    if not seconds:
        raise usage("moretime")
    if seconds > MOST_MORETIME:
        raise Refusal(f"Moretime has a maximum of {MOST_MORETIME} seconds.")
    if server_game.fixture or not server_game.conditions.clock.timed:
        raise Refusal("You cannot add time in this game.")
    opponent = server_game.opponent_of(person)
    server_game.manager.add_time(server_game.seat_of(opponent).color, seconds)
    if isinstance(opponent, Person):
        opponent.send(m.TimeAdded(seconds, mine=True))
    return [m.TimeAdded(seconds, mine=False)]


@command("pending", 87)
def _pending(person: Person, text: str) -> Reply:
    """List the offers from you and to you."""
    rows = [
        f"{each.index:3}: {each.kind} {'from' if each.incoming else 'to'} {each.name}"
        for each in person.pending.values()
    ]
    return rows or ["There are no pending offers."]


@command("accept [NUMBER | NAME | t TYPE]", 11)
def _accept(person: Person, text: str) -> None:
    """Accept an offer or a challenge."""
    (offer,) = _choose(person, text, m.Reply.ACCEPT)
    if isinstance(offer, Challenge):
        person.lobby.challenges.accept(offer)
    else:
        offer.accept(own_game(person).seat_of(person))


@command("decline [NUMBER | NAME | t TYPE | t all]", 33)
def _decline(person: Person, text: str) -> None:
    """Decline an offer or a challenge."""
    for offer in _choose(person, text, m.Reply.DECLINE):
        if isinstance(offer, Challenge):
            person.lobby.challenges.end(offer, ChallengeOutcome.DECLINED)
        elif person.server_game:
            offer.decline(person.server_game.seat_of(person))


@command("withdraw [NUMBER | NAME | t TYPE | t all]", 147)
def _withdraw(person: Person, text: str) -> None:
    """Take back an offer or a challenge. A draw offer stands."""
    offers = _choose(person, text, m.Reply.WITHDRAW)
    if not any(isinstance(each, Challenge) or each.can_be_withdrawn for each in offers):
        raise Refusal("You cannot withdraw a draw offer.")
    for offer in offers:
        if isinstance(offer, Challenge):
            person.lobby.challenges.end(offer, ChallengeOutcome.WITHDRAWN)
        else:
            offer.withdraw()


def _choose(person: Person, text: str, answer: m.Reply) -> list[Offer | Challenge]:
    """The offers that `text` names. Only "all" can name more than one."""
    wanted = text.lower().removeprefix("t ").strip()
    takes_all = wanted == "all" and answer is not m.Reply.ACCEPT
    chosen = [
        offer
        for offer, each in person.pending.items()
        if each.incoming != (answer is m.Reply.WITHDRAW)
        and (takes_all or wanted in ("", str(each.index), each.kind, each.name.lower()))
    ]
    if not chosen:
        raise Refusal(f"You have no offers to {answer}{' like that' if wanted else ''}.")
    if len(chosen) > 1 and not takes_all:
        raise Refusal(f'You cannot {answer} several offers; "pending" gives their numbers.')
    return chosen

"""Ann plays in Knights, and Bob on the site."""

import random

import chess
import pytest
from chess import BLACK, WHITE, Move

from knights.game.result import Ending, Result
from knights.offers import Action, State
from knights.offers.reasons import Cause, Obstacle
from knights.text.errors import UsageError
from protocols.lichess.terms import SHARED_VARIANTS
from protocols.online.lobby import Wish
from tests.doubles.lichess_player import stored_games, until


@pytest.fixture(params=[WHITE, BLACK], ids=["white", "black"])
async def table(request, site, player, ann, bob):
    """Four plies into a game."""
    there = site.start(*((ann, bob) if request.param else (bob, ann)))
    here = await player.board_of(there)
    await play(there, here, "e4 e5 Nf3 Nc6")
    return there, here


async def play(there, here, moves):
    for san in moves.split():
        board = there.game.board
        move, plies = board.parse_san(san), len(board.move_stack)
        if board.turn == here.color:
            here.seat.play(move)
        else:
            there.play(san)
        await until(lambda plies=plies: len(here.manager.game.plies) == plies + 1)


async def settled(there, here):
    """All that the site has sent so far has been shown."""
    before = here.manager.clock.left(not here.color)
    there.give_time(here.color, 60)
    await until(lambda: here.manager.clock.left(not here.color) > before + 10)


async def ours(there, here, action):
    offer = here.manager.offer(action)
    await until(lambda: there.offer(action, here.color))
    await settled(there, here)
    return offer


async def theirs(there, here, word):
    there.act(not here.color, f"{word}/yes")
    return (await until(lambda: here.manager.offers))[0]


async def ending(offer):
    await until(lambda: offer.state is not State.PENDING)
    return offer.state


WORDS = pytest.mark.parametrize(("action", "word"), [("draw", "draw"), ("undo", "takeback")])


def has_happened(action, there, here):
    game = here.manager.game
    assert game.board == there.game.board
    return game.result == Result(Ending.AGREEMENT) if action == "draw" else len(game.plies) < 4


@WORDS
@pytest.mark.parametrize("answer", ["yes", "no"])
async def test_our_offer_is_answered(table, action, word, answer):
    there, here = table
    offer = await ours(there, here, Action(action))
    there.act(not here.color, f"{word}/{answer}")
    assert await ending(offer) is (State.ACCEPTED if answer == "yes" else State.DECLINED)
    assert has_happened(action, there, here) == (answer == "yes")


@WORDS
@pytest.mark.parametrize("yes", [True, False])
async def test_their_offer_is_answered(table, action, word, yes):
    there, here = table
    offer = await theirs(there, here, word)
    assert offer.asks_application
    offer.accept() if yes else offer.decline()
    await until(lambda: not there.manager.offers)
    assert await ending(offer) is (State.ACCEPTED if yes else State.DECLINED)
    assert has_happened(action, there, here) == yes
    if action == "undo" and yes:
        assert len(there.game.plies) == 4 - offer.plies


@WORDS
@pytest.mark.parametrize("by_us", [True, False])
async def test_a_move_declines_although_its_state_keeps_the_flag(table, action, word, by_us):
    there, here = table
    offer = await (ours(there, here, Action(action)) if by_us else theirs(there, here, word))
    moves = ["Bb5", "a6"]
    if offer.sender.color == WHITE:
        await play(there, here, moves.pop(0))
        await settled(there, here)
        assert offer.state is State.PENDING
    await play(there, here, moves[0])
    assert (offer.state, here.manager.offers) == (State.DECLINED, ())


@pytest.mark.parametrize("by_us", [True, False])
async def test_a_takeback_is_withdrawn(table, by_us):
    there, here = table
    offer = await (ours(there, here, Action.UNDO) if by_us else theirs(there, here, "takeback"))
    offer.withdraw() if by_us else there.act(not here.color, "takeback/no")
    assert await ending(offer) is State.WITHDRAWN


@WORDS
async def test_an_offer_that_only_gets_an_ok_lapses(site, table, action, word):
    there, here = table
    site.mishaps[word] = ["ignored"]
    offer = here.manager.offer(Action(action))
    assert (await ending(offer), offer.reason) == (State.LAPSED, Cause.IGNORED_BY_SERVER)
    first = await ours(there, here, Action(action))
    there.act(not here.color, f"{word}/no")
    await ending(first)
    second = here.manager.offer(Action(action))
    assert (await ending(second), second.reason) == (State.LAPSED, Cause.TOO_SOON)


async def test_an_acceptance_that_is_lost_is_asked_for_again(site, table):
    there, here = table
    site.mishaps["draw"] = ["lost"]
    offer = await theirs(there, here, "draw")
    offer.accept()
    assert await ending(offer) is State.LAPSED
    (await until(lambda: here.manager.offers))[0].accept()
    assert (await until(lambda: here.manager.game.result)).ending is Ending.AGREEMENT


async def test_an_offer_made_on_the_website_is_shown_and_not_sent(site, table):
    there, here = table
    there.act(here.color, "draw/yes")
    assert (await until(lambda: here.manager.offers))[0].sender is here.seat
    await settled(there, here)
    assert not site.count("draw/")


async def test_what_the_site_lacks_or_bars_has_a_reason(site, player, ann, bob):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    why_not = here.manager.why_not
    assert why_not(Action.PAUSE) is Obstacle.SERVER_HAS_NO_PAUSE
    assert why_not(Action.ADJOURN) is Obstacle.SERVER_HAS_NO_ADJOURNING
    assert why_not(Action.REDO) is Obstacle.SERVER_HAS_NO_REDO
    assert (why_not(Action.DRAW), why_not(Action.ABORT)) == (Obstacle.BEFORE_BOTH_MOVED, None)
    await play(there, here, "e4 e5")
    assert why_not(Action.ABORT) is Obstacle.AFTER_BOTH_MOVED
    assert why_not(Action.UNDO, plies=1) is Obstacle.OWN_LAST_MOVE_ONLY
    await theirs(there, here, "takeback")
    assert why_not(Action.UNDO) is Obstacle.ANSWER_FIRST


@pytest.mark.parametrize("by_us", [True, False])
async def test_resigning(table, by_us):
    there, here = table
    here.manager.offer(Action.RESIGN) if by_us else there.act(not here.color, "resign")
    assert await until(lambda: here.manager.game.result) == there.game.result
    assert stored_games()[0].game.result == there.game.result


@pytest.mark.parametrize("by_us", [True, False])
@pytest.mark.parametrize("action", [Action.ABORT, Action.RESIGN])
async def test_giving_up_before_the_second_move_aborts(site, player, ann, bob, by_us, action):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    offer = here.manager.offer(action) if by_us else there.act(BLACK, action)
    assert await until(lambda: here.manager.game.result) == Result(Ending.ABORTED)
    assert not by_us or offer.state is State.ACCEPTED


@pytest.mark.parametrize(("win", "score"), [(True, "1-0"), (False, "1/2-1/2")])
async def test_claiming_against_a_player_who_left(site, player, ann, bob, win, score):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    await play(there, here, "e4 e5")
    with pytest.raises(UsageError, match="opponent's turn"):
        player.session.claim(here, win)
    await play(there, here, "Nf3")
    there.leave(BLACK, 40)
    there.leave(BLACK, 35)
    player.session.claim(here, win)
    assert "cannot claim" in (await until(lambda: player.said))[0]
    there.leave(BLACK, None)
    there.leave(BLACK, 0)
    await until(lambda: player.absences == [40, None, 0])
    player.session.claim(here, win)
    result = await until(lambda: here.manager.game.result)
    assert (result.ending, result.score) == (Ending.DISCONNECTION, score)


async def test_more_time_goes_both_ways(player, table):
    there, here = table
    before = there.millis(not here.color)
    player.session.give_time(here, 60)
    await until(lambda: here.manager.clock.left(not here.color) * 1000 > before + 10_000)
    there.give_time(not here.color, 60)
    await until(lambda: here.manager.clock.left(here.color) > 630)
    with pytest.raises(UsageError, match="5 to 60"):
        player.session.give_time(here, 61)


async def test_chat_goes_both_ways_and_survives_a_drop(player, table):
    there, here = table
    player.session.say(here, "Grüße & <b>luck</b>")
    await until(lambda: ("Ann", "Grüße & <b>luck</b>") in player.chat)
    there.streams[here.color].drop()
    there.say("Bob", "thanks")
    await until(lambda: ("Bob", "thanks") in player.chat)
    assert len(player.chat) == len(set(player.chat))
    with pytest.raises(UsageError, match="140"):
        player.session.say(here, "x" * 141)


@pytest.mark.parametrize("by_us", [True, False])
@pytest.mark.parametrize("yes", [True, False])
async def test_a_rematch_is_a_challenge(site, player, ann, bob, table, by_us, yes):
    there, here = table
    there.act(WHITE, "resign")
    await until(lambda: here.manager.game.result and not player.session.lobby.ours)
    if by_us:
        offer = here.manager.offer(Action.REMATCH)
        [challenge] = (await until(lambda: site.challenges)).values()
        site.answer(challenge, "accept" if yes else "decline")
    else:
        site.challenge(bob, ann, chess.COLOR_NAMES[here.color], rematch_of=there.id)
        [offer] = await until(lambda: here.manager.offers)
        offer.accept() if yes else offer.decline()
    assert await ending(offer) is (State.ACCEPTED if yes else State.DECLINED)
    await until(lambda: len(player.games) == 1 + yes and not player.session.challenges)
    assert (player.games[-1].color != here.color) == yes
    assert player.games[-1].terms == here.terms


async def test_a_repetition_cannot_be_claimed_against_the_computer(site, player):
    player.session.play_computer(3, Wish(3, 0, color=WHITE))
    [there] = (await until(lambda: site.games)).values()
    here = await player.board_of(there)
    await play(there, here, "Nf3 Nf6 Ng1 Ng8 " * 2)
    assert here.manager.game.claim()
    assert here.manager.why_not(Action.DRAW) is Obstacle.COMPUTER_TAKES_NO_DRAW


async def test_the_computer_grants_a_takeback_once_although_the_answer_is_lost(site, player):
    player.session.play_computer(3, Wish(3, 0, color=WHITE))
    [there] = (await until(lambda: site.games)).values()
    here = await player.board_of(there)
    assert here.opponent.name == "lichess AI level 3"
    await play(there, here, "e4 e5 Nf3 Nc6")
    assert here.manager.why_not(Action.DRAW) is Obstacle.COMPUTER_TAKES_NO_DRAW
    site.mishaps["takeback"] = ["unanswered"]
    there.streams[WHITE].silent = True
    assert await ending(here.manager.offer(Action.UNDO)) is State.ACCEPTED
    assert (len(there.game.plies), site.count("takeback")) == (2, 1)


@pytest.mark.parametrize("typed", ["e1g1", "e1h1"])
async def test_castling_is_read_in_both_spellings_and_sent_in_one(site, player, ann, bob, typed):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    await play(there, here, "e4 e5 Nf3 Nf6 Bc4 Bc5")
    here.seat.play(Move.from_uci(typed))
    await until(lambda: len(here.manager.game.plies) == 7)
    there.king_takes_rook = True
    await play(there, here, "O-O d3")
    assert site.count("move/e1g1") == 1
    assert (here.manager.game.board, here.manager.game.takebacks) == (there.game.board, 0)


async def test_a_game_from_a_position_may_begin_with_black(site, player, ann, bob):
    fen = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 20"
    there = site.start(bob, ann, variant="fromPosition", fen=fen)
    here = await player.board_of(there)
    await play(there, here, "O-O O-O-O")
    assert stored_games()[0].game.board == there.game.board


@pytest.mark.parametrize("variant", SHARED_VARIANTS, ids=lambda variant: variant.name)
async def test_each_variant_is_played_and_stored(site, player, bob, variant):
    player.session.challenge("bob", Wish(5, 3, color=WHITE, variant=variant))
    [challenge] = (await until(lambda: site.challenges)).values()
    there, chance = site.answer(challenge, "accept"), random.Random(3)
    here, board = await player.board_of(there), there.game.board
    while not there.game.result and len(board.move_stack) < 60:
        moves = sorted(board.legal_moves, key=str)
        sharp = [m for m in moves if m.drop or board.is_capture(m) or board.gives_check(m)]
        await play(there, here, board.san(chance.choice(sharp or moves)))
    if not there.game.result:
        there.act(BLACK, "resign")
    assert await until(lambda: here.manager.game.result) == there.game.result
    [stored] = stored_games()
    assert (stored.game.terms.variant, stored.game.board.fen()) == (variant, board.fen())

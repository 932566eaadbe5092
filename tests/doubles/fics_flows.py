"""What two players do with each other, the same on every server."""

import chess

from knights.game.result import Ending
from knights.game.variant import CHESS960
from knights.offers import Action, State
from protocols.online.chat import Voice
from protocols.online.lobby import Wish

# En passant, castling on both sides, promotion by both sides, and mate.
TO_MATE = (
    "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 Nc3 O-O cxb8=N Rxb8 d3 Nd7 Be3 a6 Qh5 a5 O-O-O a4 d4 a3 "
    "Bd3 axb2+ Kd2 b1=Q Qxh7#"
)


async def started(players, counts):
    for player, count in zip(players, counts, strict=True):
        await player.until(lambda player=player, count=count: len(player.games) > count)


async def take_challenge(sender, receiver):
    counts = len(sender.games), len(receiver.games)
    (challenge,) = await receiver.until(lambda: receiver.session.challenges)
    receiver.session.accept(challenge)
    await started((sender, receiver), counts)


async def begin(white, black, sans="", **wish):
    white.session.challenge(black.session.handle, Wish(5, 0, color=chess.WHITE, **wish))
    await take_challenge(white, black)
    await play(white, black, sans)


async def play(white, black, sans):
    for san in sans.split():
        count = len(white.sans) + 1
        (white if white.manager.game.board.turn else black).play(san)
        for player in (white, black):
            await player.until(lambda player=player, count=count: len(player.sans) == count)


async def negotiate(sender, receiver, action, accept):
    """Returns once both have heard how the offer ended."""
    made = sender.manager.offer(action)
    (seen,) = await receiver.until(receiver.asked)
    assert (seen.action, seen.plies) == (action, made.plies)
    seen.accept() if accept else seen.decline()
    await sender.until(lambda: made.state is not State.PENDING)
    await receiver.until(lambda: seen.state is not State.PENDING)
    assert made.state is seen.state is (State.ACCEPTED if accept else State.DECLINED)


async def ended(players, ending, score):
    for player in players:
        result = await player.until(lambda player=player: player.result)
        assert (result.ending, result.score) == (ending, score)


async def mate(white, black):
    await begin(white, black, TO_MATE)
    await ended((white, black), Ending.CHECKMATE, "1-0")
    assert white.sans == black.sans == TO_MATE.split()


async def every_offer(white, black, sender):
    """`sender` makes each offer twice: it is declined, then accepted."""
    receiver = black if sender is white else white
    both = (white, black)

    async def twice(action):
        await negotiate(sender, receiver, action, accept=False)
        assert all(player.game.live for player in both)
        await negotiate(sender, receiver, action, accept=True)

    await begin(white, black, "e4 e5 Nf3 Nc6")
    await twice(Action.UNDO)
    assert white.sans == black.sans == (["e4", "e5"] if sender is white else ["e4", "e5", "Nf3"])
    await twice(Action.PAUSE)
    assert all(player.manager.paused and player.manager.clock.running is None for player in both)
    await twice(Action.RESUME)
    assert not any(player.manager.paused for player in both)
    await play(white, black, "d4 d6" if sender is white else "d6 d4")
    await twice(Action.DRAW)
    await ended(both, Ending.AGREEMENT, "1/2-1/2")

    await begin(white, black, "d4 d5 c4")
    await twice(Action.ABORT)
    await ended(both, Ending.ABORTED, "*")

    await begin(white, black, "c4 c5 g3")
    await twice(Action.ADJOURN)
    await ended(both, Ending.ADJOURNED, "*")
    await resume(sender, receiver)
    assert white.sans == black.sans == ["c4", "c5", "g3"]
    await play(white, black, "g6")
    sender.manager.offer(Action.RESIGN)
    await ended(both, Ending.RESIGNATION, "0-1" if sender is white else "1-0")


async def resume(sender, receiver):
    await sender.until(lambda: receiver.session.handle in sender.session.lobby.stored)
    sender.session.resume(receiver.session.handle)
    await take_challenge(sender, receiver)


async def adjourn_reconnect_resume(white, black):
    await begin(white, black, "e4 c5 Nf3")
    await negotiate(white, black, Action.ADJOURN, accept=True)
    await black.client.close()
    await black.client.connect()
    await resume(black, white)
    await play(white, black, "d6 d4")
    assert black.sans == ["e4", "c5", "Nf3", "d6", "d4"]


async def crossing_draws(white, black):
    await begin(white, black, "e4 e5")
    offers = [player.manager.offer(Action.DRAW) for player in (white, black)]
    await ended((white, black), Ending.AGREEMENT, "1/2-1/2")
    assert [offer.state for offer in offers] == [State.ACCEPTED] * 2
    assert white.offers + black.offers == offers


async def counter_offer_and_withdrawal(white, black):
    await begin(white, black, "e4 e5 Nf3 Nc6")
    pause = white.manager.offer(Action.PAUSE)
    (seen,) = await black.until(black.asked)
    pause.withdraw()
    await black.until(lambda: seen.state is State.WITHDRAWN)
    await white.until(lambda: pause.state is State.WITHDRAWN)

    white.manager.offer(Action.UNDO, plies=2)
    await black.until(black.asked)
    black.manager.offer(Action.UNDO, plies=3)
    (counter,) = await white.until(white.asked)
    assert counter.plies == 3
    counter.accept()
    for player in (white, black):
        await player.until(lambda player=player: player.sans == ["e4"])


async def seek_and_rematch(first, second):
    first.session.seek(Wish(3, 2, color=chess.WHITE))
    (seek,) = await second.until(lambda: list(second.session.lobby.seeks.values()))
    assert (seek.terms.minutes, seek.terms.increment, seek.own) == (3, 2, False)
    second.session.play(seek)
    await started((first, second), (0, 0))
    await second.until(lambda: not second.session.lobby.seeks)
    await play(first, second, "f3 e5 g4 Qh4#")
    await ended((first, second), Ending.CHECKMATE, "0-1")
    await negotiate(first, second, Action.REMATCH, accept=True)
    await started((first, second), (1, 1))
    assert (first.game.color, second.game.color) == (chess.BLACK, chess.WHITE)


async def watch_and_talk(white, black, onlooker):
    await begin(white, black, "e4 e5 Nf3")
    onlooker.session.observe(white.session.handle)
    await onlooker.until(lambda: onlooker.games)
    await play(white, black, "Nc6")
    await onlooker.until(lambda: onlooker.sans == ["e4", "e5", "Nf3", "Nc6"])
    onlooker.session.chat(Voice.KIBITZ, onlooker.game.id, "well played")
    assert (await black.until(lambda: black.chats))[0].text == "well played"
    white.session.chat(Voice.TELL, black.session.handle, "café;resign\nresign")
    white.session.command(f"tell {black.session.handle} again;resign")
    await black.until(lambda: len(black.chats) == 3)
    assert [chat.text for chat in black.chats[1:]] == ["cafe,resign resign", "again,resign"]
    white.session.give_time(white.game, 60)
    await black.until(lambda: black.manager.clock.left(chess.BLACK) > 330)
    black.manager.offer(Action.RESIGN)
    await ended((white, black, onlooker), Ending.RESIGNATION, "1-0")


async def fischer_random(white, black):
    await begin(white, black, variant=CHESS960)
    assert white.manager.game.terms.variant.shuffled
    assert white.manager.game.terms.fen == black.manager.game.terms.fen
    await play(white, black, "a3 a6")


async def engine_game(person, engine):
    """The person walks their king out until the engine has mated it."""
    person.session.challenge(engine.session.handle, Wish(1, 0, color=chess.WHITE))
    await started((person, engine), (0, 0))
    board = person.manager.game.board
    while not board.is_game_over() and not person.result:
        count = len(person.sans)
        king = board.king(chess.WHITE)
        move = max(board.legal_moves, key=lambda m: (m.from_square == king, m.to_square // 8))
        person.play(board.san(move))
        await person.until(lambda count=count: person.result or len(person.sans) == count + 2)
    await ended((person, engine), Ending.CHECKMATE, "0-1")
    assert person.sans == engine.sans

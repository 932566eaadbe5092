import random

import pytest

from knights.game.variant import VARIANTS
from protocols.fics.wire.write import write_line
from protocols.server.fics import views
from protocols.server.fics.quick_board import board_after_move


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
async def test_it_is_the_line_that_the_wire_writes(club, variant):
    chance = random.Random(2)
    ann, bob, _ = [await club.guest(name) for name in ("Ann", "Bob", "Eve")]
    clock = "0 0" if variant is VARIANTS[1] else "90 3"
    for player in (ann, bob):
        await player.ask(f"room den {clock} {variant.name}")
    (served,) = club.lobby.games.by_number.values()
    while len(served.game.plies) < 100:
        board = served.game.board
        served.move(served.players[board.turn], chance.choice(list(board.legal_moves)))
        if served.game.result:
            break
        served.manager.clock.stop()
        served.written.clear()
        for viewer in club.lobby.roster.players.values():
            for milliseconds in (False, True):
                expected = write_line(views.board(served, viewer)[0], milliseconds)
                assert board_after_move(served, served.color_of(viewer), milliseconds) == expected

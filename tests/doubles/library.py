"""Games for the library's tests."""

import io

from knights.game import Game
from knights.library.importer import import_games
from knights.manager import Manager
from knights.store.recorder import Recorder
from protocols.local import LocalProtocol
from tests.doubles.timers import FakeTimers

SCHOLAR = """[Event "Club night"]
[Date "2024.03.09"]
[White "Müller, Zoë"]
[Black "Sørensen, Bo"]
[Result "1-0"]

1. e4 e5 2. Bc4 {Eyeing f7.} Nc6 (2... Nf6 3. d3) 3. Qh5 Nf6 4. Qxf7# 1-0

"""
DRAWN = """[Event "Open"]
[Date "1999.??.??"]
[White "Adams, Ann"]
[Black "Müller, Zoë"]
[Result "1/2-1/2"]

1. d4 d5 1/2-1/2

"""
BROKEN = "1. e5 *\n\n"


def numbered(count):
    return "".join(f'[White "Player {n}"]\n\n1. e4 e5 *\n\n' for n in range(count))


def take_in(library, text, **options):
    """The last tally."""
    *_, tally = import_games(library, io.BytesIO(text.encode()), "games.pgn", **options)
    return tally


def start_game(store, moves=""):
    seats = LocalProtocol("Ada"), LocalProtocol("Ben")
    manager = Manager(Game(), *seats, FakeTimers(), keeper=Recorder(store, "local", {}))
    manager.start()
    play(manager, moves)
    return manager


def play(manager, moves):
    board = manager.game.board
    for san in moves.split():
        manager.seats[board.turn].play(board.parse_san(san))

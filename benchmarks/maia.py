"""Checks of Maia that need its real networks (`knights engines add maia`) and Stockfish.

python -m benchmarks.maia positions       five positions with known probabilities
python -m benchmarks.maia moves GAMES.pgn how often it guesses the moves of Lichess games
python -m benchmarks.maia endings         how often it mates Stockfish with a queen or a rook
"""

import asyncio
import random
import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import chess
import chess.pgn

from knights.builtin.maia.network import Network
from knights.game import Game, Terms
from knights.manager import Manager
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import MAIA, EngineSpec, Limits, own_folder
from protocols.loop import LoopTimers

# For maia-1500 at temperature 1, in per cent.
POSITIONS = [
    (chess.STARTING_FEN, "", {"e4": 65.2, "d4": 23.0, "c4": 2.8}),
    (chess.STARTING_FEN, "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 d3", {"O-O": 42.7, "h6": 25.7, "d6": 19.0}),
    ("8/5P1k/8/8/8/8/1p4K1/8 b - - 0 60", "", {"Kg7": 60.2, "b1=Q": 38.4, "Kg6": 0.6}),
    (
        "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3",
        "",
        {"exf6": 36.1, "d4": 31.6, "Nf3": 10.5},
    ),
    ("8/5pk1/6p1/8/3R4/6P1/r4PK1/8 w - - 12 45", "", {"Rf4": 31.1, "Kf3": 23.2, "Rd7": 8.6}),
]


@cache
def network(rating):
    return Network(own_folder(MAIA) / f"maia-{rating}.pb.gz")


def positions():
    worst = 0.0
    for fen, moves, expected in POSITIONS:
        board = chess.Board(fen)
        for move in moves.split():
            board.push_san(move)
        chances = network(1500).chances(board)
        found = {san: round(100 * chances[board.parse_san(san)], 1) for san in expected}
        worst = max(worst, *(abs(found[san] - expected[san]) for san in expected))
        print(found)
    sys.exit(f"Off by {worst:.1f} points." if worst > 0.11 else 0)


def moves(path):
    """No bullet, first ten plies or clocks under 30 s. Each player gets the nearest network."""
    tried, matched = Counter(), Counter()
    with open(path, encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            if "Bullet" in game.headers["Event"]:
                continue
            ratings = [int(game.headers[tag]) for tag in ("BlackElo", "WhiteElo")]
            board = game.board()
            for node in game.mainline():
                rating = min((1100, 1500, 1900), key=lambda each: abs(each - ratings[board.turn]))
                near = abs(rating - ratings[board.turn]) <= 200
                if near and board.ply() >= 10 and (node.clock() or 0) >= 30:
                    chances = network(rating).chances(board)
                    tried[rating] += 1
                    matched[rating] += max(chances, key=chances.get) == node.move
                board.push(node.move)
    for rating in sorted(tried):
        print(f"maia-{rating}: {matched[rating] / tried[rating]:.1%} of {tried[rating]}")
    print(f"all: {matched.total() / tried.total():.1%} of {tried.total()}")


async def endings(tries="50"):
    chance = random.Random(1)
    engines = [Engine(EngineSpec.parse(name)) for name in ("maia", "stockfish")]
    engines[1].spec = replace(engines[1].spec, limits=Limits(depth=8))
    for piece in "QR":
        mates = 0
        for _ in range(int(tries)):
            manager = Manager(
                Game(Terms.of(ending(piece, chance))), *map(EngineSeat, engines), LoopTimers()
            )
            manager.start()
            while not (manager.game.result or manager.paused):
                await asyncio.sleep(0.02)
            mates += manager.game.board.is_checkmate()
            manager.close()
        print(f"K{piece} against K: {mates}/{tries}", flush=True)
    for engine in engines:
        await engine.closed()


def ending(piece, chance):
    while True:
        board = chess.Board(None)
        for square, symbol in zip(chance.sample(chess.SQUARES, 3), f"K{piece}k", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid():
            return board


if __name__ == "__main__":
    check, *arguments = sys.argv[1:]
    if check == "endings":
        asyncio.run(endings(*arguments))
    else:
        {"positions": positions, "moves": moves}[check](*arguments)

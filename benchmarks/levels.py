"""Does each level of the bundled engine beat the one below? `python -m benchmarks.levels [GAMES]`.

Searches are limited by nodes, not time, so the scores are the same on every machine.
"""

import random
import sys
from contextlib import suppress

import chess

from knights.builtin.levels import LEVELS, MAX_DEPTH
from knights.builtin.search import Search, Stopped
from knights.game import Game

NODES = 10_000


def choose(board, level, chance):
    """Level 0 moves at random."""
    if level == 0:
        return chance.choice(list(board.legal_moves))

    def look_up():
        if search.nodes > NODES:
            raise Stopped

    search = Search(board, LEVELS[level], chance, look_up)
    with suppress(Stopped):
        list(search.deepen(MAX_DEPTH))
    return search.best.moves[0]


def points(level, color, chance):
    game = Game()
    while not (result := game.verdict(claim_draws=True)):
        game.push(choose(game.board, level if game.board.turn == color else level - 1, chance))
    return 0.5 if result.winner is None else float(result.winner == color)


def main():
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    rising = True
    for level in LEVELS:
        chance = random.Random(level)
        score = sum(points(level, chess.COLORS[number % 2], chance) for number in range(games))
        print(f"level {level} against {level - 1 or 'random moves'}: {score}/{games}", flush=True)
        rising = rising and score > games / 2
    sys.exit(not rising)


if __name__ == "__main__":
    main()

import asyncio
import sys
from pathlib import Path

import chess
import pytest

from knights.files.settings import Settings
from knights.library.review import MoveVerdict
from knights.pgn.split import split_games
from knights.pgn.tree import parse_game
from protocols.engines.review import Reviewer

HURRIED = Path(__file__).parents[2] / "doubles" / "hurried_engine.py"


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_starved_engine_blames_the_move_that_allows_mate_and_no_other(depth):
    [raw] = split_games("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0")

    async def run():
        async with Reviewer(Settings(), f'"{sys.executable}" "{HURRIED}" {depth}') as reviewer:
            return await reviewer.review(parse_game(raw))

    review = asyncio.run(run())
    verdicts = [
        (move.node.san(), move.color, move.verdict) for move in review.moves if move.verdict
    ]
    assert verdicts == [("Nf6", chess.BLACK, MoveVerdict.BLUNDER)]

"""Reviewed games, puzzles and repertoires for the tests of training."""

from datetime import datetime

# Black's third move allows mate.
REVIEWED = """[White "Adams, Ann"]
[Black "Müller, Zoë"]
[Date "2024.03.09"]
[TimeControl "180+2"]
[Result "1-0"]

1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Bc4 {[%eval 0.1]} Nc6 {[%eval 0.1]} 3. Qh5 {[%eval -0.2]}
Nf6 $4 {[%eval #1]} {Blunder. g6 was best.} (3... g6 4. Qf3) 4. Qxf7# 1-0

"""
CSV_HEADING = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl\n"
BACK_RANK = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1"  # 1. Re8+ Rxe8 2. Rxe8#
REPERTOIRE = """[Event "Open games"]

1. e4 e5 (1... c5 2. c3 {The Alapin.} (2. Ke2? d5 3. d3)) 2. Nf3 (2. Bc4) Nc6 3. Bb5 *

[Event "By another order"]

1. e4 Nc6 2. Nf3 e5 3. Bc4 *
"""
DAY = 86_400


def csv_row(number=0, rating=1200):
    fen = f"r5k1/1p3ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 {number + 1}"
    return f"p{number},{fen},b7b6 e2e8 a8e8 e1e8,{rating},80,90,100,backRankMate mateIn2,\n"


class Calendar:
    """A clock that a test moves."""

    def __init__(self):
        self.time = datetime(2030, 5, 1, 20).timestamp()

    def __call__(self):
        return self.time

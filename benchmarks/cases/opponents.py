"""Added engines, and an opponent's book."""

import random
import time

from benchmarks.cases.play import launch
from benchmarks.match_speed import build_engine
from protocols.engines.added import AddedEngine, save_added
from protocols.engines.openings import usual_move


def cases(scratch, large):
    engine, count = build_engine(scratch), 100 if large else 10
    save_added([AddedEngine(f"Engine {number}", f"uci:{engine}") for number in range(count)])
    given = f"{count} added engines"
    yield "engines add", given, launch("engines", "add", str(engine), "--name", "New", runs=1)
    yield "play --text against it", given, launch("play", "--text", "--black", "New")
    yield "engines remove", given, launch("engines", "remove", "New", runs=1)
    save_added([])

    began = time.perf_counter()
    usual_move(["e2e4"], random.Random(1))
    yield "a move from the usual book", "after 1. e4", time.perf_counter() - began

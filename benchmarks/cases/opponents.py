"""Added engines, and an opponent's book."""

import random
import time

from benchmarks.match_speed import build_engine
from benchmarks.timing import action_time, command_time, open_window
from protocols.engines.added import AddedEngine, save_added
from protocols.engines.openings import usual_move


def cases(scratch, large):
    engine, count = build_engine(scratch), 100 if large else 10
    save_added([AddedEngine(f"Engine {number}", f"uci:{engine}") for number in range(count)])
    given = f"{count} added engines"
    yield "engines add", given, command_time("engines", "add", str(engine), "--name", "New")
    yield "play --text against it", given, command_time("play", "--text", "--black", "New")
    yield "engines NAME", given, command_time("engines", "New")
    with open_window() as window:
        yield "Settings: first visit", given, action_time(lambda: window.open_page("settings"))
    yield "engines remove", given, command_time("engines", "remove", "New")
    save_added([])

    began = time.perf_counter()
    usual_move(["e2e4"], random.Random(1))
    yield "a move from the usual book", "after 1. e4", time.perf_counter() - began

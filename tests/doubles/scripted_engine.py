"""A UCI engine that plays its first legal move, or the one that its `BookFile` holds as text.

`sloppy` adds an illegal move to its lines, and `failing` ends each search on a bound. `gate PATH`
waits in its first search ever until that file is gone.
"""

import sys
import time
from pathlib import Path

import chess

board, book = chess.Board(), Path("no book")
for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("id name Scripted\noption name BookFile type string default none")
        print("option name Debug Log File type string default")
        print("option name UCI_Variant type combo default chess var chess var atomic\nuciok")
    elif word == "isready":
        print("readyok")
    elif line.startswith("setoption name BookFile"):
        book = Path(line.partition(" value ")[2].strip())
    elif line.startswith("setoption name Debug"):
        with open(line.partition(" value ")[2].strip(), "a") as log:
            log.write("started\n")
    elif word == "position":
        start, _, moves = " ".join(rest).partition(" moves ")
        board = chess.Board() if start == "startpos" else chess.Board(start.removeprefix("fen "))
        for move in moves.split():
            board.push_uci(move)
    elif word == "go":
        if "gate" in sys.argv and not Path(f"{sys.argv[-1]}.used").exists():
            Path(f"{sys.argv[-1]}.used").touch()
            Path(sys.argv[-1]).touch()
            while Path(sys.argv[-1]).exists():
                time.sleep(0.01)
        move = min(board.legal_moves, key=str)
        if not board.ply() and book.is_file():
            move = book.read_text().strip()
        print(f"info depth 2 score cp 3 pv {move} {'d4d8' if 'sloppy' in sys.argv else ''}")
        if "failing" in sys.argv:
            print(f"info depth 3 score cp -700 upperbound pv {move}")
        print(f"bestmove {move}")
    elif word == "quit":
        break
    sys.stdout.flush()

"""A UCI engine that gets only as deep as its argument unless it is given a depth.

Before depth 4 it answers 3. Bc4 with Nf6, which allows the scholar's mate.
"""

import sys

import chess

board = chess.Board()
for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("id name Hurried\nuciok")
    elif word == "isready":
        print("readyok")
    elif word == "position":
        start, _, moves = " ".join(rest).partition(" moves ")
        board = chess.Board() if start == "startpos" else chess.Board(start.removeprefix("fen "))
        for move in moves.split():
            board.push_uci(move)
    elif word == "go":
        depth = int(rest[rest.index("depth") + 1] if "depth" in rest else sys.argv[1])
        move, score = min(map(str, board.legal_moves)), f"cp {0 if depth > 2 else 900}"
        if board.ply() == 5:
            move = "g7g6" if depth > 3 else "g8f6"
        elif board.ply() == 6:
            move, score = "h5f7", "mate 1"
        print(f"info depth {depth} score {score} pv {move}\nbestmove {move}")
    elif word == "quit":
        break
    sys.stdout.flush()

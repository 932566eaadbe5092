"""An engine that plays its first legal move, and misbehaves on cue.

    faulty_engine.py DIALECT [FAULT PHASE [ONCE_FILE]]

DIALECT is uci, xboard or xboard1 (protocol 1). PHASE is handshake, setup, search, waiting (after
its move) or ending. With ONCE_FILE it misbehaves only while that file does not exist.
"""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import chess

dialect, fault, phase, once = (*sys.argv[1:], "", "", "")[:4]
MOVE = "bestmove" if dialect == "uci" else "move"


def say(text):
    os.write(1, text.encode() + b"\n")


def reach(now):
    if now != phase or (once and Path(once).exists()):
        return
    if once:
        Path(once).touch()
    os.write(2, b"last words\n")
    if fault == "crash":
        os._exit(3)
    elif fault == "signal":
        os.kill(os.getpid(), signal.SIGSEGV)
    elif fault == "children":
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)", *sys.argv[1:]])
        os._exit(3)
    elif fault == "litter":
        Path("litter.log").touch()
        return
    elif fault == "bytes":
        os.write(1, b"\xff\xfe\x00\x80 \x1b[2J noise\n")
        return
    elif fault == "flood":
        while True:
            os.write(1, b"babble babble\n" * 1000)
            os.write(2, b"last words\n" * 100)
    elif fault == "endless-line":
        os.write(1, b"x" * 2_000_000)
    elif fault == "half-line":
        os.write(1, f"{MOVE} e7".encode())
    elif fault == "close":
        os.close(0)
        os.close(1)
    elif fault == "illegal":
        say(f"{MOVE} a1a8")
    elif fault == "garbled":
        say(f"{MOVE} \x1b[31m???")
    elif fault == "claim":
        say("0-1 {Black mates}")
        raise Refusal
    threading.Event().wait()


class Refusal(Exception):
    pass


def think(board):
    try:
        reach("search")
    except Refusal:
        return
    move = min(board.legal_moves, key=str)
    say(f"info depth 1 score cp 0 pv {move}" if dialect == "uci" else f"1 0 0 1 {move}")
    say(f"{MOVE} {move}")
    board.push(move)
    reach("waiting")


def speak_uci():
    board = chess.Board()
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "uci":
            reach("handshake")
            say("id name Faulty\nuciok")
        elif word == "isready":
            say("readyok")
        elif word == "ucinewgame":
            reach("ending" if board.move_stack else "setup")
        elif word == "position":
            board = chess.Board()
            for move in rest[2:]:
                board.push_uci(move)
        elif word == "go":
            think(board)
        elif word == "quit":
            return


def speak_xboard():
    board, forced, modern = chess.Board(), False, dialect == "xboard"
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "protover" and modern:
            say("feature done=0")
            reach("handshake")
            say('feature myname="Faulty" ping=1 done=1')
        elif word == "ping" and modern:
            say(f"pong {rest[0]}")
        elif word == "new":
            reach("setup")
            board, forced = chess.Board(), False
        elif word == "force":
            forced = True
        elif word == "result":
            reach("ending")
        elif word == "draw":
            say("offer draw")
        elif word == "go":
            forced = False
            think(board)
        elif word == "quit":
            return
        elif word[1:2].isdigit():
            board.push_uci(word)
            if not forced:
                think(board)
        elif word in ("protover", "uci"):
            say(f"Illegal move: {word}")


speak_uci() if dialect == "uci" else speak_xboard()

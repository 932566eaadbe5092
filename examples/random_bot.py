"""A bot for `knights serve` that plays random moves: python random_bot.py NAME [PORT [HOST]]"""

import hashlib
import random
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path

name = sys.argv[1] if len(sys.argv) > 1 else "Random Bot"
port = int(sys.argv[2]) if len(sys.argv) > 2 else 5001
host = sys.argv[3] if len(sys.argv) > 3 else "127.0.0.1"
legal_moves: list[str] = []


def connect() -> ssl.SSLSocket:
    plain = socket.create_connection((host, port))
    first_call = plain.makefile(encoding="utf-8").readline()
    if not first_call.startswith("setRuleKind"):
        sys.exit(first_call)
    plain.sendall(b"startTls\n")
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # It signed its own key.
    return context.wrap_socket(plain)


with connect() as server, suppress(ConnectionError, ssl.SSLEOFError):  # The server has gone.
    # With its token, a restarted bot carries on its game. No server with another key is told it.
    key = hashlib.sha256(server.getpeercert(binary_form=True) or b"").hexdigest()[:32]
    token_file = Path(f"{name}.{key}.token")
    for line in server.makefile(encoding="utf-8"):
        call, *arguments = line.rstrip("\n").split("\t")
        answer = "OK"
        if call == "setRuleKind":
            answer = "true\t2"
        elif call == "getName":
            answer = name
        elif call == "setToken":
            token_file.touch(0o600)
            token_file.write_text(arguments[0])
        elif call == "getToken":
            answer = token_file.read_text() if token_file.exists() else ""
        elif call == "legalMoves":
            legal_moves = arguments
        elif call in ("computeMove", "trackAndComputeMove"):
            answer = random.choice(legal_moves)
        elif call == "considerOffer":
            answer = "false"
        elif call == "getLobbyAction":
            answer = "!wait"
        elif call == "error":
            print(*arguments, file=sys.stderr)
        server.sendall(f"{answer}\n".encode())

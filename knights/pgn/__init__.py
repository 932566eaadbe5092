"""The one PGN reader and writer.

`split` cuts text into games without replaying them, `replay` checks a game's moves, `tree` builds
and writes games with variations, `write` lays out text, and `positions` reads FEN and EPD. Nothing
is imported here, so that each command pays only for what it uses.
"""

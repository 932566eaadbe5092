import os

from knights.builtin.commands import Commands
from knights.builtin.xboard import XBoardSession


def say(line: str) -> None:
    os.write(1, f"{line}\n".encode())


try:
    XBoardSession(Commands.from_standard_input(), say).run()
except (BrokenPipeError, KeyboardInterrupt):
    raise SystemExit(1) from None

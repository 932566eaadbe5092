"""The features that an XBoard engine announces. Without any, it speaks protocol 1."""

from knights.game.variant import VARIANTS
from protocols.engines import cecp
from protocols.engines.options import EngineInfo, Option

_SWITCHES = ("ping", "san", "usermove", "time", "draw", "reuse", "colors", "fractions", "done")
# These only permit something that Knights never does, or announce output that it skips.
_HARMLESS = (
    "analyze", "debug", "exclude", "ics", "name", "pause", "playother",
    "sigint", "sigterm",
)  # fmt: skip
_COMMANDS = {"memory": "memory", "smp": "cores"}


class Features:
    def __init__(self) -> None:
        self.info = EngineInfo("xboard", takes_fen=False)
        self.announced = False
        self.ping = self.san = self.usermove = self.colors = False
        self.fractions = False  # The builtin engine's own feature: `st` may be 0.3.
        self.time = self.draw = self.reuse = True
        self.done: bool | None = None
        self.commands: set[str] = set()  # Options that are set with a command of their own.

    def take(self, line: str) -> str:
        """Read a `feature` line, and return the answers to it."""
        self.announced = True
        answers = ""
        for name, quoted, bare in cecp.FEATURE.findall(line):
            verdict = "accepted" if self._set(name, quoted or bare) else "rejected"
            answers += f"{verdict} {name}\n"
        return answers

    def _set(self, name: str, value: str) -> bool:
        if name in _SWITCHES:
            setattr(self, name, value == "1")
        elif name == "myname":
            self.info.name = value
        elif name == "setboard":
            self.info.takes_fen = value == "1"
        elif name == "variants":
            listed = (value or "normal").replace(" ", "").split(",")
            self.info.variants = tuple(each.name for each in VARIANTS if each.xboard in listed)
        elif name == "nps":
            self.info.limits_nodes = value == "1"
        elif name == "option" and (option := cecp.read_option(value)):
            self.info.options[option.name.lower()] = option
        elif name in _COMMANDS:
            if value == "1":
                self._add_command(Option(_COMMANDS[name], "spin", "", 1, 1 << 20))
        elif name == "egt":
            for table in filter(None, value.split(",")):
                self._add_command(Option(f"egtpath {table.strip()}", "string"))
        else:
            return name in _HARMLESS or value == "0"
        return True

    def _add_command(self, option: Option) -> None:
        self.info.options[option.name.lower()] = option
        self.commands.add(option.name)

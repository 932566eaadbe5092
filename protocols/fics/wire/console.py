"""Decides which lines a person wants to read."""

import re

from protocols.fics.wire import commands, extensions, listing
from protocols.fics.wire import messages as m

_FOR_PROGRAMS = re.compile(r"<(?:12|fen|kn|b1|g1|s|sn|sc|sr|pf|pt|pr)>|AD_DESTROY")
_LIST = (
    listing.ListStart, listing.ListPlayers, listing.ListTerms, listing.ListHeading,
    listing.ListRow, listing.ListEnd,
)  # fmt: skip
# A rejoin code is a secret, and the listener hears of an absence in its own language.
_NEVER_SHOWN = (extensions.RejoinCode, extensions.PlayerDropped, extensions.PlayerBack)
# The client sends these commands too, and their answers are shown only to a user who typed them.
_KINDS_BY_COMMAND = {
    "sought": (m.SeekNotice, m.SoughtEnd),
    "games": (m.GamesRow,),
    "stored": (m.StoredStart, m.StoredRow, m.StoredPair, m.NoStoredGames),
    "moves": _LIST,
    "smoves": _LIST,
    "oldmoves": _LIST,
    "history": (listing.HistoryRow,),
    "date": (m.ServerTime,),
}
_SETTINGS = re.compile(
    r"(?:Style 12|[\w-]+) (?:un)?set\.?$|No such i?variable|You will now (?:hear|see) "
)
_NO_PAST_GAME = re.compile(
    r"There is no (?:history game|player matching)|No player named|(?:history|smoves): "
    r"|Sorry, (?:no game information|that is a private game)|Unregistered players must specify"
)
_TEXT_BY_COMMAND = {
    "date": re.compile(r"(?:Greenwich time|GMT) +- "),
    "games": re.compile(r" *\d+ games? displayed| *\d+ \((?:Exam\.|Setup)"),
    "stored": re.compile(r"\d+ stored games? found|No stored games| +C +Opponent +On Type"),
    "history": re.compile(r"History for \w+:| *Opponent +Type +ECO|\w+ has no history games"),
    "set": _SETTINGS,
    "iset": _SETTINGS,
}


class ConsoleFilter:
    def __init__(self) -> None:
        self._typed = ""

    def typed(self, line: str) -> None:
        self._typed = commands.verb(line)

    def sent(self, command: str) -> None:
        """The client asks for itself what the user asked for before."""
        if self._asked(commands.verb(command)):
            self._typed = ""

    def shows(self, text: str, message: m.Message, inquiring: bool) -> bool:
        """While the client is `inquiring` about past games, a refusal of that is its own."""
        if _FOR_PROGRAMS.match(text) or type(message) in _NEVER_SHOWN:
            return False
        if inquiring and _NO_PAST_GAME.match(text):
            return False
        if isinstance(message, m.Text):
            answers = [verb for verb, pattern in _TEXT_BY_COMMAND.items() if pattern.match(text)]
        else:
            answers = [verb for verb, kinds in _KINDS_BY_COMMAND.items() if type(message) in kinds]
        return not answers or any(map(self._asked, answers))

    def _asked(self, verb: str) -> bool:
        return bool(self._typed) and verb.startswith(self._typed)  # Servers take abbreviations.

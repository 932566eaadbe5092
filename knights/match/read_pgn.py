"""Reads the games of a match back from its PGN, whichever program wrote it."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf

from knights.game.result import Ending, Result
from knights.match.cutechess.endings import read_reason
from knights.match.fixture import Played, ScheduledGame
from knights.match.main_line import MainLine, sans_in
from knights.pgn.split import RawGame
from knights.text.printable import printable

MAX_PLAYERS = 1000

_REASON = re.compile(r"(?:\A|, )((?:White|Black|Draw)\b.*)")


@dataclass
class History:
    names: list[str]
    games: list[Played] = field(default_factory=list)
    unfinished: int = 0
    dates: set[str] = field(default_factory=set)
    starts: list[str] = field(default_factory=list)  # When each game began, where it says.

    def extend(self, later: "History") -> None:
        """Adds another file's games, which were read with our `names`. No pair spans two files."""
        base = 1 + max((played.fixture.pair or 0 for played in self.games), default=0)
        numbers: dict[int, int] = {}
        for played in later.games:
            if (pair := played.fixture.pair) is not None:
                number = numbers.setdefault(pair, max(base, 1) + len(numbers))
                played = replace(played, fixture=replace(played.fixture, pair=number))
            self.games.append(played)
        self.starts += later.starts
        self.names, self.dates = later.names, self.dates | later.dates
        self.unfinished += later.unfinished

    def first_white(self) -> str:
        """White in the game that was scheduled first, which need not be the first to end.

        Both games of a pair may have one round and begin in one second. A later pair then tells.
        """

        def turn(index: int) -> tuple[float, float]:
            fixture = self.games[index].fixture
            return fixture.number or inf, fixture.round or inf

        first: list[int] = []
        for _turn, indices in groupby(sorted(range(len(self.games)), key=turn), turn):
            games = [(self.starts[index], self.games[index].fixture.white) for index in indices]
            first = first or [white for _start, white in games]
            earliest = min(games)[0]
            leaders = {white for start, white in games if start == earliest}
            if len(leaders) == 1 and {white for _start, white in games} == set(first):
                return self.names[leaders.pop()]
        return self.names[first[0]]

    def put_first(self, names: Sequence[str]) -> None:
        """Renumber the players so that these lead."""
        order = list(dict.fromkeys([*names, *self.names]))
        places = [order.index(name) for name in self.names]
        if places != list(range(len(places))):
            for index, played in enumerate(self.games):
                white, black = places[played.fixture.white], places[played.fixture.black]
                fixture = replace(played.fixture, white=white, black=black)
                self.games[index] = replace(played, fixture=fixture)
        self.names = order


def read_history(games: Iterable[RawGame], names: Sequence[str] = ()) -> History:
    """The finished games, in the file's order. The players are `names`, then any others.

    Reading stops once there are more than `MAX_PLAYERS`.
    """
    places = {name: place for place, name in enumerate(names)}
    history = History([])
    openings: dict[int, int] = {}  # For games that do not say which pair they belong to.
    for game in games:
        game.check()
        if game.result == "*":
            history.unfinished += 1
            continue
        history.dates.add(game.tags.get("Date", ""))
        history.starts.append(game.tags.get("GameStartTime", ""))
        players = (printable(game.tags.get(side, "?")) for side in ("White", "Black"))
        white, black = (places.setdefault(name, len(places)) for name in players)
        numbers = (_number(game, tag) for tag in ("GameNumber", "Round", "GamePair"))
        number, round_number, pair = numbers
        fixture = ScheduledGame(number, round_number, white, black, pair=pair or None)
        line = MainLine.read(game.tags.get("FEN", ""), game.movetext)
        if "GamePair" not in game.tags:
            book = game.movetext.rpartition("{book")[0]
            openings[len(history.games)] = hash((line.fen, *sans_in(book)))
        end = _end(game, line)
        history.games.append(Played(fixture, game.result, end, line.plies, line.digest))
        if len(places) > MAX_PLAYERS:
            break
    history.names = list(places)
    _complete_pairs(history.games)
    _find_pairs(history.games, openings)
    return history


def _number(game: RawGame, tag: str) -> int:
    text = game.tags.get(tag, "")
    return int(text) if text.isdecimal() and len(text) < 18 else 0


def _end(game: RawGame, line: MainLine) -> Result | None:
    last_comment = " ".join(game.movetext.rpartition("{")[2].partition("}")[0].split())
    if (found := _REASON.search(last_comment)) and (end := read_reason(found[1], game.result)):
        return end
    if line.moves.endswith("#") and game.result != "1/2-1/2":
        return Result(Ending.CHECKMATE, game.result == "1-0")
    return read_reason(game.tags.get("Termination", ""), game.result)


def _complete_pairs(games: list[Played]) -> None:
    """A match of odd length that was lengthened has a later game that names its last as a pair."""
    named = {played.fixture.pair for played in games}
    for index, played in enumerate(games):
        if played.fixture.pair is None and played.fixture.number in named:
            games[index] = replace(
                played, fixture=replace(played.fixture, pair=played.fixture.number)
            )


def _find_pairs(games: list[Played], openings: dict[int, int]) -> None:
    """Pairs games with one opening and swapped colours, unless too few are for that to be meant."""
    pairs: dict[int, int] = {}
    for same_round in (True, False):
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, opening in openings.items():
            if index in pairs:
                continue
            fixture = games[index].fixture
            shared = (opening, fixture.round if same_round else 0)
            if partners := waiting.get((fixture.black, fixture.white, shared)):
                pairs[index] = pairs[partners.popleft()] = -index
            else:
                waiting[fixture.white, fixture.black, shared].append(index)
    if 3 * len(pairs) >= 2 * len(openings):
        for index, pair in pairs.items():
            games[index] = replace(games[index], fixture=replace(games[index].fixture, pair=pair))

"""What a server says: one small frozen class for each kind of line.

Times are float seconds, a colour is python-chess's, and a player with no rating has None.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, IntFlag, StrEnum

import chess

from knights.game.timecontrol import TimeControl


class Message:
    """A line from the server."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Text(Message):
    """Any line that has no class of its own."""

    text: str


@dataclass(frozen=True, slots=True)
class Error(Message):
    """The server refused a command."""

    text: str


@dataclass(frozen=True, slots=True)
class ServerTime(Message):
    """`Server time - Sat Jan  2, 07:07 PST 2027`, or `Local time`, in the player's own zone."""

    time: datetime
    local: bool


# Seeks and challenges


class TitleBits(IntFlag):
    GUEST = 0x01
    COMPUTER = 0x02
    GM = 0x04
    IM = 0x08
    FM = 0x10
    WGM = 0x20
    WIM = 0x40
    WFM = 0x80


@dataclass(frozen=True, slots=True)
class ServerTerms:
    """What kind of game: `rated blitz 5 0`. An untimed game has 0 minutes and no increment."""

    rated: bool
    category: str  # "blitz", "untimed", "wild/fr", "crazyhouse"...
    minutes: int
    increment: int


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two players and their terms. In a challenge the sender is first; in a game, White is."""

    first: str
    first_rating: int | None
    second: str
    second_rating: int | None
    terms: ServerTerms
    first_color: chess.Color | None = None
    adjourned: bool = False


@dataclass(slots=True, unsafe_hash=True)  # Not frozen, for the same reason as `Style12`.
class SeekNotice(Message):
    """An advertisement: `<s>`, `<sn>` when `own`, a `seeking` line or a row of `sought`."""

    index: int
    name: str
    rating: int | None
    terms: ServerTerms
    titles: TitleBits = TitleBits(0)  # noqa: RUF009 (a flag is immutable)
    color: chess.Color | None = None
    min_rating: int = 0
    max_rating: int = 9999
    manual: bool = False
    formula: bool = False
    own: bool = False


@dataclass(frozen=True, slots=True)
class SeeksCleared(Message):
    """`<sc>`"""


@dataclass(frozen=True, slots=True)
class SeeksRemoved(Message):
    """`<sr> 8 17 30`"""

    indexes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SeekPosted(Message):
    """`Your seek has been posted with index 121.`"""

    index: int


@dataclass(frozen=True, slots=True)
class OwnSeeksRemoved(Message):
    """`Your seeks have been removed.`, or one of them when there is an index."""

    index: int | None = None


@dataclass(frozen=True, slots=True)
class SoughtEnd(Message):
    """`8 ads displayed.`"""

    count: int


@dataclass(frozen=True, slots=True)
class ChallengeNotice(Message):
    """`Challenge: ...` when `incoming`, else `Issuing: ...`"""

    pairing: Pairing
    incoming: bool


@dataclass(frozen=True, slots=True)
class ChallengeGone(Message):
    """`Challenge from NAME removed.` when `incoming`, else `Challenge to NAME withdrawn.`"""

    name: str
    incoming: bool


# Offers. A `kind` is the command's word: match, draw, abort, adjourn, takeback, pause, unpause...


class Reply(StrEnum):
    ACCEPT = "accept"
    DECLINE = "decline"
    WITHDRAW = "withdraw"


@dataclass(frozen=True, slots=True)
class Pending(Message):
    """`<pf>` from `name` when `incoming`, else `<pt>` to `name`."""

    index: int
    incoming: bool
    name: str
    kind: str
    plies: int | None = None  # of a takeback
    pairing: Pairing | None = None  # of a match


@dataclass(frozen=True, slots=True)
class PendingRemoved(Message):
    """`<pr> 14`"""

    index: int


@dataclass(frozen=True, slots=True)
class OfferSent(Message):
    """`Draw request sent.`"""

    kind: str


@dataclass(frozen=True, slots=True)
class Offered(Message):
    """`NAME offers you a draw.` With a `game`, the note that its observers get."""

    name: str
    kind: str
    plies: int | None = None
    game: int | None = None


@dataclass(frozen=True, slots=True)
class Answered(Message):
    """`NAME declines the draw request.` With a `game`, the note that its observers get."""

    name: str
    answer: Reply
    kind: str
    game: int | None = None


@dataclass(frozen=True, slots=True)
class YouAnswered(Message):
    """`You accept the draw request from NAME.`"""

    name: str
    answer: Reply
    kind: str


# Games


class Relation(IntEnum):
    """What the receiver of a board has to do with it."""

    STARTING_POSITION = -4  # In a move list.
    ISOLATED = -3
    OBSERVING_EXAMINED = -2
    OPPONENT_TO_MOVE = -1
    OBSERVING = 0
    MY_MOVE = 1
    EXAMINING = 2


# Never changed, but not frozen: that would add a third to the time it takes to read one.
@dataclass(slots=True, unsafe_hash=True)
class Style12(Message):
    """`<12> ...`: the whole state of a game."""

    fen: str  # castling is KQkq even in Fischer random; en passant is set after any double push
    game: int
    white: str
    black: str
    relation: Relation
    minutes: int
    increment: int
    white_clock: float
    black_clock: float
    plies: int
    verbose: str | None = None  # "P/e2-e4", "o-o"
    move_time: float = 0.0
    san: str | None = None
    flip: bool = False
    ticking: bool = False
    lag: float = 0.0
    odds: tuple[TimeControl, ...] = ()  # From the `FullPosition` before it.


@dataclass(frozen=True, slots=True)
class FullPosition(Message):
    """`<fen> 7 FEN` or `<fen> 7 FEN; 300+3; 60`: from our server, before a board that cannot show
    pockets, check counts or time odds.
    """

    game: int
    fen: str
    odds: tuple[TimeControl, ...] = ()  # White's and Black's.


@dataclass(frozen=True, slots=True)
class Holdings(Message):
    """`<b1> game 455 white [PRN] black [BQ]`"""

    game: int
    white: str
    black: str
    passed: str | None = None


@dataclass(frozen=True, slots=True)
class GameInfo(Message):
    """`<g1> ...`; each pair is White's, then Black's."""

    game: int
    private: bool
    category: str
    rated: bool
    unregistered: tuple[bool, bool]
    white_time: tuple[int, int]  # seconds, increment
    black_time: tuple[int, int]
    ratings: tuple[int | None, int | None]
    timeseal: tuple[bool, bool]


@dataclass(frozen=True, slots=True)
class Creating(Message):
    """`Creating: A (1708) B (++++) unrated blitz 5 0`"""

    pairing: Pairing


@dataclass(frozen=True, slots=True)
class GameStart(Message):
    """`{Game 107 (A vs. B) Creating unrated blitz match.}`, or `Continuing` when `resumed`."""

    game: int
    white: str
    black: str
    rated: bool
    category: str
    resumed: bool = False


@dataclass(frozen=True, slots=True)
class GameEnd(Message):
    """`{Game 107 (A vs. B) REASON} RESULT`"""

    game: int
    white: str
    black: str
    reason: str
    result: str


@dataclass(frozen=True, slots=True)
class ClockState(Message):
    """`Game 4: Game clock paused.` or `resumed.` Capablanca names no game."""

    game: int | None
    paused: bool


@dataclass(frozen=True, slots=True)
class TimeAdded(Message):
    """`moretime` took effect: on the receiver's own clock when `mine`, else on the opponent's."""

    seconds: int
    mine: bool


@dataclass(frozen=True, slots=True)
class MoveRefused(Message):
    """`Illegal move (e2e5).`, `It is not your move.` and their like."""

    text: str
    move: str | None = None


@dataclass(frozen=True, slots=True)
class Observing(Message):
    """`You are now observing game 463.`"""

    game: int


@dataclass(frozen=True, slots=True)
class GameHeader(Message):
    """`Game 463: A (2243) B (2158E) rated standard 45 45`"""

    game: int
    pairing: Pairing


@dataclass(frozen=True, slots=True)
class Unobserving(Message):
    """`Removing game 138 from observation list.`"""

    game: int


@dataclass(frozen=True, slots=True)
class GamesRow(Message):
    """A row of `games`."""

    game: int
    pairing: Pairing


@dataclass(frozen=True, slots=True)
class StoredRow(Message):
    """A row of `stored`."""

    color: chess.Color
    opponent: str
    online: bool
    minutes: int
    increment: int


@dataclass(frozen=True, slots=True)
class NoStoredGames(Message):
    """`NAME has no adjourned games.`"""

    name: str


@dataclass(frozen=True, slots=True)
class StoredStart(Message):
    """`Stored games for NAME:`"""

    name: str


@dataclass(frozen=True, slots=True)
class StoredPair(Message):
    """Capablanca's row of `stored`, which has the names alone, in lower case."""

    white: str
    black: str

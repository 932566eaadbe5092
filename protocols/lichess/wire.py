"""What Lichess sends, as far as Knights reads it. Unknown fields and messages are ignored."""

import functools
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from knights.text.errors import KnightsError
from knights.text.language import _

T = TypeVar("T")
Key = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,40}\Z")]  # It goes into paths and file names.
Number = Annotated[int, Meta(ge=-(2**53), le=2**53)]
LIVE = ("created", "started")


class Unreadable(KnightsError):
    """A message that is not what the API describes."""


class _Record(Struct, rename="camel"):
    pass


class Grant(Struct):
    access_token: str


class TokenScopes(Struct):
    scopes: str = ""  # With commas between them.


class Profile(_Record):
    id: Key
    username: Key
    title: str | None = None


class Keyed(_Record):
    key: str = "standard"


class Compat(_Record):
    board: bool = True
    bot: bool = True


class LichessUser(_Record):
    """The site's AI has only its level."""

    id: str | None = None
    name: str | None = None
    username: str | None = None
    title: str | None = None
    rating: Number | None = None
    ai_level: Number | None = None


class GameSummary(_Record):
    game_id: Key
    color: str = "white"
    fen: str = ""
    is_my_turn: bool = False
    opponent: LichessUser = field(default_factory=LichessUser)
    variant: Keyed = field(default_factory=Keyed)
    speed: str = ""
    rated: bool = False
    compat: Compat = field(default_factory=Compat)

    @property
    def correspondence(self) -> bool:
        return self.speed == "correspondence"


class NowPlaying(_Record):
    now_playing: list[GameSummary]


class ChallengeClock(_Record):
    limit: Number = 0  # Seconds.
    increment: Number = 0
    days_per_turn: Number = 0


class ChallengeData(_Record):
    id: Key
    challenger: LichessUser | None = None
    dest_user: LichessUser | None = None
    variant: Keyed = field(default_factory=Keyed)
    rated: bool = False
    speed: str = ""
    time_control: ChallengeClock = field(default_factory=ChallengeClock)
    color: str = "random"  # The challenger's.
    initial_fen: str | None = None
    rematch_of: str | None = None
    decline_reason: str = ""


class ChallengeProgress(_Record):
    """A line of the answer to a challenge of ours."""

    id: Key | None = None
    done: str = ""


class GameBegun(_Record, tag="gameStart"):
    game: GameSummary


class GameFinish(_Record, tag="gameFinish"):
    game: GameSummary


class ChallengeMade(_Record, tag="challenge"):
    """Its `compat` is missing when a new stream repeats it, so the speed must decide."""

    challenge: ChallengeData


class ChallengeCanceled(_Record, tag="challengeCanceled"):
    challenge: ChallengeData


class ChallengeDeclined(_Record, tag="challengeDeclined"):
    challenge: ChallengeData


class Expiration(_Record):
    idle_millis: Number
    millis_to_move: Number


class GameState(_Record, tag="gameState"):
    moves: str
    wtime: Number  # Milliseconds.
    btime: Number
    status: str
    winner: str | None = None
    wdraw: bool | None = None
    bdraw: bool | None = None
    wtakeback: bool | None = None
    btakeback: bool | None = None
    expiration: Expiration | None = None

    @property
    def live(self) -> bool:
        return self.status in LIVE


class GameClock(_Record):
    initial: Number  # Milliseconds.
    increment: Number


class GameFull(_Record, tag="gameFull"):
    id: Key
    white: LichessUser
    black: LichessUser
    state: GameState
    variant: Keyed = field(default_factory=Keyed)
    speed: str = ""
    rated: bool = False
    initial_fen: str = "startpos"
    clock: GameClock | None = None
    days_per_turn: Number | None = None
    tournament_id: str | None = None


class Remark(_Record, tag="chatLine"):
    username: str
    text: str
    room: str = "player"


class EarlierRemark(_Record):
    user: str
    text: str


class OpponentGone(_Record, tag="opponentGone"):
    gone: bool
    claim_win_in_seconds: Number | None = None


class ExportedPlayer(_Record):
    user: LichessUser | None = None
    rating: Number | None = None
    ai_level: Number | None = None


class ExportedGame(_Record):
    id: Key
    created_at: Number
    status: str
    pgn: str = ""
    variant: str = "standard"
    speed: str = ""
    players: dict[str, ExportedPlayer] = {}  # By colour.
    last_fen: str = ""


AccountEvent = GameBegun | GameFinish | ChallengeMade | ChallengeCanceled | ChallengeDeclined
GameEvent = GameFull | GameState | Remark | OpponentGone


def read(body: bytes, kind: type[T]) -> T:
    message: T = _read(body, kind)
    return message


def account_event(line: bytes) -> AccountEvent | None:
    event: AccountEvent | None = _event(line, AccountEvent)
    return event


def game_event(line: bytes) -> GameEvent | None:
    event: GameEvent | None = _event(line, GameEvent)
    return event


class _Typed(Struct):
    type: str = ""


def _event(line: bytes, kinds: Any) -> Any:
    """None for a keep-alive, and for a type that we do not know."""
    try:
        return _read(line, kinds) if line else None
    except Unreadable:
        if read(line, _Typed).type in (kind.__struct_config__.tag for kind in kinds.__args__):
            raise
    return None


def _read(body: bytes, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(body)
    except (ValueError, RecursionError) as error:
        words = _("the server sent something that Knights cannot read: {error}")
        raise Unreadable(words.format(error=str(error)[:200])) from None


@functools.cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(kind)

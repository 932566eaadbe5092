"""What a Knights server tells a Knights client about the club, as records.

Each travels as a JSON array: its tag, then its fields. Add fields at the end only, with defaults.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from knights.tournament.tournament import Phase, System

LONGEST_ANNOUNCEMENT = 120

Short = Annotated[str, Meta(max_length=LONGEST_ANNOUNCEMENT)]
Count = Annotated[int, Meta(ge=-(10**9), le=10**9)]
NewsKey = tuple[str | int, ...]


class News(Struct, frozen=True, array_like=True, gc=False):
    """A record takes the place of the one that had its key."""

    identifying: ClassVar[int] = 1  # How many of its first fields are in the key.

    @property
    def key(self) -> NewsKey:
        fields = self.__struct_fields__[: self.identifying]
        return (str(self.__struct_config__.tag), *(getattr(self, name) for name in fields))


class Gone(News, frozen=True, tag="gone"):
    of: NewsKey


def subject_of(record: News) -> NewsKey:
    """The key of the record that it replaces or takes away."""
    return record.of if isinstance(record, Gone) else record.key


class ClubNews(News, frozen=True, tag="club"):
    """Comes first."""

    identifying: ClassVar[int] = 0
    director: Short = ""  # Who alone creates tournaments, and directs them all. Empty for nobody.


class MemberNews(News, frozen=True, tag="member"):
    handle: Short
    name: Short
    registered: bool = False


class GameNews(News, frozen=True, tag="game"):
    number: Count
    white: Short
    white_rating: Count | None
    black: Short
    black_rating: Count | None
    clock: Short  # In seconds.
    variant: Short
    rated: bool


class TournamentNews(News, frozen=True, tag="tournament"):
    name: Short
    director: Short
    system: System
    clock: Short  # In minutes.
    variant: Short
    rated: bool
    stage: Phase
    entered: Count
    round: Count
    rounds: Count
    held: bool
    paused: bool
    announcement: Short


class StandingNews(News, frozen=True, tag="standing"):
    identifying: ClassVar[int] = 2
    tournament: Short
    handle: Short
    name: Short
    place: Count
    points: float
    wins: Count
    draws: Count
    losses: Count
    tiebreak: float
    withdrawn: bool


class PairingNews(News, frozen=True, tag="pairing"):
    identifying: ClassVar[int] = 3
    tournament: Short
    round: Count
    white: Short
    black: Short | None  # None is a bye.
    score: Short | None
    board: Count  # Its place among all the tournament's pairings.


class OwnGameNews(News, frozen=True, tag="own"):
    """One of the reader's own tournament games, so that its library can follow a correction.

    It comes without a score just before the game, with each score that the game is given, and for
    the latest games at each login.
    """

    identifying: ClassVar[int] = 2
    tournament: Short
    round: Count
    white: Short
    black: Short
    score: Short | None
    event: Short = ""  # Tells the tournament from a namesake in another folder or season.


class BoardNews(News, frozen=True, tag="board"):
    identifying: ClassVar[int] = 2
    tournament: Short
    number: Count  # The game's.
    white: Short
    black: Short
    fen: Short


class ApplicantNews(News, frozen=True, tag="applicant"):
    """A latecomer who has asked to be let in."""

    identifying: ClassVar[int] = 2
    tournament: Short
    handle: Short


class MutedNews(News, frozen=True, tag="muted"):
    identifying: ClassVar[int] = 2
    tournament: Short
    handle: Short


class RatingNews(News, frozen=True, tag="rating"):
    """After a rated game, for its players and spectators."""

    handle: Short
    game: Count
    before: Count
    after: Count


AnyNews = (
    Gone | ClubNews | MemberNews | GameNews | TournamentNews | StandingNews | PairingNews
    | BoardNews | ApplicantNews | MutedNews | RatingNews | OwnGameNews
)  # fmt: skip

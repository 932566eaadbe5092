"""Reads the words with which a seek, a challenge or a room says what game is wanted."""

import re
from dataclasses import dataclass, replace

from chess import BLACK, WHITE, Color

from knights.game.timecontrol import MINUTES, UNTIMED, TimeControl
from knights.game.variant import STANDARD, VARIANTS, Variant, find_variant, variant_of
from knights.lobby.conditions import USUAL_CLOCK, Conditions
from knights.lobby.names import Refusal
from knights.lobby.player import ANY_RATING
from knights.pgn.positions import parse_position
from knights.text.errors import UsageError
from protocols.server.fics.commands.table import Misuse, echo, number
from protocols.server.fics.person import Person

LONGEST_CLOCK = 999
_COLORS = {"w": WHITE, "white": WHITE, "b": BLACK, "black": BLACK}
_OTHER_WORDS = frozenset({
    "u", "unrated", "r", "rated", "a", "auto", "m", "manual", "f", "formula", "either",
    "chess", "blitz", "standard", "lightning", "untimed",
})  # fmt: skip
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")


@dataclass
class GameRequest:
    conditions: Conditions
    color: Color | None
    manual: bool
    ratings: range
    remarks: list[str]

    def make_casual(self) -> None:
        if self.conditions.rated:
            self.conditions = replace(self.conditions, rated=False)
            self.remarks.append("Games with guests and programs are unrated.")


def clock_of(minutes: int, increment: int = 0) -> TimeControl:
    """As on FICS: `0 0` is no clock, and other games of no minutes start with ten seconds."""
    if max(minutes, increment) > LONGEST_CLOCK:
        raise Misuse(f"You cannot have more than {LONGEST_CLOCK} minutes or seconds.")
    if not minutes and not increment:
        return UNTIMED
    return TimeControl.of(minutes * MINUTES or 10.0, increment)


def variant_called(word: str) -> Variant:
    if variant := find_variant(word):
        return variant
    known = ", ".join(each.name for each in VARIANTS)
    raise Misuse(f"No such category here: {echo(word)}. There are {known}.")


def read_request(person: Person, text: str) -> GameRequest:
    """Whoever asks for a variant by name has a program that plays it."""
    text, _, fen = f" {text}".partition(" fen ")
    words = re.sub(r"wild +fr|(\d)\+(?=\d)", lambda it: f"{it[1] or 'fr'} ", text.lower()).split()
    times = [value for word in words if (value := number(word)) is not None]
    variant, ratings = STANDARD, ANY_RATING
    for word in words:
        if found := _RANGE.fullmatch(word):
            ratings = range(int(found[1]), int(found[2]) + 1)
        elif word not in _OTHER_WORDS and word not in _COLORS and number(word) is None:
            variant = variant_called(word)
    if len(times) > 4:
        raise Misuse("You cannot give more than your minutes and increment, and your opponent's.")
    clock = clock_of(*times[:2]) if times else UNTIMED if "untimed" in words else USUAL_CLOCK
    odds = clock_of(*times[2:]) if times[2:] else clock
    if odds.timed != clock.timed:
        raise Misuse("You cannot give a clock to only one of the players.")
    rated = "r" in words or "rated" in words
    conditions = Conditions(clock, variant, rated=rated, odds=None if odds == clock else odds)
    if fen:
        conditions = _from_position(conditions, fen)
    if rated and (conditions.odds or conditions.fen):
        raise Misuse("You cannot play a rated game with time odds, or from a chosen position.")
    person.variants |= {conditions.variant}
    color = next((_COLORS[word] for word in words if word in _COLORS), None)
    request = GameRequest(conditions, color, "m" in words or "manual" in words, ratings, [])
    if not person.registered:
        request.make_casual()
    return request


def _from_position(conditions: Conditions, fen: str) -> Conditions:
    try:
        board = parse_position(fen, conditions.variant)
    except UsageError:  # Its words would repeat the client's own.
        raise Refusal("You cannot play from that: it is not the FEN of a legal position.") from None
    if board.is_game_over():
        raise Refusal("You cannot play from that position: the game is over in it.")
    variant = variant_of(board)
    usual = not variant.shuffled and board.fen() == variant.board().fen()
    return replace(conditions, variant=variant, fen="" if usual else board.fen())

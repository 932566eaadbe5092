"""The breaches of protocol that cost no game."""

from dataclasses import dataclass
from enum import StrEnum

from knights.text.language import N_, _


class Misconduct(StrEnum):
    ILLEGAL_LINE = N_("{move} is illegal in its line {line}, from the position {fen}")
    LONG_MATE = N_("its line {line} is too long for mate in {mate}, from the position {fen}")
    FALSE_MATE = N_(
        "it announces mate in {mate}, but its line {line} does not mate, from the position {fen}"
    )
    OFF_THE_LINE = N_("it played {move}, but its last line was {line}, in the position {fen}")
    NO_SCORE = N_("it gave no score and depth, which adjudication needs, in the position {fen}")
    # Sound engines do these too, so only fastchess's command line asks for them.
    SHORT_MATE = N_("its line {line} is too short for mate in {mate}, from the position {fen}")
    PAST_REPETITION = N_("its line {line} goes on after a repetition, from the position {fen}")
    PAST_FIFTY_MOVES = N_("its line {line} goes on after fifty moves, from the position {fen}")
    RIVAL_MATES = N_("its mate score contradicts its opponent's, in the position {fen}")
    UNSCORED_OUTPUT = N_("none of its lines had a score, in the position {fen}")


USUAL_CHECKS = frozenset(
    (
        Misconduct.ILLEGAL_LINE,
        Misconduct.LONG_MATE,
        Misconduct.FALSE_MATE,
        Misconduct.OFF_THE_LINE,
        Misconduct.NO_SCORE,
    )
)


@dataclass(frozen=True, slots=True)
class Breach:
    entrant: int
    kind: Misconduct  # A match warns once for each engine and kind.
    fen: str
    move: str = ""
    line: str = ""
    mate: int | None = None
    info: str = ""  # The engine's own words.

    @property
    def text(self) -> str:
        return _(self.kind).format(move=self.move, line=self.line, mate=self.mate, fen=self.fen)

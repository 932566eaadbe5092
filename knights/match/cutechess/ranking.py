"""cutechess-cli's figures, and its table of them for three or more engines.

Scripts read these with `float`, so an undefined one is `nan` or `inf` here, as it is there.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from math import inf, isfinite, nan

from knights.match.fixture import EndKind
from knights.match.stats.elo import elo_of
from knights.match.stats.sample import moments
from knights.text.errors import UsageError

_Z95 = 1.957161932  # What its approximation of the inverse error function makes of 1.959964.

_USUAL = "Rank,Name,Elo,Error,Games"
_GROUPS = {
    "WLDStats": "W,L,D,Points,Score,wW,wL,wD,wScore,bW,bL,bD,bScore",
    "DrawStats": "DScore,DStale,DMater,DRepet,DMoves,DAdj,DAgree,OtherD",
    "Terminations": "Time,Illegal,Discon,Stall,WrClaim",
}
_FORMATS = {
    "minimal": "Rank,Name",
    "small": "Rank,Name,Games,Points",
    "short": "Rank,Name,Elo,Games",
    "concise": _USUAL,
    "default": f"{_USUAL},Score,DScore",
    "with-points": f"{_USUAL},Points,Score,DScore",
    "wide": f"{_USUAL},W,L,D,Points,Score,DScore",
    "wide2": f"{_USUAL},W,L,D,Points,Score,DScore,wScore,bScore",
    "per-color": f"{_USUAL},W,L,D,Points,wW,wL,wD,bW,bL,bD",
    "ordo": "Rank,Name,Elo,Points,Games,Score",
    "term": f"{_USUAL},Score,Terminations",
    "draws": f"{_USUAL},W,L,D,Points,Score,DrawStats",
}
_LOSSES = {
    "Time": EndKind.TIME_LOSS,
    "Illegal": EndKind.ILLEGAL_MOVE,
    "Discon": EndKind.CRASH,
    "Stall": EndKind.STALL,
    "WrClaim": EndKind.FALSE_CLAIM,
}
_DRAWS = {
    "DStale": [EndKind.STALEMATE],
    "DMater": [EndKind.INSUFFICIENT_MATERIAL],
    "DRepet": [EndKind.REPETITION],
    "DMoves": [EndKind.FIFTY_MOVES],
    "DAdj": [EndKind.ADJUDICATED_DRAW, EndKind.MOVE_LIMIT, EndKind.TABLEBASE],
    "DAgree": [EndKind.AGREEMENT],
    "OtherD": [],
}
_HEADINGS = {
    "Rank": "Rank", "Name": "Name", "Elo": "Elo", "Error": "+/-", "Games": "Games",
    "Points": "Points", "W": "Wins", "L": "Losses", "D": "Draws", "Score": "Score",
    "DScore": "Draw", "wW": "WWins", "wL": "WLoss.", "wD": "WDraws", "wScore": "White",
    "wDScore": "WDraw", "bW": "BWins", "bL": "BLoss.", "bD": "BDraws", "bScore": "Black",
    "bDScore": "BDraw", **{column: column for column in (*_LOSSES, *_DRAWS)},
}  # fmt: skip
_WIDTHS = {"Rank": ">4", "Name": "<25", "Points": ">8"}


@dataclass
class Record:
    """One engine's results. Counts are losses, draws and wins."""

    name: str
    white: list[int] = field(default_factory=lambda: [0, 0, 0])
    black: list[int] = field(default_factory=lambda: [0, 0, 0])
    kinds: Counter[tuple[int, EndKind]] = field(default_factory=Counter)  # With half points.
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def both(self) -> list[int]:
        return [first + second for first, second in zip(self.white, self.black, strict=True)]


def read_columns(written: str) -> list[str]:
    words = _FORMATS.get(written, written).replace(" ", "").split(",")
    columns = [column for word in words if word for column in _GROUPS.get(word, word).split(",")]
    if lacking := [column for column in columns if column not in _HEADINGS]:
        raise UsageError(f"Knights does not have -resultformat {lacking[0]}.")
    return columns


def share(counts: Sequence[int]) -> float:
    return _ratio(counts[2] + counts[1] / 2, sum(counts))


def draw_share(counts: Sequence[int]) -> float:
    return _ratio(counts[1], sum(counts))


def fixed(value: float, digits: int) -> str:
    """Qt rounds an exact half away from zero, where Python rounds it to even."""
    if not isfinite(value):
        return str(value)
    return f"{Decimal(value).quantize(Decimal(10) ** -digits, ROUND_HALF_UP):zf}"


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else nan


def elo_and_error(counts: Sequence[int]) -> tuple[float, float]:
    if not any(counts):
        return nan, nan
    mean, variance = moments(counts)
    margin = _Z95 * (variance / sum(counts)) ** 0.5
    return _elo(mean), (_elo(mean + margin) - _elo(mean - margin)) / 2


def _elo(score: float) -> float:
    elo = elo_of(score)
    return {0.0: -inf, 1.0: inf}.get(score, nan) if elo is None else elo


def ranking(records: list[Record], columns: list[str], seeds: int) -> str:
    """A gauntlet's `seeds` come first, and its ranks count from 0."""
    latest_first = records[seeds:][::-1]  # That is how it orders engines with equal scores.
    ranked = sorted(latest_first, key=lambda each: -share(each.both) if any(each.both) else 1)
    order = [*reversed(records[:seeds]), *ranked]
    rows = [_HEADINGS, *(_cells(each, rank) for rank, each in enumerate(order, 0 if seeds else 1))]
    return "".join(
        "".join(f"{row[column]:{_WIDTHS.get(column, '>7')}} " for column in columns) + "\n"
        for row in rows
    )


def _cells(record: Record, rank: int) -> dict[str, str]:
    both = record.both
    elo, error = elo_and_error(both)
    cells = {
        "Rank": str(rank),
        "Name": record.name,
        "Elo": fixed(elo, 0),
        "Error": fixed(error, 0),
        "Games": str(sum(both)),
        "Points": f"{both[2] + both[1] / 2:.1f}",
    }
    for side, counts in (("", both), ("w", record.white), ("b", record.black)):
        cells |= {side + letter: str(count) for letter, count in zip("LDW", counts, strict=True)}
        cells[f"{side}Score"] = f"{fixed(share(counts) * 100, 1)}%"
        cells[f"{side}DScore"] = f"{fixed(draw_share(counts) * 100, 1)}%"
    cells |= {column: str(record.kinds[0, kind]) for column, kind in _LOSSES.items()}
    for column, kinds in _DRAWS.items():
        cells[column] = str(sum(record.kinds[1, kind] for kind in kinds))
    return cells

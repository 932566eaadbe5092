"""What a UCI engine said while it searched, and the figures from it that a comment can carry."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from knights.game import Game, Ply

Search = Sequence[str]  # The engine's lines for one move, ending with `bestmove`.
Searches = Mapping[int, Search]  # By the ply's place in the game.
MoveRecord = dict[str, float | str]

# What `--comments` takes, with the label that fastchess gives each, in its order.
LABELS = {
    "timeleft": "tl", "latency": "latency", "nodes": "n", "seldepth": "sd", "nps": "nps",
    "hashfull": "hashfull", "tbhits": "tbhits", "pv": "pv",
}  # fmt: skip

_COUNT = re.compile(r"\b(seldepth|nodes|nps|hashfull|tbhits|time|multipv) (\d{1,20})\b")
_LINE = re.compile(r"\bpv((?: (?:[a-h][1-8][a-h][1-8][a-z]?|[A-Z]@[a-h][1-8])\b)*+)")
_SCORE = re.compile(r"\bscore (cp|mate) ([+-]?\d{1,10})\b")


@dataclass(frozen=True, slots=True)
class InfoLine:
    text: str
    counts: dict[str, int]
    moves: list[str]
    scored: bool
    mate: int | None
    bound: bool  # The score is no more than a bound, and the line may be out of date.

    @property
    def is_main(self) -> bool:
        return self.counts.get("multipv", 1) == 1


def info_lines(search: Search) -> list[InfoLine]:
    """Those with a score or a line."""
    infos = (_info_line(text) for text in search if text.startswith("info"))
    return [info for info in infos if info.scored or info.moves]


def final_info(search: Search) -> InfoLine | None:
    """The line that the move's score comes from: the last exact one, or else the last bound."""
    bound = None
    for text in reversed(search):
        if text.startswith("info") and (info := _info_line(text)).scored and info.is_main:
            if not info.bound:
                return info
            bound = bound or info
    return bound


def figures(ply: Ply, search: Search) -> dict[str, float | str]:
    """By the keys of `LABELS`; times are seconds. What the engine did not say is left out."""
    known: dict[str, float | str] = {}
    if ply.clock != float("inf"):
        known["timeleft"] = ply.clock
    if info := final_info(search):
        known |= {key: count for key, count in info.counts.items() if key in LABELS}
        known["pv"] = " ".join(info.moves)
        if "time" in info.counts:
            known["latency"] = ply.spent - info.counts["time"] / 1000
    elif ply.thought:
        known |= {"nodes": ply.thought.nodes, "pv": " ".join(ply.thought.variation.split())}
    if "nps" not in known and ply.thought and ply.thought.nodes and ply.spent:
        known["nps"] = round(ply.thought.nodes / ply.spent)
    return known


def move_records(game: Game, searches: Searches) -> tuple[MoveRecord, ...]:
    """Each move with all that is known of it, as JSON gives it."""
    records = []
    for index, ply in enumerate(game.plies):
        record: MoveRecord = {"san": ply.san, "uci": ply.uci, "book": ply.book}
        if thought := ply.thought:
            record |= {"score": thought.score} if thought.mate is None else {"mate": thought.mate}
            record["depth"] = thought.depth
        if not ply.book:
            for key, value in {
                "seconds": ply.spent,
                **figures(ply, searches.get(index, ())),
            }.items():
                record[key] = round(value, 4) if isinstance(value, float) else value
        records.append(record)
    return tuple(records)


def labelled(known: Mapping[str, float | str], wanted: Sequence[str]) -> list[str]:
    """As in `tl=1.234s`, `n=161` and `pv="e2e4 e7e5"`."""
    parts = []
    for key, label in LABELS.items():
        if key in wanted and key in known:
            value = known[key]
            if isinstance(value, str):
                parts.append(f'{label}="{value}"')
            else:
                timed = key in ("timeleft", "latency")
                parts.append(f"{label}={value:.3f}s" if timed else f"{label}={value}")
    return parts


def _info_line(text: str) -> InfoLine:
    fields = " ".join(text.split()).partition(" string ")[0]  # The rest is free text.
    line, score = _LINE.search(fields), _SCORE.search(fields)
    return InfoLine(
        text,
        {key: int(count) for key, count in _COUNT.findall(fields)},
        line[1].split() if line else [],
        scored=score is not None,
        mate=int(score[2]) if score and score[1] == "mate" else None,
        bound="bound" in fields,
    )

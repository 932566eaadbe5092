"""A game as fastchess writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from knights.game.result import Ending, Result
from knights.match.cutechess.endings import TERMINATIONS, reason_for
from knights.match.fixture import Ground
from knights.match.searches import LABELS, figures, labelled
from knights.match.write_pgn import MatchGame, score_and_depth
from knights.pgn.write import comment_text, move_number, with_tags

Notation = Literal["san", "lan", "uci"]

_WIDTH = 80
_TERMINATIONS = TERMINATIONS | {Ending.STALL: "abandoned"}
_UNSAID: dict[str, float | str] = {**dict.fromkeys(LABELS, 0), "pv": ""}


def fastchess_reason(result: Result | None, with_move: bool = False) -> str:
    """Its PGN names an illegal move, and its output does not."""
    if result and result.detail != Ground.TABLEBASE:
        named = with_move and result.ending is Ending.ILLEGAL_MOVE
        result = replace(result, detail=result.detail if named else "")
    return reason_for(result)


@dataclass(frozen=True)
class FastchessWriter:
    notation: Notation

    def __call__(self, whole: MatchGame) -> str:
        moves = self._moves(whole)
        first_ply = whole.game.board.ply() - len(moves)
        brief = whole.config.conventions.minimal_pgn
        reason = fastchess_reason(whole.result, with_move=True)
        units = [] if moves or brief else [comment_text(reason)]
        for index, move in enumerate(moves):
            ply = first_ply + index
            unit = f"{move_number(ply)} {move}" if ply % 2 == 0 or not index else move
            if not brief:
                parts = [*_comment(whole, index), *([reason] if index == len(moves) - 1 else ())]
                unit += f" {comment_text(', '.join(parts))}"
            units.append(unit)
        return with_tags(_tags(whole), _wrapped([*units, whole.result.score]), sort=False)

    def _moves(self, whole: MatchGame) -> list[str]:
        plies = whole.game.plies
        if self.notation != "lan":
            return [ply.san if self.notation == "san" else ply.uci for ply in plies]
        board, moves = whole.game.terms.board(), []
        for ply in plies:
            moves.append(ply.san if ply.san[0] == "O" else board.lan(ply.move).replace("-", ""))
            board.push(ply.move)
        return moves


def _comment(whole: MatchGame, index: int) -> Iterator[str]:
    ply, config = whole.game.plies[index], whole.config
    if ply.book:
        yield "book"
        return
    score = score_and_depth(ply.thought.score, ply.thought.depth) if ply.thought else "/0"
    yield f"{score} {ply.spent:.3f}s"
    search = whole.output.searches.get(index, ())
    if config.comments:
        known = _UNSAID | {"latency": ply.spent} | figures(ply, search)
        yield from labelled(known, config.comments)
    for pattern in config.conventions.copied_lines:
        if line := next((line for line in reversed(search) if re.search(pattern, line)), None):
            yield f'line="{line}"'


def _tags(whole: MatchGame) -> dict[str, str]:
    start = whole.start_tags()
    if whole.config.variant.shuffled:
        start["FEN"] = whole.game.terms.board().shredder_fen()
    start = {name: start[name] for name in ("SetUp", "FEN", "Variant") if name in start}
    if whole.config.conventions.minimal_pgn:
        return whole.roster() | start
    engines: dict[str, str] = {}
    output, times = whole.output, whole.time_tags()
    for side, name, author in zip(("White", "Black"), output.names, output.authors, strict=True):
        engines |= {f"Engine{side}Name": name, f"Engine{side}Author": author}
    details = {
        "GameDuration": times.pop("GameDuration"),
        "GameStartTime": _moment(whole.began),
        "GameEndTime": _moment(whole.began + whole.seconds),
        "PlyCount": str(len(whole.game.plies)),
        "Termination": _TERMINATIONS.get(whole.result.ending, "normal"),
    }
    tags = whole.roster() | engines | start | details | times
    return {name: value for name, value in tags.items() if value}


def _moment(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp).astimezone():%Y-%m-%dT%H:%M:%S %z}"


def _wrapped(units: list[str]) -> str:
    """A move is never parted from its comment."""
    lines = units[:1]
    for unit in units[1:]:
        if len(lines[-1]) + len(unit) < _WIDTH:
            lines[-1] += f" {unit}"
        else:
            lines.append(unit)
    return "\n".join(lines)

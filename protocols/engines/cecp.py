"""The words of the XBoard protocol (CECP): features, options, thinking and positions."""

import re

import chess

from knights.game.thought import MATE, MATE_RANGE, Thought, mate_score
from protocols.engines.options import Option, whole_number

FEATURE = re.compile(r'(?<!\w)(\w+)=(?:"([^"]*)"|(\S*))')
# Depth, score, time, nodes. Fairy-Stockfish adds more numbers and a tab before the variation.
THINKING = re.compile(
    r"\s*(\d{1,4})[.&+-]?\s+([+-]?\d{1,10})\s+\d+\s+(\d{1,20})(?:[ \d]*\t|\s+|$)(.*)", re.ASCII
)
_CLAIM = re.compile(r"(1-0|0-1|1/2-1/2)(?:\s|\{|$)")
# Protocol 1's ways to move and to end a game.
NUMBERED_MOVE = re.compile(r"\d+\.?\s*\.\.\.\s*(\S+)")
_RESULT_IN_WORDS = re.compile(r"(white|black) (resigns|mates)\b", re.IGNORECASE)
RESIGNATION = re.compile(r"(resign|computer resigns)(\s|$)", re.IGNORECASE)
REJECTION = re.compile(r"illegal|invalid|error|unknown|unrecogni|no such", re.IGNORECASE)

_OPTION = re.compile(
    r"(.+?) -(button|save|reset|check|string|spin|combo|slider|file|path)(?: (.*))?"
)
# The standard is 100000 + moves. Older engines count plies down from a round number of their own:
# GNU Chess from 10000, Sjaak II from 16000, Sjeng from a million. cutechess reads them alike.
_STANDARD_MATE = 100_000
_LEAST_MATE = 9900


def read_option(text: str) -> Option | None:
    found = _OPTION.fullmatch(text)
    if not found:
        return None
    name, kind, rest = found[1], found[2], (found[3] or "").strip()
    if kind in ("spin", "slider"):
        numbers = [number for word in rest.split() if (number := whole_number(word)) is not None]
        if len(numbers) < 3:
            return None
        return Option(name, "spin", str(numbers[0]), numbers[1], numbers[2])
    if kind == "combo":
        choices = [choice.strip() for choice in rest.split("///")]
        default = next((choice for choice in choices if choice.startswith("*")), choices[0])
        plain = tuple(choice.lstrip("*") for choice in choices)
        return Option(name, "combo", default.lstrip("*"), choices=plain)
    if kind == "check":
        return Option(name, "check", "true" if rest == "1" else "false")
    return Option(name, "button" if kind in ("button", "save", "reset") else "string", rest)


def read_claim(line: str) -> str | None:
    """The result that the line announces, as in PGN."""
    if found := _CLAIM.match(line):
        return found[1]
    if found := _RESULT_IN_WORDS.match(line):
        return "1-0" if (found[1].lower() == "white") == (found[2].lower() == "mates") else "0-1"
    return None


def read_thought(found: re.Match[str]) -> Thought:
    depth, text, nodes, variation = found.groups()
    score = int(text)
    if not -9000 < score < 9000:
        score = _large_score(score)
    return Thought(score, int(depth), int(nodes), variation)


def _large_score(score: int) -> int:
    size, sign = abs(score), 1 if score > 0 else -1
    plies = 1000 - size % 1000
    if size > _LEAST_MATE and plies < 100:
        return mate_score(sign * ((plies + 1) // 2))
    if 0 < size - _STANDARD_MATE < 100:
        return mate_score(sign * (size - _STANDARD_MATE))
    return sign * min(size, MATE - MATE_RANGE)


def set_board(board: chess.Board) -> list[str]:
    """Engines count a period's moves from the FEN's move number, so it starts at 1."""
    return [f"setboard {board.epd()} {board.halfmove_clock} 1"]

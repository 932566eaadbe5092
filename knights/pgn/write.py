"""Lays out PGN from ready SAN strings. It knows no rules, so it is fast enough for matches."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from knights.text.printable import printable

ROSTER = {
    "Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?",
    "White": "?", "Black": "?", "Result": "*",
}  # fmt: skip

# Up to 79 columns, or one longer word. A line never starts with `%`, which would hide it, or with
# a bracket that could pass for a tag; a command such as `[%clk 0:01:00]` may start one.
_BREAK = r"(?: (?!%|\[(?!%))|\Z)"
_LINE = re.compile(rf"(.{{1,79}}|.+?){_BREAK}")
_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9_+#=:-]")


def game_text(
    tags: Mapping[str, str],
    sans: Iterable[str],
    comments: Sequence[str] = (),
    *,
    first_ply: int = 0,
) -> str:
    """One game, ending in a blank line.

    `comments[i]`, unless empty, follows move i; one more than there are moves closes the game.
    `first_ply` is `board.ply()` of the starting position. The result is the Result tag's.
    """
    notes = [comment and comment_text(comment) for comment in comments]
    moves = list(sans)
    words = [line_text(moves, notes, first_ply), *notes[len(moves) :], tags.get("Result", "*")]
    return with_tags(tags, wrap(filter(None, words)))


def line_text(
    sans: Sequence[str], notes: Sequence[str], first_ply: int, *, line_per_move: bool = False
) -> str:
    """Numbered moves: all movetext is written here.

    `notes[i]`, unless empty, follows move i as it is: NAGs, comments in braces, variations.
    `line_per_move` is the layout of matches, where Black's move needs no number after a comment.
    """
    # Whole slices at a time, as every ply of a match passes through here.
    moves = [f"{san} {note}" if note else san for san, note in zip(sans, notes, strict=False)]
    moves += sans[len(moves) :]
    white = first_ply % 2  # The index of White's first move.
    if not line_per_move:
        for index in range(white + 1, min(len(moves), len(notes) + 1), 2):
            if notes[index - 1].endswith(("}", ")")):
                moves[index] = f"{move_number(first_ply + index)} {moves[index]}"
    lines = [f"{move_number(first_ply)} {moves[0]}"] if white and moves else []
    pairs = zip_longest(moves[white::2], moves[white + 1 :: 2], fillvalue="")
    lines += [f"{n}. {one} {other}" for n, (one, other) in enumerate(pairs, (first_ply + 3) // 2)]
    return ("\n" if line_per_move else " ").join(lines).rstrip()


def with_tags(tags: Mapping[str, str], movetext: str, *, sort: bool = True) -> str:
    """The seven standard tags, then the others by name or as given, then the movetext."""
    ordered = ROSTER | dict(sorted(tags.items()) if sort else tags)
    lines = [_tag_line(name, value) for name, value in ordered.items()]
    return f"{''.join(lines)}\n{movetext}\n\n"


def move_number(ply: int) -> str:
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"


def comment_text(comment: str) -> str:
    """In braces. PGN has no way to escape a brace, so those inside become round brackets."""
    return "{" + _one_line(comment).replace("{", "(").replace("}", ")") + "}"


def wrap(words: Iterable[str]) -> str:
    return "\n".join(_LINE.findall(" ".join(words)))


@lru_cache(maxsize=2048)  # Neighbouring games share most of theirs.
def _tag_line(name: str, value: str) -> str:
    if not (name.isalnum() and name.isascii()):
        name = _NOT_IN_NAME.sub("_", name)
    escaped = _one_line(value).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]\n'


def _one_line(text: str) -> str:
    return text if text.isprintable() else printable(text)

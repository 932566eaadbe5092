"""Cuts PGN into games, giving tags and raw movetext without replaying a move."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from knights.files.textfile import TextFile, tidy
from knights.pgn.write import ROSTER
from knights.text.errors import KnightsError

MAX_GAME_CHARACTERS = 1_000_000
MAX_VARIATION_DEPTH = 100
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")

# How far past a game's end we may have to look to know that it is the end.
_LOOKAHEAD = 2**16

_NAME = r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*+"
_TAG_START = rf"""\[[ \t]*+{_NAME}[ \t]*+["“„]"""
# A comment whose brace is never closed stops at the next game's tags, so that it hides no game.
COMMENT = rf"\{{[^{{}}]{{0,{_LOOKAHEAD}}}+\}}|\{{(?:[^}}\n]++|\n(?![ \t]*+{_TAG_START}))*+\}}?"
ASIDE = r";[^\n]*+|(?<![^\n])%[^\n]*+"
DASH = "[-‐‑–—−]"
RESULT = rf"1 ?{DASH} ?0|0 ?{DASH} ?1|(?:1/2|½|0\.5) ?{DASH} ?(?:1/2|½|0\.5)|\*"

# A result is found by its dash, which lets the scan run over digits without stopping.
_RESULT_END = rf"""
    \* | (?:(?<=1)|(?<=\s1\ )) {DASH}\ ?0(?!{DASH}) | (?:(?<=0)|(?<=\s0\ )) {DASH}\ ?1(?![\d.])
    | (?:(?<=1/2|0\.5)|(?<=1/2\ |0\.5\ )|(?<=½)|(?<=½\ )) {DASH}\ ?(?:1/2|½|0\.5)
"""
_MOVETEXT = re.compile(
    rf"""(?: [^{{;%*\[\-‐‑–—−]++ | {COMMENT} | {ASIDE} | (?!{_RESULT_END}|{_TAG_START}). )*+
    (?P<result>{_RESULT_END})?""",
    re.VERBOSE,
)
_CLOSING_COMMENTS = re.compile(
    rf"(?:\s*+(?:{COMMENT}))++(?=\s*+(?:\[|\Z))|(?:[ \t]*+(?:{COMMENT}|{ASIDE}))*+"
)
_GAP = re.compile(rf"(?:[\s\x1a]++|{ASIDE})*+")
_PLAIN_TAGS = re.compile(rf'(?:\[{_NAME} "[^"\\\n]*+"\]\n)++(?=\n*+[\w{{*])')
_PLAIN_TAG = re.compile(rf'\[({_NAME}) "([^"]*+)"')
_TAG = re.compile(
    rf"""\[\s*+ (?P<name>{_NAME}) \s*+
    (?: "(?P<escaped>(?:[^"\\\n]|\\.)*+)" | ["“„](?P<loose>.{{0,1000}}?)["”“] ) \s*+\]""",
    re.VERBOSE,
)
_BROKEN_TAG = re.compile(r"\[(?!%).*")
_ESCAPE = re.compile(r'\\(["\\])')
_NOT_MOVES = re.compile(f"{COMMENT}|{ASIDE}")
_FINAL_RESULT = re.compile(rf"(?:{RESULT})\Z")
_MOVE_LIKE = re.compile(
    r"\A\s*+(?:1\s++)?\S{0,4}[a-h][1-8]\b|(?<!\d)\d++ *+\.++\s*+\S{0,4}[a-h][1-8]"
)
_LANDMARKS = re.compile(
    rf"""{COMMENT} | {ASIDE} | [()] | (?P<first>\n[ \t]*+1\.(?!\s*+[.…]))
    | (?P<end>{_RESULT_END}|{_TAG_START})""",
    re.VERBOSE,
)
_KNOWN_NAMES = {name.lower(): name for name in (*ROSTER, "FEN", "SetUp", "Variant")}


class PgnError(KnightsError):
    """One game cannot be read. The games around it are not affected."""

    def __init__(self, game: "RawGame", line: int, cause: str) -> None:
        source = f"{game.source}, " if game.source else ""
        super().__init__(f"{source}game {game.number}, line {line}: {cause}")


@dataclass(slots=True)
class RawGame:
    """A game as it stands in its file. Numbers and lines count from 1."""

    tags: dict[str, str]
    movetext: str
    source: str = ""
    number: int = 1
    line: int = 1
    movetext_line: int = 1
    marker: str = ""
    """The result that ends the movetext, as one of RESULTS, or empty if there is none."""
    fault: tuple[int, str] | None = None
    """The line and cause, if the tags are broken or contradict the movetext."""

    @property
    def result(self) -> str:
        """One of RESULTS: from the tag, or from the movetext where the tag does not say."""
        tagged = standard_result(self.tags.get("Result", ""))
        return (self.marker or "*") if tagged == "*" else tagged

    def check(self) -> None:
        """Raises PgnError for what is known to be wrong without replaying the moves."""
        if self.fault:
            raise PgnError(self, *self.fault)


def standard_result(text: str) -> str:
    """The standard spelling of a result such as `½-½`; `*` for anything that is not one."""
    if text in RESULTS:
        return text
    text = text.strip()
    if text == "1/2":
        return "1/2-1/2"
    if text == "*" or not re.fullmatch(RESULT, text):
        return "*"
    return {"0": "1-0", "1": "0-1"}.get(text[-1], "1/2-1/2")


def read_games(path: Path, encoding: str | None = None) -> Iterator[RawGame]:
    """The games of a file or archive of any size, in bounded memory."""
    with path.open("rb") as file:
        for name, blocks in TextFile(file, str(path), encoding).parts():
            yield from split_blocks(blocks, name)


def split_games(text: str, source: str = "") -> Iterator[RawGame]:
    """The games of a text, such as the clipboard's."""
    return split_blocks([tidy(text)], source)


def split_blocks(blocks: Iterable[str], source: str = "") -> Iterator[RawGame]:
    text, start, line, number = "", 0, 1, 1
    for block in chain(blocks, [None]):
        # One character is kept, because `%` is special only at the start of a line.
        kept = min(start, 1)
        text, start = text[start - kept :] + (block or ""), kept
        known = len(text) if block is None else len(text) - _LOOKAHEAD
        while start < known:
            game = RawGame({}, "", source, number)
            end = _read_game(game, text, start, line)
            if end - start > MAX_GAME_CHARACTERS:
                cause = f"the game is longer than the limit of {MAX_GAME_CHARACTERS:,} characters"
                raise PgnError(game, game.line, cause)
            if end > known:
                break
            line += text.count("\n", start, end)
            start = end
            # Titles and mail headers between games are not games.
            if game.tags or game.fault or _has_moves(game.movetext):
                number += 1
                yield game


def _read_game(game: RawGame, text: str, start: int, line: int) -> int:
    """Fills in the game that begins at `start`, which is on `line`, and returns where it ends."""
    first = _past(_GAP, text, start)
    game.line = line + text.count("\n", start, first)
    moves = _read_tags(game, text, first)
    game.movetext_line = game.line + text.count("\n", first, moves)
    end = _read_movetext(game, text, moves)
    game.movetext = text[moves:end].rstrip()
    if game.marker not in ("", "*", game.result) and not game.fault:
        cause = f"the Result tag says {game.result}, but the moves end in {game.marker}"
        game.fault = (game.movetext_line + game.movetext.count("\n"), cause)
    return end


def _read_tags(game: RawGame, text: str, start: int) -> int:
    if plain := _PLAIN_TAGS.match(text, start):
        pairs = _PLAIN_TAG.findall(plain[0])
        tags = dict(pairs)
        if len(tags) == len(pairs) and "White" in tags and "Fen" not in tags:
            game.tags = tags
            return _past(_GAP, text, plain.end())
    position = start
    after_blank_line = False
    while tag := _TAG.match(text, position) or _BROKEN_TAG.match(text, position):
        if tag.re is _TAG:
            name = _KNOWN_NAMES.get(tag["name"].lower(), tag["name"])
            if name in game.tags and (after_blank_line or name == "Event"):
                break  # The game had no movetext, and this is the next one.
            value = tag["loose"] if tag["escaped"] is None else _ESCAPE.sub(r"\1", tag["escaped"])
            game.tags[name] = value
        elif not game.fault:
            line = game.line + text.count("\n", start, position)
            game.fault = (line, f'the tag {tag[0][:60]} is not of the form [Name "value"]')
        position = _past(_GAP, text, tag.end())
        after_blank_line = text.count("\n", tag.end(), position) > 1
    return position


def _read_movetext(game: RawGame, text: str, start: int) -> int:
    if not game.tags and (restart := _numbers_restart(text, start)):
        return restart
    end, open_variations = start, 0
    while True:
        stretch = _MOVETEXT.match(text, end)
        assert stretch
        if text.find("(", end, stretch.end()) >= 0 or open_variations:
            moves = _NOT_MOVES.sub("", stretch[0])
            open_variations += moves.count("(") - moves.count(")")
        end = stretch.end()
        if not stretch["result"] or open_variations <= 0:
            break
    if not stretch["result"]:
        return end
    result = _FINAL_RESULT.search(text, max(start, end - 9), end)
    game.marker = standard_result(result[0]) if result else ""
    return _past(_CLOSING_COMMENTS, text, end)


def _numbers_restart(text: str, start: int) -> int | None:
    """Where the next game begins, in a list of games that have neither tags nor results."""
    depth = 0
    for token in _LANDMARKS.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token["end"] or depth > MAX_VARIATION_DEPTH:
            break
        if token["first"] and depth == 0:
            if _has_moves(text[start : token.start()]):
                return token.start()
            start = token.start()
    return None


def _has_moves(text: str) -> bool:
    return _MOVE_LIKE.search(_NOT_MOVES.sub(" ", text)) is not None


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position

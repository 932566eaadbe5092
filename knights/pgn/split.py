"""Cuts PGN into games, giving tags and raw movetext without replaying a move."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import count
from operator import attrgetter
from pathlib import Path

from knights.files.textfile import TextFile, tidy
from knights.pgn.results import DASH, is_result, says_more, standard_result
from knights.pgn.write import ROSTER
from knights.text.errors import KnightsError
from knights.text.language import _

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
_DASH_OF_RESULT = re.compile(r"-(?<=[\d ]-)")
_CLOSING_COMMENTS = re.compile(
    rf"""(?:\s*+(?:{COMMENT}|;.*+))++(?=\s*+\Z) | (?:\s*+(?:{COMMENT}))++(?=\s*+\[)
    | (?:[ \t]*+(?:{COMMENT}|{ASIDE}))*+""",
    re.VERBOSE,
)
_FORUM_MARK = re.compile(r'\[/?(?i:pgn)\d?(?:[ =][^]"\n]*+)?\]')
_GAP = re.compile(rf"(?:[\s\x1a]++|{ASIDE}|{_FORUM_MARK.pattern})*+")
_COMMENTS_AMONG_TAGS = re.compile(rf"(?:(?:{COMMENT})\s*+)++(?=\[(?P<next>{_NAME}) )")
_PLAIN_TAGS = re.compile(rf'(?:\[{_NAME} "[^"\\\n]*+"\]\n)++(?=\n*+[\w{{*])')
_PLAIN_TAG = re.compile(rf'\[({_NAME}) "([^"]*+)"')
_TAG = re.compile(
    rf"""\[\s*+ (?P<name>{_NAME}) \s*+
    (?: "(?P<escaped>(?:[^"\\\n]|\\.)*+)" | ["“„](?P<loose>.{{0,1000}}?)["”“] ) \s*+\]""",
    re.VERBOSE,
)
_BROKEN_TAG = re.compile(
    rf"""\[(?!%) (?: \s*+ (?P<name>{_NAME}) [ \t]*+ (?P<quote>["“„'])? )?
    (?P<value> [^][\"]{{1,200}}+" (?=\]) | [^]\n]*+ ) \]?""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\])')
_NOT_MOVES = re.compile(f"{COMMENT}|{ASIDE}")
_FINAL_RESULT = re.compile(rf"(?:{RESULT})\Z")
_MOVE_LIKE = re.compile(
    r"\A\s*+(?:1\s++)?\S{0,4}[a-h][1-8]\b|(?<!\d)\d++ *+\.++\s*+(?:\S{0,4}[a-h][1-8]|P-[KQ])"
)
# The last word, unless a move number makes it a move. Comments have been blanked out.
_LAST_WORD = re.compile(r"(?<![^\s])(?<!\.\s)(\S++)\s*+\Z")
_LANDMARKS = re.compile(
    rf"""{COMMENT} | {ASIDE} | [()] | (?P<first>\n[ \t]*+1\.(?!\s*+[.…]))
    | (?P<end>{_RESULT_END}|{_TAG_START})""",
    re.VERBOSE,
)
_KNOWN_NAMES = {name.lower(): name for name in (*ROSTER, "FEN", "SetUp", "Variant")}


class PgnError(KnightsError):
    """One game cannot be read as it stands. The games around it are not affected."""

    def __init__(self, game: "RawGame", line: int, cause: str) -> None:
        if game.source:
            message = _("{source}, game {number}, line {line}: {cause}")
        else:
            message = _("game {number}, line {line}: {cause}")
        super().__init__(
            message.format(source=game.source, number=game.number, line=line, cause=cause)
        )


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
    faults: tuple[tuple[int, str], ...] = ()
    """The line and cause of each tag that is broken or contradicts the movetext."""
    preface: tuple[str, ...] = ()
    """The comments that stand before the movetext."""
    added_tags: tuple[str, ...] = ()
    """The names of tags that hold what PGN has no place for, such as a tag's second value."""

    def __reduce__(self) -> tuple[type["RawGame"], tuple[object, ...]]:
        return RawGame, _FIELDS(self)  # Quicker than the default, on the way to a worker.

    @property
    def result(self) -> str:
        """One of RESULTS: from the tag, or from the movetext where the tag does not say."""
        tagged = standard_result(self.tags.get("Result", ""))
        return (self.marker or "*") if tagged == "*" else tagged

    def check(self) -> None:
        """Raises PgnError for what is known to be wrong without replaying the moves."""
        if self.faults:
            raise PgnError(self, *self.faults[0])

    def add_tag(self, name: str, value: str) -> None:
        """Under a numbered name, if this one is taken."""
        if name in self.tags:
            numbered = (f"{name}{number}" for number in count(2 + len(self.added_tags)))
            name = next(free for free in numbered if free not in self.tags)
        self.tags[name] = value
        self.added_tags += (name,)


_FIELDS = attrgetter(*(field.name for field in fields(RawGame)))


def read_games(path: Path, encoding: str | None = None) -> Iterator[RawGame]:
    """The games of a file or archive of any size, in bounded memory."""
    with path.open("rb") as file:
        for name, blocks in TextFile(file, str(path), encoding).parts():
            yield from split_blocks(blocks, name)


def split_games(text: str, source: str = "") -> Iterator[RawGame]:
    """The games of a text, such as the clipboard's."""
    return split_blocks([tidy(text)], source)


def split_blocks(blocks: Iterable[str], source: str = "") -> Iterator[RawGame]:
    """An error from `blocks` is raised after the whole games that precede it."""
    text, start, line, number = "", 0, 1, 1
    waiting: tuple[str, ...] = ()  # Comments for the game that follows.
    unread, damage = iter(blocks), None
    block: str | None = ""
    while block is not None:
        try:
            block = next(unread, None)
        except KnightsError as error:
            block, damage = None, error
        # One character is kept, because `%` is special only at the start of a line.
        kept = min(start, 1)
        text, start = text[start - kept :] + (block or ""), kept
        known = len(text) if block is None else len(text) - _LOOKAHEAD
        while start < known:
            game = RawGame({}, "", source, number, preface=waiting)
            end = _read_game(game, text, start, line)
            if end - start > MAX_GAME_CHARACTERS:
                cause = _("the game is longer than the limit of {limit:,} characters")
                raise PgnError(game, game.line, cause.format(limit=MAX_GAME_CHARACTERS))
            if end > known or (damage and end == known and not game.marker):
                break
            line += text.count("\n", start, end)
            start = end
            if game.tags or game.faults or _has_moves(game.movetext):
                number, waiting = number + 1, ()
                yield game
            else:  # Titles and mail headers between games are not games.
                waiting = game.preface + _comments(game.movetext)
    if damage:
        raise damage


def _read_game(game: RawGame, text: str, start: int, line: int) -> int:
    """Fills in the game that begins at `start`, which is on `line`, and returns where it ends."""
    first = _past_gap(game, text, start)
    game.line = line + text.count("\n", start, first)
    moves = _read_tags(game, text, first)
    game.movetext_line = game.line + text.count("\n", first, moves)
    end = _read_movetext(game, text, moves)
    game.movetext = text[moves:end].rstrip()
    if not game.marker or game.marker != game.tags.get("Result"):
        _settle_result(game)
    return end


def _settle_result(game: RawGame) -> None:
    written = game.tags.get("Result", "")
    if not game.marker:
        game.movetext = _FORUM_MARK.sub("", game.movetext).rstrip()
        marker = _take_unusual_marker(game, written)
        written = written if says_more(written) else marker
    if says_more(written):
        game.add_tag("OriginalResult", written)
    if game.marker not in ("", "*", game.result):
        cause = _("the Result tag says {tag}, but the moves end in {marker}")
        line = game.movetext_line + game.movetext.count("\n")
        game.faults += ((line, cause.format(tag=game.result, marker=game.marker)),)
        game.add_tag("ResultAfterMoves", game.marker)


def _take_unusual_marker(game: RawGame, tagged: str) -> str:
    """Respells a result such as `1:0` or `+--` that ends the movetext, and returns it as it was."""
    bare = _NOT_MOVES.sub(lambda comment: " " * len(comment[0]), game.movetext)
    last = _LAST_WORD.search(bare)
    if not last or not (is_result(last[1]) or (last[1] == tagged and tagged != "?")):
        return ""
    # After moves these are castling and judgements, unless the tag says the same.
    two_meanings = re.fullmatch(rf"0{DASH}0|\+/?{DASH}|{DASH}/?\+", last[1])
    if two_meanings and last[1] != tagged.strip() and bare[: last.start()].strip():
        return ""
    game.marker = standard_result(last[1])
    game.movetext = game.movetext[: last.start()] + game.marker + game.movetext[last.end(1) :]
    return last[1]


def _read_tags(game: RawGame, text: str, start: int) -> int:
    if plain := _PLAIN_TAGS.match(text, start):
        pairs = _PLAIN_TAG.findall(plain[0])
        tags = dict(pairs)
        if len(tags) == len(pairs) and "White" in tags and "Fen" not in tags:
            moves = _past(_GAP, text, plain.end())
            if text[moves] != "{" or not _COMMENTS_AMONG_TAGS.match(text, moves):
                game.tags = tags
                return moves
    position, line = start, game.line
    after_blank_line = False
    replaced: list[tuple[str, str]] = []
    while tag := _TAG.match(text, position) or _BROKEN_TAG.match(text, position):
        name, value = _name_and_value(tag)
        if name in game.tags and (after_blank_line or name == "Event"):
            break  # The game had no movetext, and this is the next one.
        if tag.re is _BROKEN_TAG:
            cause = _('the tag {tag} is not of the form [Name "value"]')
            game.faults += ((line, cause.format(tag=tag[0][:60])),)
        if game.tags.get(name, value) != value:
            replaced.append((name, game.tags[name]))
            if name in ("Result", "FEN") and game.tags[name] not in ("*", "?", ""):
                cause = _("there are two different {name} tags")
                game.faults += ((line, cause.format(name=name)),)
        if name:
            game.tags[name] = value
        else:
            game.preface += (tag[0],)
        end = _past_gap(game, text, tag.end())
        after_blank_line = text.count("\n", tag.end(), end) > 1
        among = _COMMENTS_AMONG_TAGS.match(text, end)
        if among and among["next"] not in game.tags and not after_blank_line:
            game.preface += _comments(among[0])
            end = among.end()
        position, line = end, line + text.count("\n", position, end)
    for name, value in replaced:
        game.add_tag(name, value)
    return position


def _name_and_value(tag: re.Match[str]) -> tuple[str, str]:
    """The name is empty for something in brackets that cannot be taken for a tag."""
    name = tag["name"] or ""
    known = _KNOWN_NAMES.get(name.lower(), "")
    if tag.re is _BROKEN_TAG:
        value = " ".join(tag["value"].split()).rstrip("\"”“'")
        return (known or name) if tag["quote"] else known, value
    value = tag["loose"] if tag["escaped"] is None else _ESCAPE.sub(r"\1", tag["escaped"])
    return known or name, value


def _read_movetext(game: RawGame, text: str, start: int) -> int:
    if not game.tags and (restart := _numbers_restart(text, start)):
        return restart
    if end := _plain_end(game, text, start):
        return end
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


def _plain_end(game: RawGame, text: str, start: int) -> int | None:
    """The usual case, found without the patterns: the only result stands before a blank line."""
    # The next game's first quotation mark is found far sooner than the blank line itself.
    end = text.rfind("\n\n", start, max(text.find('"', start, start + _LOOKAHEAD), 0))
    while end > start and text[end - 1] == "\n":
        end -= 1
    result = game.tags.get("Result", "")
    if (
        end < 0
        or result not in RESULTS
        or not text.endswith((f" {result}", f"\n{result}"), start, end)
    ):
        return None
    moves = text[start : end - len(result)]
    if (
        not moves.isascii()
        or any(sign in moves for sign in "*;(")
        or ("%" in moves and "\n%" in moves)  # One character is found far sooner than two.
        or moves.rfind("{") > moves.rfind("}")
        or _DASH_OF_RESULT.search(moves)
    ):
        return None
    game.marker = result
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


def _past_gap(game: RawGame, text: str, start: int) -> int:
    end = _past(_GAP, text, start)
    if text.find(";", start, end) >= 0:
        game.preface += _comments(text[start:end])
    return end


def _comments(text: str) -> tuple[str, ...]:
    found = _NOT_MOVES.findall(text)
    return tuple(each[1:].removesuffix("}") for each in found if not each.startswith("%"))


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position

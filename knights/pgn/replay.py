"""Replays movetext. What is not understood is an error or a notice, and is never skipped."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import chess

from knights.game.variant import STANDARD, find_variant, variant_of
from knights.pgn.move_input import ENGLISH, GERMAN, MoveProblem, find_move, standard_spelling
from knights.pgn.positions import parse_position
from knights.pgn.split import (
    ASIDE,
    COMMENT,
    MAX_GAME_CHARACTERS,
    MAX_VARIATION_DEPTH,
    RESULT,
    PgnError,
    RawGame,
)
from knights.pgn.variations import without_variations
from knights.pgn.write import move_number
from knights.text.errors import KnightsError
from knights.text.language import _

MAX_NOTICES = 10  # For one game.
MAX_PROBLEMS = 1000  # After these, the rest of the game is a comment.
MAX_PLIES = 20_000  # The rules allow no game longer than 17,697.

GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "⩲": 14, "+=": 14, "+/=": 14, "⩱": 15, "=+": 15, "=/+": 15, "±": 16, "+/-": 16, "∓": 17,
    "-/+": 17, "+-": 18, "+−": 18, "-+": 19, "−+": 19, "N": 146, "TN": 146,
}  # fmt: skip

_MOST_SHAPES = 4096
_NO_VARIANT = ("", "?", "odds")
_GLYPH = "|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True)))
_SAN = r"[NBRQK]?[a-h]?[1-8]?x?[a-h][1-8](?:=[NBRQK])?|O-O(?:-O)?|[NBRQ]?@[a-h][1-8]"
_WORD_END = r"(?![^\s{}();$!?,*\x1a])"
_TOKEN = re.compile(
    rf"""[\s,\x1a]*+ (?:
      (?:(?P<number>\d++)\.++\ ?)? (?P<san>{_SAN}) [+\#]?+ (?![^\s)])
    | (?P<comment>{COMMENT}) | (?P<aside>{ASIDE}) | (?P<open>\() | (?P<close>\))
    | (?P<result>{RESULT}) {_WORD_END}
    | (?P<count>\d++) (?:\s*+[.…]++|(?=\s)) | [.…]++ | e\.?p\.?{_WORD_END} | \Z
    | (?P<nag>\$\d{{1,3}}(?!\d) | [!?]{{1,2}} | (?:{_GLYPH}){_WORD_END})
    | (?P<word>[^\s{{}}();$!?,*\x1a]++|.)
    )""",
    re.VERBOSE,
)
_PLAIN = re.compile(
    rf"""(?: [ \n()]++ | \d++\.++ | \$\d++
    | \{{[^{{}}\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]*+\}}
    | (?![a-h][1-8]x?[a-h]) (?:{_SAN}) [+\#]?+ (?=[ \n)]) )*+ (1-0|0-1|1/2-1/2|\*)""",
    re.VERBOSE,
)
# Characters that `_PLAIN` does not tell apart become one.
_SHAPES = bytes.maketrans(b"bcdefgh2345678BRQ\n", b"aaaaaaa1111111NNN ")
_PLAIN_COMMENT = re.compile(r"\{[^}]*+\}")
_PLAIN_MOVE = re.compile(r"[a-hO][^ \n)]*+")
_BRACKETS = re.compile(rf"{COMMENT}|{ASIDE}|[()]")
_COMMENT_TAIL = re.compile(r"([^{}]*+)\}")
_FINAL_RESULT = re.compile(rf"(?<!\S)(?:{RESULT})\Z")
# Words that cannot be a mistyped move, so that the moves after them can still be trusted.
_SHORT = r"[A-Z♔-♟]?[a-hxoO:-]{0,5}[+#!?]*+(?![^\s{}();])"  # Such as "a", or "ed" for exd5.
_PROSE = rf"(?!{_SHORT})[^\s\d{{}}();]++(?![^\s{{}}();])"
_REMARK = re.compile(rf"\s*+{_PROSE}(?:\s++(?:(?!O-O){_SHORT}\s++){{0,3}}{_PROSE})*+")
_NOT_GERMAN = re.compile(rf"{COMMENT}|{ASIDE}|\b([NBRQCFAP])[a-h1-8]?[x:]?[a-h][1-8]")
_BARE_PAWN = re.compile(rf"{COMMENT}|{ASIDE}|(?<![^\s.(])([a-h])(?:x[a-h])?[1-8]")
_FOREIGN = re.compile(r"[^\W\dNBRQKa-hx]{1,2}[a-h]?[1-8]?[-x]?[a-h][1-8]")
_DESCRIPTIVE = re.compile(r"[KQ]?[PNBRQK]t?-[KQNBR]{1,2}t?[1-8]")
_SPELLED_MOVE = re.compile(rf"(.+?)(?:e\.?p\.?)?(?:({_GLYPH})|[+#]*+)")


class Step(Enum):
    MOVE = auto()
    COMMENT = auto()
    NAG = auto()
    OPEN = auto()
    CLOSE = auto()


def plain_length(game: RawGame) -> int | None:
    """The plies of the main line, without replaying it, if the movetext can be kept as it is.

    That is so if it is spelled as the standard says.
    """
    if game.preface or game.faults:
        return None
    if "{" not in game.movetext:  # Word by word is quicker, as the same shapes come again.
        shapes = game.movetext.encode(errors="replace").translate(_SHAPES).split(b" ")
        plies = sum(map(_PLIES_BY_SHAPE.__getitem__, shapes[:-1]))
        if plies >= 0 and game.movetext[-len(shapes[-1]) :] == game.result:
            return plies
    plain = _PLAIN.fullmatch(game.movetext)
    if plain is None or plain[1] != game.result:
        return None
    return len(_PLAIN_MOVE.findall(without_variations(_PLAIN_COMMENT.sub(" ", game.movetext))))


class _PliesByShape(dict[bytes, int]):
    """For anything but a plain move or number, less than any game's other words make up for."""

    def __missing__(self, shape: bytes) -> int:
        word = shape.decode()
        if "(" in word or ")" in word or not _PLAIN.fullmatch(f"{word} *"):
            return -MAX_GAME_CHARACTERS
        plies = len(_PLAIN_MOVE.findall(word))
        if len(self) < _MOST_SHAPES:
            self[shape] = plies
        return plies


_PLIES_BY_SHAPE = _PliesByShape()  # Three times as quick as `lru_cache`.


def bare_moves(game: RawGame) -> list[str] | None:
    """The words that should be its moves, if a stored game is one line from the usual start."""
    text = _PLAIN_COMMENT.sub(" ", game.movetext) if "{" in game.movetext else game.movetext
    words = text.replace(".", " ").split()[:-1]
    variant = game.tags.get("Variant", STANDARD.pgn)
    if "FEN" in game.tags or variant != STANDARD.pgn or len(words) > MAX_PLIES:
        return None
    if words[:1] != ["1"] or "1" in words[3:]:  # See `_check_number`.
        return None
    return [word for word in words if not word.isdigit() and word[0] != "$"]


def start_board(game: RawGame) -> chess.Board:
    """The position that the tags set up."""
    name = game.tags.get("Variant", "")
    variant = STANDARD if name.strip().lower() in _NO_VARIANT else find_variant(name)
    if variant is None:
        cause = _("the variant is {name}, which Knights does not play")
        raise PgnError(game, game.line, cause.format(name=name[:40]))
    if not game.tags.get("FEN"):
        return variant.board()
    try:
        return parse_position(game.tags["FEN"], variant)
    except KnightsError as error:
        raise PgnError(game, game.line, str(error)) from None


def standard_tags(game: RawGame, start: chess.Board) -> dict[str, str]:
    """The game's tags, with the result and starting position spelled as all programs read them."""
    tags = {**game.tags, "Result": game.result}
    if tags.get("FEN"):
        tags.update(SetUp="1", FEN=start.fen())
    else:
        tags.pop("FEN", None)
    variant = variant_of(start)
    if variant != STANDARD or tags.get("Variant") not in (None, "From Position"):
        tags["Variant"] = variant.pgn
    return tags


def mainline(
    game: RawGame, plies: int | None = None, *, notices: list[str] | None = None
) -> chess.Board:
    """The board after the main line, or its first `plies`, with the moves on its stack.

    Raises PgnError; for `notices`, see `steps`. Null moves (`--`, `Z0`) are on the stack too.
    """
    if notices is None:
        game.check()
    board = start_board(game)
    if plies == 0:
        return board
    depth = 0
    for step, _text in steps(game, board, notices):
        if step is Step.OPEN:
            depth += 1
        elif step is Step.CLOSE:
            depth -= 1
        elif depth == 0 and len(board.move_stack) == plies:
            break
    return board


def steps(
    game: RawGame, board: chess.Board, notices: list[str] | None = None
) -> Iterator[tuple[Step, str]]:
    """Plays the movetext on `board`, and yields each step with its text once it is made.

    A problem raises PgnError. Given `notices`, it is named there instead, and whatever cannot be
    played because of it becomes a comment.
    """

    def report(line: int, cause: str) -> None:
        if notices is None:
            raise PgnError(game, line, cause) from None
        if len(notices) < MAX_NOTICES:
            notices.append(str(PgnError(game, line, cause)))

    for fault in game.faults:
        report(*fault)
    for comment in game.preface:
        yield Step.COMMENT, comment
    replaced: list[tuple[int, chess.Move]] = []  # Per open variation: where it began, and for what.
    movetext, position = game.movetext, 0
    for _attempt in range(MAX_PROBLEMS):
        try:
            yield from _sound_steps(game, board, replaced, position)
            break
        except _MovetextError as error:
            token = error.token
            offset = token.start(token.lastgroup or 0)
            report(game.movetext_line + movetext.count("\n", 0, offset), str(error))
            comment, position = _set_aside(token, in_variation=bool(replaced))
            yield Step.COMMENT, comment
    else:
        yield Step.COMMENT, _unreadable(movetext[position:])
    if replaced:
        line = game.movetext_line + movetext.count("\n")
        report(line, _("a variation is opened with ( and never closed"))
    while replaced:
        _close_variation(board, replaced)
        yield Step.CLOSE, ")"


class _MovetextError(Exception):
    def __init__(self, cause: str, token: re.Match[str]) -> None:
        super().__init__(cause)
        self.token = token


def _sound_steps(
    game: RawGame, board: chess.Board, replaced: list[tuple[int, chess.Move]], start: int
) -> Iterator[tuple[Step, str]]:
    try:
        for token in _TOKEN.finditer(game.movetext, start):
            kind = token.lastgroup
            if kind is None:
                continue
            text = token[kind]
            if kind == "san":
                if token["number"] and (token["number"] == "1" or not board.move_stack):
                    _check_number(game, board, token["number"])
                _play(board, text, text)
                yield Step.MOVE, text
            elif kind == "word":
                san, glyph = _move_and_glyph(text, game)
                _play(board, san, text)
                yield Step.MOVE, san
                if glyph:
                    yield Step.NAG, glyph
            elif kind == "comment":
                if not text.endswith("}"):
                    raise ValueError(_("a comment is opened with { and never closed"))
                yield Step.COMMENT, text[1:-1]
            elif kind == "aside" and text[0] == ";":
                yield Step.COMMENT, text[1:]
            elif kind == "nag":
                yield Step.NAG, text
            elif kind == "count":
                _check_number(game, board, text)
            elif kind == "open":
                _open_variation(board, replaced)
                yield Step.OPEN, text
            elif kind == "close":
                _close_variation(board, replaced)
                yield Step.CLOSE, text
    except ValueError as error:
        raise _MovetextError(str(error), token) from None


def _set_aside(token: re.Match[str], in_variation: bool) -> tuple[str, int]:
    """The comment that stands for what cannot be played, and where the moves go on."""
    movetext, start, kind = token.string, token.start(), token.lastgroup
    if kind in ("comment", "close"):
        return token[kind][1:], token.end()
    tail = _COMMENT_TAIL.match(movetext, start)
    if tail and movetext.count("{", 0, start) > movetext.count("}", 0, start):
        return tail[1], tail.end()  # Its author nested one comment in another.
    if kind == "word" and (remark := _REMARK.match(movetext, token.start(kind))):
        return remark[0], remark.end()
    if kind == "open":
        end = min(_closing_bracket(movetext, token.end()) + 1, len(movetext))
    else:  # No later move of this line has a position to be played in.
        end = _closing_bracket(movetext, start) if in_variation else len(movetext)
    return _unreadable(movetext[start:end]), end


def _unreadable(movetext: str) -> str:
    # The clocks and scores in it are not those of the move that the comment follows.
    return "Unreadable: " + _FINAL_RESULT.sub("", movetext).replace("[%", "[ %")


def _closing_bracket(movetext: str, start: int) -> int:
    depth = 0
    for found in _BRACKETS.finditer(movetext, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth < 0:
            return found.start()
    return len(movetext)


def _play(board: chess.Board, san: str, written: str) -> None:
    move = find_move(board, san)
    if isinstance(move, MoveProblem):
        raise ValueError(_why_not(board, san, written, move))
    if not move and board.is_check():
        raise ValueError(_("{move} passes while in check").format(move=_numbered(board, written)))
    if len(board.move_stack) == MAX_PLIES:
        cause = _("the game is longer than the limit of {limit:,} plies")
        raise ValueError(cause.format(limit=MAX_PLIES))
    board.push(move)


def _why_not(board: chess.Board, san: str, written: str, problem: MoveProblem) -> str:
    if problem is MoveProblem.AMBIGUOUS:
        return _("{move} is ambiguous").format(move=_numbered(board, written))
    if problem is MoveProblem.ILLEGAL:
        return _("{move} is not a legal move").format(move=_numbered(board, written))
    if _DESCRIPTIVE.match(written):
        cause = _('"{word}" is descriptive notation, which Knights does not read')
    elif _FOREIGN.match(san):
        cause = _('"{word}" is not a move: pieces are written K, Q, R, B and N')
    else:
        cause = _('"{word}" is not a move')
    return cause.format(word=written[:40])


def _numbered(board: chess.Board, move: str) -> str:
    return f"{move_number(board.ply())} {move}"


def _move_and_glyph(word: str, game: RawGame) -> tuple[str, str]:
    """The move in its standard spelling, and any judgement stuck to its end."""
    spelled = _SPELLED_MOVE.fullmatch(word) if len(word) < 20 else None
    if not spelled or spelled[2] in ("N", "TN"):
        san, glyph = word, ""
    else:
        san, glyph = spelled[1], spelled[2] or ""
    if re.match("P[a-h]", san) and _has_bare_pawn_move(game.movetext):
        return san, glyph  # Then P is no pawn: in Dutch, it is the knight.
    # German letters are safe only where no move says otherwise: in French, R is the king.
    german = re.search("[DTLS]", san) and _may_be_german(game.movetext)
    return standard_spelling(san, GERMAN if german else ENGLISH), glyph


@lru_cache(maxsize=1)
def _may_be_german(movetext: str) -> bool:
    return not any(found[1] for found in _NOT_GERMAN.finditer(movetext))


@lru_cache(maxsize=1)
def _has_bare_pawn_move(movetext: str) -> bool:
    return any(found[1] for found in _BARE_PAWN.finditer(movetext))


def _check_number(game: RawGame, board: chess.Board, number: str) -> None:
    """Move numbers are often wrong and harmless, but these two mean that games ran together."""
    if number == "1" and len(board.move_stack) > 1:
        raise ValueError(_("the move numbers start again from 1: is a result missing before this?"))
    if number != "1" and not board.move_stack and not game.tags:
        cause = _("the moves begin at number {number}, and no FEN tag says from where")
        raise ValueError(cause.format(number=number[:9]))


def _open_variation(board: chess.Board, replaced: list[tuple[int, chess.Move]]) -> None:
    if len(board.move_stack) <= (replaced[-1][0] if replaced else 0):
        raise ValueError(_("a variation stands before any move that it could replace"))
    if len(replaced) == MAX_VARIATION_DEPTH:
        cause = _("variations are nested deeper than the limit of {limit}")
        raise ValueError(cause.format(limit=MAX_VARIATION_DEPTH))
    move = board.pop()
    replaced.append((len(board.move_stack), move))


def _close_variation(board: chess.Board, replaced: list[tuple[int, chess.Move]]) -> None:
    if not replaced:
        raise ValueError(_("there is a ) with no variation to close"))
    length, move = replaced.pop()
    while len(board.move_stack) > length:
        board.pop()
    board.push(move)

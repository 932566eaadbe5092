"""Replays movetext strictly: whatever is not understood is an error, never skipped."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import chess

from knights.pgn.positions import parse_position
from knights.pgn.split import ASIDE, COMMENT, DASH, MAX_VARIATION_DEPTH, RESULT, PgnError, RawGame
from knights.pgn.write import move_number
from knights.text.errors import KnightsError

MAX_PLIES = 20_000  # The rules allow no game longer than 17,697.

GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "⩲": 14, "+=": 14, "+/=": 14, "⩱": 15, "=+": 15, "=/+": 15, "±": 16, "+/-": 16, "∓": 17,
    "-/+": 17, "+-": 18, "+−": 18, "-+": 19, "−+": 19, "N": 146, "TN": 146,
}  # fmt: skip

_STANDARD = {"", "?", "standard", "chess", "normal", "classical", "fromposition", "odds"}
_CHESS960 = {"chess960", "960", "fischerandom", "fischerrandom", "frc", "wild/fr", "freestyle"}
_GLYPH = "|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True)))
_SAN = r"[NBRQK]?[a-h]?[1-8]?x?[a-h][1-8](?:=[NBRQ])?|O-O(?:-O)?"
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
_PLAIN_COMMENT = re.compile(r"\{[^}]*+\}")
_PLAIN_MOVE = re.compile(r"[a-hO][^ \n)]*+")
_INNERMOST_VARIATION = re.compile(r"\([^()]*+\)")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞×:", "KQRBNKQRBNxx", "♙♟\ufe0e\ufe0f")
_GERMAN = str.maketrans("DTLS", "QRBN")
_NOT_GERMAN = re.compile(rf"{COMMENT}|{ASIDE}|\b([NBRQCFAP])[a-h1-8]?[x:]?[a-h][1-8]")
_FOREIGN = re.compile(r"[^\W\dNBRQKa-hx]{1,2}[a-h]?[1-8]?[-x]?[a-h][1-8]")
_SPELLED_MOVE = re.compile(rf"(.+?)(?:e\.?p\.?)?(?:({_GLYPH})|[+#]*+)")


class Step(Enum):
    MOVE = auto()
    COMMENT = auto()
    NAG = auto()
    OPEN = auto()
    CLOSE = auto()


def is_plain(game: RawGame) -> bool:
    """Whether the movetext is spelled as the standard says, so that it can be kept as it is."""
    plain = _PLAIN.fullmatch(game.movetext)
    return plain is not None and plain[1] == game.result


def count_plies(game: RawGame) -> int:
    """The length of a plain game's main line, without replaying it."""
    moves, removed = _PLAIN_COMMENT.sub(" ", game.movetext), 1
    while removed and "(" in moves:
        moves, removed = _INNERMOST_VARIATION.subn(" ", moves)
    return len(_PLAIN_MOVE.findall(moves))


def start_board(game: RawGame) -> chess.Board:
    """The position that the tags set up."""
    game.check()
    name = game.tags.get("Variant", "")
    variant = re.sub(r"[\s_-]", "", name.lower())
    if variant not in _STANDARD and variant not in _CHESS960:
        cause = f"the variant is {name[:40]}; Knights plays standard chess and Chess960"
        raise PgnError(game, game.line, cause)
    if not game.tags.get("FEN"):
        return chess.Board(chess960=variant in _CHESS960)
    try:
        return parse_position(game.tags["FEN"], chess960=variant in _CHESS960)
    except KnightsError as error:
        raise PgnError(game, game.line, str(error)) from None


def standard_tags(game: RawGame, start: chess.Board) -> dict[str, str]:
    """The game's tags, with the result and starting position spelled as all programs read them."""
    tags = {**game.tags, "Result": game.result}
    if tags.get("FEN"):
        tags.update(SetUp="1", FEN=start.fen())
    else:
        tags.pop("FEN", None)
    if start.chess960:
        tags["Variant"] = "Chess960"
    elif tags.get("Variant") not in (None, "Standard", "From Position"):
        tags["Variant"] = "Standard"
    return tags


def mainline(game: RawGame, plies: int | None = None) -> chess.Board:
    """The board after the main line, or its first `plies`, with the moves on its stack.

    Raises PgnError. Null moves (`--`, `Z0`) are on the stack too, and are false.
    """
    board = start_board(game)
    if plies == 0:
        return board
    depth = 0
    for step, _ in steps(game, board):
        if step is Step.OPEN:
            depth += 1
        elif step is Step.CLOSE:
            depth -= 1
        elif depth == 0 and len(board.move_stack) == plies:
            break
    return board


def steps(game: RawGame, board: chess.Board) -> Iterator[tuple[Step, str]]:
    """Plays the movetext on `board`, and yields each step with its text once it is made."""
    replaced: list[tuple[int, chess.Move]] = []  # Per open variation: where it began, and for what.
    offset = 0
    try:
        for token in _TOKEN.finditer(game.movetext):
            kind = token.lastgroup
            if kind is None:
                continue
            text, offset = token[kind], token.start(kind)
            if kind == "san":
                if token["number"] and (token["number"] == "1" or not board.move_stack):
                    _check_number(game, board, token["number"])
                _play(board, text, text)
                yield Step.MOVE, text
            elif kind == "word":
                san, glyph = _standard_spelling(text, game)
                _play(board, san, text)
                yield Step.MOVE, san
                if glyph:
                    yield Step.NAG, glyph
            elif kind == "comment":
                if not text.endswith("}"):
                    raise ValueError("a comment is opened with { and never closed")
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
        if replaced:
            raise ValueError("a variation is opened with ( and never closed")
    except ValueError as error:
        line = game.movetext_line + game.movetext.count("\n", 0, offset)
        raise PgnError(game, line, str(error)) from None


def _play(board: chess.Board, san: str, written: str) -> None:
    try:
        move = board.parse_san(san)
    except chess.InvalidMoveError:
        hint = ": pieces are written K, Q, R, B and N" if _FOREIGN.match(san) else ""
        raise ValueError(f'"{written[:40]}" is not a move{hint}') from None
    except chess.AmbiguousMoveError:
        raise ValueError(f"{_numbered(board, written)} is ambiguous") from None
    except chess.IllegalMoveError:
        raise ValueError(f"{_numbered(board, written)} is not a legal move") from None
    if not move and board.is_check():
        raise ValueError(f"{_numbered(board, written)} passes while in check")
    if len(board.move_stack) == MAX_PLIES:
        raise ValueError(f"the game is longer than the limit of {MAX_PLIES:,} plies")
    board.push(move)


def _numbered(board: chess.Board, move: str) -> str:
    return f"{move_number(board.ply())} {move}"


def _standard_spelling(word: str, game: RawGame) -> tuple[str, str]:
    """The move in the spelling that python-chess reads, and any judgement stuck to its end."""
    spelled = _SPELLED_MOVE.fullmatch(word) if len(word) < 20 else None
    if not spelled or spelled[2] in ("N", "TN"):
        san, glyph = word, ""
    else:
        san, glyph = spelled[1], spelled[2] or ""
    san = re.sub(DASH, "-", san.translate(_FIGURINES))
    if san.lower() in ("o-o", "o-o-o"):
        return san.upper(), glyph
    # German letters are safe only where no move says otherwise: in French, R is the king.
    if re.search("[DTLS]", san) and _may_be_german(game.movetext):
        san = san.translate(_GERMAN)
    return san, glyph


@lru_cache(maxsize=1)
def _may_be_german(movetext: str) -> bool:
    return not any(found[1] for found in _NOT_GERMAN.finditer(movetext))


def _check_number(game: RawGame, board: chess.Board, number: str) -> None:
    """Move numbers are often wrong and harmless, but these two mean that games ran together."""
    if number == "1" and len(board.move_stack) > 1:
        raise ValueError("the move numbers start again from 1: is a result missing before this?")
    if number != "1" and not board.move_stack and not game.tags:
        raise ValueError(f"the moves begin at number {number[:9]}, and no FEN tag says from where")


def _open_variation(board: chess.Board, replaced: list[tuple[int, chess.Move]]) -> None:
    if len(board.move_stack) <= (replaced[-1][0] if replaced else 0):
        raise ValueError("a variation stands before any move that it could replace")
    if len(replaced) == MAX_VARIATION_DEPTH:
        raise ValueError(f"variations are nested deeper than the limit of {MAX_VARIATION_DEPTH}")
    move = board.pop()
    replaced.append((len(board.move_stack), move))


def _close_variation(board: chess.Board, replaced: list[tuple[int, chess.Move]]) -> None:
    if not replaced:
        raise ValueError("there is a ) with no variation to close")
    length, move = replaced.pop()
    while len(board.move_stack) > length:
        board.pop()
    board.push(move)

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
CLAIM = re.compile(r"(1-0|0-1|1/2-1/2)(?:\s|\{|$)")
REJECTION = re.compile(r"illegal|invalid|error|unknown|unrecogni|no such", re.IGNORECASE)

_OPTION = re.compile(
    r"(.+?) -(button|save|reset|check|string|spin|combo|slider|file|path)(?: (.*))?"
)
# The standard is 100000 + moves. GNU Chess, Sjaak II, Phalanx, HoiChess and Sjeng, in this order,
# count plies down from a number of their own.
_STANDARD_MATE = 100_000
_MATE_SCALES = (10_000, 16_000, 30_000, 100_000, 1_000_000)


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


def read_thought(found: re.Match[str]) -> Thought:
    depth, text, nodes, variation = found.groups()
    score = int(text)
    if not -9000 < score < 9000:
        score = _large_score(score)
    return Thought(score, int(depth), int(nodes), variation)


def _large_score(score: int) -> int:
    size, sign = abs(score), 1 if score > 0 else -1
    if 0 <= size - _STANDARD_MATE < MATE_RANGE:
        return mate_score(sign * max(size - _STANDARD_MATE, 1))
    for scale in _MATE_SCALES:
        if 0 < scale - size < 100:
            return mate_score(sign * ((scale - size + 1) // 2))
    return sign * min(size, MATE - MATE_RANGE)


def set_board(board: chess.Board) -> list[str]:
    """Engines count a period's moves from the FEN's move number, so it starts at 1."""
    return [f"setboard {board.epd()} {board.halfmove_clock} 1"]


def edit(board: chess.Board) -> tuple[list[str], chess.Board]:
    """For engines without `setboard`: commands, and a board whose moves must be sent after them.

    `edit` grants castling wherever king and rook are at home, and never en passant. The moves
    spend the rights that are not wanted, and repeat the pawn's double step.
    """
    start = board.copy(stack=False)
    last_moves = []
    if board.ep_square is not None and board.has_legal_en_passant():
        ahead = -8 if board.turn else 8
        last_moves.append(chess.Move(board.ep_square - ahead, board.ep_square + ahead))
        start.set_piece_at(board.ep_square - ahead, start.remove_piece_at(board.ep_square + ahead))
        start.turn, start.ep_square = not board.turn, None
    start.castling_rights = chess.BB_CORNERS
    start.castling_rights = start.clean_castling_rights()

    commands = [] if start.turn else ["a2a3"]  # `edit` keeps the side to move.
    commands += ["edit", "#"]
    for color in chess.COLORS:
        for square, piece in start.piece_map(mask=start.occupied_co[color]).items():
            commands.append(piece.symbol().upper() + chess.square_name(square))
        commands.append("c" if color else ".")

    while _spend_castling_right(start, board.clean_castling_rights()):
        pass
    for move in last_moves:
        start.push(move)
    return commands, start


def _spend_castling_right(board: chess.Board, wanted: chess.Bitboard) -> bool:
    """Let each side move a piece out and back, if that loses only rights that are not wanted."""
    rights = board.castling_rights
    if not rights & ~wanted:
        return False
    for first in list(board.legal_moves):
        board.push(first)
        for second in list(board.legal_moves):
            board.push(second)
            spends = board.castling_rights != rights and board.castling_rights & wanted == wanted
            if spends and _go_back(board, (first, second)):
                return True
            board.pop()
        board.pop()
    return False


def _go_back(board: chess.Board, moves: tuple[chess.Move, chess.Move]) -> bool:
    trial = board.copy(stack=2)
    before = board.copy(stack=2)
    before.pop()
    before.pop()
    returns = [chess.Move(move.to_square, move.from_square) for move in moves]
    for move in returns:
        if not trial.is_legal(move):
            return False
        trial.push(move)
    if trial.board_fen() != before.board_fen():
        return False
    for move in returns:
        board.push(move)
    return True

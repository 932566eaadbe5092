"""Games with variations and comments, as python-chess trees: parsed strictly, and written back."""

from collections.abc import Iterator

import chess
import chess.pgn

from knights.pgn.replay import GLYPHS, Step, standard_tags, start_board, steps
from knights.pgn.split import RawGame
from knights.pgn.write import comment_text, move_number, with_tags, wrap


def parse_game(raw: RawGame) -> chess.pgn.Game:
    """The whole game, or PgnError with the line and cause."""
    board = start_board(raw)
    game = chess.pgn.Game()
    game.headers.update(standard_tags(raw, board))
    node: chess.pgn.GameNode = game
    resume_at: list[chess.pgn.GameNode] = []
    # What stands between a variation's bracket and its first move waits for that move.
    opening, comments, nags = False, list[str](), list[int]()
    for step, text in steps(raw, board):
        if step is Step.MOVE:
            node = node.add_variation(board.peek(), starting_comment=comments, starting_nags=nags)
            opening, comments, nags = False, [], []
        elif step is Step.COMMENT and text.strip():
            (comments if opening else node.comments).append(" ".join(text.split()))
        elif step is Step.NAG:
            nag = GLYPHS.get(text) or int(text[1:])
            if opening:
                nags.append(nag)
            else:
                node.nags.add(nag)
        elif step is Step.OPEN:
            resume_at.append(node)
            node, opening = node.parent or node, True
        elif step is Step.CLOSE:
            node = resume_at.pop()
            node.comments.extend(comments)
            opening, comments, nags = False, [], []
    return game


def tree_text(game: chess.pgn.Game) -> str:
    """The game as PGN, ending in a blank line."""
    return with_tags(game.headers, tree_movetext(game))


def tree_movetext(game: chess.pgn.Game) -> str:
    words = [*_notes(game)]
    if game.variations:
        words += _line(game.variations[0], game.board())
    return wrap([*words, game.headers.get("Result", "*")])


def _line(first: chess.pgn.ChildNode, board: chess.Board) -> list[str]:
    """The words of the line that starts with `first`. The board is left as it was found."""
    words: list[str] = []
    length = len(board.move_stack)
    node: chess.pgn.ChildNode | None = first
    interrupted = True
    while node:
        before = [f"${nag}" for nag in sorted(node.starting_nags)]
        before += map(comment_text, node.starting_comments)
        words += before
        if interrupted or before or board.turn == chess.WHITE:
            words.append(move_number(board.ply()))
        words.append(board.san(node.move))
        words += _notes(node)
        siblings = node.parent.variations[1:] if node.is_main_variation() else []
        for sibling in siblings:
            words.append(f"({' '.join(_line(sibling, board))})")
        interrupted = bool(siblings or node.comments)
        board.push(node.move)
        node = node.next()
    while len(board.move_stack) > length:
        board.pop()
    return words


def _notes(node: chess.pgn.GameNode) -> Iterator[str]:
    yield from (f"${nag}" for nag in sorted(node.nags))
    yield from (comment_text(comment) for comment in node.comments if comment)

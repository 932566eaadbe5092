"""Games with variations and comments, as python-chess trees: parsed strictly, and written back."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess
import chess.pgn

from knights.pgn.replay import GLYPHS, Step, standard_tags, start_board, steps
from knights.pgn.split import RawGame
from knights.pgn.write import comment_text, move_number, with_tags, wrap
from knights.text.printable import printable

_COMMAND = re.compile(r"\[%[^]]*+\]")  # For programs: a clock, a score, arrows.


class Item(NamedTuple):
    step: Step
    text: str
    node: chess.pgn.GameNode


def prose(comment: str) -> str:
    """The part of a comment that is written for people."""
    return " ".join(_COMMAND.sub(" ", comment).split())


def commands(comments: list[str]) -> str:
    return " ".join(_COMMAND.findall(" ".join(comments)))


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
        elif step is Step.COMMENT and (words := printable(text).split()):
            (comments if opening else node.comments).append(" ".join(words))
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
    words: list[str] = []
    opening = ""
    for step, text, _ in walk(game):
        if step is Step.OPEN:
            opening = text
        elif step is Step.CLOSE:
            words[-1] += text
        else:
            words.append(opening + (comment_text(text) if step is Step.COMMENT else text))
            opening = ""
    return wrap([*words, game.headers.get("Result", "*")])


def walk(game: chess.pgn.Game, reword: Callable[[str], str] = str) -> Iterator[Item]:
    """The tree in reading order. Comments pass through `reword`, which may empty them."""
    yield from _notes(game, game.nags, game.comments, reword)
    if game.variations:
        yield from _line(game.variations[0], game.board(), reword)


def _line(
    first: chess.pgn.ChildNode, board: chess.Board, reword: Callable[[str], str]
) -> Iterator[Item]:
    """The board is left as it was found."""
    length = len(board.move_stack)
    node: chess.pgn.ChildNode | None = first
    interrupted = True
    while node:
        before = _notes(node, node.starting_nags, node.starting_comments, reword)
        yield from before
        san = board.san(node.move)
        numbered = interrupted or before or board.turn == chess.WHITE
        yield Item(Step.MOVE, f"{move_number(board.ply())} {san}" if numbered else san, node)
        after = _notes(node, node.nags, node.comments, reword)
        yield from after
        siblings = node.parent.variations[1:] if node.is_main_variation() else []
        for sibling in siblings:
            yield Item(Step.OPEN, "(", sibling)
            yield from _line(sibling, board, reword)
            yield Item(Step.CLOSE, ")", sibling)
        interrupted = bool(siblings or (after and after[-1].step is Step.COMMENT))
        board.push(node.move)
        node = node.next()
    while len(board.move_stack) > length:
        board.pop()


def _notes(
    node: chess.pgn.GameNode, nags: set[int], comments: list[str], reword: Callable[[str], str]
) -> list[Item]:
    items = [Item(Step.NAG, f"${nag}", node) for nag in sorted(nags)]
    return items + [Item(Step.COMMENT, text, node) for text in map(reword, comments) if text]

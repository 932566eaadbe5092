"""Games with variations and comments, as python-chess trees: parsed, and written back."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess
import chess.pgn

from knights.pgn.replay import GLYPHS, Step, standard_tags, start_board, steps
from knights.pgn.split import RawGame
from knights.pgn.write import comment_text, line_text, move_number, with_tags, wrap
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


def parse_game(raw: RawGame, notices: list[str] | None = None) -> chess.pgn.Game:
    """The whole game, or PgnError with the line and cause.

    Given `notices`, a damaged game is read as far as it is sound and keeps the rest as comments;
    each problem is added to the list. Only a game with nothing to keep still raises.
    """
    board = start_board(raw)
    game = chess.pgn.Game()
    game.headers.update(standard_tags(raw, board))
    node: chess.pgn.GameNode = game
    resume_at: list[chess.pgn.GameNode] = []
    # What stands between a variation's bracket and its first move waits for that move.
    opening, comments, nags = False, list[str](), list[int]()
    for step, text in steps(raw, board, notices):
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
    if notices and not raw.tags and not game.variations:
        return parse_game(raw)
    return game


def tree_text(game: chess.pgn.Game) -> str:
    """The game as PGN, ending in a blank line."""
    return with_tags(game.headers, tree_movetext(game))


def tree_movetext(game: chess.pgn.Game) -> str:
    words = _marks(game.nags, game.comments)
    if game.variations:
        words.append(_line_text(game.variations[0], game.board()))
    return wrap([*words, game.headers.get("Result", "*")])


def _line_text(first: chess.pgn.ChildNode, board: chess.Board) -> str:
    """The board is left as it was found."""
    first_ply, sans, notes = board.ply(), [], list[list[str]]()
    opening: list[str] = []
    for node in (first, *first.mainline()):
        (notes[-1] if notes else opening).extend(_marks(node.starting_nags, node.starting_comments))
        others = [f"({_line_text(other, board)})" for other in _alternatives(node)]
        notes.append(_marks(node.nags, node.comments) + others)
        sans.append(board.san_and_push(node.move))
    for _ in sans:
        board.pop()
    return " ".join([*opening, line_text(sans, [" ".join(each) for each in notes], first_ply)])


def _marks(nags: set[int], comments: list[str]) -> list[str]:
    return [f"${nag}" for nag in sorted(nags)] + [comment_text(text) for text in comments if text]


def _alternatives(node: chess.pgn.ChildNode) -> list[chess.pgn.ChildNode]:
    return node.parent.variations[1:] if node.is_main_variation() else []


def walk(game: chess.pgn.Game, reword: Callable[[str], str] = str) -> Iterator[Item]:
    """The tree as it is shown. Comments pass through `reword`, which may empty them."""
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
        siblings = _alternatives(node)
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

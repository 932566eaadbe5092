"""Judges a game's moves from an engine's scores. A review lives in the game, as plain PGN.

Winning chances and the accuracy of a move follow the curves that lichess publishes.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile

import chess
import chess.pgn
from chess import WHITE, Color
from chess.engine import Cp, Mate, PovScore

from knights.game.rules import final_result
from knights.game.thought import MATE, Thought, mate_score, white_score
from knights.pgn.tree import commands, prose

BETTER_LINE_PLIES = 8
REVIEW_TAGS = ("ReviewEngine", "WhiteAccuracy", "BlackAccuracy")
_FIRST_MOVE_EDGE = 20
MOVE_NAGS = frozenset(range(1, 7))


class MoveVerdict(Enum):
    """The percentage points of winning chances that such a move gives away, and its NAG."""

    BLUNDER = 15, chess.pgn.NAG_BLUNDER
    MISTAKE = 10, chess.pgn.NAG_MISTAKE
    INACCURACY = 5, chess.pgn.NAG_DUBIOUS_MOVE

    def __init__(self, loss: int, nag: int) -> None:
        self.loss = loss
        self.nag = nag

    @classmethod
    def of(cls, loss: float) -> "MoveVerdict | None":
        return next((verdict for verdict in cls if loss >= verdict.loss), None)


@dataclass(frozen=True)
class Judged:
    node: chess.pgn.ChildNode
    plies: int  # Into the game, counting this one.
    color: Color
    loss: float

    @property
    def verdict(self) -> MoveVerdict | None:
        return MoveVerdict.of(self.loss)


@dataclass(frozen=True)
class Review:
    scores: list[int]  # White's, as in Thought: at the start, then after each ply.
    moves: list[Judged]  # Null moves are not judged.

    @classmethod
    def of(cls, game: chess.pgn.Game) -> "Review | None":
        """From the game's `[%eval]` comments, ours or another program's, if each move has one."""
        nodes = list(game.mainline())
        if not nodes:
            return None
        found = [recorded_score(node) for node in (game, *nodes)]
        if found[0] is None:
            found[0] = found[1] if "FEN" in game.headers else _FIRST_MOVE_EDGE
        if found[-1] is None:
            found[-1] = _score_by_rules(nodes[-1].board())
        scores = [score for score in found if score is not None]
        return cls._judge(nodes, scores) if len(scores) == len(found) else None

    @classmethod
    def _judge(cls, nodes: list[chess.pgn.ChildNode], scores: list[int]) -> "Review":
        moves, color = [], nodes[0].parent.turn()
        for plies, node in enumerate(nodes, 1):
            if node.move:
                loss = _loss(scores[plies - 1], scores[plies], color)
                moves.append(Judged(node, plies, color, loss))
            color = not color
        return cls(scores, moves)

    def faults(self, color: Color, verdict: MoveVerdict) -> list[chess.pgn.ChildNode]:
        return [move.node for move in self.moves if (move.color, move.verdict) == (color, verdict)]

    def accuracy(self, color: Color) -> float | None:
        """From 0 to 100. The harmonic mean keeps many easy moves from hiding one blunder."""
        each = [_move_accuracy(move.loss) for move in self.moves if move.color == color]
        if not each:
            return None
        return (statistics.fmean(each) + statistics.harmonic_mean(each)) / 2


def winning_chances(score: int) -> float:
    """From 0 to 100."""
    return 100 / (1 + math.exp(-0.00368208 * max(-1000, min(score, 1000))))


def positions(game: chess.pgn.Game) -> list[chess.Board]:
    """What the engine is to look at: the start, and the position after each ply."""
    board = game.board()
    boards = [board.copy()]
    for move in game.mainline_moves():
        board.push(move)
        # Only moves since the last capture or pawn move can lead to a repetition.
        boards.append(board.copy(stack=min(board.halfmove_clock, 100)))
    return boards


def is_refuted(thought: Thought, board: chess.Board, reply: Thought, after: chess.Board) -> bool:
    """Whether the engine chose the move that led to `after`, and there finds it a blunder."""
    loss = _loss(white_score(thought, board), white_score(reply, after), board.turn)
    if not (thought.depth and reply.depth) or MoveVerdict.of(loss) is not MoveVerdict.BLUNDER:
        return False
    chosen = board.copy(stack=False)
    for move in thought.moves(board)[:1]:
        chosen.push(move)
    return chosen.epd() == after.epd()


def annotate(game: chess.pgn.Game, thoughts: Sequence[Thought], engine: str) -> Review:
    """Writes the review into the game, given a thought for each of its `positions`.

    An earlier review's remarks are replaced; the person's own comments and variations stay.
    """
    nodes, boards = list(game.mainline()), positions(game)
    lines = [thought.moves(board) for thought, board in zip(thoughts, boards, strict=True)]
    scores = _consistent_scores(nodes, boards, thoughts, lines)
    return _write_review(game, boards, scores, lines, engine)


def take_review(game: chess.pgn.Game, other: chess.pgn.Game) -> bool:
    """Gives a game that has no review that of another copy, if their moves are the same."""
    review, engine = Review.of(other), other.headers.get(REVIEW_TAGS[0])
    if not (review and engine) or Review.of(game):
        return False
    if (game.board(), [*game.mainline_moves()]) != (other.board(), [*other.mainline_moves()]):
        return False
    boards = positions(game)
    lines = list(map(better_line, other.mainline(), boards))
    _write_review(game, boards, review.scores, lines, engine)
    return True


def _write_review(
    game: chess.pgn.Game,
    boards: list[chess.Board],
    scores: list[int],
    lines: list[list[chess.Move]],
    engine: str,
) -> Review:
    nodes = list(game.mainline())
    review = Review._judge(nodes, scores)
    for played, before in zip(nodes, boards, strict=False):
        _forget_verdict(played, before)
    for node, board, score in zip((game, *nodes), boards, scores, strict=True):
        _write_score(node, None if _score_by_rules(board) else _pov_score(score))
    judged = {move.node: move.verdict for move in review.moves}
    for node, board, line in zip(nodes, boards, lines, strict=False):
        if verdict := judged.get(node):
            _write_verdict(node, board, verdict, line)
    engine_tag, *accuracy_tags = REVIEW_TAGS
    game.headers[engine_tag] = engine
    for color, name in zip(chess.COLORS, accuracy_tags, strict=True):
        if (accuracy := review.accuracy(color)) is not None:
            game.headers[name] = f"{accuracy:.1f}"
    return review


def better_line(node: chess.pgn.ChildNode, before: chess.Board) -> list[chess.Move]:
    """The variation that a review, ours or lichess's, put beside this move. It may have none."""
    notes = " ".join(node.comments)
    for other in node.parent.variations:
        if other.move and any(_remark(each, before, other.move) in notes for each in MoveVerdict):
            return [other.move, *takewhile(bool, other.mainline_moves())][:BETTER_LINE_PLIES]
    return []


def _consistent_scores(
    nodes: list[chess.pgn.ChildNode],
    boards: list[chess.Board],
    thoughts: Sequence[Thought],
    lines: list[list[chess.Move]],
) -> list[int]:
    """White's scores, corrected from the end so that the engine's own choice is never a fault."""
    scores = [white_score(t, b) for t, b in zip(thoughts, boards, strict=True)]
    if (final := _score_by_rules(boards[-1])) is not None:
        scores[-1] = final
    elif not thoughts[-1].depth:
        scores[-1] = next(
            (s for s, t in zip(scores[::-1], thoughts[::-1], strict=True) if t.depth), 0
        )
    for index in reversed(range(len(nodes))):
        mover, after = boards[index].turn, scores[index + 1]
        # Engines do not search, or hardly, in their book and where there is one legal move.
        unsearched = not thoughts[index].depth or boards[index].legal_moves.count() == 1
        agreed = lines[index][:1] == [nodes[index].move]
        if unsearched or (agreed and MoveVerdict.of(_loss(scores[index], after, mover))):
            mating = Thought(after, 0).mate is not None and (after > 0) == mover
            scores[index] = after - (1 if mover else -1) if mating else after
    return scores


def _write_score(node: chess.pgn.GameNode, score: PovScore | None) -> None:
    """In one comment with the clock, as many programs read only one comment of commands."""
    node.set_eval(score)
    node.comments = list(filter(None, [commands(node.comments), *map(prose, node.comments)]))


def _write_verdict(
    node: chess.pgn.ChildNode, before: chess.Board, verdict: MoveVerdict, line: list[chess.Move]
) -> None:
    if not node.nags & MOVE_NAGS:
        node.nags.add(verdict.nag)
    if line and not node.parent.has_variation(line[0]):
        node.parent.add_line(line[:BETTER_LINE_PLIES])
    node.comments.append(_remark(verdict, before, line[0] if line else None))


def _remark(verdict: MoveVerdict, before: chess.Board, best: chess.Move | None) -> str:
    """In English, as all PGN that we write."""
    return f"{verdict.name.capitalize()}." + (f" {before.san(best)} was best." if best else "")


def _forget_verdict(node: chess.pgn.ChildNode, before: chess.Board) -> None:
    """Takes back what an earlier review wrote, which follows from the scores that it left."""
    earlier, later = recorded_score(node.parent), recorded_score(node)
    if earlier is None or later is None:
        return
    if verdict := MoveVerdict.of(_loss(earlier, later, before.turn)):
        for best in (None, *before.legal_moves):
            if (remark := _remark(verdict, before, best)) in node.comments:
                node.comments.remove(remark)
                node.nags.discard(verdict.nag)
                for sibling in node.parent.variations[1:]:
                    if sibling.move == best and _untouched(sibling):
                        node.parent.remove_variation(sibling)


def _untouched(first: chess.pgn.ChildNode) -> bool:
    line = [first, *first.mainline()]
    marked = any(n.comments or n.starting_comments or n.nags or n.variations[1:] for n in line)
    return len(line) <= BETTER_LINE_PLIES and not marked


def _loss(before: int, after: int, mover: Color) -> float:
    change = winning_chances(after) - winning_chances(before)
    return max(0.0, -change if mover == WHITE else change)


def _move_accuracy(loss: float) -> float:
    # The floor keeps one terrible move from pulling the harmonic mean to nothing.
    return max(10.0, min(103.1668 * math.exp(-0.04354 * loss) - 3.1669, 100.0))


def _score_by_rules(board: chess.Board) -> int | None:
    if not any(board.legal_moves) and (winner := final_result(board).winner) is not None:
        return MATE if winner == WHITE else -MATE
    return 0 if board.is_game_over() else None


def recorded_score(node: chess.pgn.GameNode) -> int | None:
    """White's, from an `[%eval]` comment."""
    recorded = node.eval()
    if recorded is None:
        return None
    score = recorded.white()
    if mate := score.mate():
        return mate_score(mate)
    return score.score(mate_score=MATE)


def _pov_score(score: int) -> PovScore:
    mate = Thought(score, 0).mate
    return PovScore(Cp(score) if mate is None else Mate(mate), WHITE)

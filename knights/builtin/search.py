"""Iterative alpha-beta search on python-chess's rules."""

import random
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import chess
from chess import PAWN, QUEEN, Move

from knights.builtin.evaluation import VALUES, evaluation_for
from knights.builtin.levels import Level

MATE = 30_000  # Less the plies to it.
MATING = MATE - 200
_MAX_PLY = 90
_MAX_REMEMBERED = 200_000
_NODES_BETWEEN_LOOKS = 32
_NODES_FOR_ONE_PLY = 128


class Stopped(Exception):
    """Raised by a search's `look_up` to end it."""


class Line(NamedTuple):
    depth: int
    score: int
    moves: list[Move]


class _Known(NamedTuple):
    depth: int
    at_least: int
    at_most: int
    move: Move | None


class Search:
    """One search of a position with a legal move. `best` is playable at every moment."""

    def __init__(
        self, board: chess.Board, level: Level, chance: random.Random, look_up: Callable[[], None]
    ) -> None:
        self.nodes = 0
        self._finished_a_ply = False
        self._board = board.copy(stack=False)
        self._level = level
        self._look_up = look_up
        self._evaluate = evaluation_for(board)
        self._known: dict[Hashable, _Known] = {}
        self._killers: list[Move | None] = [None] * (_MAX_PLY + 1)
        self._history = [[0] * 64 for _ in chess.SQUARES]
        self._seen = _positions_since_progress(board)
        # Each move keeps its misjudgement through all depths, as a person's blind spot would.
        self.choices = [
            (move, round(chance.gauss(0, level.error))) for move in self._moves(None, 0)
        ]
        self.best = Line(0, self._evaluate(board), [self.choices[0][0]])

    @property
    def ready(self) -> bool:
        """Whether one ply has been searched, or has taken all the effort that it may."""
        return self._finished_a_ply or self.nodes >= _NODES_FOR_ONE_PLY

    def consider_only(self, move: Move) -> None:
        self.choices = [(move, 0)]
        self.best = self.best._replace(moves=[move])

    def deepen(self, depth_limit: int) -> Iterator[Line]:
        """Yields the best line of each finished depth."""
        for depth in range(1, min(depth_limit, self._level.depth) + 1):
            self._search_root(depth)
            self._finished_a_ply = True
            yield self.best
            if MATE - abs(self.best.score) <= depth:
                return

    def _search_root(self, depth: int) -> None:
        board, leading = self._board, -2 * MATE
        for index, (move, error) in enumerate(list(self.choices)):
            if abs(leading) > MATING:
                error = 0  # No level prefers a slow mate.
            needed = leading - error
            board.push(move)
            score = needed + 1
            if index:
                score = -self._search(depth - 1, -needed - 1, -needed, 1)
            if score > needed:
                score = -self._search(depth - 1, -2 * MATE, -needed, 1)
            if score > needed:
                leading = score if abs(score) > MATING else score + error
                self.best = Line(depth, score, [move, *self._expected_replies(depth - 1)])
                self.choices.insert(0, self.choices.pop(index))
            board.pop()

    def _search(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        board = self._board
        key = _key(board)
        if key in self._seen or board.halfmove_clock >= 100:
            return ply - MATE if board.is_checkmate() else 0
        in_check = board.is_check()
        if ply >= _MAX_PLY or (depth <= 0 and not in_check):
            return self._settle(alpha, beta, ply)
        self._count_node()
        known = self._known.get(key)
        if known and known.depth >= depth:
            if known.at_least >= beta:
                return known.at_least
            if known.at_most <= alpha or known.at_most == known.at_least:
                return known.at_most
        hopeless = False
        if not in_check and beta - alpha == 1 and abs(beta) < MATING:
            standing = self._evaluate(board)
            if standing >= beta and self._holds_without_moving(standing, depth, beta, ply):
                return beta
            hopeless = depth <= 2 and standing + 130 * depth <= alpha
        self._seen.add(key)
        moves = self._moves(known.move if known else None, ply)
        score, move = self._best_of(moves, depth, alpha, beta, ply, in_check, hopeless)
        self._seen.remove(key)
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        # A mate's distance depends on the path to it, so only its move is remembered.
        self._known[key] = _Known(
            depth if abs(score) < MATING else -_MAX_PLY,
            score if score > alpha else -MATE,
            score if score < beta else MATE,
            move,
        )
        return score

    def _best_of(
        self, moves: Iterator[Move], depth: int, alpha: int, beta: int, ply: int,
        in_check: bool, hopeless: bool,
    ) -> tuple[int, Move | None]:  # fmt: skip
        """In a `hopeless` position, only captures and checks could reach alpha."""
        board, best, best_move = self._board, -2 * MATE, None
        below = depth if in_check and depth > 0 and self._level.depth > 2 else depth - 1
        for index, move in enumerate(moves):
            quiet = not (in_check or move.promotion or board.is_capture(move))
            board.push(move)
            quiet = quiet and not board.is_check()
            if quiet and index and hopeless:
                board.pop()
                best = max(best, alpha)
                continue
            score = alpha + 1
            if index:
                reduction = (index > 2) + (index > 11) if quiet and depth > 2 else 0
                score = -self._search(below - reduction, -alpha - 1, -alpha, ply + 1)
                if alpha < score and not reduction and beta - alpha == 1:
                    board.pop()
                    return self._refuted_by(move, score, depth, ply, quiet)
            if score > alpha:
                score = -self._search(below, -beta, -alpha, ply + 1)
            board.pop()
            if score >= beta:
                return self._refuted_by(move, score, depth, ply, quiet)
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
        if best == -2 * MATE:
            return (ply - MATE if in_check else 0), None
        return best, best_move

    def _refuted_by(
        self, move: Move, score: int, depth: int, ply: int, quiet: bool
    ) -> tuple[int, Move]:
        if quiet:
            self._killers[ply] = move
            self._history[move.from_square][move.to_square] += depth * depth
        return score, move

    def _holds_without_moving(self, standing: int, depth: int, beta: int, ply: int) -> bool:
        board = self._board
        if not board.occupied_co[board.turn] & ~(board.pawns | board.kings):
            return False  # Zugzwang is common with only pawns.
        if depth <= 2 and standing - 120 * depth >= beta:
            return True
        if depth < 2 or not board.peek():
            return False
        board.push(Move.null())
        score = -self._search(depth - 3 - depth // 5, -beta, 1 - beta, ply + 1)
        board.pop()
        return score >= beta

    def _settle(self, alpha: int, beta: int, ply: int) -> int:
        """Plays out the captures, so that no score is taken in the middle of an exchange."""
        self._count_node()
        board = self._board
        if board.occupied_co[board.turn].bit_count() <= 2 and board.is_stalemate():
            return 0
        best = standing = self._evaluate(board)
        if best >= beta or ply >= _MAX_PLY or not self._level.sees_recaptures:
            return best
        for gain, risk, move in self._captures():
            if standing + gain + 150 <= alpha:
                return max(best, standing + gain + 150)
            if risk > gain + 50 and board.is_attacked_by(not board.turn, move.to_square):
                continue
            board.push(move)
            score = -self._settle(-beta, -max(alpha, best), ply + 1)
            board.pop()
            if score >= beta:
                return score
            best = max(best, score)
        return best

    def _captures(self) -> list[tuple[int, int, Move]]:
        """Captures and queenings, with what each gains and risks, the most promising first."""
        board = self._board
        moves = list(board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]))
        seventh = chess.BB_RANK_7 if board.turn else chess.BB_RANK_2
        if runners := board.pawns & board.occupied_co[board.turn] & seventh:
            moves += board.generate_legal_moves(runners, chess.BB_ALL & ~board.occupied)
        captures = []
        for move in moves:
            gain = VALUES[board.piece_type_at(move.to_square) or 0]
            if move.promotion == QUEEN:
                gain += VALUES[QUEEN] - VALUES[PAWN]
            elif move.promotion:
                continue
            captures.append((gain, VALUES[board.piece_type_at(move.from_square) or 0], move))
        captures.sort(key=lambda capture: (-capture[0], capture[1]))
        return captures

    def _moves(self, first: Move | None, ply: int) -> Iterator[Move]:
        """Every legal move, the likeliest first. Later groups are often never generated."""
        tried = []
        if first:
            tried.append(first)
            yield first
        for _, _, move in self._captures():
            if move != first:
                tried.append(move)
                yield move
        killer = self._killers[ply]
        if killer and killer not in tried and self._board.is_legal(killer):
            tried.append(killer)
            yield killer
        history = self._history
        rest = list(self._board.generate_legal_moves())
        rest.sort(key=lambda move: -history[move.from_square][move.to_square])
        yield from (move for move in rest if move not in tried)

    def _expected_replies(self, plies: int) -> list[Move]:
        board = self._board.copy(stack=False)
        while len(board.move_stack) < plies:
            known = self._known.get(_key(board))
            if not known or not known.move:
                break
            board.push(known.move)
        return board.move_stack

    def _count_node(self) -> None:
        self.nodes += 1
        if not self.nodes % _NODES_BETWEEN_LOOKS:
            self._look_up()


def _key(board: chess.Board) -> Hashable:
    return (
        board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings,
        board.occupied_co[chess.WHITE], board.turn, board.castling_rights, board.ep_square,
    )  # fmt: skip


def _positions_since_progress(board: chess.Board) -> set[Hashable]:
    """Coming back to any of these counts as a draw."""
    earlier = board.copy(stack=min(board.halfmove_clock, 100))
    keys = {_key(earlier)}
    while earlier.move_stack:
        earlier.pop()
        keys.add(_key(earlier))
    return keys

"""Ends games early: by tablebase, by the engines' scores, and by length, in that order."""

import struct
from collections.abc import Callable
from pathlib import Path

import chess

from knights.game import Game
from knights.game.result import Ending, Result
from knights.match.fixture import Ground
from knights.match.settings.config import Adjudication
from knights.match.settings.conventions import Conventions
from knights.text.errors import KnightsError
from knights.text.language import _


class Judge:
    """Holds what a match's games share, and gives each a referee."""

    def __init__(self, rules: Adjudication, conventions: Conventions | None = None) -> None:
        self._rules = rules
        self._conventions = conventions or Conventions()
        self._tables = Tables(rules) if rules.syzygy else None

    @property
    def damage(self) -> KnightsError | None:
        """Set once a table could not be read, which cannot be raised in the middle of a move."""
        return self._tables.damage if self._tables else None

    def referee(self) -> Callable[[Game], Result | None] | None:
        rules = self._rules
        if rules.draw or rules.resign or rules.max_moves or self._tables:
            return Referee(rules, self._conventions, self._tables).judge
        return None


class Referee:
    """Follows one game, and must see each of its moves once."""

    def __init__(
        self, rules: Adjudication, conventions: Conventions, tables: "Tables | None"
    ) -> None:
        self._rules = rules
        self._conventions = conventions
        self._tables = tables
        self._plies = 0  # Since the book.
        self._level_plies = 0
        self._decided_plies = 0
        self._losing_moves = [0, 0]  # by colour
        self._winning_moves = [0, 0]

    def judge(self, game: Game) -> Result | None:
        conventions = self._conventions
        if self._tables and (result := self._by_tables(self._tables, game.board)):
            return result
        ply, score = game.plies[-1], None
        if ply.thought and (ply.thought.depth > 0 or not conventions.scores_need_depth):
            score = ply.thought.score
        drawn, lost = self._is_drawn(game, score), self._is_lost(ply.color, score)
        if lost and (conventions.resigns_before_drawing or not drawn):
            return Result(Ending.ADJUDICATION, winner=not ply.color)
        if drawn:
            return Result(Ending.ADJUDICATION)
        self._plies += 1
        plies = len(game.plies) if conventions.limit_counts_book else self._plies
        if self._rules.max_moves and plies >= 2 * self._rules.max_moves:
            return Result(Ending.ADJUDICATION, detail=Ground.GAME_LENGTH)
        return None

    def _by_tables(self, tables: "Tables", board: chess.Board) -> Result | None:
        if board.halfmove_clock and not self._conventions.probes_every_move:
            return None
        result = tables.verdict(board)
        kind = "DRAW" if result and result.winner is None else "WIN_LOSS"
        return result if self._conventions.tablebase_results in ("BOTH", kind) else None

    def _is_drawn(self, game: Game, score: int | None) -> bool:
        rule = self._rules.draw
        if not rule:
            return False
        if not game.board.halfmove_clock:
            self._level_plies = 0
        level = score is not None and abs(score) <= rule.score
        self._level_plies = self._level_plies + 1 if level else 0
        if self._level_plies < 2 * rule.moves:
            return False
        from_fen = self._conventions.counts_from_fen
        return (game.board.fullmove_number - 1 if from_fen else len(game.plies) // 2) >= rule.after

    def _is_lost(self, mover: chess.Color, score: int | None) -> bool:
        rule = self._rules.resign
        if not rule:
            return False
        if rule.two_sided and self._conventions.two_sided_by_size:
            decided = score is not None and abs(score) >= rule.score
            self._decided_plies = self._decided_plies + 1 if decided else 0
            return self._decided_plies >= 2 * rule.moves and score is not None and score < 0
        losing, winning = self._losing_moves, self._winning_moves
        losing[mover] = losing[mover] + 1 if score is not None and score <= -rule.score else 0
        winning[mover] = winning[mover] + 1 if score is not None and score >= rule.score else 0
        agreed = not rule.two_sided or winning[not mover] >= rule.moves
        return losing[mover] >= rule.moves and agreed


class Tables:
    """Syzygy tablebases. Opening them checks that each folder has some."""

    def __init__(self, rules: Adjudication) -> None:
        from chess.syzygy import Tablebase

        self._tablebase: Tablebase = Tablebase()
        self.damage: KnightsError | None = None
        self._ignores_fifty = rules.syzygy_ignores_fifty
        self._pieces = 0
        for folder in rules.syzygy:
            self._pieces = max(self._pieces, _most_pieces(Path(folder)))
            self._tablebase.add_directory(folder)
        if not self._pieces:
            raise KnightsError(
                _("Adjudication needs the Syzygy .rtbw files; there are only .rtbz.")
            )
        self._pieces = min(self._pieces, rules.syzygy_pieces or self._pieces)

    def verdict(self, board: chess.Board) -> Result | None:
        if board.occupied.bit_count() > self._pieces or board.castling_rights:
            return None
        try:
            outcome = self._outcome(board.copy(stack=False))
        except (OSError, IndexError, struct.error) as error:
            self.damage = KnightsError(
                _("A Syzygy table for {fen} is damaged: {error}").format(
                    fen=board.fen(), error=error
                )
            )
            return None
        if outcome is None:
            return None
        winner = None if outcome == 0 else board.turn == (outcome > 0)
        return Result(Ending.ADJUDICATION, winner, detail=Ground.TABLEBASE)

    def _outcome(self, board: chess.Board) -> int | None:
        """Positive if the side to move wins, zero for a draw, None if the tables cannot say."""
        outcome = self._tablebase.get_wdl(board)
        if not outcome or self._ignores_fifty:
            return outcome
        if abs(outcome) == 1:
            return 0  # Won but for the fifty-move rule.
        if not board.halfmove_clock:
            return outcome
        distance = self._tablebase.get_dtz(board)
        if distance is None:
            return None
        # A stored distance may be one ply short, so a win right at the limit is played on.
        plies = abs(distance) + board.halfmove_clock
        return outcome if plies < 100 else None if plies == 100 else 0


def _most_pieces(folder: Path) -> int:
    """In the folder's largest table of wins, draws and losses."""
    if not folder.is_dir():
        raise KnightsError(_("The Syzygy folder {folder} does not exist.").format(folder=folder))
    tables = list(folder.glob("K*vK*.rtb[wz]"))
    if not tables:
        raise KnightsError(
            _("{folder} holds no Syzygy tables (.rtbw and .rtbz files).").format(folder=folder)
        )
    for table in tables:
        if table.stat().st_size % 64 != 16:  # Each is padded to this.
            raise KnightsError(
                _("The Syzygy table {table} is damaged or only partly downloaded.").format(
                    table=table
                )
            )
    return max((len(table.stem) - 1 for table in tables if table.suffix == ".rtbw"), default=0)

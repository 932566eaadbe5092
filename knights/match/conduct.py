"""Looks through finished games for breaches of protocol, such as an illegal line."""

from collections.abc import Collection, Iterator
from math import inf

import chess

from knights.game import Game, Ply
from knights.match.fixture import ScheduledGame
from knights.match.misconduct import Breach, Misconduct
from knights.match.searches import InfoLine, Search, Searches, info_lines
from knights.match.settings.config import MatchConfig

# Trying a move costs about as much as playing one, so quick games are only sampled. A worker may
# try this many moves at first, and earns more as it plays: about half a percent of its time.
_FIRST_ALLOWANCE = 200
_MOVES_PER_SECOND = 500
_USUAL_LINE = 20  # Moves kept in hand for the last line of each later search.

Finding = tuple[Misconduct, str, InfoLine | None]  # With the move at fault, if there is one.


class ConductWatch:
    """One worker's. Only the lines of `uci` entrants are read: XBoard's are free text."""

    def __init__(self, config: MatchConfig, uci: Collection[int]) -> None:
        rules, conventions = config.adjudication, config.conventions
        self._kinds = set(conventions.checks)
        if not (rules.draw or rules.resign):
            self._kinds.discard(Misconduct.NO_SCORE)
        self._uci = uci
        self._needs_depth = conventions.scores_need_depth
        self._shown: set[tuple[int, Misconduct]] = set()
        self._allowance = inf if conventions.checks_every_line else _FIRST_ALLOWANCE

    @property
    def wants_next_game(self) -> bool:
        """If so, `breaches` needs that game's searches."""
        return self._allowance > 0 and bool(self._uci or Misconduct.NO_SCORE in self._kinds)

    def breaches(
        self, fixture: ScheduledGame, game: Game, searches: Searches, seconds: float
    ) -> tuple[Breach, ...]:
        """Those of a kind that this engine has not shown before."""
        wanted = self.wants_next_game
        self._allowance += seconds * _MOVES_PER_SECOND
        return tuple(self._replay(fixture, game, searches)) if wanted else ()

    def _replay(self, fixture: ScheduledGame, game: Game, searches: Searches) -> Iterator[Breach]:
        board = game.terms.board()
        for index, ply in enumerate(game.plies):
            entrant = fixture.white if ply.color else fixture.black
            findings: list[Finding] = []
            if search := searches.get(index):
                spare = self._allowance > _USUAL_LINE * (len(game.plies) - index)
                findings += self._in_search(board, search, every_line=spare)
            if not ply.book:
                findings += self._in_score(board, game, index, entrant in self._uci)
            for kind, move, info in findings:
                if kind in self._kinds and (entrant, kind) not in self._shown:
                    self._shown.add((entrant, kind))
                    said = (" ".join(info.moves), info.mate, info.text) if info else ("", None, "")
                    yield Breach(entrant, kind, board.fen(), move, *said)
            self._allowance -= 3
            board.push(ply.move)

    def _in_search(self, board: chess.Board, search: Search, every_line: bool) -> Iterator[Finding]:
        infos = info_lines(search)
        self._allowance -= len(infos)
        if len(search) > 1 and not any(info.scored for info in infos):
            yield Misconduct.UNSCORED_OUTPUT, "", None
        for info in infos if every_line else infos[-1:]:
            self._allowance -= len(info.moves)
            yield from self._in_line(board, info)
        played = [*search[-1].split(), ""][1]
        last = next((info for info in reversed(infos) if info.is_main), None)
        if last and last.moves and not last.bound and last.moves[0] != played:
            yield Misconduct.OFF_THE_LINE, played, last

    def _in_line(self, position: chess.Board, info: InfoLine) -> Iterator[Finding]:
        draws = Misconduct.PAST_REPETITION in self._kinds
        board = position.copy(stack=position.halfmove_clock if draws else False)
        for move in info.moves:
            if board.is_variant_end():
                return  # Fairy-Stockfish lets the loser of a race move once more.
            if draws and board.halfmove_clock >= 8:
                if board.is_fifty_moves():
                    yield Misconduct.PAST_FIFTY_MOVES, move, info
                elif board.is_repetition():
                    yield Misconduct.PAST_REPETITION, move, info
            try:
                board.push_uci(move)
            except ValueError:
                yield Misconduct.ILLEGAL_LINE, move, info
                return
        # Where a game can be won without mate, engines count the distance each in its own way.
        if info.mate and info.moves and not info.bound and type(board) is chess.Board:
            plies = 2 * info.mate - 1 if info.mate > 0 else -2 * info.mate
            if len(info.moves) > plies:
                yield Misconduct.LONG_MATE, "", info
            elif len(info.moves) < plies:
                yield Misconduct.SHORT_MATE, "", info
            elif not board.is_checkmate():
                yield Misconduct.FALSE_MATE, "", info

    def _in_score(self, board: chess.Board, game: Game, index: int, uci: bool) -> Iterator[Finding]:
        ply = game.plies[index]
        if Misconduct.NO_SCORE in self._kinds and not self._has_score(ply):
            # Engines answer a forced move at once, and XBoard's have books of their own.
            if uci:
                excused = board.legal_moves.count() == 1
            else:
                excused = any(map(self._has_score, game.plies[index % 2 :: 2]))
            if not excused:
                yield Misconduct.NO_SCORE, "", None
        before = game.plies[index - 1].thought if index else None
        if ply.thought and before and (ply.thought.mate or 0) * (before.mate or 0) > 0:
            yield Misconduct.RIVAL_MATES, "", None

    def _has_score(self, ply: Ply) -> bool:
        return ply.thought is not None and (ply.thought.depth > 0 or not self._needs_depth)

"""What `knights engines check` asks of a UCI engine."""

import chess

from knights.game import Game, Terms
from knights.match.conduct import ConductWatch
from knights.match.fixture import ScheduledGame
from knights.match.searches import final_info
from knights.match.settings.config import MatchConfig
from knights.text.language import _
from protocols.engines import probing
from protocols.engines.compliance import CLOCK, Examiner, Trial
from protocols.engines.probing import ComplianceError, Grade, Puzzle, legal_move
from protocols.engines.uci import read_option, read_thought

_CLOCKS = f"wtime {CLOCK * 1000:.0f} btime {CLOCK * 1000:.0f} winc 10 binc 10"
_THINKING = 0.3  # Seconds that it is left to search before it is disturbed.


class UciExaminer(Examiner):
    async def greet(self) -> None:
        self.talk.send("uci")
        await self.talk.expect("uciok$", "uciok", 3 * self.talk.patience)
        self._introduction = list(self.talk.heard)
        await self._ready(3 * self.talk.patience)

    def trials(self) -> list[Trial]:
        return [
            (
                _("Handshake"),
                self._introduces_itself,
                _(
                    "Answer `uci` with `id name`, options and `uciok`, and `isready` "
                    "with `readyok`. Flush each line."
                ),
            ),
            (_("Unknown commands"), self._ignores_nonsense, _("Ignore a line that means nothing.")),
            *self.trials_of_rules(),
            (
                _("Scores and lines"),
                self._reports,
                _(
                    "Send `info depth D score cp S pv MOVES` before `bestmove`, starting with "
                    "the move that is played."
                ),
            ),
            (
                _("Mate scores"),
                self._announces_mate,
                _("Send `score mate N`, counting moves and not plies."),
            ),
            (
                _("Fixed time"),
                lambda: self._search(probing.OPENING, "movetime 300", self._in_time),
                _("Move after `go movetime` milliseconds."),
            ),
            (
                _("Depth limit"),
                lambda: self._obeys("depth 2"),
                _("Move once `go depth` is reached."),
            ),
            (
                _("Node limit"),
                lambda: self._obeys("nodes 500"),
                _("Move once `go nodes` is reached."),
            ),
            (
                _("Stopping"),
                self._stops,
                _("Read input while searching, and answer `stop` with one `bestmove`."),
            ),
            (
                _("A second game"),
                self._plays_again,
                _("Forget the last game at `ucinewgame` and `position`."),
            ),
            self.trial_of_quitting(),
        ]

    async def play(self, puzzle: Puzzle) -> chess.Move:
        return await self._search(puzzle, f"{_CLOCKS} movestogo 10", self._in_time)

    async def _ready(self, seconds: float = 0.0) -> None:
        self.talk.send("isready")
        await self.talk.expect("readyok$", "readyok", seconds)

    async def _go(self, puzzle: Puzzle, limit: str) -> None:
        self.talk.send("ucinewgame")
        await self._ready()
        start = "startpos" if puzzle.fen == chess.STARTING_FEN else f"fen {puzzle.fen}"
        moves = f" moves {puzzle.moves}" if puzzle.moves else ""
        self.talk.send(f"position {start}{moves}", f"go {limit}")

    async def _search(self, puzzle: Puzzle, limit: str, seconds: float = 0.0) -> chess.Move:
        await self._go(puzzle, limit)
        return await self._best_move(puzzle, seconds)

    async def _best_move(self, puzzle: Puzzle, seconds: float = 0.0) -> chess.Move:
        text = (await self.talk.expect(r"bestmove\s*(\S*)", "bestmove", seconds))[1]
        move = legal_move(puzzle.board(), text)
        if text != move.uci():
            problem = _("it wrote {text} for the move {move}").format(text=text, move=move.uci())
            raise ComplianceError(problem, remedy=_("Write moves as in e2e4, e1g1 and e7e8q."))
        return move

    async def _introduces_itself(self) -> None:
        if not any(line.startswith("id name ") for line in self._introduction):
            raise ComplianceError(_("it sent no `id name`"), Grade.WARNING)
        for line in self._introduction:
            if line.startswith("option") and not read_option(" ".join(line.split())):
                problem = _("this option cannot be read: {line}").format(line=line[:200])
                remedy = _("Write it as in `option name Hash type spin default 16 min 1 max 64`.")
                raise ComplianceError(problem, Grade.WARNING, remedy)

    async def _ignores_nonsense(self) -> None:
        self.talk.send("knights")
        await self._ready()

    async def _reports(self) -> None:
        game = Game(Terms.of(probing.OPENING.board()))
        game.push(await self.play(probing.OPENING))
        search = list(self.talk.heard)
        info = final_info(search)
        thought = info and read_thought(info.text)
        if not (info and info.moves and thought and thought.depth):
            problem = _("it gave no score with a depth and a line, which adjudication needs")
            raise ComplianceError(problem, Grade.WARNING)
        self._check_lines(game, search)

    async def _announces_mate(self) -> None:
        game = Game(Terms.of(probing.MATE_IN_TWO.board()))
        game.push(await self.play(probing.MATE_IN_TWO))
        search = list(self.talk.heard)
        info = final_info(search)
        if info and info.mate != 2:
            problem = _("for a mate in 2 it said: {line}").format(line=info.text[:200])
            raise ComplianceError(problem, Grade.WARNING)
        self._check_lines(game, search)

    def _check_lines(self, game: Game, search: list[str]) -> None:
        watch = ConductWatch(MatchConfig(()), [0])
        for breach in watch.breaches(ScheduledGame(1, 1, 0, 0), game, {0: search}, 60):
            raise ComplianceError(breach.text)

    async def _obeys(self, limit: str) -> None:
        await self._search(probing.OPENING, limit)

    async def _stops(self) -> None:
        await self._go(probing.OPENING, "infinite")
        if await self.talk.listen("bestmove", _THINKING):
            remedy = _("After `go infinite`, wait for `stop`.")
            raise ComplianceError(_("it moved before it was stopped"), Grade.WARNING, remedy)
        self.talk.send("isready")
        is_awake = await self.talk.listen("readyok$", 1.0)
        self.talk.send("stop")
        await self._best_move(probing.OPENING)
        if await self.talk.listen("bestmove", _THINKING):
            raise ComplianceError(_("it sent a second `bestmove`"))
        if not is_awake:
            remedy = _("Answer `isready` at once, also while searching.")
            raise ComplianceError(_("it sent no `readyok` while searching"), Grade.WARNING, remedy)

    async def _plays_again(self) -> None:
        await self.play(probing.OPENING)
        await self.play(Puzzle(""))

"""What `knights engines check` asks of an XBoard engine."""

import time

import chess

from knights.text.language import _
from protocols.engines import cecp, editing, probing
from protocols.engines.compliance import CLOCK, Examiner, Trial
from protocols.engines.features import Features
from protocols.engines.probing import ComplianceError, Grade, Puzzle, legal_move

_MOVE = r"(?:move |My move is\s*:?|\d+\.?\s*\.\.\.)\s*(\S+)"
_PROD_EVERY = 0.2


class XBoardExaminer(Examiner):
    async def greet(self) -> None:
        features = self._features = Features()
        talk, began = self.talk, time.monotonic()
        talk.send("xboard", "protover 2")
        while not features.done:
            if found := await talk.listen(r".*?(feature .*)", _PROD_EVERY):
                talk.send(*features.take(found[1]).splitlines())
            elif talk.ending:
                raise ComplianceError(talk.ending)
            else:
                # GNU Chess stays mute until more input has come, and may lose the first.
                talk.send("easy" if features.announced else "protover 2")
            if time.monotonic() - began > talk.patience * (1 if features.done is None else 3):
                break
        if features.done is False:
            raise ComplianceError(_("it sent `done=0`, and no `done=1` followed"))

    def trials(self) -> list[Trial]:
        return [
            (
                _("Handshake"),
                self._introduces_itself,
                _(
                    'Answer `protover 2` with `feature myname="NAME" ping=1 setboard=1 done=1`. '
                    "Flush each line."
                ),
            ),
            (_("Ping"), self._pongs, _("Announce `ping=1`, and answer `ping N` with `pong N`.")),
            (
                _("Unknown commands"),
                self._refuses_nonsense,
                _("Answer them with `Error (unknown command): COMMAND`, and go on."),
            ),
            *self.trials_of_rules(),
            (
                _("Illegal moves"),
                self._refuses_illegal_move,
                _("Answer them with `Illegal move: MOVE`."),
            ),
            (
                _("Scores and lines"),
                self._reports,
                _("After `post`, send `DEPTH SCORE TIME NODES MOVES` before each move."),
            ),
            (
                _("Fixed time"),
                lambda: self._search(probing.OPENING, ["st 1"], self._in_time),
                _("Move within the seconds that `st` gives."),
            ),
            (
                _("Depth limit"),
                self._obeys_depth,
                _("Move once the depth that `sd` gives is reached."),
            ),
            (
                _("Playing on"),
                self._answers,
                _("After `go`, answer each of the opponent's moves unasked."),
            ),
            (
                _("A second game"),
                self._plays_again,
                _("Start afresh at `new`, or announce `reuse=0`."),
            ),
            self.trial_of_quitting(),
        ]

    async def play(self, puzzle: Puzzle) -> chess.Move:
        return await self._search(
            puzzle, [f"level 10 0:{CLOCK:02.0f} 0", *self._times()], self._in_time
        )

    def _times(self) -> list[str]:
        left = f"{CLOCK * 100:.0f}"
        return [f"time {left}", f"otim {left}"] if self._features.time else []

    def _written(self, board: chess.Board, move: chess.Move) -> str:
        text = board.san(move) if self._features.san else move.uci()
        return f"usermove {text}" if self._features.usermove else text

    async def _set_up(self, puzzle: Puzzle) -> None:
        board = chess.Board(puzzle.fen)
        commands = ["new", "force", "easy", "post"]
        if puzzle.fen != chess.STARTING_FEN and self._features.info.takes_fen:
            commands += cecp.set_board(board)
        elif puzzle.fen != chess.STARTING_FEN:
            if not board.turn:  # `edit` keeps the side to move.
                commands.append(self._written(chess.Board(), chess.Move.from_uci("a2a3")))
            commands += editing.edit_commands(board)
        for move in puzzle.board().move_stack:
            commands.append(self._written(board, move))
            board.push(move)
        self.talk.send(*commands)
        await self._catch_up()

    async def _catch_up(self) -> None:
        if self._features.ping:
            self.talk.send("ping 7")
            await self.talk.expect(r"pong\s+7$", "pong 7")

    async def _search(self, puzzle: Puzzle, limits: list[str], seconds: float = 0.0) -> chess.Move:
        await self._set_up(puzzle)
        self.talk.send(*limits, "go")
        return await self._move(puzzle.board(), seconds)

    async def _move(self, board: chess.Board, seconds: float) -> chess.Move:
        return legal_move(board, (await self.talk.expect(_MOVE, "move", seconds))[1])

    async def _introduces_itself(self) -> None:
        if not self._features.announced:
            await self.play(Puzzle(""))  # Or it is no engine at all.
            raise ComplianceError(_("it sent no features, as in protocol 1"), Grade.WARNING)
        for feature, has_it in (
            ("done=1", self._features.done),
            ("myname", self._features.info.name),
            ("setboard=1", self._features.info.takes_fen),
        ):
            if not has_it:
                problem = _("it does not announce `{feature}`").format(feature=feature)
                raise ComplianceError(problem, Grade.WARNING)

    async def _pongs(self) -> None:
        if not self._features.ping:
            problem = _("without `ping=1` it has to be restarted for each game")
            raise ComplianceError(problem, Grade.WARNING)
        await self._catch_up()

    async def _refuses_nonsense(self) -> None:
        self.talk.send("knights")
        await self.play(probing.OPENING)

    async def _refuses_illegal_move(self) -> None:
        await self._set_up(Puzzle(""))
        self.talk.send("usermove e2e5" if self._features.usermove else "e2e5")
        if not await self.talk.listen(f"(?i).*(?:{cecp.REJECTION.pattern})", 1.0):
            raise ComplianceError(self.talk.ending or _("it did not refuse e2e5"), Grade.WARNING)

    async def _reports(self) -> None:
        await self.play(probing.OUT_OF_BOOK)
        if not any(map(cecp.THINKING.match, self.talk.heard)):
            problem = _("it gave no score with a depth and a line, which adjudication needs")
            raise ComplianceError(problem, Grade.WARNING)

    async def _obeys_depth(self) -> None:
        try:
            await self._search(probing.OUT_OF_BOOK, ["st 600", "sd 2"])
        except ComplianceError as error:
            if any("sd" in line and cecp.REJECTION.match(line) for line in self.talk.heard):
                raise ComplianceError(_("it refuses `sd`"), Grade.WARNING) from error
            raise

    async def _answers(self) -> None:
        board = probing.OPENING.board()
        board.push(await self.play(probing.OPENING))
        await self._catch_up()  # GNU Chess gives each move twice.
        reply = min(board.legal_moves, key=str)
        self.talk.send(*self._times(), self._written(board, reply))
        board.push(reply)
        await self._move(board, self._in_time)

    async def _plays_again(self) -> None:
        await self.play(probing.OPENING)
        if self._features.reuse:
            self.talk.send("result 1/2-1/2 {Draw by agreement}")
            await self.play(Puzzle(""))

"""The XBoard driver."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import chess

from knights.game import Game, Ply, Terms
from knights.game.result import Ending, Result
from knights.game.timecontrol import Stage
from knights.game.variant import STANDARD
from knights.manager.timers import Timers
from knights.text.language import _
from protocols.engines import cecp, editing
from protocols.engines.driver import (
    IDLE,
    INTERRUPT_PATIENCE,
    INTERRUPTING,
    PREPARING,
    SEARCHING,
    STARTING,
    Driver,
    Host,
    Job,
    coordinate_move,
    safe_move_time,
    ticks,
)
from protocols.engines.features import Features
from protocols.engines.options import Option
from protocols.engines.spec import KNOWN, EngineSpec

_PROD_EVERY = 0.1  # GNU Chess mostly stays mute until more input has come, often several times.
_FEATURE_WAIT = 2.0
_MUTE_FEATURE_WAIT = 6.0  # An engine that has not even refused `protover` may be slow to load.
_BATCH = 100  # Commands between pings: more than 4 KB at once overflows a buffer in GNU Chess.
_ENDLESS = 3600  # Seconds for a search that time should not bound.


class XBoardDriver(Driver):
    def __init__(
        self, spec: EngineSpec, send: Callable[[str], None], timers: Timers, host: Host
    ) -> None:
        super().__init__(spec, send, timers, host)
        self._features = Features()
        self.info = self._features.info
        self._launched = self._now()
        self._refused_handshake = self._ponged = False
        if Path(spec.command[0]).stem in KNOWN:  # All of them announce features in the end.
            self._features.done = False
        self._pings = 0
        self._depth_command = "sd"
        self._hurry = False
        self._playing = False  # It has a side, and answers a move without `go`.
        self._set_up = False  # It is in force mode, and has the game's position.
        self._told = self._takebacks = 0  # The plies that it knows, and the game's count then.
        self._color = chess.WHITE
        self._stage: Stage | None = None  # What `level` told it.
        self._moves_sent: list[str] = []
        self._backlog: list[str] = []  # The rest of a replay.
        self._thinking: re.Match[str] | None = None
        self._claimed_at = -1
        self._says_move = False  # It has used `move` or `My move is`, so numbered lines are echoes.
        self._echoes: tuple[str, ...] = ()  # How it may repeat a move that came in a numbered line.

    def start(self) -> None:
        self._send("xboard\nprotover 2\n")
        self._wait(STARTING, _PROD_EVERY)

    def feed(self, line: str) -> None:
        job = self.job
        if self.phase == SEARCHING and job:
            if line[:5] == "move " and self._says_move:
                self._moved(job, line[5:])
                return
            if found := cecp.THINKING.match(line):
                self._thinking = found
                if job.live:
                    self._report_thought(job, cecp.read_thought(found))
                return
        line = line.strip()
        if line.startswith("#"):
            return
        if line.startswith("tellusererror "):
            self.remark = line.partition(" ")[2]
        if line.startswith("feature ") or (self.phase == STARTING and "feature " in line):
            self._negotiate(line)
        elif self.phase == STARTING:
            self._refused_handshake |= bool(cecp.REJECTION.search(line))
            self._ponged |= line.startswith("pong ")
        elif line.split() == ["pong", str(self._pings)]:
            if self.phase in (PREPARING, INTERRUPTING):
                self._become_idle()
        elif job and (self._playing or self._set_up):
            self._hear(job, line)

    def deliver_draw(self) -> None:
        waiting = self._playing and self.phase == IDLE and not self._spec.ponder
        if waiting and self.job and (draw := self._draw_offer(self.job)):
            self._send(draw)

    def finish(self, result: Result) -> None:
        if self.phase != STARTING:
            self.has_result = True
            # A game that ended before its first turn is new to it.
            game = "" if self.searched or self.phase == PREPARING else "new\nforce\n"
            self._send(f"{game}result {result.score} {{{result.sentence}}}\n")

    # The handshake.

    def _negotiate(self, line: str) -> None:
        self._send(self._features.take(line))
        if self.phase == STARTING and self._features.done:
            self._introduced()

    def _overdue(self) -> None:
        waited = self._now() - self._launched
        if self.phase == STARTING and waited < self._spec.patience:
            self._await_features(waited)
        elif self.phase == SEARCHING and self._hurry:
            self._hurry = False
            self._send("?\n")
            if not self._stage:
                self._watch_unclocked_search()
        else:
            super()._overdue()

    def _await_features(self, waited: float) -> None:
        features = self._features
        spoke = features.announced or self._refused_handshake
        if features.done is None and waited >= (_FEATURE_WAIT if spoke else _MUTE_FEATURE_WAIT):
            self._introduced()
            return
        if self._ponged and not features.announced:
            self._ponged = False
            self._send("protover 2\n")  # About one start in fifty, GNU Chess loses the first.
        if not self._refused_handshake and (features.ping or not features.announced):
            self._ping()
        self._wait(STARTING, _PROD_EVERY)

    def _introduced(self) -> None:
        self.reusable = self._features.reuse and self._features.ping
        self.hears_draws = self._features.draw
        if self._finish_handshake():
            self._host.ready()
            self._become_idle()

    def _set_option(self, option: Option, value: str) -> str:
        if option.name in self._features.commands:
            return f"{option.name} {value}\n"
        if option.kind == "button":
            return f"option {option.name}\n"
        if option.kind == "check":
            value = "1" if value == "true" else "0"
        return f"option {option.name}={value}\n"

    def _ping(self, before: str = "") -> None:
        self._pings += 1
        self._send(f"{before}ping {self._pings}\n")

    # Towards a search.

    def _prepare(self, job: Job) -> None:
        self._claimed_at = -1

    def _search(self, job: Job) -> bool:
        game, clock = job.game, job.clock
        color = game.board.turn
        stage = clock.stages[color][0] if clock and self._timed[color] else None
        new = len(game.plies) - self._told
        current = game.takebacks == self._takebacks and stage is self._stage
        if self._playing and current and new == 1:
            cue = self._move_command(game.plies[-1], game.terms.variant.shuffled)
            self._moves_sent = [cue]
            self._told += 1
        elif self._playing and current and new % 2 and 0 < new < _BATCH:
            # Its seat has moved for it, from a book or in a lapse.
            self._list_moves(game, game.plies[self._told :])
            cue = "\n".join(("force", *self._moves_sent, self._go_command(color)))
        else:
            if not (self._set_up and current and new == 0):
                self._replay(job, stage)
            if self._backlog and self._features.ping:
                # `new` can be slow, and the clock should not pay for it.
                batch, self._backlog = self._backlog[:_BATCH], self._backlog[_BATCH:]
                self._ping("\n".join(batch) + "\n")
                self._wait(PREPARING, self._host.handling.new_game_patience or self._spec.patience)
                return False
            if self._backlog:
                self._send("\n".join(self._backlog) + "\n")
            cue = self._go_command(color)
            self._playing, self._set_up, self._color = True, False, color
        times = ""
        if stage and clock and self._features.time:
            own, other = ticks(clock.left(color), 100), ticks(clock.left(not color), 100)
            times = f"time {own}\notim {other}\n"
        draw = self._draw_offer(job) if job.draw_offered else ""
        request = self._host.last_request = f"{draw}{times}{cue}\n"
        self._send(request)
        self._thinking = None
        # Phalanx, given `depth`, forgets the time, so it is told when to move.
        self._hurry = self._depth_command == "depth" and bool(stage or self._limits.seconds)
        if self._hurry:
            self._alarm.set_in(clock.left(color) / 10 if stage and clock else self._limits.seconds)
        elif not stage:
            self._watch_unclocked_search()
        return True

    def _go_command(self, color: chess.Color) -> str:
        names_color = self._features.colors or not self._features.announced
        return f"{chess.COLOR_NAMES[color]}\ngo" if names_color else "go"

    def _replay(self, job: Job, stage: Stage | None) -> None:
        """Never `undo` or `remove`: a second `remove` hangs GNU Chess."""
        game = job.game
        variant, start = game.terms.variant, game.terms.board()
        commands = ["new", *([] if variant == STANDARD else [f"variant {variant.xboard}"]), "force"]
        commands += ["hard" if self._spec.ponder else "easy", "post"]
        plies = game.plies
        if variant.shuffled or game.terms.fen != start.starting_fen:
            if self.info.takes_fen:
                commands += _set_board(game.terms)
            else:
                lead_in = start if variant.shuffled else editing.lead_in(start)
                assert lead_in, "`problem_with` refuses such a position"
                root = lead_in.root()
                if not root.turn:  # `edit` keeps the side to move.
                    commands.append(self._move_command(Game().push(coordinate_move("a2a3")), False))
                commands += editing.edit_commands(root)
                plies = Game(Terms.of(root), lead_in.move_stack).plies + game.plies
        commands += self._limit_commands(job, stage)
        self._list_moves(game, plies)
        self._backlog = commands + self._moves_sent
        self._takebacks, self._stage = game.takebacks, stage
        self._playing, self._set_up, self._echoes = False, True, ()

    def _list_moves(self, game: Game, plies: list[Ply]) -> None:
        """`plies` bring the engine up to date with `game`."""
        self._moves_sent = [self._move_command(ply, game.terms.variant.shuffled) for ply in plies]
        self._told = len(game.plies)

    def _limit_commands(self, job: Job, stage: Stage | None) -> list[str]:
        limits, color = self._limits, job.game.board.turn
        if limits.nodes:
            commands = [f"nps {limits.nodes}", "st 1"]
        elif not (stage and job.clock):
            commands = [self._fixed_time(limits.seconds or _ENDLESS)]
        elif job.clock.controls[color].per_move:
            safe = safe_move_time(job.clock, color)
            # The usual `st` cannot say less than a second; a small increment and `time` can.
            takes_st = safe >= 1 or self._features.fractions
            commands = [self._fixed_time(safe) if takes_st else f"level 0 0:01 {safe / 4:.3f}"]
        else:
            # The time left, not the stage's: HoiChess ignores a `time` that comes before `go`.
            minutes, seconds = divmod(max(int(job.clock.left(color)), 1), 60)
            gain = stage.increment + stage.delay
            commands = [f"level {stage.moves} {minutes}:{seconds:02} {gain:g}"]
        return [*commands, f"{self._depth_command} {limits.depth}"] if limits.depth else commands

    def _fixed_time(self, seconds: float) -> str:
        """A fraction ends HoiChess, and makes others move at once or never."""
        return f"st {seconds:.3f}" if self._features.fractions else f"st {max(int(seconds), 1)}"

    def _move_command(self, ply: Ply, chess960: bool) -> str:
        if self._features.san:
            text = ply.san
        elif chess960 and ply.san.startswith("O-O"):
            text = ply.san.rstrip("+#")
        else:
            text = ply.uci
        return f"usermove {text}" if self._features.usermove else text

    def _draw_offer(self, job: Job) -> str:
        if not (job.draw_offered and self.hears_draws):
            return ""
        job.draw_offered = False
        job.client.engine_heard_draw()
        return "draw\n"

    def _interrupt(self) -> None:
        was_playing, self._playing, self._set_up = self._playing, False, False
        if self.phase != SEARCHING:
            if was_playing:
                self._send("force\n")
        elif self._features.ping:
            self._ping("force\n")
            self._wait(INTERRUPTING, INTERRUPT_PATIENCE)
        else:
            # Without `pong`, a stale move cannot be told from a fresh one. So it is restarted,
            # once it has had any result.
            self._send("force\n")
            self._wait(INTERRUPTING, 0)

    # What the engine says in a game.

    def _hear(self, job: Job, line: str) -> None:
        if line.startswith(("move ", "My move is")):
            text = line.rpartition(":")[2].removeprefix("move").strip()
            echoes, self._echoes, self._says_move = self._echoes, (), True
            if text in echoes:
                return  # GNU Chess gives each move in both ways.
            if self.phase == SEARCHING:
                self._moved(job, text)
            elif self._playing:
                self._interrupt()  # A move out of turn: its board is no longer ours.
        elif numbered := cecp.NUMBERED_MOVE.fullmatch(line):
            self._numbered(job, numbered[1])
        elif cecp.REJECTION.match(line):
            self._rejected(line)
        elif not self._playing:
            return  # Claims made during a replay are about old positions.
        elif line == "offer draw":
            job.client.engine_offers_draw()
        elif cecp.RESIGNATION.match(line):
            job.client.engine_resigns()
        elif claim := cecp.read_claim(line):
            self._claimed(job, claim, line)

    def _numbered(self, job: Job, text: str) -> None:
        if self._says_move or self.phase != SEARCHING:
            return
        plies = job.game.plies
        self._echoes = (text,)
        try:
            move = job.game.board.parse_san(text)
            self._echoes += (move.uci(), job.game.board.san(move))
        except ValueError:
            if plies and text in (plies[-1].uci, plies[-1].san):
                return  # It repeats the opponent's move.
        self._moved(job, text)

    def _moved(self, job: Job, text: str) -> None:
        text = text.strip()
        try:
            move = coordinate_move(text)
        except ValueError:
            move = None
        if move is not None and text[-1] in "18" and job.game.board.pawns >> move.from_square & 1:
            move = move if move.drop else coordinate_move(text + "q")
        thought = self._thinking and cecp.read_thought(self._thinking)
        self._told += 1
        self._report_move(job, text, move, thought)
        if job.draw_offered:
            self.deliver_draw()

    def _rejected(self, line: str) -> None:
        words = line.replace(":", " ").split()
        if "sd" in words and self._depth_command == "sd":
            self._depth_command = "depth"  # GNU Chess and Phalanx.
            if self.phase == PREPARING:
                self._send(f"depth {self._limits.depth}\n")
        elif words[-1] in (command.split()[-1] for command in self._moves_sent):
            message = _("{name} refused the legal move {move}: {line}").format(
                name=self._host.name, move=words[-1], line=line[:80]
            )
            self._host.fail(message, Ending.FALSE_CLAIM, words[-1])

    def _claimed(self, job: Job, score: str, line: str) -> None:
        """A true claim has mostly ended the game before it is read; this one is in doubt."""
        if score == ("0-1" if self._color else "1-0"):
            job.client.engine_resigns()
            return
        if score == "1/2-1/2":
            job.client.engine_offers_draw()
        if self.job is not job or not self._playing or job.game.claim():
            return
        # After a claim an engine will not play on, so set it up afresh, but once for a position.
        searching = self.phase == SEARCHING
        if searching and self._claimed_at == len(job.game.plies):
            message = _("{name} insists on a false claim: {line}")
            message = message.format(name=self._host.name, line=line[:80])
            self._host.fail(message, Ending.FALSE_CLAIM, score)
            return
        if searching:
            self._claimed_at = len(job.game.plies)
        job.wanted = searching
        self._interrupt()


@lru_cache(maxsize=4)  # In a match, two engines are told each opening twice.
def _set_board(terms: Terms) -> list[str]:
    return cecp.set_board(terms.board())

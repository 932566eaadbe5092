"""The UCI driver."""

import re
from collections.abc import Callable
from itertools import dropwhile

import chess

from knights.game import Game
from knights.game.clock import Clock
from knights.game.result import Ending
from knights.game.thought import MATE, MATE_RANGE, Thought, mate_score
from knights.game.timecontrol import Stage
from knights.game.variant import STANDARD, VARIANTS
from knights.manager.timers import Timers
from knights.text.language import _
from protocols.engines.driver import (
    IDLE,
    INTERRUPT_PATIENCE,
    INTERRUPTING,
    PONDERING,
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
from protocols.engines.options import UNBOUNDED, EngineInfo, Kind, Option, whole_number
from protocols.engines.spec import EngineSpec

_STOP_GAP = 0.05  # Ethereal loses a `stop` that follows `go` at once.
_WEAKENED_SECONDS = 2.0  # Nobody should wait long for a weak move.
_MOST_CENTIPAWNS = MATE - MATE_RANGE
_KINDS: tuple[Kind, ...] = ("check", "spin", "combo", "string", "button")
_COMMANDS = frozenset(
    ("id", "uciok", "readyok", "bestmove", "copyprotection", "registration", "info", "option")
)
_OPTION = re.compile(r"option name (.+?) type (\w+)(.*)")
# Nearly every engine's order of fields. Any other line is read word by word.
_USUAL_INFO = re.compile(
    r"info depth (\d{1,4}) (?:seldepth \d++ )?+(?:multipv 1 )?+score cp (-?\d{1,4}) "
    r"(?:time \d++ )?+nodes (\d{1,20}) (?:(?:nps|time|hashfull|tbhits) \d++ )*+pv (.*)",
    re.ASCII,
).match
_OPTION_FIELD = re.compile(r" (default|min|max|var)(?= |$)")


class UciDriver(Driver):
    def __init__(
        self, spec: EngineSpec, send: Callable[[str], None], timers: Timers, host: Host
    ) -> None:
        super().__init__(spec, send, timers, host)
        self.info = EngineInfo("uci", limits_nodes=True)
        self._introduced = self._registering_later = False
        self._weakened = spec.brisk or spec.aim is not None
        self._modes = {"uci_chess960": "false", "uci_analysemode": "false", "multipv": "1"}
        self._root = self._position = self._bounds = ""
        self._told = self._takebacks = 0  # The plies in `_position`, and the game's count then.
        self._stages: list[tuple[Stage, int]] = []  # What `_stage_words` describes.
        self._stage_words = ["", ""]
        self._best_line = ""
        self._guess = ""  # The reply that the engine expects, and ponders on.
        self._began = 0.0
        self._stop_owed = False
        self._ping_patience = host.handling.ping_patience
        self._pinged = False

    def start(self) -> None:
        self._send("uci\n")
        self._wait(STARTING, self._spec.patience)

    def feed(self, line: str) -> None:
        if line[:5] == "info " and "\t" not in line:
            if " string " in line:  # The rest of the line is free text.
                line, _string, text = line.partition(" string ")
                self.remark = text if line == "info" else self.remark
            if " score " in line and (self.phase == SEARCHING or self.phase == PONDERING):
                self._note(line)
            return
        words = line.split()
        if not words:
            return
        if words[0] == "bestmove":
            self._best_move(words)
        elif words[0] not in _COMMANDS:  # The specification says to skip to a known word.
            self.feed(" ".join(dropwhile(_is_unknown, words)))
        elif words[0] == "info" and len(words) > 1:
            self.feed(" ".join(words))
        elif words == ["registration", "error"] and not self._registering_later:
            self._registering_later = True
            self._send("register later\n")
        elif words == ["copyprotection", "error"]:
            message = _("{name} failed its copy protection check")
            self._host.fail(message.format(name=self._host.name), Ending.DISCONNECTION)
        elif self.phase == STARTING:
            self._introduce(" ".join(words))
        elif words[0] == "readyok" and self.phase == PREPARING:
            self._become_idle()

    def ponder(self) -> None:
        job = self.job
        if not (job and self._guess and self.phase == IDLE and "ponder" in self.info.options):
            return
        board = job.game.board.copy(stack=False)
        try:
            self._guess = board.push_uci(self._guess).uci()
        except ValueError:
            return
        if any(board.legal_moves):
            self._catch_up(job.game)
            self._go(job, f"{self._position} {self._guess}", "go ponder", not job.game.board.turn)
            self.phase = PONDERING

    def _introduce(self, line: str) -> None:
        if line.startswith("id name "):
            self.info.name = line.removeprefix("id name ")
        elif line.startswith("id author "):
            self.info.author = line.removeprefix("id author ")[:200]
        elif option := read_option(line):
            self.info.options[option.name.lower()] = option
        elif line == "uciok" and not self._introduced:
            self._introduced = True
            self.info.variants = _variants(self.info.options)
            self._finish_handshake(
                self._mode("ponder", str(self._spec.ponder).lower()) + "isready\n"
            )
        elif line == "readyok" and self._introduced:
            self._host.ready()
            self._become_idle()

    def _set_option(self, option: Option, value: str) -> str:
        if option.kind == "button":
            return f"setoption name {option.name}\n"
        return f"setoption name {option.name} value {value or '<empty>'}\n"

    def _mode(self, name: str, value: str) -> str:
        """The command, if any is needed, for an option that Knights manages itself."""
        option = self.info.options.get(name)
        if not option or self._modes.get(name, option.default) == value:
            return ""
        self._modes[name] = value
        return self._set_option(option, value)

    def _prepare(self, job: Job) -> None:
        terms, limits = job.game.terms, self._limits
        if terms.variant.shuffled:
            self._root = f"position fen {terms.board().shredder_fen()}"
        elif terms.fen == terms.variant.board_class.starting_fen:
            self._root = "position startpos"
        else:
            self._root = f"position fen {terms.fen}"
        self._takebacks, self._stages = -1, []
        self._bounds = f" depth {limits.depth}" if limits.depth else ""
        self._bounds += f" nodes {limits.nodes}" if limits.nodes else ""
        text = self._mode("uci_chess960", str(terms.variant.shuffled).lower())
        if terms.variant.uci in _rules_offered(self.info.options):
            text += self._mode("uci_variant", terms.variant.uci)
        text += self._mode("multipv", str(job.lines))
        text += self._mode("uci_analysemode", "false" if job.clock else "true")
        if job.new_game:
            text += "ucinewgame\n"
        if text:
            self._send(text + "isready\n")
            self._wait(PREPARING, self._host.handling.new_game_patience or self._spec.patience)

    def _search(self, job: Job) -> bool:
        game = job.game
        color = game.board.turn
        if self.phase == PONDERING:
            if len(game.plies) != self._told + 1 or game.plies[-1].uci != self._guess:
                self._interrupt()
                return False
            self._send("ponderhit\n")
        elif self._ping_patience and not self._pinged:
            self._pinged = True
            self._send("isready\n")
            self._wait(PREPARING, self._ping_patience)
            return False
        else:
            self._pinged = False
            self._catch_up(game)
            self._go(job, self._position if self._told else self._root, "go", color)
        if not self._timed[color]:
            self._watch_unclocked_search()
        return True

    def _catch_up(self, game: Game) -> None:
        if game.takebacks != self._takebacks:
            self._position, self._told, self._takebacks = f"{self._root} moves", 0, game.takebacks
        plies = game.plies
        if len(plies) == self._told + 2:  # Its own move and the reply.
            self._position = f"{self._position} {plies[-2].uci} {plies[-1].uci}"
        else:
            self._position += "".join(f" {ply.uci}" for ply in plies[self._told :])
        self._told = len(plies)

    def _go(self, job: Job, position: str, go: str, color: chess.Color) -> None:
        clock = job.clock
        if clock and self._timed[color]:
            if clock.controls[color].per_move:
                whole = self._host.handling.whole_move_time
                time = _move_time(clock.left(color) if whole else safe_move_time(clock, color))
            elif self._weakened and clock.left(color) > 30 * _WEAKENED_SECONDS:
                time = _move_time(_WEAKENED_SECONDS)
            else:
                white, black = ticks(clock.left(True), 1000), ticks(clock.left(False), 1000)
                if clock.stages != self._stages:
                    self._stages = clock.stages.copy()
                    self._stage_words = [_stage_words(clock, side) for side in (False, True)]
                time = f" wtime {white} btime {black}{self._stage_words[color]}"
        elif self._limits.seconds:
            time = _move_time(self._limits.seconds)
        else:
            time = "" if self._bounds else " infinite"
        request = self._host.last_request = f"{position}\n{go}{time}{self._bounds}\n"
        self._send(request)
        self._best_line = ""
        self._began = self._now()

    def _note(self, line: str) -> None:
        follows_exact = "bound" in line and self._best_line and "bound" not in self._best_line
        if follows_exact and not self._host.handling.takes_bounds:
            return
        if " multipv " not in line or " multipv 1 " in line:
            self._best_line = line
        job = self.job
        if job and job.live and self.phase == SEARCHING and (thought := read_thought(line)):
            self._report_thought(job, thought)

    def _best_move(self, words: list[str]) -> None:
        job = self.job
        if self.phase == SEARCHING and job:
            text = words[1] if len(words) > 1 else "(none)"
            try:
                move = coordinate_move(text)
            except ValueError:
                move = None
            self._guess = words[3] if len(words) > 3 else ""
            self._report_move(job, text, move, read_thought(self._best_line))
        elif self.phase in (PONDERING, INTERRUPTING):  # Each `go` owes exactly one.
            self._stop_owed = False
            self._become_idle()

    def _interrupt(self) -> None:
        if self.phase not in (SEARCHING, PONDERING):
            return
        self._stop_owed = True
        gap = self._began + _STOP_GAP - self._now()
        if gap > 0:
            self._wait(INTERRUPTING, gap)
        else:
            self._stop()

    def _stop(self) -> None:
        self._stop_owed = False
        self._send("stop\n")
        self._wait(INTERRUPTING, INTERRUPT_PATIENCE)

    def _overdue(self) -> None:
        if self._stop_owed:
            self._stop()
        else:
            super()._overdue()


def _is_unknown(word: str) -> bool:
    return word not in _COMMANDS


def _rules_offered(options: dict[str, Option]) -> tuple[str, ...]:
    return options["uci_variant"].choices if "uci_variant" in options else ()


def _variants(options: dict[str, Option]) -> tuple[str, ...]:
    rules = (STANDARD.uci, *_rules_offered(options))
    return tuple(
        variant.name
        for variant in VARIANTS
        if variant.uci in rules and ("uci_chess960" in options or not variant.shuffled)
    )


def read_option(line: str) -> Option | None:
    found = _OPTION.fullmatch(line)
    kind = next((kind for kind in _KINDS if found and kind == found[2]), None)
    if not found or not kind:
        return None
    if kind == "string":
        default = found[3].removeprefix(" default").strip()
        return Option(found[1], kind, "" if default == "<empty>" else default)
    parts = [part.strip() for part in _OPTION_FIELD.split(found[3])[1:]]
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    fields = dict(pairs)
    least, most = (whole_number(fields.get(key, "")) for key in ("min", "max"))
    widest = UNBOUNDED if kind == "spin" else 0
    least, most = -widest if least is None else least, widest if most is None else most
    choices = tuple(value for key, value in pairs if key == "var")
    return Option(found[1], kind, fields.get("default", ""), least, most, choices)


def read_thought(line: str) -> Thought | None:
    if usual := _USUAL_INFO(line):
        depth_text, score_text, nodes_text, variation = usual.groups()
        return Thought(int(score_text), int(depth_text), int(nodes_text), variation)
    head, _, variation = line.partition(" pv ")
    if " score " not in head:  # Fields may come in any order.
        head = line
    words = head.split()
    try:
        at = words.index("score")
        value = int(words[at + 2])
        if words[at + 1] == "mate":
            value = mate_score(value)
        elif not -_MOST_CENTIPAWNS <= value <= _MOST_CENTIPAWNS:
            value = _MOST_CENTIPAWNS if value > 0 else -_MOST_CENTIPAWNS
        depth = int(words[words.index("depth") + 1]) if "depth" in words else 0
        nodes = int(words[words.index("nodes") + 1]) if " nodes " in head else 0
        rank = int(words[words.index("multipv") + 1]) if " multipv " in head else 1
    except (ValueError, IndexError):
        return None
    depth, nodes = depth if 0 <= depth < 10_000 else 0, nodes if 0 <= nodes < 2**64 else 0
    return Thought(value, depth, nodes, variation, rank)


def _move_time(seconds: float) -> str:
    return f" movetime {ticks(seconds, 1000)}"


def _stage_words(clock: Clock, color: chess.Color) -> str:
    # UCI has no delay. As an increment it is safe: the engine counts on less than it has.
    black, white = (int((stage.increment + stage.delay) * 1000) for stage, _to_go in clock.stages)
    to_go = clock.stages[color][1]
    gains = f" winc {white} binc {black}" if white or black else ""
    return f"{gains} movestogo {to_go}" if to_go else gains

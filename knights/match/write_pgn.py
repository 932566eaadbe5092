"""Writes a match game as PGN, in cutechess-cli's form unless the conventions have another."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from knights.game import Game, Ply
from knights.game.result import Result
from knights.game.thought import MATE, MATE_RANGE
from knights.game.timecontrol import TimeControl
from knights.match.cutechess.endings import TERMINATIONS, reason_for
from knights.match.fixture import Played, ScheduledGame
from knights.match.main_line import MainLine
from knights.match.searches import Searches, figures, labelled
from knights.match.settings.config import MatchConfig
from knights.pgn.tags import clock_tags, position_tags
from knights.pgn.write import comment_text, game_text, line_text, with_tags


@dataclass(frozen=True, slots=True)
class EngineOutput:
    """What the engines said beyond their moves and scores."""

    searches: Searches = field(default_factory=dict)
    names: tuple[str, ...] = ("", "")  # White's first.
    authors: tuple[str, ...] = ("", "")


@dataclass(frozen=True, slots=True)
class MatchGame:
    config: MatchConfig
    fixture: ScheduledGame
    game: Game
    result: Result
    began: float  # A calendar time.
    seconds: float
    output: EngineOutput

    def roster(self) -> dict[str, str]:
        """The seven standard tags."""
        config, fixture = self.config, self.fixture
        return {
            "Event": config.event,
            "Site": config.site,
            "Date": f"{datetime.fromtimestamp(self.began):%Y.%m.%d}",
            "Round": str(fixture.round),
            "White": config.entrants[fixture.white].name,
            "Black": config.entrants[fixture.black].name,
            "Result": self.result.score,
        }

    def start_tags(self) -> dict[str, str]:
        name = getattr(self.config.variant, self.config.conventions.variant_names)
        return position_tags(self.game.terms, name)

    def time_tags(self) -> dict[str, str]:
        def spell(control: TimeControl) -> str:
            return control.pgn() if control.timed else self.config.conventions.untimed_tag

        minutes, rest = divmod(int(self.seconds), 60)
        duration = f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}"
        return {"GameDuration": duration} | clock_tags(self.game.terms, spell)


def write_up(
    config: MatchConfig,
    fixture: ScheduledGame,
    game: Game,
    result: Result,
    began: float,
    seconds: float,
    output: EngineOutput | None = None,
) -> tuple[Played, str]:
    """A finished game's record and PGN. It began at the calendar time `began`."""
    whole = MatchGame(config, fixture, game, result, began, seconds, output or EngineOutput())
    sans = [ply.san for ply in game.plies]
    start = whole.start_tags()
    line = MainLine.of(start.get("FEN", ""), sans)
    played = Played(fixture, result.score, result, line.plies, line.digest)
    if config.conventions.pgn_writer:
        return played, config.conventions.pgn_writer(whole)
    tags, first_ply = whole.roster() | start, game.board.ply() - len(sans)
    if config.conventions.minimal_pgn:
        return played, game_text(tags, sans, first_ply=first_ply)
    movetext = f"{_movetext(whole, sans, first_ply)} {result.score}"
    return played, with_tags(tags | _details(whole), movetext)


def score_and_depth(score: int, depth: int) -> str:
    if not score:
        return f"0.00/{depth}"
    if (moves := MATE - abs(score)) < MATE_RANGE:  # Mates are written in plies.
        return f"+M{2 * moves - 1}/{depth}" if score > 0 else f"-M{2 * moves}/{depth}"
    return f"{score / 100:+.2f}/{depth}"


def _movetext(whole: MatchGame, sans: list[str], first_ply: int) -> str:
    """A line for each move. Scripts that read the comments expect none to be broken by wrapping."""
    config, plies = whole.config, whole.game.plies
    reason = reason_for(whole.result, with_overrun=config.conventions.states_overrun)
    if not plies:
        return comment_text(reason)
    notes = [_comment(ply) for ply in plies]
    for index, ply in enumerate(plies if config.comments else ()):
        if not ply.book:
            known = figures(ply, whole.output.searches.get(index, ()))
            parts = [notes[index][1:-1], *labelled(known, config.comments)]
            notes[index] = comment_text(", ".join(parts))
    notes[-1] = comment_text(f"{notes[-1][1:-1]}, {reason}")
    return line_text(sans, notes, first_ply, line_per_move=True)


def _details(whole: MatchGame) -> dict[str, str]:
    fixture = whole.fixture
    tags = whole.time_tags() | {
        "GameStartTime": _moment(whole.began),
        "GameEndTime": _moment(whole.began + whole.seconds),
        "PlyCount": str(len(whole.game.plies)),
    }
    if whole.result.ending in TERMINATIONS:
        tags["Termination"] = TERMINATIONS[whole.result.ending]
    if whole.config.conventions.numbers_games:
        # These make the PGN the match's journal: it says which games are done and how they pair.
        tags |= {"GameNumber": str(fixture.number), "GamePair": str(fixture.pair or "-")}
    return tags


def _moment(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + " UTC"


def _comment(ply: Ply) -> str:
    """In its braces."""
    if ply.book:
        return "{book}"
    spent, thought = ply.spent, ply.thought
    if spent < 0.001:
        time = "0s"
    else:
        time = f"{spent:.{3 if spent < 0.1 else 2 if spent < 1 else 1 if spent < 10 else 0}f}s"
    if not thought or thought.depth <= 0:
        return f"{{{time}}}"
    return f"{{{score_and_depth(thought.score, thought.depth)} {time}}}"

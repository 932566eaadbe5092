"""Writes a match game as PGN, in cutechess-cli's form."""

from datetime import UTC, datetime

from knights.game import Game, Ply
from knights.game.result import Result
from knights.game.thought import MATE, MATE_RANGE
from knights.game.timecontrol import TimeControl
from knights.match.cutechess.endings import TERMINATIONS, reason_for
from knights.match.fixture import Played, ScheduledGame, digest_of
from knights.match.settings.config import MatchConfig
from knights.pgn.tags import clock_tags, position_tags
from knights.pgn.write import comment_text, game_text, line_text, with_tags


def write_up(
    config: MatchConfig,
    fixture: ScheduledGame,
    game: Game,
    result: Result,
    began: float,
    seconds: float,
) -> tuple[Played, str]:
    """A finished game's record and PGN. It began at the calendar time `began`."""
    reason = reason_for(result, with_overrun=config.conventions.states_overrun)
    sans = [ply.san for ply in game.plies]
    tags = _tags(config, fixture, game, result, began)
    digest = digest_of(tags.get("FEN", ""), sans)
    played = Played(fixture, result.score, result, len(sans), digest)
    first_ply = game.board.ply() - len(sans)
    if config.conventions.minimal_pgn:
        return played, game_text(tags, sans, first_ply=first_ply)
    tags |= _details(config, fixture, game, result, began, seconds)
    return played, with_tags(
        tags, f"{_movetext(game.plies, sans, first_ply, reason)} {result.score}"
    )


def _movetext(plies: list[Ply], sans: list[str], first_ply: int, reason: str) -> str:
    """A line for each move. Scripts that read the comments expect none to be broken by wrapping."""
    if not plies:
        return comment_text(reason)
    notes = [f"{{{_comment(ply)}}}" for ply in plies[:-1]]
    notes.append(comment_text(f"{_comment(plies[-1])}, {reason}"))
    return line_text(sans, notes, first_ply, line_per_move=True)


def _tags(
    config: MatchConfig, fixture: ScheduledGame, game: Game, result: Result, began: float
) -> dict[str, str]:
    tags = {
        "Event": config.event,
        "Site": config.site,
        "Date": f"{datetime.fromtimestamp(began):%Y.%m.%d}",
        "Round": str(fixture.round),
        "White": config.entrants[fixture.white].name,
        "Black": config.entrants[fixture.black].name,
        "Result": result.score,
    }
    return tags | position_tags(
        game.terms, getattr(config.variant, config.conventions.variant_names)
    )


def _details(
    config: MatchConfig,
    fixture: ScheduledGame,
    game: Game,
    result: Result,
    began: float,
    seconds: float,
) -> dict[str, str]:
    minutes, rest = divmod(int(seconds), 60)
    tags = {
        "GameStartTime": _moment(began),
        "GameEndTime": _moment(began + seconds),
        "GameDuration": f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}",
        "PlyCount": str(len(game.plies)),
    }
    tags |= clock_tags(game.terms, lambda control: _control(config, control))
    if result.ending in TERMINATIONS:
        tags["Termination"] = TERMINATIONS[result.ending]
    if config.conventions.numbers_games:
        # These make the PGN the match's journal: it says which games are done and how they pair.
        tags |= {"GameNumber": str(fixture.number), "GamePair": str(fixture.pair or "-")}
    return tags


def _control(config: MatchConfig, control: TimeControl) -> str:
    return control.pgn() if control.timed else config.conventions.untimed_tag


def _moment(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + " UTC"


def _comment(ply: Ply) -> str:
    if ply.book:
        return "book"
    spent, thought = ply.spent, ply.thought
    if spent < 0.001:
        time = "0s"
    else:
        time = f"{spent:.{3 if spent < 0.1 else 2 if spent < 1 else 1 if spent < 10 else 0}f}s"
    if not thought or thought.depth <= 0:
        return time
    score = thought.score
    if not score:
        return f"0.00/{thought.depth} {time}"
    if (moves := MATE - abs(score)) < MATE_RANGE:  # Mates are written in plies.
        mate = f"+M{2 * moves - 1}" if score > 0 else f"-M{2 * moves}"
        return f"{mate}/{thought.depth} {time}"
    return f"{score / 100:+.2f}/{thought.depth} {time}"

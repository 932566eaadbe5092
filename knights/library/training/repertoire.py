"""A repertoire from a PGN's variations, and where games left it."""

from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn
from msgspec.structs import replace

from knights.files.textfile import TextFile
from knights.library.library import Library
from knights.library.training.exercise import Exercise, position_hash
from knights.library.training.reading import DeckImport, deck_name, deck_source
from knights.pgn.replay import Step, start_board, steps
from knights.pgn.source import stream_games_or_positions
from knights.pgn.split import PgnError, RawGame
from knights.pgn.tree import parse_game, prose
from knights.store.training import DeckKind, TrainingStore
from knights.text.errors import KnightsError
from knights.text.language import _

MAX_REPERTOIRE_FILE = 16 * 2**20  # Bytes, once unpacked.
MAX_POSITIONS = 100_000
DEEPEST = 80  # Plies. A model game that goes on longer is no opening any more.
_DETOUR = 6  # Plies within which a game may transpose back into the repertoire.
_WARNINGS = {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER, chess.pgn.NAG_DUBIOUS_MOVE}


@dataclass
class Departure:
    board: chess.Board  # Before the move that left the repertoire.
    played: chess.Move
    prepared: list[chess.Move]
    games: list[int] = field(default_factory=list)


def import_repertoire(
    store: TrainingStore, path: Path, color: chess.Color
) -> Generator[DeckImport, None, None]:
    """Yields after each game. The deck changes at the end, to be what the file now says."""
    done, tree = DeckImport(deck_name(path)), _Tree(color)
    with path.open("rb") as file:
        size = path.stat().st_size
        text = TextFile(file, done.name, limit=MAX_REPERTOIRE_FILE)
        for raw in stream_games_or_positions(text):
            notices: list[str] = []
            try:
                game = parse_game(raw, notices)
                tree.add(game, game.board())
            except PgnError as error:
                notices = [str(error)]
            for notice in notices:
                done.skip(notice)
            done.share = file.tell() / size if size else 0
            yield done
    if not tree.questions:
        message = _("{name} holds no moves for that side.").format(name=done.name)
        raise KnightsError(" ".join([message, *done.problems[:1]]))
    done.deck = store.deck_for(DeckKind.REPERTOIRE, done.name, deck_source(path), color)
    known = store.lines(done.deck)
    cards = [tree.exercise(position).card(position) for position in tree.questions]
    lines = {position: " ".join(moves) for position, moves in tree.moves.items()}
    store.set_repertoire(done.deck, cards, lines)
    done.found, done.share = len(cards), 1.0
    done.added = sum(not known.get(position) for position in tree.questions)
    yield done


class _Tree:
    """The chapters of a file as one, joined where they transpose."""

    def __init__(self, color: chess.Color) -> None:
        self.moves: dict[int, dict[str, None]] = {}  # By position, in the file's order.
        self.questions: dict[int, Exercise] = {}
        self._color = color

    def add(self, node: chess.pgn.GameNode, board: chess.Board) -> None:
        position, own = position_hash(board), board.turn == self._color
        moves = self.moves.setdefault(position, {})
        if len(self.moves) > MAX_POSITIONS:
            message = _("a repertoire can have at most {limit:,} positions")
            raise KnightsError(message.format(limit=MAX_POSITIONS))
        for child in node.variations if len(board.move_stack) < DEEPEST else ():
            if not child.move or (own and child.nags & _WARNINGS):
                continue
            moves[child.move.uci()] = None
            if own and position not in self.questions:
                self.questions[position] = Exercise.at(board, (), prose(" ".join(child.comments)))
            board.push(child.move)
            self.add(child, board)
            board.pop()

    def exercise(self, position: int) -> Exercise:
        return replace(self.questions[position], lines=tuple(self.moves[position]))


def departures(library: Library, games: Iterable[int], lines: Mapping[int, str]) -> list[Departure]:
    """The most frequent first. A game that followed a line to its end has none."""
    found: dict[tuple[int, chess.Move], Departure] = {}
    positions = _Positions()
    for game_id in games:
        with suppress(KnightsError):  # It has been deleted meanwhile, or cannot be read.
            if left := _departure(library.raw(game_id), lines, positions):
                key = position_hash(left.board), left.played
                found.setdefault(key, left).games.append(game_id)
    return sorted(found.values(), key=lambda each: -len(each.games))


class _Positions:
    """A player's games share their openings, and hashing a position costs more than reaching it."""

    def __init__(self) -> None:
        self._after: dict[tuple[int, chess.Move], int] = {}

    def after(self, before: int, board: chess.Board) -> int:
        """`before` is the position in which the board's last move was made."""
        key = before, board.peek()
        if key not in self._after:
            self._after[key] = position_hash(board)
        return self._after[key]


def _departure(game: RawGame, lines: Mapping[int, str], positions: _Positions) -> Departure | None:
    """Most games leave early, so their moves are read only as far as is needed."""
    board, depth = start_board(game), 0
    position = position_hash(board)
    prepared = lines.get(position)
    last = 0  # The last ply at which the game was in the repertoire.
    for step, _text in steps(game, board, notices=[]):
        depth += (step is Step.OPEN) - (step is Step.CLOSE)
        if step is Step.MOVE and not depth:
            ply, position = len(board.move_stack), positions.after(position, board)
            if (known := lines.get(position)) is not None:
                last, prepared = ply, known
            elif ply > DEEPEST or (prepared is not None and ply - last >= _DETOUR):
                break
    if not prepared or last == len(board.move_stack):
        return None
    played = board.move_stack[last]
    while len(board.move_stack) > last:
        board.pop()
    return Departure(board, played, [*map(chess.Move.from_uci, prepared.split())])

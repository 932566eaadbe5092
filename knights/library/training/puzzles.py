"""Reads puzzles from EPD, PGN and lichess's CSV, a batch at a time."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path

import chess

from knights.files.textfile import TextFile, split_lines
from knights.library.training.exercise import Exercise, position_hash, text_hash
from knights.library.training.reading import DeckImport, deck_name, deck_source
from knights.pgn.replay import mainline, start_board
from knights.pgn.source import stream_games_or_positions
from knights.pgn.split import PgnError, RawGame
from knights.store.training import DeckKind, NewCard, TrainingStore
from knights.text.errors import KnightsError
from knights.text.language import _

MAX_PUZZLE_FILE = 2**31  # Bytes, once unpacked.
_BATCH = 2_000
_MOVE = "[a-h][1-8][a-h][1-8][qrbn]?"
# A spreadsheet may save it with semicolons, tabs or quotes.
_NEXT = r'"?[,;\t]"?'
_CSV_ROW = re.compile(
    rf'"?(?P<id>[\w.+-]{{1,20}}){_NEXT}'
    rf"(?P<fen>(?:[pnbrqkPNBRQK1-8]{{1,8}}/){{7}}[\w -]{{8,40}}){_NEXT}"
    rf"(?P<lead>{_MOVE}) (?P<line>{_MOVE}(?: {_MOVE})*+)"
    rf"(?:{_NEXT}(?P<rating>\d{{1,4}})(?:(?:{_NEXT}-?\d*){{3}}{_NEXT}(?P<themes>[\w ]*))?)?"
    r'(?:[",;\t]|\s*$)'
)
_CSV_HEADING = re.compile(r'\s*"?PuzzleId\b')
_GLYPHS = re.compile(r"(?<=[1-8O+#QRBN])[!?]+")


def import_puzzles(store: TrainingStore, path: Path) -> Generator[DeckImport, None, None]:
    """Yields after each batch. Importing the file again adds only what is missing."""
    done, batch = DeckImport(deck_name(path)), list[NewCard]()

    def store_batch() -> None:
        if batch:
            done.deck = done.deck or store.deck_for(DeckKind.PUZZLES, done.name, deck_source(path))
            done.found += len(batch)
            done.added += store.add_cards(done.deck, batch)
            batch.clear()

    with path.open("rb") as file:
        size = path.stat().st_size
        cards = _cards(TextFile(file, done.name, limit=MAX_PUZZLE_FILE), _is_csv(path))
        try:
            for count, card in enumerate(cards, 1):
                if isinstance(card, str):
                    done.skip(card)
                else:
                    batch.append(card)
                if count % _BATCH == 0:
                    store_batch()
                    done.share = file.tell() / size if size else 0
                    yield done
        finally:  # A download that broke off gives what it has.
            store_batch()
    if not done.found:
        message = _("{name} holds no puzzles in EPD, PGN or lichess's CSV.").format(name=done.name)
        raise KnightsError(" ".join([message, *done.problems[:1]]))
    done.share = 1.0
    yield done


def _cards(text: TextFile, is_csv: bool) -> Iterator[NewCard | str]:
    """Or, for what is no puzzle, the reason."""
    if is_csv:
        for name, blocks in text.parts():
            yield from _csv_cards(split_lines(blocks, name), name)
        return
    for game in stream_games_or_positions(text):
        try:
            yield _game_card(game)
        except PgnError as error:
            yield str(error)


def _is_csv(path: Path) -> bool:
    with path.open("rb") as file:
        starts = (next(blocks, "") for _name, blocks in TextFile(file, deck_name(path)).parts())
        first = next(starts, "").lstrip().partition("\n")[0]
    return bool(_CSV_HEADING.match(first) or _CSV_ROW.match(first))


def _csv_cards(lines: Iterator[str], name: str) -> Iterator[NewCard | str]:
    """Its position is the one before the opponent's move."""
    for number, line in enumerate(lines, 1):
        if row := _CSV_ROW.match(line):
            about = ("lichess.org", row["id"], row["rating"], row["themes"])
            origin = " · ".join(filter(None, about))
            exercise = Exercise(row["fen"], row["lead"], (row["line"],), origin)
            yield exercise.card(text_hash(row["fen"] + row["lead"]), int(row["rating"] or 0))
        elif line.strip() and not _CSV_HEADING.match(line):
            message = _("{name}, line {line}: this is not an id, a FEN and at least two moves")
            yield message.format(name=name, line=number)


def _game_card(game: RawGame) -> NewCard:
    if not game.tags.get("FEN"):
        raise PgnError(game, game.line, _("a puzzle needs a FEN tag with its position"))
    board, moves = start_board(game), mainline(game).move_stack
    names = (game.tags.get(tag, "?") for tag in ("White", "Black", "Event"))
    origin = " · ".join(name for name in names if name.strip("?") and name != "Position")
    if not all(moves):
        raise PgnError(game, game.line, _("a solution cannot have a null move"))
    loser_moves_first = game.result == ("0-1" if board.turn else "1-0")
    if len(moves) > 1 and loser_moves_first:
        board.push(moves.pop(0))
    if not any(board.legal_moves):
        raise PgnError(game, game.line, _("there is no move to find"))
    lines, avoid = ([moves], []) if moves else _epd_answers(game, board)
    # A position may be set twice, with different solutions.
    key = text_hash(f"{position_hash(board)} {[[*map(str, line)] for line in (*lines, avoid)]}")
    return Exercise.at(board, lines, origin, avoid).card(key)


def _epd_answers(
    game: RawGame, board: chess.Board
) -> tuple[list[list[chess.Move]], list[chess.Move]]:
    written = _GLYPHS.sub("", game.tags.get("EPDOperations", ""))
    wanted = re.findall(r"(?:^|;)\s*((?:bm|am|pv)\s[^;]*)", re.sub('"[^"]*"', "", written))
    try:
        found = board.copy().set_epd(f"{board.epd()} {'; '.join(wanted).replace(',', ' ')}")
    except ValueError as error:
        cause = _("its solution cannot be played: {solution}")
        raise PgnError(game, game.line, cause.format(solution="; ".join(wanted)[:80])) from error
    best, avoid, line = (
        [move for move in moves if move] if isinstance(moves := found.get(code), list) else []
        for code in ("bm", "am", "pv")
    )
    lines = [line] if line and (not best or line[0] in best) else []
    return lines + [[move] for move in best if [move] != line[:1]], avoid

import json
from contextlib import closing
from dataclasses import replace

import chess
import pytest

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.thought import Thought, mate_score
from knights.match.fixture import ScheduledGame
from knights.match.journal import Journal
from knights.match.manifest import manifest_path
from knights.match.write_pgn import write_up
from knights.text.errors import KnightsError
from tests.doubles.matches import setup_for

SETUP = setup_for(event="Zoë's 1-0")


def fools_mate(number=1):
    game = Game(Terms(), map(chess.Move.from_uci, ["f2f3"]))
    thoughts = {
        "e5": Thought(45, 9),
        "g4": Thought(mate_score(-1), 2),
        "Qh4#": Thought(mate_score(1), 1),
    }
    for (san, thought), spent in zip(thoughts.items(), (0.0061, 0.256, 12.3), strict=True):
        ply = game.push(game.board.parse_san(san))
        ply.thought, ply.spent = thought, spent
    fixture = ScheduledGame(number, 1, 0, 1, pair=1)
    return write_up(SETUP, fixture, game, Result(Ending.CHECKMATE, chess.BLACK), 0.0, 1.0)


def reopen(path, setup=SETUP, resume=True, games=()):
    with closing(Journal(path, resume)) as journal:
        done = journal.begin(setup, [{}, {}])
        for text in games:
            journal.append(text)
    return done


@pytest.fixture
def pgn(tmp_path):
    reopen(tmp_path / "games.pgn", games=[fools_mate()[1]])
    return tmp_path / "games.pgn"


def test_comments_are_in_cutechess_form():
    moves = (
        "1. f3 {book} e5 {+0.45/9 0.006s}\n2. g4 {-M2/2 0.26s} Qh4# {+M1/1 12s, Black mates} 0-1"
    )
    assert fools_mate()[1].endswith(f"\n\n{moves}\n\n")


def test_a_game_cut_at_any_byte_is_dropped_or_completed(pgn):
    first, (record, text) = pgn.read_bytes(), fools_mate(2)
    second = text.encode()
    for length in range(len(second) + 1):
        pgn.write_bytes(first + second[:length] + b"\0" * (length % 2))
        is_whole = length >= len(second.rstrip())
        assert reopen(pgn)[1:] == ([record] if is_whole else [])
        assert pgn.read_bytes() == first + (second if is_whole else b"")


def test_an_existing_file_is_never_touched(pgn):
    before = pgn.read_bytes()
    with pytest.raises(KnightsError, match="already exists"):
        reopen(pgn, resume=False)
    with pytest.raises(KnightsError, match="games: was 2, is now 1"):
        reopen(pgn, replace(SETUP, games=1))
    manifest_path(pgn).unlink()
    with pytest.raises(KnightsError, match="missing"):
        reopen(pgn)
    assert pgn.read_bytes() == before


@pytest.mark.parametrize("addition", ["My notes\n", fools_mate()[1], '[Event "x"]\n\n1. e4 *\n'])
def test_a_file_that_somebody_added_to_is_refused_and_kept(pgn, addition):
    pgn.write_bytes(before := pgn.read_bytes() + addition.encode())
    with pytest.raises(KnightsError, match="Cannot resume"):
        reopen(pgn)
    assert pgn.read_bytes().startswith(before)


@pytest.mark.parametrize(("note", "cause"), [({"version": 3}, "newer"), ([], "damaged")])
def test_a_newer_or_damaged_note_is_refused(pgn, note, cause):
    manifest_path(pgn).write_text(json.dumps(note))
    with pytest.raises(KnightsError, match=cause):
        reopen(pgn)


def test_two_runs_cannot_share_a_file(pgn):
    with closing(Journal(pgn, True)), pytest.raises(KnightsError, match="Another match"):
        reopen(pgn)

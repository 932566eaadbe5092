"""The quick rules guard every move, so they are held equal to python-chess's move generator."""

import random
from collections import Counter

import chess
import chess.variant
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.quick_rules import can_move, push_if_legal
from knights.game.result import Ending
from knights.game.variant import CHESS960, STANDARD


def invented_position(chance):
    """A legal position, crowded enough for pins, with pawns where they promote or pass."""
    while True:
        board = chess.Board(None, chess960=chance.random() < 0.5)
        board.turn = chance.random() < 0.5
        for color in chess.COLORS:
            if chance.random() < 0.4:
                files = sorted(chance.sample(range(8), 3)) if board.chess960 else [0, 4, 7]
                for file, kind in zip(files, (chess.ROOK, chess.KING, chess.ROOK), strict=True):
                    board.set_piece_at(
                        chess.square(file, 7 * (not color)), chess.Piece(kind, color)
                    )
            else:
                edge = chance.choice([0, 7, 56, 63, chance.randrange(64), chance.randrange(64)])
                board.set_piece_at(edge, chess.Piece(chess.KING, color))
        for square in chance.sample(range(64), chance.choice([2, 4, 8, 16])):
            symbol = chance.choice("PPPPNBRRQQppppnbrrqq")
            on_edge = chess.BB_SQUARES[square] & chess.BB_BACKRANKS
            if not board.piece_at(square) and not (on_edge and symbol in "Pp"):
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if chance.random() < 0.4:
            pawn = chess.square(chance.randrange(1, 7), 4 if board.turn else 3)
            board.set_piece_at(pawn, chess.Piece(chess.PAWN, not board.turn))
            board.set_piece_at(pawn + chance.choice([-1, 1]), chess.Piece(chess.PAWN, board.turn))
            board.ep_square = pawn + (8 if board.turn else -8)
        board.castling_rights = board.rooks
        board.castling_rights = board.clean_castling_rights()
        if board.is_valid():
            return board


def moves_to_try(board, chance):
    """All that look right, each pawn's every near miss, and some nonsense."""
    yield from board.pseudo_legal_moves
    for pawn in chess.SquareSet(board.pawns):
        for step in (7, 8, 9, 16, -7, -8, -9, -16):
            if pawn + step in chess.SQUARES:
                yield chess.Move(pawn, pawn + step)
    pieces = list(chess.SquareSet(board.occupied))
    for _ in range(20):
        promotion = chance.choice([None, None, None, chess.QUEEN, chess.KING])
        yield chess.Move(chance.choice(pieces), chance.randrange(64), promotion)
    yield chess.Move(chance.randrange(64), chance.randrange(64))
    yield chess.Move(chess.E4, chess.E4, drop=chess.KNIGHT)
    yield chess.Move.null()


def compare(board, chance):
    """Returns the kinds of move that it met."""
    met = Counter()
    assert can_move(board) == any(board.legal_moves), board.fen()
    for move in moves_to_try(board, chance):
        trial, expected = board.copy(stack=False), board.copy(stack=False)
        san = expected.san_and_push(move) if board.is_legal(move) else None
        assert push_if_legal(trial, move) == san, (board.fen(), move)
        assert trial == expected
        trial = board.copy(stack=False)
        assert push_if_legal(trial, move, quiet=not board.is_check()) == san, (board.fen(), move)
        assert trial == expected
        if san:
            for quiet in (False, not trial.is_check()):
                assert can_move(trial, quiet) == any(expected.legal_moves), (board.fen(), move)
            met.update(mark for mark in "+#=" if mark in san)
            met["stalemate"] += expected.is_stalemate()
            met["en passant"] += board.is_en_passant(move)
            met["castling", board.chess960] += board.is_castling(move)
            met["evasion"] += board.is_check()
            met["told apart"] += san[0] in "NBRQ" and len(san.strip("+#").replace("x", "")) > 3
        elif board.is_pseudo_legal(move):
            met["pin"] += board.is_pinned(board.turn, move.from_square)
            met["illegal en passant"] += board.is_en_passant(move)
    return +met


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_they_agree_in_any_legal_position(chance):
    compare(invented_position(chance), chance)


def test_the_invented_positions_hold_every_hard_kind_of_move():
    chance = random.Random(1)
    met = sum((compare(invented_position(chance), chance) for _ in range(400)), Counter())
    kinds = ["+", "#", "=", "stalemate", "en passant", "illegal en passant", "pin", "evasion"]
    kinds += ["told apart", ("castling", False), ("castling", True)]
    assert [kind for kind in kinds if met[kind] < 3] == []


@settings(max_examples=6)
@given(st.randoms(use_true_random=True), st.sampled_from([STANDARD, CHESS960]))
def test_they_agree_throughout_any_game(chance, variant):
    board = variant.start_position(chance)
    while not board.is_game_over() and board.ply() < 60:
        compare(board, chance)
        board.push(chance.choice(list(board.legal_moves)))


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_repetitions_are_counted_as_python_chess_counts_them(chance):
    game = Game(Terms("r3k3/p7/8/8/8/8/P7/4K2R w Kq - 0 1"))
    for _ in range(60):
        moves = list(game.board.legal_moves)
        last = game.plies[-2].move if len(game.plies) > 1 else moves[0]
        back = chess.Move(last.to_square, last.from_square)
        if game.plies and chance.random() < 0.1:
            game.undo()
        elif moves:
            game.push(back if back in moves and chance.random() < 0.9 else chance.choice(moves))
        claim = game.claim()
        assert bool(claim and claim.ending is Ending.REPETITION) == game.board.is_repetition(3)


def test_a_check_that_a_takeback_brings_back_must_still_be_answered():
    game = Game(opening=map(chess.Move.from_uci, ["e2e4", "f7f5", "d1h5", "g7g6"]))
    game.undo()
    with pytest.raises(chess.IllegalMoveError):
        game.push(chess.Move.from_uci("a7a6"))


@pytest.mark.parametrize(
    ("board", "move"),
    [
        (chess.variant.AtomicBoard("4k3/8/8/8/8/8/4p3/4K3 w - - 0 1"), "e1e2"),
        (chess.variant.AntichessBoard("4k3/8/8/8/8/3p4/4P3/4K3 w - - 0 1"), "e2e4"),
    ],
)
def test_a_variants_board_is_judged_by_its_own_rules(board, move):
    assert push_if_legal(board, chess.Move.from_uci(move)) is None

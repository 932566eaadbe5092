import chess

from knights.game import Game
from knights.game.result import Ending

THERE_AND_BACK = "g1f3 g8f6 f3g1 f6g8 "


def play(game, moves):
    for move in moves.split():
        game.push(chess.Move.from_uci(move))
        game.shed_history()


def test_a_game_that_sheds_its_history_still_sees_a_repetition():
    game = Game()
    play(game, f"e2e4 e7e5 {THERE_AND_BACK * 2}")
    assert len(game.board.move_stack) == 8
    assert game.claim().ending is Ending.REPETITION


def test_moves_from_before_the_shedding_can_be_taken_back():
    game = Game()
    play(game, f"{THERE_AND_BACK} e2e4 e7e5")
    game.undo()
    game.undo()
    assert game.board.epd() == chess.Board().epd() and not game.claim()
    play(game, THERE_AND_BACK)
    assert game.claim().ending is Ending.REPETITION

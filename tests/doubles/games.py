import random

from knights.game import Game


def long_game(plies, seed=1):
    """Random moves that never come near an end."""
    chance, game = random.Random(seed), Game()
    while len(game.plies) < plies:
        board = game.board
        own_half = 0xFFFFFFFF if board.turn else 0xFFFFFFFF << 32
        moves = list(board.generate_legal_moves(to_mask=own_half))
        quiet = [m for m in moves if not board.is_zeroing(m) and not board.gives_check(m)]
        pawns = [m for m in moves if board.is_zeroing(m) and not board.is_capture(m)]
        game.push(chance.choice((pawns if board.halfmove_clock > 30 else quiet) or moves))
        if board.is_repetition(2):
            game.undo()
    return [ply.move for ply in game.plies]

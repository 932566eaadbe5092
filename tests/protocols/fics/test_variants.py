"""Crazyhouse and atomic as freechess.org shows them, and what only our server can add."""

import chess

from knights.game.result import Ending
from knights.game.variant import ATOMIC, CRAZYHOUSE, STANDARD, THREE_CHECK
from protocols.fics.follower import LIST_WAIT
from tests.doubles.fics import Desk


def line(variant, sans, fen=None):
    """The board after these moves, as White gets it."""
    board = variant.board(fen)
    for san in sans.split():
        board.push_san(san)
    ranks = str(board).replace(" ", "").replace(".", "-").replace("\n", " ")
    last = f"?/- (0:01.000) {sans.split()[-1]}" if sans else "none (0:00.000) none"
    return (
        f"<12> {ranks} {'W' if board.turn else 'B'} -1 1 1 1 1 0 7 Ann Bob"
        f" {1 if board.turn else -1} 5 0 39 39 300000 300000 {board.fullmove_number} {last} 0 1 0"
    )


def play(desk, variant, sans):
    moves = sans.split()
    desk.hear(*(line(variant, " ".join(moves[: n + 1])) for n in range(len(moves))))


def test_drops_are_followed_sent_and_taken_back():
    desk = Desk()
    desk.begin("crazyhouse")
    sans = "e4 d5 exd5 c6 dxc6 h6 cxb7 h5 bxa8=Q Bb7 h3 Bxa8"
    play(desk, CRAZYHOUSE, sans)
    board = desk.manager.game.board
    assert [str(pocket) for pocket in board.pockets] == [
        "p",
        "rppp",
    ]  # A promoted queen is a pawn.
    desk.manager.application_seat.play(chess.Move.from_uci("P@e6"))
    assert desk.sent[-1].endswith("P@e6")
    desk.hear(line(CRAZYHOUSE, "e4 d5 exd5"))
    assert [str(pocket) for pocket in board.pockets] == ["", "p"]


def test_without_a_move_list_the_pockets_come_from_the_holdings():
    desk = Desk()
    desk.hear("{Game 7 (Ann vs. Bob) Continuing rated crazyhouse match.}")
    desk.hear(line(CRAZYHOUSE, "e4 d5 exd5 Qxd5"), "<b1> game 7 white [P] black [P]")
    desk.timers.advance(LIST_WAIT + 1)
    desk.hear(line(CRAZYHOUSE, "e4 d5 exd5 Qxd5 P@e4"))
    assert desk.sans == ["@e4"]


def test_holdings_in_a_game_without_pockets_change_nothing():
    desk = Desk()
    desk.hear("{Game 7 (Ann vs. Bob) Continuing rated blitz match.}")
    desk.hear(line(STANDARD, "e4 d5"), "<b1> game 7 White [] Black []")
    desk.timers.advance(LIST_WAIT + 1)
    assert desk.manager.game.terms.variant is STANDARD


def test_an_explosion_that_the_server_calls_checkmate_is_an_explosion():
    desk = Desk()
    desk.begin("atomic")
    play(desk, ATOMIC, "Nf3 a6 Ne5 a5 Nxd7#")
    desk.hear("{Game 7 (Ann vs. Bob) Bob checkmated} 1-0")
    result = desk.manager.game.result
    assert (result.ending, result.score) == (Ending.EXPLOSION, "1-0")


def test_our_server_gives_the_check_counts_of_a_start():
    desk, fen = Desk(), chess.STARTING_FEN.replace(" 0 1", " 1+2 0 1")
    desk.hear("{Game 7 (Ann vs. Bob) Creating rated 3check match.}")
    desk.hear(f"<fen> 7 {fen}", line(THREE_CHECK, ""))
    assert desk.manager.game.terms.fen == fen

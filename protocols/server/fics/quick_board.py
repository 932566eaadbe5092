"""The style 12 line after a move, straight from the game.

By way of a FEN and a `Style12` it took a quarter of a move's time. A test holds the two ways equal.
"""

from chess import BLACK, WHITE, Board

from knights.lobby.quick_fen import castling_of, ranks_of
from knights.lobby.server_game import ServerGame
from protocols.fics.wire.write_board import duration, rights_fields, verbose_move
from protocols.server.fics import views


def board_after_move(server_game: ServerGame, color: bool | None, milliseconds: bool) -> str:
    """For the player of that colour, or for a spectator."""
    shared = server_game.written.get(milliseconds)
    if shared is None:
        shared = server_game.written[milliseconds] = _shared_parts(server_game, milliseconds)
    start, middle, end = shared
    relation = "0" if color is None else "1" if color == server_game.game.board.turn else "-1"
    return f"{start} {relation} {middle} {'1' if color == BLACK else '0'} {end}"


def _shared_parts(server_game: ServerGame, milliseconds: bool) -> tuple[str, str, str]:
    game, manager, conditions = server_game.game, server_game.manager, server_game.conditions
    board, last, (black, white) = game.board, game.plies[-1], server_game.players
    pushed = -1 if board.ep_square is None else board.ep_square & 7
    clocks, ticking = "0 0", False
    if conditions.clock.timed:
        left, unit = manager.clock.left, 1000 if milliseconds else 1
        clocks = f"{round(left(WHITE) * unit)} {round(left(BLACK) * unit)}"
        ticking = server_game.clocks_run and not manager.paused
    minutes, increment = views.clock_terms(conditions)
    return (
        f"<12> {' '.join(ranks_of(board))} {'W' if board.turn else 'B'} {pushed}"
        f" {rights_fields(castling_of(board))} {board.halfmove_clock}"
        f" {server_game.number} {white.handle} {black.handle}",
        f"{minutes} {increment} {_material(board, WHITE)} {_material(board, BLACK)} {clocks}"
        f" {board.fullmove_number} {verbose_move(last.move, last.san)}"
        f" ({duration(last.spent, milliseconds)}) {views.fics_san(last.san)}",
        "1 0" if ticking else "0 0",
    )


def _material(board: Board, color: bool) -> int:
    own = board.occupied_co[color]
    return (
        (board.pawns & own).bit_count()
        + 3 * ((board.knights | board.bishops) & own).bit_count()
        + 5 * (board.rooks & own).bit_count()
        + 9 * (board.queens & own).bit_count()
    )

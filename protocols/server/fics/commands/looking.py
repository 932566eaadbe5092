"""Looking around: players, games, move lists and help."""

import textwrap
from collections.abc import Sequence
from datetime import datetime

from chess import BLACK, WHITE, Board

from knights.game.result import Ending
from knights.game.variant import STANDARD
from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from knights.lobby.server_game import ServerGame
from knights.store import StoredGame
from knights.store.history import games_of
from knights.store.server_recorder import KIND
from protocols.fics.wire import listing
from protocols.fics.wire import messages as m
from protocols.fics.wire.write import games_row, history_row, stored_row
from protocols.fics.wire.write_board import duration, material
from protocols.server.fics import views
from protocols.server.fics.commands.table import (
    COMMANDS,
    Reply,
    any_game,
    command,
    echo,
    named,
    number,
    usage,
)
from protocols.server.fics.person import Person

MOST_STORED_SHOWN = 20
LONGEST_HISTORY = 100
_ENDINGS = {  # As freechess.org shortens them.
    Ending.CHECKMATE: "Mat", Ending.RESIGNATION: "Res", Ending.FLAG: "Fla",
    Ending.DISCONNECTION: "Dis", Ending.STALEMATE: "Sta", Ending.INSUFFICIENT_MATERIAL: "NM",
    Ending.REPETITION: "Rep", Ending.FIFTY_MOVES: "50", Ending.AGREEMENT: "Agr",
    Ending.NO_PIECES_LEFT: "WLM", Ending.ABORTED: "Abo",
}  # fmt: skip


@command("who", 146)
def _who(person: Person, text: str) -> Reply:
    """List who is here. ^ marks those who are playing, (C) computers and (U) guests."""
    players = sorted(person.lobby.roster.players.items())
    cells = [_who_cell(each, person.lobby.games.rating(each, STANDARD)) for _, each in players]
    rows = [
        "  ".join(f"{cell:25}" for cell in cells[start : start + 3]).rstrip()
        for start in range(0, len(cells), 3)
    ]
    return [*rows, "", f"{len(cells)} players displayed."]


def _who_cell(player: Participant, rating: int | None) -> str:
    return f"{rating or '----':>4}{'^' if player.server_game else ' '}{_titled(player)}"


@command("finger [NAME]", 37)
def _finger(person: Person, text: str) -> Reply:
    """Say who somebody is, and what they are doing."""
    player = person.lobby.roster.find(echo(text.split()[0])) if text else person
    doing = f"in game {player.server_game.number}" if player.server_game else "not playing"
    lines = [f"{_titled(player)} is {doing}."]
    if player.name != player.handle:
        lines.append(f"Full name: {player.name}")
    for each in person.lobby.ratings.all_of(player.handle):
        rating, deviation = each.glicko.rating, each.glicko.deviation
        lines.append(f"Rating in {each.variant}: {rating:.0f}, with a deviation of {deviation:.0f}")
    return lines


def _titled(player: Participant) -> str:
    return player.handle + "".join(f"({title})" for title in views.titles(player))


@command("games", 43)
def _games(person: Person, text: str) -> Reply:
    """List the games in progress."""
    rows = [
        _games_row(server_game) for _, server_game in sorted(person.lobby.games.by_number.items())
    ]
    return [*rows, "", f"{len(rows)} games displayed."]


def _games_row(server_game: ServerGame) -> str:
    timed = server_game.conditions.clock.timed
    left = (
        max(server_game.manager.clock.left(color), 0) if timed else 0 for color in (WHITE, BLACK)
    )
    clocks = " - ".join(f"{duration(seconds, False):>5}" for seconds in left)
    white, black = material(server_game.fen.partition(" ")[0])
    board = server_game.game.board
    progress = f"{clocks} ({white:2}-{black:2}) {_side(board)}: {board.fullmove_number:2}"
    return games_row(m.GamesRow(server_game.number, views.pairing(server_game)), progress)


def _side(board: Board) -> str:
    return "W" if board.turn == WHITE else "B"


@command("observe GAME | NAME", 80)
def _observe(person: Person, text: str) -> None:
    """Watch a game."""
    if not text:
        raise usage("observe")
    server_game = any_game(person, text)
    if server_game is person.server_game or server_game in person.watching:
        raise Refusal(f"You cannot observe game {server_game.number}: you already see it.")
    person.lobby.games.observe(person, server_game)


@command("unobserve [GAME | NAME]", 138)
def _unobserve(person: Person, text: str) -> None:
    """Stop watching a game, or all of them."""
    server_games = {any_game(person, text)} & person.watching if text else set(person.watching)
    if not server_games:
        raise Refusal(f"You are not observing {'that game' if text else 'any games'}.")
    for server_game in server_games:
        server_game.remove_spectator(person)


@command("allobservers [GAME | NAME]", 14)
def _observers(person: Person, text: str) -> Reply:
    """List who is watching a game."""
    server_game = any_game(person, text)
    if not server_game.spectators:
        return [f"No one is observing game {server_game.number}."]
    white, black = server_game.handles
    names = " ".join(map(_titled, server_game.spectators))
    return [
        f"Observing {server_game.number} [{white} vs. {black}]: {names}"
        f" ({len(server_game.spectators)} users)"
    ]


@command("refresh [GAME | NAME]", 101)
def _refresh(person: Person, text: str) -> Reply:
    """Send the board again."""
    return views.board(any_game(person, text), person)


@command("moves [GAME | NAME]", 77)
def _moves(person: Person, text: str) -> Reply:
    """List the moves of a game in progress."""
    server_game = any_game(person, text)
    moves = views.move_list(
        server_game.game,
        server_game.handles,
        server_game.started,
        "Still in progress",
        server_game.conditions.rated,
        person.uses_knights,
        server_game.number,
        server_game.ratings,
    )
    return [listing.ListStart(server_game.number), "", *moves]


@command("stored", 127)
def _stored(person: Person, text: str) -> Reply:
    """List your adjourned games."""
    records, rows = person.lobby.records, list[str]()
    for adjourned in records.adjourned(person.handle)[-MOST_STORED_SHOWN:]:
        color = person.color_in(adjourned)
        if color is None:
            continue
        stored = records.store.load(adjourned.game)
        terms, board = views.terms(Conditions.of(stored.game.terms)), stored.game.board
        opponent = adjourned.handles[not color]
        online = person.lobby.roster.named(opponent) is not None
        white, black = material(board.board_fen(promoted=False))
        started = views.date(datetime.fromisoformat(stored.started))
        progress = f"{white:2}-{black:<2} {_side(board)}{board.fullmove_number:<3} --- {started}"
        row = m.StoredRow(color, opponent, online, terms.minutes, terms.increment)
        rows.append(stored_row(len(rows) + 1, row, terms.category, progress))
    if not rows:
        return [m.NoStoredGames(person.handle)]
    heading = "    C Opponent       On Type           Str  M    ECO Date"
    return [m.StoredStart(person.handle), heading, *rows]


@command("smoves NAME [NUMBER]", 123)
def _stored_moves(person: Person, text: str) -> Reply:
    """List the moves of your adjourned game against a player, or of a game in their history."""
    name, _, index = text.partition(" ")
    if (wanted := number(index)) is not None:
        if wanted not in (past.id for past in _finished(person, name)):
            raise Refusal(f"There is no history game {wanted} for {echo(name)}.")
        return _finished_list(person, wanted)
    names = {*text.lower().split(), person.handle.lower()}
    for adjourned in person.lobby.records.adjourned(person.handle):
        if names == {handle.lower() for handle in adjourned.handles}:
            stored = person.lobby.records.store.load(adjourned.game)
            return _stored_list(person, stored, "Game adjourned.")
    raise Refusal("There is no such game.")


@command("history [NAME]", 51)
def _history(person: Person, text: str) -> Reply:
    """List your latest finished games, or another player's, each with the time that it began."""
    handle = echo(text) or person.handle
    rows = [_history_row(past, handle) for past in reversed(_finished(person, handle))]
    if not rows:
        return [f"{handle} has no history games."]
    return [f"History for {handle}:", f"{'':18}Opponent      Type         ECO End Date", *rows]


def _history_row(past: StoredGame, handle: str) -> str:
    result, color = past.game.result, past.white.lower() == handle.lower()
    assert result
    sign = "=" if result.winner is None else "+" if result.winner == color else "-"
    terms = views.terms(Conditions.of(past.game.terms, "rated" in past.seating))
    began = views.date(datetime.fromisoformat(past.started))
    rest = f"--- {_ENDINGS.get(result.ending, 'Adj'):3} {began}"
    opponent = past.black if color else past.white
    sign = "*" if result.score == "*" else sign
    return history_row(past.id, sign, color, opponent, terms, rest, _ratings(past))


def _ratings(stored: StoredGame) -> Sequence[int | None]:
    ratings: Sequence[int | None] = stored.seating.get("ratings", (None, None))
    return ratings


@command("oldmoves [NAME]", 81)
def _old_moves(person: Person, text: str) -> Reply:
    """List the moves of your last finished game, or of another player's."""
    handle = echo(text) or person.handle
    if games := _finished(person, handle):
        return _finished_list(person, games[0].id)
    raise Refusal(f"There is no old game for {handle}.")


def _finished(person: Person, handle: str) -> list[StoredGame]:
    """Without their moves, the last first. One who asks after a drop is first given their game."""
    person.session.take_seat()
    games = games_of(person.lobby.records.store, KIND, handle, LONGEST_HISTORY)
    return [past for past in games if past.game.result]


def _finished_list(person: Person, game: int) -> Reply:
    stored = person.lobby.records.store.load(game)
    assert stored.game.result
    return _stored_list(
        person, stored, views.reason(stored.game.result, stored.white, stored.black)
    )


def _stored_list(person: Person, stored: StoredGame, state: str) -> Reply:
    players, started = (stored.white, stored.black), datetime.fromisoformat(stored.started)
    rated, ratings = "rated" in stored.seating, _ratings(stored)
    return views.move_list(
        stored.game, players, started, state, rated, person.uses_knights, ratings=ratings
    )


@command("date", 32)
def _date(person: Person, text: str) -> Reply:
    """Tell the time."""
    return [f"Server time - {views.date()}"]


@command("help [COMMAND]", 50)
def _help(person: Person, text: str) -> Reply:
    """List the commands, or explain one."""
    if not text:
        names = textwrap.wrap(", ".join(sorted(COMMANDS)), 76)
        return [
            'To play a friend, you both type "room NAME"; to play anybody, type "seek".',
            '"help COMMAND" explains each of these:',
            *(f"  {line}" for line in names),
        ]
    wanted = named(text.split()[0])
    return [f"Usage: {wanted.usage}", *(f"  {line}" for line in textwrap.wrap(wanted.help, 76))]

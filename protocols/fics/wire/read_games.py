"""Patterns for boards, the start and end of games, move lists and lists of games."""

import re
from functools import lru_cache

from knights.game.timecontrol import SECONDS, TimeControl
from knights.text.errors import UsageError
from protocols.fics.wire import listing
from protocols.fics.wire import messages as m
from protocols.fics.wire.patterns import (
    ANY_NUMBER,
    ANY_WORD,
    COLORS,
    DATE,
    DURATION,
    NAME,
    NUMBER,
    PAIRING,
    RATING,
    RESULT,
    TITLES,
    Match,
    date,
    optional_number,
    pairing,
    rating,
    reads,
    seconds,
)

_RANK = "[-pnbrqkPNBRQK]{8} "
_SIGNED = r"-?\d{1,12}"
_FILES = dict(zip("01234567", "abcdefgh", strict=True))
_RELATIONS = {str(relation.value): relation for relation in m.Relation}
_CASTLING = {
    " ".join(f"{bits:04b}"): "".join(r for i, r in enumerate("KQkq") if bits & 8 >> i) or "-"
    for bits in range(16)
}
_CATEGORIES = {
    "b": "blitz", "l": "lightning", "s": "standard", "u": "untimed", "w": "wild",
    "z": "crazyhouse", "B": "bughouse", "S": "suicide", "L": "losers", "x": "atomic",
}  # fmt: skip
_PLAYERS = rf"\{{Game ({NUMBER}) \(({NAME}) vs\. ({NAME})\)"


@lru_cache(maxsize=4096)  # A move changes two ranks at most.
def _fen_rank(squares: str) -> str:
    return re.sub("-+", lambda gap: str(len(gap[0])), squares)


@reads(
    "<12>",
    rf"<12> ({_RANK * 8})([WB]) ({_SIGNED}) ([01] [01] [01] [01]) ({_SIGNED}) "
    rf"({NUMBER}) (\S+) (\S+) (-[1-4]|[012]) ({NUMBER}) ({NUMBER}) {_SIGNED} {_SIGNED} "
    rf"({_SIGNED}) ({_SIGNED}) ([1-9]\d{{0,4}}) (\S+) \(({DURATION})\) (\S+) ([01])"
    rf"(?: ([01]))?(?: ({_SIGNED}))?(?: .*)?",
)
def _board(found: Match) -> m.Style12:
    (ranks, turn, pushed, castling, quiet, game, white, black, relation, minutes, increment,
     white_clock, black_clock, number, verbose, took, san, flip, ticking, lag,
    ) = found.groups()  # fmt: skip
    placement = "/".join(map(_fen_rank, ranks.split()))
    whites_turn = turn == "W"
    # Capablanca sends junk for the pushed pawn after castling, and -1 quiet plies after a takeback.
    passant = _FILES[pushed] + ("6" if whites_turn else "3") if pushed in _FILES else "-"
    quiet = "0" if quiet[0] == "-" else quiet
    # Capablanca agrees to `iset ms 1` and keeps to seconds, so only the line itself can tell.
    unit = 1000 if "." in took else 1
    return m.Style12(
        f"{placement} {turn.lower()} {_CASTLING[castling]} {passant} {quiet} {number}",
        int(game),
        white,
        black,
        _RELATIONS[relation],
        int(minutes),
        int(increment),
        float(white_clock) / unit,
        float(black_clock) / unit,
        2 * int(number) - (2 if whites_turn else 1),
        None if verbose == "none" else verbose,
        seconds(took),
        None if san == "none" else san,
        flip == "1",
        ticking != "0",
        float(lag) / 1000 if lag else 0.0,
    )


@reads("<fen>", rf"<fen> ({NUMBER}) (\S+ [wb] [^;]+)(?:; ([^;]+); ([^;]+))?")
def _full_position(found: Match) -> m.FullPosition:
    try:
        odds = tuple(TimeControl.parse(text, SECONDS) for text in found.groups()[2:] if text)
    except UsageError:  # The boards still show both clocks.
        odds = ()
    return m.FullPosition(int(found[1]), found[2], odds)


@reads("<b1>", rf"<b1> game ({NUMBER}) [wW]hite \[(\w*)\] [bB]lack \[(\w*)\](?: <- (\w+))?")
def _holdings(found: Match) -> m.Holdings:
    return m.Holdings(int(found[1]), found[2], found[3], found[4])


@reads(
    "<g1>",
    rf"<g1> ({NUMBER}) p=([01]) t=(\S+) r=([01]) u=([01]),([01]) it=({NUMBER}),({NUMBER}) "
    rf"i=({NUMBER}),({NUMBER}) pt={NUMBER} rt=({RATING}),({RATING}) ts=(\d),(\d)(?: .*)?",
)
def _game_info(found: Match) -> m.GameInfo:
    return m.GameInfo(
        game=int(found[1]),
        private=found[2] == "1",
        category=found[3],
        rated=found[4] == "1",
        unregistered=(found[5] == "1", found[6] == "1"),
        white_time=(int(found[7]), int(found[8])),
        black_time=(int(found[9]), int(found[10])),
        ratings=(rating(found[11]), rating(found[12])),
        timeseal=(found[13] != "0", found[14] != "0"),
    )


@reads("Creating:", rf"Creating: {PAIRING}")
def _creating(found: Match) -> m.Creating:
    return m.Creating(pairing(found))


@reads("{Game", rf"{_PLAYERS} (Creating|Continuing) (rated|unrated) (\S+) match\.\}}")
def _game_start(found: Match) -> m.GameStart:
    game, white, black, verb, rated, category = found.groups()
    return m.GameStart(int(game), white, black, rated == "rated", category, verb == "Continuing")


@reads("{Game", rf"{_PLAYERS} (.*)\}} ({RESULT})")
def _game_end(found: Match) -> m.GameEnd:
    return m.GameEnd(int(found[1]), found[2], found[3], found[4], found[5])


@reads("Game", rf"(?:Game (?P<game>{NUMBER}): )?Game clock (?P<state>paused|resumed)\.")
@reads(ANY_WORD, rf"{NAME} accepted pause\. Game clock (?P<state>paused)\.")
def _clock_state(found: Match) -> m.ClockState:
    return m.ClockState(optional_number(found.groupdict().get("game")), found["state"] == "paused")


@reads("Your", rf"Your opponent has added ({NUMBER}) seconds to your clock\.")
@reads(ANY_NUMBER, rf"({NUMBER}) seconds were added to your opponent'?s clock\.?")
def _time_added(found: Match) -> m.TimeAdded:
    return m.TimeAdded(int(found[1]), mine=found[0].startswith("Your"))


@reads("Illegal", r"Illegal move(?: \((?P<move>\S+)\))?\..*")
@reads("Ambiguous", r"Ambiguous move(?: \((?P<move>\S+)\))?\.")
@reads("It", r"It is not your move\.")
@reads("The", r'The clock is paused, use "unpause" to resume\.')
@reads("Game", r'Game clock is paused, use "unpause" to resume\.')
def _move_refused(found: Match) -> m.MoveRefused:
    return m.MoveRefused(found[0], found.groupdict().get("move"))


@reads("You", rf"You are now observing game ({NUMBER})\.")
def _observing(found: Match) -> m.Observing:
    return m.Observing(int(found[1]))


@reads("Game", rf"Game (?P<game>{NUMBER}): {PAIRING}")
def _game_header(found: Match) -> m.GameHeader:
    return m.GameHeader(int(found["game"]), pairing(found))


@reads("Removing", rf"Removing game ({NUMBER}) from observation list\.")
@reads("You", rf"You are no longer examining game ({NUMBER})\.")
def _unobserving(found: Match) -> m.Unobserving:
    return m.Unobserving(int(found[1]))


@reads("Movelist", rf"Movelist for game ({NUMBER}):")
def _list_start(found: Match) -> listing.ListStart:
    return listing.ListStart(int(found[1]))


@reads(ANY_WORD, rf"({NAME}){TITLES} \(({RATING})\) vs\. ({NAME}){TITLES} \(({RATING})\) --- (.*)")
def _list_players(found: Match) -> listing.ListPlayers:
    return listing.ListPlayers(found[1], rating(found[2]), found[3], rating(found[4]), found[5])


_LIST_TERMS = rf"(\S+) match, initial time: ({NUMBER}) minutes?, increment: ({NUMBER}) seconds?\."


@reads("Rated", rf"(Rated) {_LIST_TERMS}")
@reads("Unrated", rf"(Unrated) {_LIST_TERMS}")
def _list_terms(found: Match) -> listing.ListTerms:
    category = "untimed" if found[2] == "/" else found[2]  # Capablanca's, for a scratch game.
    terms = m.ServerTerms(found[1] == "Rated", category, int(found[3]), int(found[4]))
    return listing.ListTerms(terms)


@reads("Move", rf"Move  {NAME} +{NAME}")
@reads("----", r"----  -+ +-+")
def _list_heading(found: Match) -> listing.ListHeading:
    return listing.ListHeading()


@reads(
    ANY_NUMBER,
    # Where Black moves first, freechess.org gives the missing move a time and Capablanca does not.
    rf"({NUMBER})\. +(?:\.\.\.(?: +\({DURATION}\))?|(\S+) +\(({DURATION})\))"
    rf"(?: +(\S+) +\(({DURATION})\))?",
)
def _list_row(found: Match) -> listing.ListRow:
    number, white, white_time, black, black_time = found.groups()
    return listing.ListRow(
        int(number),
        white,
        seconds(white_time) if white else None,
        black,
        seconds(black_time) if black else None,
    )


@reads(ANY_WORD, rf"\{{(?!Game \d)([^{{}}]*)\}} ({RESULT})")
def _list_end(found: Match) -> listing.ListEnd:
    return listing.ListEnd(found[1], found[2])


@reads(
    ANY_NUMBER,
    rf"({NUMBER}) +([\d+-]{{1,4}}) ({NAME}) +([\d+-]{{1,4}}) ({NAME}) *"
    rf"\[.(.)([ru]) *(\d{{1,3}}) +({NUMBER})\].*",
)
def _games_row(found: Match) -> m.GamesRow:
    category = _CATEGORIES.get(found[6], "nonstandard")
    terms = m.ServerTerms(found[7] == "r", category, int(found[8]), int(found[9]))
    players = m.Pairing(found[3], rating(found[2]), found[5], rating(found[4]), terms)
    return m.GamesRow(int(found[1]), players)


@reads(ANY_NUMBER, rf"({NUMBER}): \S +\S+ ([WB]) +\S+ ({NAME}) *\[[^]]*\] .* {DATE}")
def _history_row(found: Match) -> m.Message:
    if when := date(found):
        return listing.HistoryRow(int(found[1]), COLORS[found[2]], found[3], when)
    return m.Text(found[0])


@reads("Local", rf"Local time +- {DATE}")
@reads("Server", rf"Server time +- {DATE}")
def _server_time(found: Match) -> m.Message:
    now = date(found)
    return m.ServerTime(now, found[0].startswith("Local")) if now else m.Text(found[0])


@reads("Stored", rf"Stored games (?:for|of) ({NAME}):")
def _stored_start(found: Match) -> m.StoredStart:
    return m.StoredStart(found[1])


@reads(ANY_NUMBER, rf"{NUMBER}: ([WB]) ({NAME}) +([YN]) \[... *({NUMBER}) +({NUMBER})\].*")
def _stored_row(found: Match) -> m.StoredRow:
    return m.StoredRow(COLORS[found[1]], found[2], found[3] == "Y", int(found[4]), int(found[5]))


@reads(ANY_WORD, rf"({NAME}) vs\. ({NAME})")
def _stored_pair(found: Match) -> m.StoredPair:
    return m.StoredPair(found[1], found[2])


@reads(ANY_WORD, rf"({NAME}) has no adjourned games\.")
def _no_stored_games(found: Match) -> m.NoStoredGames:
    return m.NoStoredGames(found[1])

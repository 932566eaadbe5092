"""The pairings of a round, and the standings."""

from knights.lobby.news import PairingNews, StandingNews
from knights.text.language import pgettext
from protocols.fics.club import ClubMirror
from ui.qt.club.words import points_in_words, score_in_words
from ui.qt.listing import Column, Listing
from ui.qt.translation import tr


def pairing_table(club: ClubMirror) -> Listing[PairingNews]:
    def white(pairing: PairingNews) -> str:
        return club.name_of(pairing.white)

    def black(pairing: PairingNews) -> str:
        return club.name_of(pairing.black or "")

    columns = [
        Column(tr("Round"), 72, lambda it: str(it.round), lambda it: (-it.round, it.board)),
        Column(tr("White"), 0, white, white),
        Column(tr("Black"), 0, black, black),
        Column(tr("Result"), 96, score_in_words, score_in_words),
    ]
    return Listing(tr("Pairings"), columns, 0, tr("The pairings appear once it has started."))


def standing_table() -> Listing[StandingNews]:
    def name(row: StandingNews) -> str:
        return tr("{name} (withdrawn)").format(name=row.name) if row.withdrawn else row.name

    def games(row: StandingNews) -> str:
        return f"+{row.wins} ={row.draws} −{row.losses}"

    columns = [
        Column(
            pgettext("in the standings", "Place"),
            72,
            lambda it: str(it.place),
            lambda it: (it.place, it.name),
        ),
        Column(tr("Player"), 0, name, name),
        Column(tr("Points"), 72, lambda it: points_in_words(it.points), lambda it: -it.points),
        Column(tr("Games"), 90, games, lambda it: -it.wins),
        Column(tr("Tie-break"), 116, lambda it: f"{it.tiebreak:g}", lambda it: -it.tiebreak),
    ]
    return Listing(tr("Standings"), columns, 0, tr("Nobody has joined yet."))

"""What stands beside a board: the announcement, what comes next, and a change of rating."""

from collections.abc import Callable

from PyQt6.QtWidgets import QWidget

from knights.lobby.news import BoardNews, RatingNews, TournamentNews
from knights.tournament.tournament import Phase
from protocols.fics.club import ClubMirror
from protocols.fics.seat import FicsSeat
from protocols.online.game import OnlineGame
from ui.qt.club.words import rating_in_words, what_next
from ui.qt.game.view import GameView
from ui.qt.translation import tr
from ui.qt.widgets import Button, card, column, label, row


class Companion(QWidget):
    def __init__(self, club: ClubMirror, view: GameView, to_tournament: Callable[[], None]) -> None:
        super().__init__()
        self._club, self._view = club, view
        self._game: OnlineGame | None = None
        self._tournament = ""  # Of this game, once that is known.
        self.announcement = label(role="heading", wrap=True)
        self.next = label(wrap=True)
        self.rating = label(role="heading")
        self.standings = Button(tr("Standings"), on_click=to_tournament)
        inside = column(self.announcement, self.rating, self.next, self.standings, spacing=4)
        self.setLayout(row(card(inside, 8)))
        view.add_panel(self)

    def follow(self, game: OnlineGame) -> None:
        self._game, self._tournament = game, ""
        self.rating.clear()
        self.refresh()

    def rated(self, change: RatingNews) -> None:
        game = self._game
        if game and game.seat and (change.handle, change.game) == (game.seat.name, game.id):
            self.rating.setText(rating_in_words(change))
            self._view.shell.announce(self.rating.text())

    def refresh(self) -> None:
        club, game = self._club, self._game
        assert game
        self._view.show_names(club.names)
        for board in club.all(BoardNews) if game.live else ():
            if board.number == game.id and board.white == game.manager.seats[True].name:
                self._tournament = board.tournament
        event = club.tournament(self._tournament) or (club.own_tournament if game.seat else None)
        if event and event.stage is Phase.FINISHED and event.name != self._tournament:
            event = None
        if isinstance(game.opponent, FicsSeat):
            own = club.own_tournament
            before = game.opponent.unsupported
            game.opponent.follow_tournament(
                in_its_game=bool(self._tournament), running=bool(own and own.stage is Phase.RUNNING)
            )
            if game.opponent.unsupported != before:
                self._view.refresh()
        speaks = event and (event.paused or (game.seat and not game.live))
        self.next.setText(what_next(club, event) if event and speaks else "")
        self.announcement.setText(self._announced(event))
        lines = self.announcement, self.rating, self.next
        for line in lines:
            line.setVisible(bool(line.text()))
        self.standings.setVisible(bool(self.next.text()) and not game.live)
        self.setVisible(any(line.text() for line in lines))

    def _announced(self, own: TournamentNews | None) -> str:
        """A club's director is heard at every board. Anybody else could be giving advice, so is
        heard only at the boards of their tournament.
        """
        events = [own] if own and own.name == self._tournament else []
        if self._club.club_director:
            events += [
                it for it in self._club.all(TournamentNews) if it.stage is not Phase.FINISHED
            ]
        return "\n".join(dict.fromkeys(it.announcement for it in events if it.announcement))

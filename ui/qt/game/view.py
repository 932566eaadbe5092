"""Shows any Manager's game: board, clocks, moves, actions and offers."""

from collections.abc import Mapping, Sequence
from functools import partial

import chess
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication, QMenu, QWidget

from knights.game import Ply
from knights.game.result import Result
from knights.manager import Manager
from knights.offers import Action, Offer
from knights.protocol import Fault, Observer
from protocols.local import LocalProtocol
from ui.qt.board.area import BoardArea
from ui.qt.board.keyboard import begins_move
from ui.qt.board.widget import BoardWidget
from ui.qt.game.action_bar import KEYS, ActionBar
from ui.qt.game.move_entry import MoveEntry
from ui.qt.game.move_list import MoveList
from ui.qt.game.navigation import Navigation
from ui.qt.game.offer_bar import OfferBar
from ui.qt.game.opening import OpeningLabel
from ui.qt.game.player_bar import PlayerBar
from ui.qt.game.status import StatusPanel, own_color
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import add_shortcut, card, column, frame, icon_button, row, rule
from ui.wording.game import detail_in_words, outcome_in_words, refusal_in_words, start_in_words
from ui.wording.moves import ply_in_words
from ui.wording.offers import news_in_words, offer_in_words

PAUSED = object()  # The speaker of a note that holds until play goes on.


class GameView(QWidget, Observer):
    changed = pyqtSignal()  # The game, or the position shown, is different.
    resume_wanted = pyqtSignal()  # Resume's key, when the Manager has no paused game.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.manager: Manager | None = None
        self.position = chess.Board()  # the one shown
        self._seats: dict[chess.Color, LocalProtocol] = {}
        self._looking_at: int | None = None  # plies, while looking back

        self.board = BoardWidget()
        self.top, self.bottom = PlayerBar(), PlayerBar()
        self.opening = OpeningLabel()
        self.moves = MoveList()
        self.navigation = Navigation(self, self.step)
        self.status = StatusPanel(self.ask, self._analyse)
        self.offers = OfferBar()
        self.entry = MoveEntry(self.board)
        self.menu = QMenu(self)
        self.action_bar = ActionBar(self.ask, self.menu)
        self.footer = row(self.entry)  # for a page's own buttons
        self._panel = column(self.top, self._moves_card(), self.bottom, self.footer)
        self._panel.setStretch(1, 1)
        self.setLayout(row(BoardArea(self.board, frame(self._panel))))
        self.setFocusProxy(self.board)

        self.board.moved.connect(self._play)
        self.board.stepped.connect(self.step)
        self.board.flipped.connect(self._show_players)
        self.entry.refused.connect(lambda reason: self.status.say(reason, speaker=self.entry))
        self.moves.chosen.connect(self.look_at)
        shell.settings_changed.connect(self.refresh)
        add_shortcut(self, "Ctrl+F", self.board.flip)
        for keys in set(KEYS.values()):
            add_shortcut(self, keys, partial(self._press, keys))
        self.refresh()

    def show_game(self, manager: Manager, seats: Sequence[LocalProtocol] = ()) -> None:
        """`seats` are those that the person at this board plays; a spectator has none."""
        self._follow(manager, seats)
        manager.watch(self)
        ours = seats[0] if len(seats) == 1 else manager.application_seat
        self.board.set_orientation(ours.color if ours and len(seats) < 2 else chess.WHITE)
        self.refresh()

    def clear(self) -> None:
        self._follow(None, ())
        self.refresh()

    def show_names(self, names: Mapping[str, str]) -> None:
        """How to write the players' names, by the seats' own."""
        self.top.names = self.bottom.names = self.offers.names = names
        self._show_players()

    def add_panel(self, widget: QWidget) -> None:
        """Puts a page's own controls under the moves."""
        # In a layout of their own, one wrapping label would make them all refuse to shrink.
        self._panel.insertWidget(self._panel.indexOf(self.bottom), widget)

    def fen(self) -> str | None:
        return self.position.fen() if self.manager else None

    def pgn(self) -> str | None:
        from knights.pgn.played import played_text

        if not self.manager:
            return None
        black, white = (seat.name for seat in self.manager.seats)
        return played_text(self.manager.game, {"White": white, "Black": black})

    def step(self, steps: int) -> None:
        self.look_at(len(self.position.move_stack) + steps)

    def look_at(self, plies: int) -> None:
        if not self.manager:
            return
        played = self.manager.game.plies
        self._looking_at = max(0, plies) if plies < len(played) else None
        self.refresh()
        if shown := len(self.position.move_stack):
            self.shell.announce(ply_in_words(played[shown - 1]))

    def ask(self, action: Action) -> None:
        if not self.manager:
            return
        offer = partial(self.manager.offer, action)
        if action is Action.RESIGN:
            self._confirm(tr("Resign this game?"), tr("Resign"), offer)
        elif action is Action.ABORT and self.manager.game.plies:
            self._confirm(tr("End this game without a result?"), tr("Abort"), offer)
        else:
            offer()
        self.refresh()

    def refresh(self) -> None:
        """Everything is read from the Manager again, so the view cannot drift from the game."""
        manager = self.manager
        plies = manager.game.plies if manager else []
        self.position = manager.game.board.copy() if manager else chess.Board()
        shown = len(plies) if self._looking_at is None else min(self._looking_at, len(plies))
        for _ply in range(len(plies) - shown):
            self.position.pop()
        in_play = manager and not (manager.game.result or manager.paused or manager.closed)
        movable = tuple(self._seats) if in_play and shown == len(plies) else ()
        self.board.show_position(self.position, movable)
        self.moves.show_plies(plies, self.position.ply() - shown, shown)
        self.navigation.allow(back=shown > 0, forward=shown < len(plies))
        self.opening.show_position(self.position, _terms_in_words(manager) if manager else "")
        self.status.show_game(manager)
        self.offers.show_offers(manager)
        self.action_bar.show_actions(manager)
        self.entry.setVisible(bool(self._seats))
        self.entry.setEnabled(bool(self._seats and manager and not manager.game.result))
        self.shell.set_waiting(self, _waits_for_person(manager))
        self._show_players()
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """A move can be typed even when a button has the focus."""
        assert event
        event.setAccepted(begins_move(event) and self.board.keyboard.press(event))

    # What the Manager announces.

    def on_move(self, ply: Ply) -> None:
        if self._seats:  # A player must see the move; a spectator may go on looking back.
            self._looking_at = None
        self.status.drop_old_note()
        self.refresh()
        self.shell.announce(ply_in_words(ply))
        if self._seats or self.isVisible():
            by_mark = "check" if ply.san[-1] in "+#" else "capture" if "x" in ply.san else "move"
            self.shell.play_sound(by_mark)

    def on_takeback(self, plies: int) -> None:
        self._looking_at = None
        self.refresh()

    def on_pause(self, paused: bool) -> None:
        if not paused:
            self.status.show_fault("")
            self.status.retract(PAUSED)
        self.refresh()

    def on_clock(self) -> None:
        self._show_players()

    def on_offer(self, offer: Offer) -> None:
        if offer.waiting_for:
            self.status.say("")
            self.refresh()
            self.shell.announce(offer_in_words(offer, self.offers.names))
        if offer.asks_application:
            self.shell.play_sound("offer")
            self._call_back(offer_in_words(offer, self.offers.names))

    def on_offer_ended(self, offer: Offer) -> None:
        if news := news_in_words(offer):
            self._tell(news)
        else:
            self.refresh()

    def on_end(self, result: Result) -> None:
        words = outcome_in_words(result, own_color(self.manager) if self.manager else None)
        self.status.say(detail_in_words(result))
        self.refresh()
        self.shell.announce(words)
        self.shell.play_sound("end")
        if self._seats:
            self._call_back(words)

    def on_fault(self, fault: Fault) -> None:
        self.status.say("")
        self.status.show_fault(sentence(fault.message))
        self.shell.announce(fault.message)

    def on_refusal(self, move: chess.Move, reason: str) -> None:
        self._tell(refusal_in_words(move, reason))

    def _press(self, keys: str) -> None:
        for action in (action for action in KEYS if KEYS[action] == keys):
            if self.manager and not self.manager.why_not(action):
                self.ask(action)
                return
        if keys == KEYS[Action.RESUME]:
            self.resume_wanted.emit()

    def _call_back(self, words: str) -> None:
        """Reaches a player who is on another page, or in another program."""
        QApplication.alert(self.window())
        if not self.isVisible():
            self.shell.notify(words)

    def _tell(self, words: str) -> None:
        self.status.say(words)
        self.refresh()
        self.shell.announce(words)

    def _confirm(self, question: str, verb: str, act: "partial[Offer | None]") -> None:
        self.offers.confirm(question, verb, act)
        self.shell.announce(question)

    def _follow(self, manager: Manager | None, seats: Sequence[LocalProtocol]) -> None:
        if self.manager:
            self.manager.unwatch(self)
        self.manager, self._looking_at = manager, None
        self._seats = {seat.color: seat for seat in seats}
        self.board.cancel()
        self.entry.reset()
        self.offers.dismiss()
        self.status.say("")
        self.status.show_fault("")

    def _play(self, move: chess.Move) -> None:
        self.offers.dismiss()
        self.status.retract(self.entry)
        self._seats[self.position.turn].play(move)

    def _analyse(self, review: bool) -> None:
        if self.manager:
            self.shell.analyse(self.manager.game, review, self.board.state.orientation)

    def _show_players(self) -> None:
        below = self.board.state.orientation
        self.top.show_player(self.manager, not below, self.position)
        self.bottom.show_player(self.manager, below, self.position)

    def _moves_card(self) -> QWidget:
        self.menu.addAction(tr("Copy the position (FEN)\tCtrl+Shift+C"), self.shell.copy_fen)
        self.menu.addAction(tr("Copy the game (PGN)\tCtrl+C"), self.shell.copy_pgn)
        self.menu.addAction(tr("Play from here"), lambda: self.shell.play_from(self.position))
        self.menu.addAction(tr("Open in analysis"), lambda: self._analyse(False))
        more = icon_button("more", tr("More"))
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        flip = icon_button("flip", tr("Flip the board (Ctrl+F)"), self.board.flip)
        tools = row(flip, self.navigation, more, spacing=0)
        tools.setStretch(1, 1)
        self.opening.setContentsMargins(8, 4, 8, 2)
        inside = column(
            self.opening, rule(), self.moves, tools, rule(), self.offers, self.status,
            self.action_bar, spacing=5,
        )  # fmt: skip
        inside.setStretchFactor(self.moves, 1)
        return card(inside, 8)


def _waits_for_person(manager: Manager | None) -> bool:
    """A game that has not begun waits for nobody: the window opens on one."""
    if not manager or manager.closed or (color := own_color(manager)) is None:
        return False
    game = manager.game
    begun = bool(game.plies) or manager.seats[not color].networked
    to_move = begun and game.board.turn == color and not (game.result or manager.paused)
    return to_move or any(offer.asks_application for offer in manager.offers)


def _terms_in_words(manager: Manager) -> str:
    terms = manager.game.terms
    clocks = dict.fromkeys((str(terms.white_clock), str(terms.black_clock)))
    return f"{start_in_words(terms.variant, terms.fen)} · {' / '.join(clocks)}"

"""One Manager's game in a terminal: what it prints, and the lines that it understands."""

from chess import BLACK, WHITE, Move

from knights.game import Ply
from knights.game.result import Result
from knights.manager import Manager
from knights.offers import Action, Offer, State
from knights.protocol import Fault, Observer
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.engines.seat import EngineSeat
from protocols.local import LocalProtocol
from ui.text.console import say
from ui.text.diagram import diagram
from ui.text.words import english_word
from ui.wording.game import (
    clock_face,
    player_name,
    refusal_in_words,
    result_in_words,
    side,
    turn_in_words,
)
from ui.wording.moves import is_typed_move, last_move_numbered, read_typed_move
from ui.wording.offers import offer_in_words, waiting_in_words

_ACTIONS = {action.value: action for action in Action}


class TextBoard(Observer):
    """Watches `manager` from the moment it is made."""

    def __init__(self, manager: Manager) -> None:
        self.manager = manager
        self.move_on_its_way = False  # Typed, and so far neither shown nor refused.
        manager.watch(self)

    def introduce(self) -> None:
        terms = self.manager.game.terms
        for color in (WHITE, BLACK):
            say(f"{side(color)}: {player_name(self.manager.seats[color])}, {terms.control(color)}")
        if not terms.variant.orthodox:
            say(f"{_(terms.variant.title)}: {_(terms.variant.rule)}")
        self.show()

    def show(self) -> None:
        manager = self.manager
        seat = manager.application_seat
        print(diagram(manager.game.board, seat.color if seat else WHITE))
        clocks = "".join(
            f"  {side(color)} {face}"
            for color in (WHITE, BLACK)
            if (face := clock_face(manager.clock.left(color)))
        )
        board = manager.game.board
        if manager.game.result or not any(board.legal_moves):
            say(clocks.strip())
        elif board.is_check():
            turn = _("White to move, in check") if board.turn else _("Black to move, in check")
            say(f"{turn}.{clocks}")
        else:
            say(f"{turn_in_words(board.turn)}.{clocks}")

    def handle(self, line: str) -> bool:
        """Act on a typed line. False if it is neither a move nor one of the board's words."""
        first, _space, count = " ".join(line.split()).partition(" ")
        word = english_word(first)
        if word in ("undo", "redo") and count.isdecimal() and len(count) < 5:
            self.manager.offer(_ACTIONS[word], plies=int(count))
        elif is_typed_move(line):
            self._play(line)
        elif count:
            return False
        elif word in _ACTIONS:
            self._offer(_ACTIONS[word])
        elif word in ("accept", "decline"):
            self._answer(word == "accept")
        elif word == "withdraw":
            self._withdraw()
        elif word == "fen":
            say(self.manager.game.board.fen())
        elif word == "board":
            self.show()
        else:
            return False
        return True

    def on_move(self, ply: Ply) -> None:
        self.move_on_its_way = False
        mover, opponent = self.manager.seats[ply.color], self.manager.seats[not ply.color]
        say(f"{player_name(mover)}: {last_move_numbered(self.manager.game)}")
        if opponent.local or not mover.local:
            self.show()

    def on_takeback(self, plies: int) -> None:
        self.show()

    def on_pause(self, paused: bool) -> None:
        say(_("The game is paused. Type resume to go on.") if paused else _("The game goes on."))

    def on_offer(self, offer: Offer) -> None:
        if offer.asks_application:
            say(f"{offer_in_words(offer)}. " + _("Type accept or decline."))
        elif offer.waiting_for:
            say(f"{offer_in_words(offer)}.")

    def on_offer_ended(self, offer: Offer) -> None:
        if not (offer.action is Action.RESIGN and offer.state is State.ACCEPTED):
            say(f"{offer_in_words(offer)}.")

    def on_end(self, result: Result) -> None:
        say(f"{result_in_words(result)}. {result.score}")

    def on_fault(self, fault: Fault) -> None:
        say(fault.message)

    def on_refusal(self, move: Move, reason: str) -> None:
        self.move_on_its_way = False
        say(f"{refusal_in_words(move, reason)}.")

    def _play(self, text: str) -> None:
        manager = self.manager
        seat = manager.application_seat
        if not isinstance(seat, LocalProtocol):
            say(_("You are watching this game."))
        elif manager.game.result:
            say(_("The game is over."))
        elif manager.paused:
            self.on_pause(True)
        elif seat.color != manager.game.board.turn:
            say(_("It is not your move."))
        else:
            try:
                move = read_typed_move(manager.game.board, text)
            except UsageError as error:
                say(f"{error}.")
            else:
                self.move_on_its_way = True
                seat.play(move)

    def _offer(self, action: Action) -> None:
        self.manager.offer(action)
        for offer in self.manager.offers:
            if offer.action is action and any(isinstance(s, EngineSeat) for s in offer.waiting_for):
                say(f"{waiting_in_words(offer)}.")

    def _answer(self, accepted: bool) -> None:
        offers = [offer for offer in self.manager.offers if offer.asks_application]
        if offers and accepted:
            offers[-1].accept()
        elif offers:
            offers[-1].decline()
        else:
            say(_("There is no offer to answer."))

    def _withdraw(self) -> None:
        seat = self.manager.application_seat
        own = [offer for offer in self.manager.offers if offer.sender is seat]
        if withdrawable := [offer for offer in own if offer.can_be_withdrawn]:
            withdrawable[-1].withdraw()
        elif own:
            say(_("That offer cannot be withdrawn."))
        else:
            say(_("You have no offer to withdraw."))

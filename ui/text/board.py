"""One Manager's game in a terminal: what it prints, and the lines that it understands."""

from chess import BLACK, WHITE, Move

from knights.game import Ply
from knights.game.result import Result
from knights.manager import Manager
from knights.offers import Action, Offer, State
from knights.pgn.move_input import looks_like_move, read_move
from knights.protocol import Fault, Observer
from knights.text.errors import UsageError
from protocols.local import LocalProtocol
from ui.text.console import say
from ui.text.diagram import diagram
from ui.wording.game import clock_face, last_move_numbered, offer_in_words, result_in_words, side

HELP = f"""\
Type a move (e4, Nf3, O-O, g1f3, e8=Q), or:
  {", ".join(Action)}   make that offer
  accept, decline   answer your opponent's offer
  withdraw          take back your own offer
  board, fen        show the position
  help, quit"""

_SYNONYMS = {"takeback": "undo", "unpause": "resume"}
_ACTIONS = {action.value: action for action in Action}


class TextBoard(Observer):
    """Watches `manager` from the moment it is made."""

    def __init__(self, manager: Manager) -> None:
        self.manager = manager
        manager.watch(self)

    def introduce(self) -> None:
        terms = self.manager.game.terms
        for color in (WHITE, BLACK):
            say(f"{side(color)}: {self.manager.seats[color].name}, {terms.control(color)}")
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
        else:
            say(f"{side(board.turn)} to move{', in check' if board.is_check() else ''}.{clocks}")

    def handle(self, line: str) -> bool:
        """Act on a typed line. False if it is neither a move nor one of the board's words."""
        word, _, count = " ".join(line.lower().split()).partition(" ")
        word = _SYNONYMS.get(word, word)
        if word in ("undo", "redo") and count.isdecimal() and len(count) < 5:
            self.manager.offer(_ACTIONS[word], plies=int(count))
        elif looks_like_move(line):
            self._play(line)
        elif count:
            return False
        elif word in _ACTIONS:
            self.manager.offer(_ACTIONS[word])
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
        mover, opponent = self.manager.seats[ply.color], self.manager.seats[not ply.color]
        say(f"{mover.name}: {last_move_numbered(self.manager.game)}")
        if opponent.local or not mover.local:
            self.show()

    def on_takeback(self, plies: int) -> None:
        self.show()

    def on_pause(self, paused: bool) -> None:
        say("The game is paused. Type resume to go on." if paused else "The game goes on.")

    def on_offer(self, offer: Offer) -> None:
        if offer.asks_application:
            say(f"{offer_in_words(offer)}. Type accept or decline.")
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
        say(f"{move} was not played: {reason.rstrip('.')}.")

    def _play(self, text: str) -> None:
        manager = self.manager
        seat = manager.application_seat
        if not isinstance(seat, LocalProtocol):
            say("You are watching this game.")
        elif manager.game.result:
            say("The game is over.")
        elif manager.paused:
            self.on_pause(True)
        elif seat.color != manager.game.board.turn:
            say("It is not your move.")
        else:
            try:
                seat.play(read_move(manager.game.board, text))
            except UsageError as error:
                say(f"{error}.")

    def _answer(self, accepted: bool) -> None:
        offers = [offer for offer in self.manager.offers if offer.asks_application]
        if offers and accepted:
            offers[-1].accept()
        elif offers:
            offers[-1].decline()
        else:
            say("There is no offer to answer.")

    def _withdraw(self) -> None:
        seat = self.manager.application_seat
        own = [offer for offer in self.manager.offers if offer.sender is seat]
        if others := [offer for offer in own if offer.action is not Action.DRAW]:
            others[-1].withdraw()
        else:
            say("A draw offer cannot be withdrawn." if own else "You have no offer to withdraw.")

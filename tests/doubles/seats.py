"""Seats that record what the Manager asks of them, and a game to put them in."""

from knights.game import Game, Terms
from knights.game.timecontrol import UNTIMED
from knights.game.variant import STANDARD
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.manager.mirror import Mirror
from knights.offers.policy import ACCEPT_ALL, ASK_ALWAYS, ENGINE
from knights.protocol import Observer, Protocol
from tests.doubles.timers import Bug, FakeTimers


class Follower(Observer):
    """Keeps a board of its own from the notices alone."""

    def follow(self, terms):
        self.board = terms.board()
        self.ended_offers = []
        self.results = []

    def on_move(self, ply):
        self.board.push(ply.move)

    def on_takeback(self, plies):
        for _ in range(plies):
            self.board.pop()

    def on_offer_ended(self, offer):
        self.ended_offers.append(offer)

    def on_end(self, result):
        self.results.append(result)


class Seat(Follower, Protocol):
    def __init__(self, kind):
        policy = {"local": ACCEPT_ALL, "engine": ENGINE}.get(kind, ASK_ALWAYS)
        super().__init__(kind, policy)
        self.local = kind == "local"
        self.claims_draws = kind == "engine"
        self.networked = kind in ("network", "server")
        self.mirror = Mirror(self) if kind == "server" else None
        self.calls = []  # Offer calls, and what goes to a server.
        self.refusals = []
        self.turns = 0

    def take_turn(self):
        self.turns += 1
        return True

    def refuse_move(self, move, reason):
        self.refusals.append(reason)

    def make_offer(self, offer):
        self.calls.append(("make", offer))

    def accept_offer(self, offer):
        self.calls.append(("accept", offer))

    def decline_offer(self, offer):
        self.calls.append(("decline", offer))

    def withdraw_offer(self, offer):
        self.calls.append(("withdraw", offer))

    def obstacle(self, action, plies):
        return None

    def send_move(self, move, thought):
        self.calls.append(("move", move))


class Application(Follower):
    def __init__(self):
        self.offers = []
        self.faults = []
        self.rematches = 0

    def on_offer(self, offer):
        self.offers.append(offer)

    def on_fault(self, fault):
        self.faults.append(fault)

    def on_rematch(self):
        self.rematches += 1


class Raiser(Observer):
    """Raises at every notice."""

    def __init__(self):
        self.raised = 0
        for name in vars(Observer):
            if name.startswith("on_"):
                setattr(self, name, self.fail)

    def fail(self, *arguments):
        self.raised += 1
        raise Bug


class Scene:
    def __init__(
        self,
        white,
        black,
        moves="",
        clock=UNTIMED,
        fen=None,
        variant=STANDARD,
        keeper=None,
        **rules,
    ):
        terms = Terms.of(variant.board(fen), clock, clock)
        self.timers = FakeTimers()
        self.white, self.black, self.app = Seat(white), Seat(black), Application()
        self.game = Game(terms)
        self.mirror = self.white.mirror or self.black.mirror
        arbiter = self.mirror or LocalArbiter(**rules)
        self.manager = Manager(
            self.game, self.white, self.black, self.timers, keeper=keeper, arbiter=arbiter
        )
        self.manager.watch(self.app)
        for follower in (self.white, self.black, self.app):
            follower.follow(terms)
        self.manager.start()
        self.play(moves)

    def play(self, moves, seconds=0):
        for san in moves.split():
            self.timers.advance(seconds)
            board = self.game.board
            self.manager.move(self.manager.seats[board.turn], board.parse_san(san))

    def forget_offers(self):
        for record in (self.app.offers, self.white.calls, self.black.calls):
            record.clear()

    @property
    def moves(self):
        return " ".join(ply.san for ply in self.game.plies)

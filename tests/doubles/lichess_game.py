"""A game on the stand-in for Lichess: a real Manager, with the site's rules and quirks."""

import time
from collections import Counter

import chess

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.timecontrol import UNTIMED, TimeControl
from knights.game.variant import find_variant
from knights.manager import Manager
from knights.offers import Action
from knights.pgn.played import played_text
from knights.protocol import Observer, Protocol
from protocols.loop import RealTimers

NO_CLOCK = 2147483647
STATUSES = {
    "started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32, "timeout": 33,
    "draw": 34, "outoftime": 35, "noStart": 37, "variantEnd": 60,
}  # fmt: skip
_STATUS_OF = {
    Ending.ABORTED: "aborted",
    Ending.CHECKMATE: "mate",
    Ending.RESIGNATION: "resign",
    Ending.STALEMATE: "stalemate",
    Ending.DISCONNECTION: "timeout",
    Ending.FLAG: "outoftime",
    Ending.STALL: "noStart",
    Ending.AGREEMENT: "draw",
    Ending.REPETITION: "draw",
    Ending.FIFTY_MOVES: "draw",
    Ending.INSUFFICIENT_MATERIAL: "draw",
}
_WORDS = {"draw": Action.DRAW, "takeback": Action.UNDO}


class Barred(Exception):
    """The site answers 400."""


def speed_of(clock):
    if not clock:
        return "correspondence"
    length = clock[0] + 40 * clock[1]
    limits = {"ultraBullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500}
    return next((speed for speed, limit in limits.items() if length < limit), "classical")


def compat(user, speed, direct=True):
    """The Board API has blitz only in a `direct` game: from a challenge, or with the AI."""
    barred = ("ultraBullet", "bullet") + (() if direct else ("blitz",))
    return {"bot": user.bot and speed != "ultraBullet", "board": speed not in barred}


class SiteSeat(Protocol):
    networked = True

    def take_turn(self):
        return len(self.manager.game.plies) >= 2


class SiteGame(Observer):
    """`players` are White and Black. `clock` is the base and the increment, in seconds."""

    def __init__(
        self,
        site,
        game_id,
        players,
        clock=(600, 5),
        days=0,
        variant="standard",
        fen="",
        rated=False,
        direct=True,
    ):
        self.site, self.id, self.players = site, game_id, players[::-1]  # By colour.
        self.clock, self.days, self.variant, self.rated = clock, days, variant, rated
        self.speed, self.direct = speed_of(clock), direct
        self.blindfold = False
        self.created = int(time.time() * 1000)
        self.king_takes_rook = variant in ("chess960", "fromPosition")
        self.tournament = None
        self.streams = {}  # By colour.
        self.missed = []  # For each next stream, a move between its first state and subscribing.
        self.chat = []
        self.grace = {}  # When each absent colour may be claimed against.
        self.on_move_request = lambda: None
        self.moves_made = Counter(), Counter()  # By colour, and also if taken back.
        rules = find_variant(variant)
        start = rules.board(fen) if fen else rules.start_position(site.chance)
        self.fen = start.fen() if fen or rules.shuffled else "startpos"
        control = TimeControl.of(*clock) if clock else UNTIMED
        self.game = Game(Terms.of(start, control, control))
        seats = [SiteSeat(player.name) for player in players]
        seats[0].claims_draws = any(player.bot for player in players)
        self.manager = Manager(self.game, *seats, RealTimers())
        self._last_draw = {}
        self._refusals = {chess.WHITE: 0, chess.BLACK: 0}
        self._barred_until = {chess.WHITE: 0, chess.BLACK: 0}
        self._told_end = False
        self._acting = False
        self.manager.watch(self)
        self.manager.start()

    @property
    def status(self):
        result = self.game.result
        return _STATUS_OF.get(result.ending, "variantEnd") if result else "started"

    def offer(self, action, color):
        offers = (each for each in self.manager.offers if each.action is action)
        return next((each for each in offers if each.sender.color == color), None)

    # What a player does.

    def play(self, moves):
        """In SAN, by whoever is to move."""
        for san in moves.split():
            self.move(self.game.board.turn, self.game.board.parse_san(san).uci())

    def move(self, color, uci):
        board = self.game.board
        if self.game.result or board.turn != color:
            raise Barred("Not your turn, or game already over")
        try:
            move = board.parse_uci(uci)
        except ValueError:
            raise Barred(f"Piece cannot play {uci}") from None
        self.moves_made[color][move] += 1
        before, own = self._flags(), self.offer(Action.UNDO, color)
        declined = self.offer(Action.UNDO, not color), self.offer(Action.DRAW, not color)
        self._quietly(self.manager.move, self.manager.seats[color], move)
        if own and not self.game.result:  # It survives its proposer's move.
            self.manager.offer(Action.UNDO, self.manager.seats[color])
        self.publish(before)  # The flags outlive the move that declines them.
        if declined[0] and not self.game.result:
            self._count_refusal(not color)
            self.publish()
        if declined[1] and not self.game.result:
            self.say("lichess", f"{chess.COLOR_NAMES[color].title()} declines draw")

    def act(self, color, call):
        """As on the site, a call that does not apply mostly does nothing, and says nothing."""
        word, _, answer = call.partition("/")
        if word in _WORDS:
            if not self.game.result:
                yes = answer in ("yes", "true")
                self._negotiate(_WORDS[word], color, yes)
            return
        abortable = len(self.game.plies) < 2 and not self.tournament
        if self.game.result or (word == "abort" and not abortable):
            raise Barred("This game cannot be aborted or resigned")
        if word.startswith("claim"):
            if self.grace.get(not color, float("inf")) > time.monotonic():
                raise Barred("You cannot claim the win on this game")
            if self.game.board.turn != color:
                winner = color if word == "claim-victory" else None
                self.manager.adjudicate(Result(Ending.DISCONNECTION, winner))
        elif abortable:
            self.manager.adjudicate(Result(Ending.ABORTED))
        else:
            self.manager.offer(Action.RESIGN, self.manager.seats[color])

    def give_time(self, color, seconds):
        self.manager.add_time(not color, min(max(seconds, 5), 60))
        self.publish()

    def say(self, name, text, room="player"):
        if room == "player":
            self.chat.append({"user": name, "text": text})
        for color, stream in self.streams.items():
            if room == "player" or self.players[color].bot:
                stream.send({"type": "chatLine", "room": room, "username": name, "text": text})

    def leave(self, color, seconds):
        """With None, that player is back."""
        news = {"type": "opponentGone", "gone": seconds is not None}
        if seconds is None:
            del self.grace[color]
        else:
            self.grace[color] = time.monotonic() + seconds
            news["claimWinInSeconds"] = seconds
        if stream := self.streams.get(not color):
            stream.send(news)

    def _negotiate(self, action, color, yes):
        seat, plies = self.manager.seats[color], len(self.game.plies)
        theirs, own = self.offer(action, not color), self.offer(action, color)
        computer = self.players[not color].level
        if yes and theirs:
            self._quietly(theirs.accept, seat)
        elif not yes and theirs:
            theirs.decline(seat)
            if action is Action.DRAW:  # No state tells of it.
                return self.say("lichess", f"{chess.COLOR_NAMES[color].title()} declines draw")
            self._count_refusal(not color)
        elif not yes and own and action is Action.UNDO:
            own.withdraw()
            self._count_refusal(color)
        elif not yes or own or plies < 2:
            return None
        elif action is Action.DRAW:
            if computer or self._last_draw.get(color, -99) >= plies - 20:
                return None
            self._last_draw[color] = plies
            self._quietly(self.manager.offer, action, seat)
        else:
            if self.tournament or time.monotonic() < self._barred_until[color]:
                return None
            offer = self.manager.offer(action, seat)
            if computer:
                offer.accept(self.manager.seats[not color])
        return self.publish()

    def _count_refusal(self, color):
        self._refusals[color] += 1
        pause = self.site.takeback_pause * self._refusals[color] ** 2
        self._barred_until[color] = time.monotonic() + pause

    def _quietly(self, step, *arguments):
        self._acting = True
        step(*arguments)
        self._acting = False

    def on_end(self, result):
        if not self._acting:
            self.publish()

    # What the site says.

    def publish(self, flags=None):
        for stream in self.streams.values():
            stream.send(self.state(flags))
            if self.game.result:
                stream.end()
        if self.game.result and not self._told_end:
            self._told_end = True
            self.site.game_over(self)

    def _flags(self):
        return {
            f"{'w' if color else 'b'}{word}": True
            for word, action in _WORDS.items()
            for color in chess.COLORS
            if self.offer(action, color)
        }

    def _moves(self):
        if not self.king_takes_rook:
            return " ".join(ply.uci for ply in self.game.plies)
        board, moves = self.game.terms.board(), []
        for ply in self.game.plies:
            moves.append(board.uci(ply.move, chess960=True))
            board.push(ply.move)
        return " ".join(moves)

    def millis(self, color):
        if self.clock:
            return max(0, int(self.manager.clock.left(color) * 1000))
        return self.days * 86_400_000 or NO_CLOCK

    def _winner(self):
        result = self.game.result
        won = result and result.winner is not None
        return {"winner": chess.COLOR_NAMES[result.winner]} if won else {}

    def state(self, flags=None):
        increment = self.clock[1] * 1000 if self.clock else 0
        state = {
            "type": "gameState", "moves": self._moves(), "status": self.status,
            "wtime": self.millis(chess.WHITE), "btime": self.millis(chess.BLACK),
            "winc": increment, "binc": increment, **self._winner(),
        }  # fmt: skip
        if self.clock and len(self.game.plies) < 2 and not self.game.result:
            state["expiration"] = {"idleMillis": 0, "millisToMove": 30_000}
        return state | (self._flags() if flags is None else flags)

    def _about(self):
        variant = {"key": self.variant, "name": self.variant}
        return {"variant": variant, "speed": self.speed, "rated": self.rated}

    def full(self):
        black, white = (
            {"aiLevel": player.level} if player.level else {"title": None, **player.json()}
            for player in self.players
        )
        full = {
            "type": "gameFull", "id": self.id, **self._about(), "perf": {"name": self.speed},
            "createdAt": self.created, "white": white, "black": black, "initialFen": self.fen,
            "state": self.state(),
        }  # fmt: skip
        if self.clock:
            full["clock"] = {"initial": self.clock[0] * 1000, "increment": self.clock[1] * 1000}
        if self.days:
            full["daysPerTurn"] = self.days
        return full | ({"tournamentId": self.tournament} if self.tournament else {})

    def summary(self, color):
        other, plies = self.players[not color], self.game.plies
        opponent = {"id": other.id, "username": other.name, "rating": 1500}
        if other.level:
            opponent = {"id": None, "username": other.name, "ai": other.level}
        return {
            "fullId": f"{self.id}abcd", "gameId": self.id, "id": self.id, **self._about(),
            "fen": "8/8/8/8/8/8/8/8" if self.blindfold else self.game.board.fen(),
            "color": chess.COLOR_NAMES[color],
            "lastMove": plies[-1].uci if plies else "", "source": "friend", "perf": self.speed,
            "status": {"id": STATUSES[self.status], "name": self.status},
            "hasMoved": any(ply.color == color for ply in plies), "opponent": opponent,
            "isMyTurn": self.game.board.turn == color and not self.game.result,
            "secondsLeft": self.millis(color) // 1000, **self._winner(),
            "compat": compat(self.players[color], self.speed, self.direct),
        }  # fmt: skip

    def created_json(self, color):
        kept = ("id", "fullId", "variant", "speed", "perf", "rated", "fen", "status")
        about = {key: value for key, value in self.summary(color).items() if key in kept}
        return about | {"source": "ai", "turns": 0, "player": "white", "createdAt": self.created}

    def exported(self):
        black, white = self.players
        tags = {"White": white.name, "Black": black.name, "Site": f"{self.site.url}/{self.id}"}
        sides = {
            side: {"user": {"id": player.id, "name": player.name}, "rating": 1500}
            for side, player in (("white", white), ("black", black))
        }
        return {
            "id": self.id, "rated": self.rated, "variant": self.variant, "speed": self.speed,
            "perf": self.speed, "createdAt": self.created, "lastMoveAt": self.created,
            "status": self.status, "players": sides, "pgn": played_text(self.game, tags),
            "moves": " ".join(ply.san for ply in self.game.plies), **self._winner(),
        }  # fmt: skip

"""Finds a line that has died without a word, before that costs its player time or the game."""

import math
from collections.abc import Callable
from socket import socket

from chess import Color

from knights.lobby.participant import Participant
from knights.lobby.server_game import ServerGame
from knights.manager.timers import Alarm, Timers
from protocols.system.keepalive import keep_alive, seconds_since_ack

LAST_SECONDS = 3  # With less on the clock, the line is asked for a sign of life all the time.
LAST_SILENCE = 1.5  # A line that has been silent so long as the flag is about to fall is dead.
_BEAT = 0.2  # Between two looks in the last seconds.
_PING_AFTER = 0.4  # Of the silence that is allowed.


class LineWatch:
    """The system watches every line. In a game whose clock stops for a drop, this looks closer.

    A sign of life is any byte, the answer to a `ping`, or else the system's own acknowledgement.
    A tournament's clocks run on after a drop, so there a line is better left the time to recover.
    """

    __slots__ = (
        "_alarm", "_hang_up", "_heard", "_hurried", "_limits", "_seat", "_socket", "_timers",
        "_turn_began", "ping",
    )  # fmt: skip

    def __init__(
        self, line: socket, timers: Timers, limits: tuple[int, int], hang_up: Callable[[], None]
    ) -> None:
        """`limits` are the seconds of silence that are allowed as a rule, and in such a game."""
        self.ping: Callable[[], None] | None = None  # For a client that is known to answer.
        self._socket = line
        self._timers = timers
        self._limits = limits
        self._hang_up = hang_up
        self._alarm = Alarm(timers, self._look)
        self._seat: tuple[ServerGame, Color] | None = None
        self._heard = self._turn_began = timers.time()
        self._hurried = math.inf  # When the last seconds began.
        keep_alive(line, limits[0])

    @property
    def unheard(self) -> float:
        """How much of the present turn has passed since the last sign of life."""
        silence = self._silence()
        if silence is None:  # The system takes up to twice the limit to give a line up.
            silence = min(self._timers.time() - self._heard, 2 * self._limits[1])
        return min(silence, self._timers.time() - self._turn_began)

    def heard(self) -> None:
        self._heard = self._timers.time()

    def game_began(self, server_game: ServerGame, player: Participant) -> None:
        stops = server_game.conditions.clock.timed and not server_game.fixture
        if stops and player.can_return:
            self._seat = server_game, server_game.seat_of(player).color
            self._hurried = math.inf
            self.heard()  # Nobody has pinged it so far.
            keep_alive(self._socket, self._limits[1])
            self._alarm.set_in(0)

    def turn_began(self) -> None:
        self._turn_began = self._timers.time()
        if self._seat:  # A takeback can leave less on the clock than the last look found.
            server_game, color = self._seat
            if server_game.manager.clock.left(color) < LAST_SECONDS + self._limits[1]:
                self._alarm.set_in(0)

    def game_ended(self) -> None:
        if self._seat:
            self._seat = None
            self._alarm.cancel()
            keep_alive(self._socket, self._limits[0])

    def close(self) -> None:
        self._seat = self.ping = None
        self._alarm.discard()

    def _silence(self) -> float | None:
        """None where a thinking player cannot be told from a dead line."""
        quiet = self._timers.time() - self._heard
        if self.ping:
            return quiet
        unacknowledged = seconds_since_ack(self._socket)
        return None if unacknowledged is None else min(quiet, unacknowledged)

    def _look(self) -> None:
        assert self._seat
        server_game, color = self._seat
        clock, limit = server_game.manager.clock, self._limits[1]
        left, silence = clock.left(color), self._timers.time() - self._heard
        interval = _BEAT if left <= LAST_SECONDS else limit * _PING_AFTER
        if silence >= interval:
            silence = self._silence() or 0.0
        self._hurry(left <= LAST_SECONDS)
        about_to_flag = clock.running == color and left <= 2 * _BEAT
        unanswered = min(silence, self._timers.time() - self._hurried)
        if silence >= limit or (about_to_flag and unanswered >= LAST_SILENCE):
            self._hang_up()
            return
        if self.ping and silence >= interval:
            self.ping()
        wait = interval - silence if silence < interval else min(interval, limit - silence)
        self._alarm.set_in(max(_BEAT, min(wait, left - LAST_SECONDS)))

    def _hurry(self, wanted: bool) -> None:
        if wanted != (self._hurried < math.inf):
            self._hurried = self._timers.time() if wanted else math.inf
            # Where nothing else can tell, the system has to give the line up before the flag falls.
            soon = LAST_SECONDS - 1 if self._silence() is None else LAST_SECONDS
            keep_alive(self._socket, soon if wanted else self._limits[1])

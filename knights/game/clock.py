"""A chess clock. Times are seconds; a player without a time control has `math.inf`."""

from collections.abc import Callable

from chess import BLACK, WHITE, Color

from knights.game.game import Game
from knights.game.timecontrol import Stage


class Clock:
    def __init__(self, game: Game, now: Callable[[], float]) -> None:
        self.controls = (game.terms.black_clock, game.terms.white_clock)  # by colour
        self.running: Color | None = None
        self.stages: list[tuple[Stage, int]] = []  # By colour, each with its moves to go, or 0.
        self._now = now
        self._turn: Color = game.board.turn
        self._since = 0.0  # When the running clock was last started.
        self._used = 0.0  # Time that this turn took before then.
        self.rewind(game)
        if game.time_left:
            self.set(*game.time_left)
            game.time_left = None

    def left(self, color: Color) -> float:
        """What the dial shows now. It is negative after an overrun."""
        if color != self._turn or not self._started:
            return self._bank[color]
        used = self._used if self.running is None else self._used + self._now() - self._since
        charged = used - self.stages[color][0].delay
        return self._bank[color] - charged if charged > 0 else self._bank[color]

    def start(self) -> float:
        """Run the clock of the side to move. Returns the moment at which its flag will fall."""
        color = self.running = self._turn
        self._started = True
        self._since = self._now()
        allowed = self._bank[color] + self.stages[color][0].delay + self.controls[color].margin
        return self._since + allowed - self._used

    def stop(self) -> None:
        if self.running is not None:
            self._used += self._now() - self._since
            self.running = None

    def press(self, now: float) -> tuple[float, float]:
        """End the turn as of `now`. Returns the time it took and the mover's time left.

        A move made before the clock was started costs nothing and earns no increment.
        """
        color = self._turn
        spent = self._used
        if self.running is not None and now > self._since:
            spent += now - self._since
        control = self.controls[color]
        stage, to_go = self.stages[color]
        left = self._bank[color]
        if control.per_move:
            left = stage.seconds
        elif self._started:
            left += stage.increment - (spent - stage.delay if spent > stage.delay else 0.0)
        if to_go:
            self._made[color] += 1
            self.stages[color] = control.stage_after(self._made[color])
            if to_go == 1:
                left += self.stages[color][0].seconds
        self._bank[color] = left
        self._turn = not color
        self._used = 0.0
        self._started = False
        self.running = None
        return spent, left

    def set(self, white: float, black: float) -> None:
        """Stop, with these times on the dials."""
        self._bank = [black, white]
        self._used = 0.0
        self.running = None

    def add(self, color: Color, seconds: float) -> None:
        self._bank[color] += seconds

    def rewind(self, game: Game) -> None:
        """Stop, as the clocks stood after the last move of `game`, plus time added since."""
        self._made = [0, 0]
        left = [control.initial for control in self.controls]
        for ply in game.plies:
            self._made[ply.color] += 1  # Engines count book moves towards a period, too.
            if not ply.book:
                left[ply.color] = ply.clock - ply.added
        self.stages = [
            self.controls[color].stage_after(self._made[color]) for color in (BLACK, WHITE)
        ]
        self._turn = game.board.turn
        self._started = False
        self.set(left[WHITE] + game.added[WHITE], left[BLACK] + game.added[BLACK])

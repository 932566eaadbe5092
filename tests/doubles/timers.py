"""Time that passes only when a test says so."""

from dataclasses import dataclass


class Bug(Exception):
    """What a faulty observer raises. `FakeTimers` collects it, as a loop's handler would."""


@dataclass(eq=False)
class FakeTimer:
    due: float
    callback: object
    timers: list

    def cancel(self):
        if self in self.timers:
            self.timers.remove(self)


class FakeTimers:
    def __init__(self):
        self.now = 1000.0
        self.waiting = []
        self.bugs = []

    def time(self):
        return self.now

    def call_later(self, delay, callback):
        timer = FakeTimer(self.now + delay, callback, self.waiting)
        self.waiting.append(timer)
        return timer

    def advance(self, seconds):
        """Let time pass, running the timers that fall due."""
        end = self.now + seconds
        while due := [timer for timer in self.waiting if timer.due <= end]:
            timer = min(due, key=lambda timer: timer.due)
            timer.cancel()
            self.now = max(self.now, timer.due)
            try:
                timer.callback()
            except Bug as bug:
                self.bugs.append(bug)
        self.now = end

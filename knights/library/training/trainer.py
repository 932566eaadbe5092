"""Which exercise comes next, and when it comes again. FSRS does the scheduling."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import msgspec

from knights.library.training.exercise import Attempt, Exercise
from knights.store.training import Deck, StoredCard, TrainingStore

AGAIN_AFTER = timedelta(minutes=10)
LEVEL_STEP = 40


class Trainer:
    def __init__(self, store: TrainingStore, now: Callable[[], float] = time.time) -> None:
        self.store = store
        self.now = now
        self.unsound = 0  # Exercises that turned out not to be legal, and were removed.
        self._card: StoredCard | None = None

    def decks(self) -> list[Deck]:
        return self.store.decks(self.now())

    def next(self, deck_id: int | None = None) -> Attempt | None:
        """What is due comes before what is new. Without `deck_id`, from any deck."""
        while picked := self._pick(deck_id):
            deck, self._card = picked
            try:
                exercise = msgspec.json.decode(self._card.exercise, type=Exercise)
                return Attempt(exercise, deck.kind, partial(self._grade, self._card))
            except (ValueError, msgspec.DecodeError):
                # Replaying millions of puzzles on their way in would take many minutes.
                logging.warning("Removed an exercise that is not legal: %s", self._card.exercise)
                self.drop()
                self.unsound += 1
        return None

    def drop(self) -> None:
        """Removes the exercise that `next` gave last."""
        if self._card:
            self.store.remove_card(self._card)
            self._card = None

    def next_due(self, deck_id: int | None = None) -> datetime | None:
        dues = (self.store.next_due(deck.id) for deck in self._chosen(deck_id))
        soonest = min(filter(None, dues), default=None)
        return datetime.fromtimestamp(soonest) if soonest else None

    def _chosen(self, deck_id: int | None) -> list[Deck]:
        return [deck for deck in self.decks() if deck_id in (None, deck.id)]

    def _pick(self, deck_id: int | None) -> tuple[Deck, StoredCard] | None:
        decks = self._chosen(deck_id)
        for deck in decks:
            if card := self.store.due_card(deck.id, self.now()):
                return deck, card
        for deck in decks:
            if card := self.store.new_card(deck.id, deck.level):
                return deck, card
        return None

    def _grade(self, card: StoredCard, solved: bool) -> None:
        import fsrs

        scheduler = fsrs.Scheduler(learning_steps=[AGAIN_AFTER], relearning_steps=[AGAIN_AFTER])
        memory = fsrs.Card.from_json(card.memory) if card.memory else fsrs.Card(card.id)
        now = datetime.fromtimestamp(self.now(), UTC)
        rating = fsrs.Rating.Good if solved else fsrs.Rating.Again
        memory, _log = scheduler.review_card(memory, rating, now)
        due = memory.due.astimezone()
        if due - now >= timedelta(days=1):  # What is learnt in the evening is due all that day.
            due = due.replace(hour=0, minute=0, second=0, microsecond=0)
        level = None
        if card.rating and not card.memory:
            level = card.rating + (LEVEL_STEP if solved else -LEVEL_STEP)
        self.store.schedule(card, memory.to_json(), due.timestamp(), level)

"""A game on the remembered terms."""

import random

import chess

from knights.files.settings import Settings
from knights.game import Terms
from knights.game.timecontrol import MINUTES, TimeControl
from protocols.engines.openings import find_book
from protocols.engines.saved import engine_from_settings
from protocols.hosting.setup import Setup


def usual_setup(settings: Settings, position: chess.Board) -> Setup:
    clock = TimeControl.parse(settings.clock, MINUTES)
    terms = Terms.of(position, clock, clock)
    if settings.players == "people":
        return Setup(terms=terms)
    engine = engine_from_settings(settings, settings.opponent, rating=settings.rating or None)
    book = find_book(settings.book)
    if settings.players == "engines":
        second = engine_from_settings(
            settings, settings.second_engine, rating=settings.second_rating or None
        )
        return Setup(engine, second, terms, book=book)
    color = random.choice(("white", "black")) if settings.color == "random" else settings.color
    white, black = (None, engine) if color == "white" else (engine, None)
    return Setup(white, black, terms, book=book)

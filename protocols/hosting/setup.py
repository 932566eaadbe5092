"""Who plays a local game and on what terms, in a form that can be stored with it."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from chess import Color, Move

from knights.game import Terms
from knights.offers import Action
from knights.offers.policy import Answer
from protocols.engines.spec import EngineSpec, Limits


@dataclass(frozen=True)
class Setup:
    white: EngineSpec | None = None  # None is a person at this machine.
    black: EngineSpec | None = None
    terms: Terms = field(default_factory=Terms)
    opening: tuple[Move, ...] = ()  # Moves already played, to go on from.
    answers: Mapping[Action, Answer] = field(default_factory=dict)  # Over the usual policy.
    book: str = ""  # A Polyglot file's full path, or "none". Empty: the usual openings.

    def player(self, color: Color) -> EngineSpec | None:
        return self.white if color else self.black

    def swapped(self) -> "Setup":
        """For a rematch: the players change colours and keep their clocks."""
        terms = self.terms
        terms = replace(terms, white_clock=terms.black_clock, black_clock=terms.white_clock)
        return replace(self, white=self.black, black=self.white, terms=terms)

    def seating(self) -> dict[str, Any]:
        white, black = _stored(self.white), _stored(self.black)
        return {"white": white, "black": black, "answers": dict(self.answers), "book": self.book}

    @classmethod
    def from_seating(cls, seating: dict[str, Any], terms: Terms) -> "Setup":
        answers = {Action(action): Answer(answer) for action, answer in seating["answers"].items()}
        white, black = _restored(seating["white"]), _restored(seating["black"])
        return cls(white, black, terms, (), answers, seating.get("book", ""))


def _stored(spec: EngineSpec | None) -> dict[str, Any] | None:
    if spec is None:
        return None
    return {
        "engine": spec.text,
        "folder": spec.folder,
        "base": spec.base,
        "name": spec.name,
        "level": spec.level,
        "rating": spec.rating,
        "ponder": spec.ponder,
        "options": dict(spec.options),
        "limits": asdict(spec.limits),
    }


def _restored(stored: dict[str, Any] | None) -> EngineSpec | None:
    if stored is None:
        return None
    # The command's files are stored in full, so a folder that has gone need not cost the game.
    folder = stored["folder"] if os.path.isdir(stored["folder"]) else ""
    return replace(
        EngineSpec.parse(stored["engine"], folder),
        folder=folder,
        base=stored.get("base", ""),  # Version 1 has none.
        name=stored["name"],
        level=stored["level"],
        rating=stored.get("rating"),
        ponder=stored["ponder"],
        options=stored["options"],
        limits=Limits(**stored["limits"]),
    )

"""An engine's options: what it offers, and checking a user's values."""

from dataclasses import dataclass, field
from typing import Literal

import chess

from knights.game.variant import STANDARD, Variant
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.editing import lead_in
from protocols.engines.spec import Dialect, EngineSpec, Limits

UNBOUNDED = 2**31 - 1  # For a spin option that names no bound.

Kind = Literal["check", "spin", "combo", "string", "button"]

_TRUTH = {"true": True, "1": True, "on": True, "yes": True}
_TRUTH |= {"false": False, "0": False, "off": False, "no": False}


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    kind: Kind
    default: str = ""  # A check is "true" or "false" in both protocols.
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()

    def checked(self, value: str, engine: str = "") -> str:
        """`value` as the engine spells it. Raises `KnightsError` if it would not take it."""
        value = value.strip()
        choices = {choice.lower(): choice for choice in self.choices}
        if not value.isprintable():
            problem = _("{name} cannot take control characters in its option {option}")
        elif self.kind == "check":
            if value.lower() in _TRUTH:
                return str(_TRUTH[value.lower()]).lower()
            problem = _("{name} needs true or false for its option {option}, not {value}")
        elif self.kind == "combo":
            if value.lower() in choices:
                return choices[value.lower()]
            problem = _("{name} needs one of {choices} for its option {option}, not {value}")
        elif self.kind == "spin":
            number = whole_number(value)
            if number is not None and self.least <= number <= self.most:
                return str(number)
            problem = _(
                "{name} needs a whole number from {least} to {most} for its option {option}, "
                "not {value}"
            )
        else:
            return value
        raise KnightsError(
            problem.format(
                name=engine, option=repr(self.name), value=repr(value), least=self.least,
                most=self.most, choices=", ".join(self.choices),
            ).strip()
        )  # fmt: skip


@dataclass
class EngineInfo:
    """What an engine said about itself."""

    dialect: Dialect
    name: str = ""
    author: str = ""
    options: dict[str, Option] = field(default_factory=dict)  # By lower-case name.
    variants: tuple[str, ...] = (STANDARD.name,)  # Those that Knights plays too, by our names.
    limits_nodes: bool = False
    takes_fen: bool = True  # False where it has only XBoard's `edit`.
    told_chess960: bool = False  # The user has set UCI_Chess960, which only such a game can bear.
    warnings: list[str] = field(default_factory=list)

    def plays(self, variant: Variant) -> bool:
        return variant.name in self.variants

    def settings(self, spec: EngineSpec) -> list[tuple[Option, str]]:
        """What to set for the spec's options. Raises `KnightsError` on a mistake."""
        settings = []
        for name, value in spec.all_options.items():
            key = name.strip().lower()
            if key == "uci_variant" and value.strip().lower() != STANDARD.uci:
                problem = _("{name} cannot be given {option}: Knights sets the variant itself")
                raise KnightsError(problem.format(name=spec.label, option=f"{name}={value}"))
            try:
                option = self._option(name, spec.label)
                value = option.checked(value, spec.label)
            except KnightsError as error:
                if not spec.skip_bad_options:
                    raise
                self.warnings.append(str(error))
                continue
            if key == "uci_chess960":
                self.told_chess960 = value == "true"
            elif key != "uci_variant":
                settings.append((option, spec.located(value) if option.kind == "string" else value))
        return settings

    def problem_with(
        self,
        variant: Variant,
        limits: Limits,
        *,
        name: str = "",
        start: chess.Board | None = None,
    ) -> str | None:
        """What keeps the engine called `name` from playing on these terms, as a sentence."""
        if not self.plays(variant):
            problem = _("{name} does not play {variant}")
        elif self.told_chess960 and not variant.shuffled:
            problem = _("{name} cannot be given UCI_Chess960=true in a game that is not Chess960")
        elif limits.nodes and not self.limits_nodes:
            problem = _("{name} takes no node limit; give it a depth or a time")
        elif start and not self.takes_fen and not variant.shuffled and not lead_in(start):
            problem = _(
                "{name} has no setboard command, and cannot be told the castling rights of {fen}"
            )
        else:
            return None
        return problem.format(
            name=name, variant=_(variant.title), fen=start and start.fen()
        ).strip()

    def _option(self, name: str, engine: str) -> Option:
        if option := self.options.get(name.strip().lower()):
            return option
        import difflib  # Only a mistake pays for it.

        close = difflib.get_close_matches(name.lower(), self.options, n=1)
        if close:
            problem = _("{name} has no option {option}; did you mean {other}?")
        else:
            problem = _("{name} has no option {option}")
        other = repr(self.options[close[0]].name) if close else ""
        raise KnightsError(problem.format(name=engine, option=repr(name), other=other))


def whole_number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None

"""An engine's options: checking a user's values, and weakening the engine to a level."""

from dataclasses import dataclass, field
from typing import Literal

from knights.text.errors import KnightsError
from protocols.engines.spec import FULL_STRENGTH, Dialect, EngineSpec, Limits

Kind = Literal["check", "spin", "combo", "string", "button"]

_TRUTH = {"true": True, "1": True, "on": True, "yes": True}
_TRUTH |= {"false": False, "0": False, "off": False, "no": False}
_SKILL_OPTIONS = ("skill level", "skill", "level", "strength")
_DEPTH_AT_LEVEL = (1, 2, 3, 4, 5, 6, 8, 10, 12)


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    kind: Kind
    default: str = ""  # A check is "true" or "false" in both protocols.
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()

    def checked(self, value: str) -> str:
        """`value` as the engine spells it. Raises `KnightsError` if it would not take it."""
        value = value.strip()
        if not value.isprintable():
            raise KnightsError(f"cannot take control characters in its option {self.name!r}")
        if self.kind == "check":
            allowed = {word: str(truth).lower() for word, truth in _TRUTH.items()}
            return self._one_of(allowed, value, "true or false")
        if self.kind == "combo":
            allowed = {choice.lower(): choice for choice in self.choices}
            return self._one_of(allowed, value, f"one of {', '.join(self.choices)}")
        if self.kind == "spin":
            number = whole_number(value)
            if number is None or not self.least <= number <= self.most:
                raise self._refusal(value, f"a whole number from {self.least} to {self.most}")
            return str(number)
        return value

    def _one_of(self, allowed: dict[str, str], value: str, wanted: str) -> str:
        if value.lower() not in allowed:
            raise self._refusal(value, wanted)
        return allowed[value.lower()]

    def _refusal(self, value: str, wanted: str) -> KnightsError:
        return KnightsError(f"needs {wanted} for its option {self.name!r}, not {value!r}")


@dataclass
class EngineInfo:
    """What an engine said about itself."""

    dialect: Dialect
    name: str = ""
    options: dict[str, Option] = field(default_factory=dict)  # By lower-case name.
    chess960: bool = False
    limits_nodes: bool = False
    warnings: list[str] = field(default_factory=list)

    def settings(self, spec: EngineSpec) -> list[tuple[Option, str]]:
        """What to set for the spec's level and options. Raises `KnightsError` on a mistake."""
        settings = self._weakened(spec.level)
        for name, value in spec.options.items():
            try:
                option = self._option(name)
                settings.append((option, option.checked(value)))
            except KnightsError as error:
                if not spec.skip_bad_options:
                    raise
                self.warnings.append(f"{spec.label} {error}")
        return settings

    def problem_with(self, chess960: bool, limits: Limits) -> str | None:
        """What keeps the engine from playing on these terms, to follow its name."""
        if chess960 and not self.chess960:
            return "does not play Chess960"
        if limits.nodes and not self.limits_nodes:
            return "takes no node limit; give it a depth or a time"
        return None

    def depth_at(self, level: int) -> int:
        """The depth limit that stands in for a strength option; 0 where none is needed."""
        if level >= FULL_STRENGTH or self._weakened(level):
            return 0
        return _DEPTH_AT_LEVEL[level - 1]

    def _option(self, name: str) -> Option:
        if option := self.options.get(name.strip().lower()):
            return option
        import difflib  # Only a mistake pays for it.

        close = difflib.get_close_matches(name.lower(), self.options, n=1)
        hint = f"; did you mean {self.options[close[0]].name!r}?" if close else ""
        raise KnightsError(f"has no option {name!r}{hint}")

    def _weakened(self, level: int) -> list[tuple[Option, str]]:
        if level >= FULL_STRENGTH:
            return []
        share = (level - 1) / (FULL_STRENGTH - 1)
        for name in (*_SKILL_OPTIONS, "uci_elo"):
            option = self.options.get(name)
            if option and option.kind == "spin":
                value = str(round(option.least + share * (option.most - option.least)))
                switch = self.options.get("uci_limitstrength") if name == "uci_elo" else None
                return [*([(switch, "true")] if switch else []), (option, value)]
        return []


def whole_number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None

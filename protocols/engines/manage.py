"""Adding and removing engines, for Settings and `knights engines`."""

from collections.abc import Mapping
from dataclasses import replace

from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols.engines.added import AddedEngine, added_engines, find_added, save_added
from protocols.engines.discovery import describe
from protocols.engines.spec import BUNDLED, EngineSpec, known_name, on_path

LONGEST_NAME = 100
_RESERVED = ("human", "add", "remove", "check", *BUNDLED)  # They mean something else when typed.


async def add_engine(
    command: str,
    name: str = "",
    folder: str = "",
    options: Mapping[str, str] | None = None,
    *,
    replacing: str = "",
) -> AddedEngine:
    """Start the engine, check the options and remember it. Raises `KnightsError`.

    Without `name` it gets the one that it gives itself. `replacing` names the entry being edited.
    """
    spec = EngineSpec.parse(command, folder)
    info = await describe(spec)
    name = " ".join((name or info.name).split())
    spec = replace(
        spec, dialect=info.dialect, name=name, options={**spec.options, **(options or {})}
    )
    checked = {option.name: value for option, value in info.settings(spec)}
    old = find_added(replacing) if replacing else None
    _check_name(name, old)
    engine = AddedEngine(name, spec.text, spec.folder, checked)
    engines = added_engines()
    save_added([engine if each == old else each for each in engines] if old else [*engines, engine])
    return engine


def remove_engine(name: str) -> AddedEngine:
    """Forget it. Its files stay, and so do the stored games that it plays in."""
    engine = find_added(name)
    if not engine:
        message = _("{name} is not an engine that you added; `knights engines` lists them")
        raise KnightsError(message.format(name=repr(name)))
    save_added([each for each in added_engines() if each != engine])
    return engine


def _check_name(name: str, old: AddedEngine | None) -> None:
    known = known_name(name)
    if not (name.isprintable() and 0 < len(name) <= LONGEST_NAME) or name.startswith("-"):
        problem = _("an engine's name has 1 to {most} letters or signs, and no dash in front")
    elif name.startswith(("pty:", "uci:", "xboard:", ".", "/", "~")):
        problem = _("{name} would be read as a command; choose another name")
    elif (
        name.casefold() in _RESERVED
        or known in BUNDLED
        or (known and on_path(known))
        or find_added(name) not in (None, old)
    ):
        problem = _("the name {name} is taken; choose another")
    else:
        return
    raise UsageError(problem.format(name=repr(name), most=LONGEST_NAME))

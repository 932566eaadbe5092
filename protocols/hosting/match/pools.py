"""Opens the pool that a match's options ask for: a cluster, or workers here, perhaps pinned."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from knights.match.options import RunOptions
from knights.match.settings.config import MatchConfig
from knights.text.errors import UsageError
from knights.text.language import _
from protocols import system
from protocols.hosting.match.messages import Pool
from protocols.hosting.match.placement import cpus_for_a_game
from protocols.hosting.match.processes import ProcessPool
from protocols.system.cpus import CAN_PIN, CpuClaim


def open_pool(
    config: MatchConfig,
    options: RunOptions,
    games: int | None,
    resources: ExitStack,
    warn: Callable[[str], None],
) -> Pool:
    """For a match of so many `games`. It closes with `resources`."""
    if options.cluster:
        from protocols.hosting.match.cluster import ClusterPool

        return resources.enter_context(closing(ClusterPool(options.cluster, options.concurrency)))
    size = min(options.concurrency or 1, games or 10**9)
    cpus = len(system.usable_cpus())
    timed = any(each.clock.timed for each in config.entrants)
    if size > cpus and timed and config.conventions.warns_of_shared_cpus:
        warning = _("{games} timed games share {cpus} CPUs; expect time losses.")
        warn(warning.format(games=size, cpus=cpus))
    places = _claim_cpus(size, cpus_for_a_game(config), resources) if options.pin else []
    if options.pin and CAN_PIN and not places:
        warn(_("Other pinned matches leave too few CPUs free, so this one is not pinned."))
    return resources.enter_context(closing(ProcessPool(places or [()] * size)))


def _claim_cpus(games: int, each: int, resources: ExitStack) -> list[Sequence[int]]:
    cpus = len(system.usable_cpus())
    if games * each > cpus:
        raise UsageError(
            _(
                "--pin needs {needed} CPUs, {each} for each game with these engines' threads "
                "and pondering, and there are {cpus}."
            ).format(needed=games * each, each=each, cpus=cpus)
        )
    held = resources.enter_context(closing(CpuClaim(games * each))).cpus
    return [held[first : first + each] for first in range(0, len(held), each)]

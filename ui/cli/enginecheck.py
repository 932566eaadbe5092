"""`knights engines check`."""

import sys

import click

from knights.text.language import _, ngettext
from knights.text.printable import printable


@click.command("check")
@click.argument("engine")
@click.option(
    "--patience",
    type=click.FloatRange(0.1, 600),
    default=4.0,
    metavar="SECONDS",
    help="The wait for an answer that should come at once (4); three times that to start.",
)
def check(engine: str, patience: float) -> None:
    """Test whether ENGINE follows UCI or XBoard's protocol, and say what to mend.

    Put uci: or xboard: before an engine that speaks both. The exit status is 1 if a test fails.
    """
    from protocols.system import run

    if not run(_examine(engine, patience)):
        sys.exit(1)


async def _examine(engine: str, patience: float) -> bool:
    from collections import Counter
    from dataclasses import replace

    from protocols.engines.discovery import describe
    from protocols.engines.probing import Grade
    from protocols.engines.spec import EngineSpec
    from protocols.engines.uci_trials import UciExaminer
    from protocols.engines.xboard_trials import XBoardExaminer

    spec = EngineSpec.parse(engine)
    dialect = spec.dialect or (await describe(replace(spec, patience=3 * patience))).dialect
    protocol, examiner = ("UCI", UciExaminer) if dialect == "uci" else ("XBoard", XBoardExaminer)
    print(printable(f"{spec.label} ({protocol})"), flush=True)
    grades: Counter[Grade] = Counter()
    width = max(len(_(grade)) for grade in Grade)
    async for result in examiner(spec, patience).results():
        grades[result.grade] += 1
        lines = [f"{result.title}: {result.problem}" if result.problem else result.title]
        if result.sent:
            lines.append(_("Sent: {commands}").format(commands=" | ".join(result.sent)))
        if result.remedy:
            lines.append(_("To mend: {remedy}").format(remedy=result.remedy))
        indent = "\n" + " " * (width + 4)
        print(f"  {_(result.grade):<{width}}  {indent.join(lines)}", flush=True)
    failed, total = grades[Grade.FAILED], grades.total()
    summary = ngettext(
        "{total} test: {failed} failed, {warned} with a warning.",
        "{total} tests: {failed} failed, {warned} with a warning.",
        total,
    )
    print(summary.format(total=total, failed=failed, warned=grades[Grade.WARNING]))
    return not failed

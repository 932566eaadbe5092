"""The two stages of an import, as the command line shows them."""

import sys
from typing import BinaryIO

from knights.library.importer import ImportCounts, import_games
from knights.library.library import Library
from knights.text.language import _
from knights.text.printable import printable
from protocols.importing import check_in_parallel, index_in_parallel
from ui.cli.encoding import offering_encoding
from ui.cli.progress import progress_bar
from ui.wording.library import differing_in_words, games_in_words, import_summary, index_summary


def import_file(
    library: Library,
    file: BinaryIO,
    name: str,
    *,
    size: int = 0,
    encoding: str | None = None,
    collection: str = "",
    replace: bool = False,
) -> bool:
    """Reports what was read, however it ends. True if every game could be read."""
    counts = ImportCounts()
    try:
        with offering_encoding(), progress_bar() as show:
            for counts in import_games(
                library, file, name, check_in_parallel, encoding, collection, replace
            ):
                for problem in (*counts.problems, *counts.notices):
                    print(printable(problem), file=sys.stderr)
                show(games_in_words(counts.games), counts.bytes_read, size)
    finally:
        if counts.games:
            print(printable(import_summary(name, counts)), flush=True)
    if counts.differing:
        print(printable(differing_in_words(counts)), file=sys.stderr)
        if not replace:
            print(_("If this reading is the right one, add --replace."), file=sys.stderr)
    if counts.added and encoding is None and not counts.encoding.startswith("UTF"):
        advice = _("If names look wrong, import the file again with --encoding and --replace.")
        print(advice, file=sys.stderr)
    return not counts.unreadable


def finish_indexing(library: Library) -> None:
    """Writes to standard error alone."""
    progress = None
    with progress_bar() as show:
        for progress in index_in_parallel(library):
            for notice in progress.notices:
                print(printable(notice), file=sys.stderr)
            show(_("Checking and indexing"), progress.done, progress.total)
    if progress and progress.mended:
        print(index_summary(progress), file=sys.stderr)

"""What the `games` command and the Library page both say."""

from knights.library.importer import ImportCounts
from knights.text.language import _, ngettext


def games_in_words(count: int) -> str:
    return ngettext("{count:,} game", "{count:,} games", count).format(count=count)


def import_summary(name: str, counts: ImportCounts) -> str:
    summary = _(
        "{name}: {games}: {added:,} imported, {duplicates:,} already stored, "
        "{unreadable:,} unreadable"
    ).format(
        name=name,
        games=games_in_words(counts.games),
        added=counts.added,
        duplicates=counts.duplicates,
        unreadable=counts.unreadable,
    )
    remarks = [_("read as {encoding}").format(encoding=counts.encoding)]
    if counts.mended:
        mended = ngettext(
            "{count:,} game had a problem", "{count:,} games had a problem", counts.mended
        )
        remarks.append(mended.format(count=counts.mended))
    return f"{summary} ({'; '.join(remarks)})"

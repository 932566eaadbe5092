"""What the command line and the window both say of the library."""

from typing import TYPE_CHECKING

from knights.store.listing import Listed
from knights.text.language import _, ngettext
from ui.wording.game import UNNAMED

if TYPE_CHECKING:
    from knights.library.explorer import Exploration, MoveCount
    from knights.library.importer import ImportCounts
    from knights.library.indexer import IndexProgress

_MOST_NAMES = 4


def games_in_words(count: int) -> str:
    return ngettext("{count:,} game", "{count:,} games", count).format(count=count)


def players_of(game: Listed) -> tuple[str, str]:
    """Somebody who played here without a name is stored in English."""
    white, black = (
        _(name) if game.kind == "local" and name in UNNAMED else name
        for name in (game.white, game.black)
    )
    return white, black


def import_summary(name: str, counts: "ImportCounts") -> str:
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
    if count := counts.corrected:
        corrected = ngettext("{count:,} game corrected", "{count:,} games corrected", count)
        remarks.append(corrected.format(count=count))
    if counts.mended:
        remarks.append(_mended(counts.mended))
    return f"{summary} ({'; '.join(remarks)})"


def differing_in_words(counts: "ImportCounts") -> str:
    stored, read = counts.difference
    return ngettext(
        "{count:,} game is stored in another encoding: “{stored}” there is “{read}” here.",
        "{count:,} games are stored in another encoding: “{stored}” there is “{read}” here.",
        counts.differing,
    ).format(count=counts.differing, stored=stored, read=read)


def index_summary(progress: "IndexProgress") -> str:
    summary = _("{done:,} of {total:,} games checked and indexed").format(
        done=progress.done, total=progress.total
    )
    return f"{summary} ({_mended(progress.mended)})" if progress.mended else summary


def unindexed_in_words(count: int) -> str:
    return ngettext(
        "{count:,} game is not indexed yet.", "{count:,} games are not indexed yet.", count
    ).format(count=count)


def exploration_in_words(found: "Exploration", player: str) -> str:
    if player.strip() and not found.players:
        return _("No player is called {name}.").format(name=player.strip())
    if not found.games:
        return _("No game reaches this position.")
    names = "; ".join(found.players[:_MOST_NAMES]) + ("; …" if found.players[_MOST_NAMES:] else "")
    return " · ".join(filter(None, (games_in_words(found.games), names)))


def score_in_percent(move: "MoveCount", mover: bool) -> str:
    score = move.score(mover)
    return "" if score is None else f"{score:.0%}"


def _mended(count: int) -> str:
    message = ngettext("{count:,} game had a problem", "{count:,} games had a problem", count)
    return message.format(count=count)

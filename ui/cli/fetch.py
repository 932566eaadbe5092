"""`knights games fetch`."""

import sys
from contextlib import closing

import click

from knights.text.printable import printable


@click.command("fetch")
@click.argument("site", type=click.Choice(["lichess", "chess.com"], case_sensitive=False))
@click.argument("name")
@click.option("--url", default="", help="Another address for the site.")
@click.option("--again", is_flag=True, help="Also fetch the games that were fetched before.")
@click.option("--contact", default="", metavar="EMAIL", help="Tell the site whom to write to.")
def command(site: str, name: str, url: str, again: bool, contact: str) -> None:
    """Add a player's games from a site. The next time, only the new ones are fetched."""
    from knights.library.library import Library
    from knights.store import Store
    from protocols.fetching.fetch import FetchCounts, FetchOrder, fetch_games
    from protocols.lichess.account import take_token_from_environment
    from ui.cli.importing import finish_indexing
    from ui.cli.progress import progress_bar
    from ui.wording.fetching import fetch_summary

    order, counts = FetchOrder(site, name, url, again, contact), FetchCounts()
    token = take_token_from_environment(order.url)
    try:
        with progress_bar() as show, closing(fetch_games(order, token)) as tallies:
            for counts in tallies:
                for problem in counts.problems:
                    print(printable(problem), file=sys.stderr)
                show(fetch_summary(order, counts), round(counts.share * 1000), 1000)
    finally:
        counts.waiting = 0
        if counts.added or counts.share == 1:
            print(fetch_summary(order, counts))
    with closing(Store(durable=False)) as store:
        finish_indexing(Library(store))
    if counts.unreadable:
        sys.exit(1)

"""The Matches page, on a file of 200 and of 2,000 games."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.match_speed import book_lines, build_engine
from benchmarks.timing import Row, action_time, command_time, open_window
from knights.match.follow import MatchFollower


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    games = 2000 if large else 200
    engines = [f"uci:{build_engine(scratch)} {seed}" for seed in (0, 1)]
    (scratch / "book.epd").write_text("".join(book_lines(games // 2)))
    flags = f"--games {games} --max-moves 65 --openings book.epd --pgn games.pgn".split()
    command_time("match", *engines, *flags, cwd=scratch)
    pgn, size = scratch / "games.pgn", f"{games:,} games"
    with open_window() as window:
        yield "Matches: first visit", size, action_time(lambda: window.open_page("matches"))
        page = window.page
        seconds = action_time(
            lambda: page.open_match(pgn), lambda: len(page.view.games.finished) == games
        )
        yield "Matches: open a match", size, seconds
        whole, follower = pgn.read_bytes(), MatchFollower(pgn)
        pgn.write_bytes(whole.rpartition(b"[Event ")[0])
        follower.look()
        pgn.write_bytes(whole)
        yield "Matches: read a further game", size, action_time(follower.look)

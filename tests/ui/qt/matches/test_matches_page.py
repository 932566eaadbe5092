import chess
import psutil
import pytest
from PyQt6.QtCore import Qt

from knights.game.variant import VARIANTS, variant_of
from knights.match.live import BestLine, LiveGame, LiveSide
from knights.pgn.replay import mainline
from knights.pgn.split import split_games
from knights.text.language import use_language
from protocols.engines.guard import GUARD
from tests.doubles.matches import games_in, instant, launch, nothing_runs_from, play, write_book
from tests.doubles.window import choose, finish, keys, press, until


@pytest.fixture
def page(window, tmp_path):
    page = window.open_page("matches")
    page.form.pgn.setText(str(tmp_path / "games.pgn"))
    page.form.book.setText(str(write_book(tmp_path)))
    enter(page, instant(tmp_path, 1), instant(tmp_path, 2))
    return page


def enter(page, *engines):
    for _more in engines[len(page.form.entrants) :]:
        press(page.form.add)
    for entrant, engine in zip(page.form.entrants, engines, strict=True):
        entrant.engine.setEditText(engine)


def start_slow_match(page):
    enter(page, "builtin", "builtin")
    choose(page.form.limit, "movetime")
    page.form.amount.setText("0.3")
    press(page.form.start)
    until(lambda: any(board.white.line.text() for board in page.view.grid.boards))


def test_a_match_is_run_stopped_and_resumed(page, tmp_path):
    view, pgn = page.view, tmp_path / "games.pgn"
    page.form.games.setValue(10**6)
    page.form.book.setText(str(write_book(tmp_path, 2000)))
    press(page.form.start)
    until(lambda: view.games.finished)
    press(view.stop)
    until(lambda: view.resume.isVisible())
    stopped = pgn.read_text().count("[Event ")
    until(lambda: view.status.text() == f"Stopped: {stopped:,} of 1,000,000 games")
    assert nothing_runs_from(tmp_path) and not view.message.isVisible()
    press(view.resume)
    until(lambda: len(view.games.finished) > stopped)
    shown = len(view.games.finished)
    finish(page.shut_down())
    numbers = [game[0] for game in games_in(pgn)]
    assert numbers == [*range(1, len(numbers) + 1)] and len(numbers) >= shown
    assert nothing_runs_from(tmp_path)


def test_a_live_board_has_scores_and_lines_and_opens_in_analysis(window, page):
    start_slow_match(page)
    [board] = page.view.grid.boards
    assert "/" in board.white.line.text() and board.white.name.text() in ("Knights-1", "Knights-2")
    plies = len(board.position.move_stack)
    until(lambda: len(board.position.move_stack) > plies)
    assert mainline(next(split_games(page.pgn()))).fen() == page.fen()
    press(page.view.analyse)
    assert window.page is window.pages["analysis"] and "Knights-1" in window.page.pgn()


def test_no_board_is_shown_during_an_online_game(page):
    start_slow_match(page)
    GUARD.hold("game")
    try:
        assert not page.view.grid.boards and not page.view.analyse.isEnabled()
        assert (page.fen(), page.pgn()) == (None, None) and page.view.running
    finally:
        GUARD.release("game")
    assert page.view.grid.boards


def test_quitting_asks_and_leaves_no_process(window, page):
    before = set(psutil.Process().children(recursive=True))
    start_slow_match(page)
    started = set(psutil.Process().children(recursive=True)) - before
    started = [each for each in started if "resource_tracker" not in str(each.cmdline())]
    assert not window.close()
    keys("Alt+Y")
    assert not window.isVisible()
    finish(page.shut_down())
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in started))


def test_a_mistake_leads_back_to_the_form(page):
    page.form.amount.setText("soon")
    press(page.form.start)
    until(page.form.message.isVisible)
    assert "soon" in page.form.message.text()


def test_a_tournament_has_a_crosstable_and_can_be_lengthened(page, tmp_path):
    view = page.view
    enter(page, *(instant(tmp_path, seed) for seed in range(3)))
    page.form.games.setValue(2)
    press(page.form.start)
    until(lambda: view.status.text() == "Finished: 6 of 6 games")
    table = view.standing.crosstable.rows
    assert table.rowCount() == 3 and table.index(0, 3).data().endswith("/2")
    assert view.standing.ranking.rows.headerData(2, Qt.Orientation.Horizontal) == "Rating"
    assert not view.resume.isEnabled()
    view.length.setValue(4)
    press(view.resume)
    until(lambda: view.status.text() == "Finished: 12 of 12 games")
    view.games.selectRow(11)
    assert page.fen() == mainline(next(split_games((tmp_path / "games.pgn").read_text()))).fen()


def test_a_headless_sprt_is_followed(page, tmp_path):
    pgn = tmp_path / "headless.pgn"
    page.open_match(pgn)
    engines = instant(tmp_path, 1), instant(tmp_path, 2)
    with launch("match", *engines, "--sprt", 0, 200, "--pgn", pgn) as runner:
        output = runner.stdout.read()
    until(lambda: page.view.status.text().startswith("Finished"))
    test = page.view.standing.gauge.test
    assert f"LLR {test.llr:.2f}" in output and f"{test.accepted} accepted" in output


def test_every_variant_can_be_chosen_and_its_games_are_shown(page, tmp_path):
    for variant in VARIANTS:
        choose(page.form.variant, variant.name)
        assert f"--variant={variant.name}" in page.form.arguments()
    play(
        "builtin",
        "builtin",
        variant="crazyhouse",
        depth=1,
        games=1,
        max_moves=20,
        pgn=tmp_path / "z.pgn",
    )
    page.open_match(tmp_path / "z.pgn")
    until(lambda: page.view.grid.boards)
    assert variant_of(page.view.grid.boards[0].position).name == "crazyhouse"


def test_lines_have_the_users_piece_letters(page):
    side = LiveSide("a", None, BestLine(0, 20, 2, 100, "g1f3"))
    use_language(["de"])
    try:
        page.view.grid.show_games([LiveGame(1, "standard", chess.STARTING_FEN, [], side, side)])
    finally:
        use_language(["en"])
    assert page.view.grid.boards[0].white.line.text().endswith("1. Sf3")


def test_somebody_elses_match_is_resumed_only_once_its_commands_are_confirmed(
    page, tmp_path, monkeypatch
):
    view, pgn = page.view, tmp_path / "sent.pgn"
    with monkeypatch.context() as other:
        other.setenv("KNIGHTS_HOME", str(tmp_path / "other"))
        play(instant(tmp_path, 1), instant(tmp_path, 2), pgn=pgn)
    page.open_match(pgn)
    until(lambda: view.length.isVisible())
    view.length.setValue(4)
    press(view.resume)
    [question] = page.question.questions.values()
    assert instant(tmp_path, 2) in question.text.text()
    press(question.no)
    assert not view.run
    press(view.resume)
    [question] = page.question.questions.values()
    press(question.yes)
    until(lambda: len(view.games.finished) == 4 and not view.running)

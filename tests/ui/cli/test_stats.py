import json

from click.testing import CliRunner

from ui.cli.stats import command

GAMES = "".join(
    f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n1. {move} {result}\n\n'
    for white, black, move, result in [
        ("Каисса", "b", "e4", "1-0"),
        ("b", "Каисса", "d4", "1/2-1/2"),
        ("b", "Каисса", "c4", "*"),
    ]
)


def stats(folder, *flags):
    (folder / "games.pgn").write_text(GAMES, encoding="koi8-r")
    arguments = [str(folder / "games.pgn"), "--encoding", "koi8-r", *map(str, flags)]
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def test_the_text_the_report_and_json_give_the_same_wide_interval(tmp_path):
    text = stats(tmp_path, "--report", tmp_path / "report.html")
    figures = json.loads(stats(tmp_path, "--json"))
    interval = f"(95%: {figures['elo_low']:+.0f} to {figures['elo_high']:+.0f})"
    assert figures["elo_low"] < -200 and figures["los"] < 0.75
    assert interval in text and interval in (tmp_path / "report.html").read_text("utf-8")


def test_names_are_read_in_the_given_encoding_and_unfinished_games_are_mentioned(tmp_path):
    text = stats(tmp_path)
    assert "Score of Каисса vs b" in text and "1 more game has no result" in text

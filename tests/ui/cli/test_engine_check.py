import pytest
from click.testing import CliRunner

from tests.doubles.matches import faulty, scripted
from ui.cli.enginecheck import check


def examine(engine, patience=10):
    done = CliRunner().invoke(check, [engine, "--patience", str(patience)], catch_exceptions=False)
    return done.exit_code, done.output


def test_the_builtin_engine_passes_every_test():
    status, said = examine("builtin")
    assert status == 0 and said.endswith("15 tests: 0 failed, 0 with a warning.\n")


def test_a_failure_says_what_was_sent_and_what_to_mend_and_the_tests_go_on():
    status, said = examine(scripted("sloppy"))
    assert status == 1 and "ok       En passant" in said and "ok       Quitting" in said
    assert "failed   Scores and lines: d4d8 is illegal in its line" in said
    assert "Sent: ucinewgame | isready | position startpos moves e2e4 e7e5 g1f3 | go wtime" in said
    assert "Stopping: it moved before it was stopped" in said
    assert "To mend: After `go infinite`, wait for `stop`." in said


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
def test_nothing_follows_a_failed_handshake(dialect):
    status, said = examine(faulty(dialect, "crash", "handshake"))
    assert status == 1 and "Handshake" in said and "exit status 3" in said and "1 test:" in said
    status, said = examine(faulty(dialect, "hang", "handshake"), patience=0.5)
    assert status == 1 and "failed   Handshake" in said

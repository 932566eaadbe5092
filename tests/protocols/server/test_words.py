"""What the server says."""

import gettext

import chess
import pytest

from knights.game.result import Ending, Result
from knights.lobby.endings import BreakOff
from knights.lobby.player import RoomNews
from knights.text import language
from knights.text.errors import KnightsError
from protocols.fics.wire import extensions
from protocols.fics.wire.endings import result_of
from protocols.fics.wire.messages import GameEnd
from protocols.fics.wire.read import read_line
from protocols.fics.wire.write import write_line
from protocols.server.fics import views
from protocols.server.server import Server


def heard(result):
    reason = views.reason(result, "Ann", "Bob")
    return result_of(GameEnd(1, "Ann", "Bob", reason, result.score))


@pytest.mark.parametrize("ending", Ending)
def test_every_ending_has_words_that_a_client_understands(ending):
    assert ending in views.WON or ending in views.UNDECIDED
    if ending in views.WON:
        understood = heard(Result(ending, chess.WHITE, chess.BLACK))
        assert understood.ending in (ending, Ending.ADJUDICATION) and understood.score == "1-0"
    if ending in views.UNDECIDED:
        blames = ending in (Ending.FLAG, Ending.ABORTED, Ending.ADJOURNED)
        assert heard(Result(ending, culprit=chess.BLACK if blames else None)).ending is ending


@pytest.mark.parametrize("why", BreakOff)
@pytest.mark.parametrize("ending", [Ending.ABORTED, Ending.ADJOURNED])
def test_so_has_every_reason_to_break_off(ending, why):
    assert heard(Result(ending, detail=why)).ending is ending


def test_all_news_of_a_room_has_a_line():
    assert {news.name for news in RoomNews} <= {event.name for event in extensions.RoomEvent}


@pytest.mark.parametrize(
    "message",
    [
        extensions.RejoinCode("Ann", "abcdefgh2345"),
        extensions.PlayerDropped(1, "Ann", 60),
        extensions.PlayerBack(1, "Ann"),
        extensions.RoomNotice("den", extensions.RoomEvent.OCCUPIED, ("Ann", "Bob")),
    ],
)
def test_our_own_lines_are_read_as_they_were_meant(message):
    assert read_line(write_line(message)) == message


class Shouting(gettext.NullTranslations):
    def gettext(self, message):
        return f"ACHTUNG {message}"


async def test_players_hear_english_and_the_operator_their_own_language(club, monkeypatch):
    monkeypatch.setattr(gettext, "translation", lambda *_, **__: Shouting())
    language.use_language(["de"])
    try:
        await club.restart()
        reply = await (await club.guest("Ann")).ask("room a/b")
        assert "A name has" in reply and "ACHTUNG" not in reply
        with pytest.raises(KnightsError, match="ACHTUNG another server"):
            await Server(club.config).start()
    finally:
        monkeypatch.undo()
        language.use_language(["en"])

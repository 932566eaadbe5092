"""Patterns for the lines that only a Knights server sends."""

import re
from functools import partial

import msgspec

from knights.game.timecontrol import MINUTES, SECONDS, TimeControl
from knights.lobby.news import AnyNews, GameNews, TournamentNews
from knights.text.errors import UsageError
from protocols.fics.wire import extensions as x
from protocols.fics.wire.messages import Message, Text
from protocols.fics.wire.patterns import NAME, NUMBER, Match, reads

_ROOM = r"[\w -]+"
_RECORDS = msgspec.json.Decoder(AnyNews)


@reads(
    "Your",
    rf"Your rejoin code is ([A-Za-z0-9-]{{1,64}})\. "
    rf"Type it as the password to come back as ({NAME})\.",
)
def _rejoin_code(found: Match) -> x.RejoinCode:
    return x.RejoinCode(found[2], found[1])


@reads(
    "Game",
    rf"Game ({NUMBER}): ({NAME}) has lost the connection, "
    rf"and has ({NUMBER}) seconds? to come back\.",
)
def _player_dropped(found: Match) -> x.PlayerDropped:
    return x.PlayerDropped(int(found[1]), found[2], int(found[3]))


@reads("Game", rf"Game ({NUMBER}): ({NAME}) is back\.")
def _player_back(found: Match) -> x.PlayerBack:
    return x.PlayerBack(int(found[1]), found[2])


@reads("<kn>", r"<kn> (.*)")
def _club_record(found: Match) -> Message:
    try:
        record = _RECORDS.decode(found[1])
        if isinstance(record, GameNews | TournamentNews):  # Whatever shows it relies on this.
            TimeControl.parse(record.clock, SECONDS if isinstance(record, GameNews) else MINUTES)
    except (msgspec.DecodeError, UnicodeError, RecursionError, UsageError):
        return Text(found[0])  # Perhaps a later version's.
    return x.ClubRecord(record)


def _room_notice(event: x.RoomEvent, found: Match) -> x.RoomNotice:
    room, *names = found.groups()
    return x.RoomNotice(room, event, tuple(names))


for _event in x.RoomEvent:
    _form = re.escape(_event.value).replace(r"\{", "{").replace(r"\}", "}")
    _sentence = _form.format(f"({NAME})", f"({NAME})", room=_ROOM)
    reads("Room", rf"Room ({_ROOM}): {_sentence}")(partial(_room_notice, _event))

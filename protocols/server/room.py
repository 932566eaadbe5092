"""A visit to a room of a Knights server, which for its host runs inside this program."""

import re
from dataclasses import dataclass, replace

from knights.files.folders import data_folder
from knights.lobby.names import place_name
from knights.lobby.rooms import OCCUPIED, WAITING
from knights.text.errors import UsageError
from protocols.fics.account import USUAL_PORT, Account
from protocols.fics.events import Listener, Status
from protocols.fics.wire.messages import Error, Message
from protocols.hosting.fics import FicsClient
from protocols.server.server import LOOPBACK, Server, ServerConfig

USUAL_ROOM = "friends"
_EVERY_ADDRESS = "0.0.0.0"
_INVITATION = re.compile(r"(?:\[([\w:.%]+)\]|([\w.-]+))(?::(\d{1,5}))?(?:/(.*))?")
_NOTICE = re.compile(r"Room [\w -]+: (.*)")


@dataclass(frozen=True)
class Invitation:
    """Written `HOST:PORT/ROOM`."""

    host: str
    port: int = USUAL_PORT
    room: str = USUAL_ROOM

    @classmethod
    def parse(cls, text: str) -> "Invitation":
        found = _INVITATION.fullmatch(text.strip().strip("\"'“”<>.,\u200b"))
        if not found:
            raise UsageError("an invitation looks like 192.168.1.20:5000/friends")
        room = place_name(found[4] or USUAL_ROOM)
        return cls(found[1] or found[2], int(found[3] or USUAL_PORT), room)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}/{self.room}"


class RoomClient(Listener):
    """`join` or `host`, and in the end `close`. Subclass it to hear of games and chat."""

    client: FicsClient
    invitation: Invitation

    def __init__(self, name: str, minutes: int, increment: int) -> None:
        """The clock counts for whoever is first in the room."""
        self._name = name
        self._clock = f"{minutes} {increment}"
        self._server: Server | None = None

    async def join(self, invitation: Invitation) -> None:
        self.invitation = invitation
        self.client = FicsClient(Account(invitation.host, invitation.port, self._name), self)
        await self.client.connect()

    async def host(self, port: int, room: str, open_to_network: bool) -> None:
        """A game that the host broke off goes on when the same two names meet again."""
        invitation = Invitation(LOOPBACK, port, place_name(room))
        address = _EVERY_ADDRESS if open_to_network else LOOPBACK
        server = self._server = Server(
            ServerConfig(address, port, folder=data_folder() / "friends")
        )
        await server.start()
        try:
            await self.join(replace(invitation, port=server.port))
        except BaseException:
            await server.stop()
            raise

    async def close(self) -> None:
        if self._server:
            await self._server.stop()  # First, so that the game is adjourned and not forfeited.
        await self.client.close()

    def on_room(self, text: str) -> None:
        """News of the room, or why it cannot be entered."""

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            self.client.session.command(f"room {self.invitation.room} {self._clock}")

    def on_line(self, text: str, message: Message) -> None:
        notice = _NOTICE.fullmatch(text)
        if notice and notice[1].startswith(OCCUPIED):
            self.on_room(notice[1].partition(". ")[0] + ", so you are watching.")
            self.client.session.command(f"watch {self.invitation.room}")
        elif notice:
            game = self.client.session.game
            if WAITING in notice[1] and game and not game.live:
                game.manager.close()  # The opponent has gone, so there can be no rematch.
                self.on_game_left(game)
            self.on_room(notice[1])
        elif isinstance(message, Error):
            self.on_room(text)

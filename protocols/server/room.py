"""A client in a room of a Knights server, which for its host runs inside this program."""

import re
from dataclasses import dataclass, replace

from knights.files.folders import data_folder
from knights.lobby.names import place_name
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.fics.account import USUAL_PORT, Account
from protocols.fics.wire.commands import HANDLE
from protocols.fics.wire.extensions import RoomEvent, RoomNotice
from protocols.fics.wire.messages import Message
from protocols.hosting.fics import FicsClient
from protocols.online.events import LineKind, Listener, Status
from protocols.server.server import LOOPBACK, Server, ServerConfig

USUAL_ROOM = "friends"
_EVERY_ADDRESS = "0.0.0.0"
_INVITATION = re.compile(r"(?:\[([\w:.%]+)\]|([\w.-]+))(?::(\d{1,5}))?(?:/(.*))?")


def is_usable_name(name: str) -> bool:
    return bool(HANDLE.fullmatch(name))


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
            raise UsageError(_("an invitation looks like 192.168.1.20:5000/friends"))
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

    async def join(self, invitation: Invitation, password: str = "") -> None:
        """`password` is an account's, or a rejoin code that was given at another address."""
        self.invitation = invitation
        account = Account(invitation.host, invitation.port, self._name, password)
        self.client = FicsClient(account, self, own_room=self._server is not None)
        self.client.on_message = self._receive
        await self.client.connect()

    async def host(self, port: int, room: str, open_to_network: bool) -> None:
        """A game that the host broke off goes on when the same two names meet again."""
        invitation = Invitation(LOOPBACK, port, place_name(room))
        address = _EVERY_ADDRESS if open_to_network else LOOPBACK
        server = self._server = Server(
            ServerConfig(address, port, folder=data_folder() / "friends", old_seats_by_name=True)
        )
        await server.start()
        try:
            await self.join(replace(invitation, port=server.port))
        except BaseException:
            await server.stop()
            raise

    async def close(self, *, on_purpose: bool = True) -> None:
        if self._server:
            await self._server.stop()  # First, so that the game is adjourned and not forfeited.
        await self.client.close(on_purpose=on_purpose)

    def on_waiting(self, name: str) -> None:
        """That player is alone in the room, and will have White."""

    def on_occupied(self, first: str, second: str) -> None:
        """These two have the room, so we watch them."""

    def on_presence(self, name: str, present: bool) -> None:
        """That player has joined the room, or left it."""

    def on_room_closed(self) -> None:
        """Both of the players whom we watched have left."""

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            self.client.session.command(f"room {self.invitation.room} {self._clock}")

    def on_line(self, text: str, kind: LineKind) -> None:
        if kind is LineKind.REFUSAL:
            self.on_notice(text)

    def _receive(self, message: Message) -> None:
        session = self.client.session
        match message:
            case RoomNotice(event=RoomEvent.OCCUPIED, names=(first, second)):
                self.on_occupied(first, second)
                session.command(f"watch {self.invitation.room}")
            case RoomNotice(event=RoomEvent.WAITING, names=(name,)):
                if (game := session.game) and not game.live:
                    game.manager.close()  # The opponent has gone, so there can be no rematch.
                    self.on_game_left(game)
                self.on_waiting(name)
            case RoomNotice(event=RoomEvent.JOINED | RoomEvent.LEFT, names=(name,)):
                self.on_presence(name, message.event is RoomEvent.JOINED)
            case RoomNotice(event=RoomEvent.CLOSED):
                self.on_room_closed()

"""Invitations, the server that a host runs inside this program, and a client in a room."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from chess import WHITE, Color

from knights.files.folders import data_folder
from knights.lobby.names import place_name
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.fics.account import USUAL_PORT, Account
from protocols.fics.rejoin import kept_code
from protocols.fics.tls import FINGERPRINT
from protocols.fics.wire import commands
from protocols.fics.wire.extensions import RoomEvent, RoomNotice
from protocols.fics.wire.messages import Message
from protocols.hosting.fics import FicsClient
from protocols.online.events import LineKind, Listener, Status
from protocols.online.lobby import Wish
from protocols.server.server import LOOPBACK, Server, ServerConfig, usual_folder

USUAL_ROOM = "friends"
CLUB = "#club"  # In an invitation, it stands for the whole server and not for a room.
_EVERY_ADDRESS = "0.0.0.0"
_INVITATION = re.compile(r"(?:\[([\w:.%]+)\]|([\w.-]+))(?::(\d{1,5}))?(?:/(.*?))?(?:\?(.*))?")


@dataclass(frozen=True)
class Invitation:
    """Written `HOST:PORT/ROOM?key=FINGERPRINT`."""

    host: str
    port: int = USUAL_PORT
    room: str = USUAL_ROOM
    key: str = ""

    @classmethod
    def parse(cls, text: str) -> "Invitation":
        found = _INVITATION.fullmatch(text.strip().strip("\"'“”<>.,\u200b"))
        if not found:
            raise UsageError(_("an invitation looks like 192.168.1.20:5000/friends"))
        room = CLUB if found[4] == CLUB else place_name(found[4] or USUAL_ROOM)
        key = (found[5] or "").lower().removeprefix("key=")
        if found[5] is not None and not FINGERPRINT.fullmatch(key):
            raise UsageError(_("the key at the end of the invitation is cut short or mistyped"))
        return cls(found[1] or found[2], int(found[3] or USUAL_PORT), room, key)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}/{self.room}" + (f"?key={self.key}" if self.key else "")


@dataclass(frozen=True)
class RoomTerms:
    """They count for whoever is first in the room, and are as that player sees them."""

    wish: Wish = field(default_factory=lambda: Wish(10, 5, color=WHITE))
    odds: tuple[int, int] | None = None  # The friend's minutes and increment, where they differ.
    fen: str = ""


class HomeServer:
    """The server inside this program, for a room or for a club."""

    def __init__(self, port: int, open_to_network: bool, club: bool) -> None:
        address = _EVERY_ADDRESS if open_to_network else LOOPBACK
        folder = data_folder() / ("club" if club else "friends")
        # Rooms, the club and `knights serve` take turns at one address, so they share one key.
        self.server = Server(ServerConfig(address, port, folder=folder, key_folder=usual_folder()))
        self._club = club

    async def open(
        self, name: str, password: str, log_in: Callable[[Account], Awaitable[None]]
    ) -> None:
        """The host owns the server, so needs no secret for a guest's name on it."""
        handle = Account(LOOPBACK, user=name).user
        await self.server.start()
        try:
            claims, key = self.server.lobby.claims, self.server.fingerprint
            if claims.by_guest(handle):
                password = kept_code(key, handle) or claims.new_code(handle)
                claims.keep_code(handle, password)
            await log_in(Account(LOOPBACK, self.server.port, name, password, key=key))
            if self._club:
                self.server.lobby.appoint(handle)
        except BaseException:
            await self.server.stop()
            raise

    async def stop(self) -> None:
        await self.server.stop()

    def absent_guests(self) -> list[str]:
        """Those who hold a seat or a place, and so may need a new code."""
        lobby = self.server.lobby
        return [handle for handle in lobby.claims.guests() if not lobby.roster.named(handle)]

    def new_code(self, handle: str) -> str:
        return self.server.lobby.claims.new_code(handle)


class RoomClient(Listener):
    """`join`, and in the end `client.close`. Subclass it to hear of games and chat."""

    client: FicsClient

    def __init__(self, room: str, terms: RoomTerms) -> None:
        self._room = place_name(room)
        self._terms = terms

    async def join(self, account: Account, own_room: bool = False) -> None:
        self.client = FicsClient(account, self, own_room=own_room)
        self.client.on_message = self._receive
        await self.client.connect()

    def on_waiting(self, name: str, color: Color) -> None:
        """That player is alone in the room, and will have this colour."""

    def on_occupied(self, first: str, second: str) -> None:
        """These two have the room, so we watch them."""

    def on_presence(self, name: str, present: bool) -> None:
        """That player has joined the room, or left it."""

    def on_room_closed(self) -> None:
        """Both of the players whom we watched have left."""

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            terms = self._terms
            self.client.session.command(
                commands.room(self._room, terms.wish, terms.odds, terms.fen)
            )

    def on_line(self, text: str, kind: LineKind) -> None:
        if kind is LineKind.REFUSAL:
            self.on_notice(text)

    def _receive(self, message: Message) -> None:
        session = self.client.session
        match message:
            case RoomNotice(event=RoomEvent.OCCUPIED, names=(first, second)):
                self.on_occupied(session.name_of(first), session.name_of(second))
                session.command(f"watch {self._room}")
            case RoomNotice(event=RoomEvent.WAITING | RoomEvent.WAITING_AS_BLACK, names=(name,)):
                if (game := session.game) and not game.live:
                    game.manager.close()  # The opponent has gone, so there can be no rematch.
                    self.on_game_left(game)
                self.on_waiting(session.name_of(name), message.event is RoomEvent.WAITING)
            case RoomNotice(event=RoomEvent.JOINED | RoomEvent.LEFT, names=(name,)):
                self.on_presence(session.name_of(name), message.event is RoomEvent.JOINED)
            case RoomNotice(event=RoomEvent.CLOSED):
                self.on_room_closed()

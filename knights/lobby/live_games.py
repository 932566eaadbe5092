"""The games in progress: who may start one, who watches, and what is left when one ends."""

import heapq
import random
from collections.abc import Callable

from chess import BLACK, COLORS, WHITE, Color

from knights.game.result import Ending, Result
from knights.game.variant import Variant
from knights.lobby.conditions import Conditions
from knights.lobby.entries import Entries
from knights.lobby.idle_limit import IdleLimit
from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from knights.lobby.player import LastGame, Player
from knights.lobby.rating_list import RatingList
from knights.lobby.roster import Roster
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices
from knights.lobby.talk_rules import TalkRules
from knights.store import StoredGame
from knights.store.server import Adjourned
from knights.store.server_ratings import FEWEST_PLIES
from knights.text.errors import KnightsError
from knights.tournament.tournament import Fixture

MOST_WATCHED = 30


def game_in_words(conditions: Conditions) -> str:
    return "from a chosen position" if conditions.fen else conditions.variant.pgn


def unplayable(conditions: Conditions) -> Refusal:
    switch = "anyposition" if conditions.fen else conditions.variant.name
    return Refusal(
        f"You cannot play {game_in_words(conditions)} unless your program does."
        f' If so, type "iset {switch} 1".'
    )


class LiveGames:
    """`seated` is told of each player who is about to start a game, `started` of the game, and
    `ended` of its result.
    """

    def __init__(
        self,
        services: LobbyServices,
        roster: Roster,
        entries: Entries,
        ratings: RatingList,
        seated: Callable[[Player], None],
        started: Callable[[ServerGame], None],
        ended: Callable[[ServerGame, Result], None],
    ) -> None:
        self.by_number: dict[int, ServerGame] = {}
        self._services = services
        self._records = services.records
        self._roster = roster
        self._entries = entries
        self._ratings = ratings
        self._talk = TalkRules(roster, entries)
        self._seated = seated
        self._started = started
        self._ended = ended
        self._spare_numbers: list[int] = []

    def is_playing(self, player: Player) -> bool:
        return self._roster.game_of(player) is not None

    def rating(self, player: Participant, variant: Variant) -> int | None:
        return self._ratings.of(player.handle, variant) if player.registered else None

    def check_free(self, player: Player) -> None:
        if self.is_playing(player):
            raise Refusal("You cannot do that while you are playing a game.")
        if tournament := self._entries.keeping(player):
            raise Refusal(f"You cannot do that while you are in tournament {tournament.name}.")

    def check_pair(self, asker: Player, other: Player, conditions: Conditions) -> None:
        if asker is other:
            raise Refusal("You can't match yourself.")
        self.check_free(asker)
        if self.is_playing(other):
            raise Refusal(f"{other.handle} is playing a game.")
        if self._entries.keeping(other) or not other.casual:
            raise Refusal(f"{other.handle} is playing in a tournament.")
        if not other.ready and other.computer:
            raise Refusal(f"{other.handle} is not open to match requests.")
        if not other.can_be_offered(conditions):
            raise Refusal(f"Sorry, {other.handle} does not play {game_in_words(conditions)}.")
        if not asker.can_be_offered(conditions):
            raise unplayable(conditions)
        if conditions.rated and not (asker.registered and other.registered):
            raise Refusal('You cannot play a rated game without an account. "register" makes one.')

    def adjourned_between(self, one: Player, other: Player) -> tuple[StoredGame, Color] | None:
        """Their adjourned game, with the first player's colour in it."""
        for adjourned in self._records.adjourned(one.handle):
            color = one.color_in(adjourned)
            if color is not None and other.color_in(adjourned) == (not color):
                return self._records.store.load(adjourned.game), color
        return None

    def pair(
        self,
        one: Player,
        other: Player,
        conditions: Conditions,
        color: Color | None,
        resumed: StoredGame | None = None,
        fixture: Fixture | None = None,
        frozen: bool = False,
    ) -> ServerGame:
        """Start a game in which the first player has `color`, or either, and sees `conditions`."""
        if color is None:
            color = random.choice(COLORS)
        if resumed:
            self._records.unlist_adjourned(resumed)
            conditions = Conditions.of(resumed.game.terms, "rated" in resumed.seating)
        elif color == BLACK:
            conditions = conditions.turned()
        players = (one, other) if color == WHITE else (other, one)
        white, black = (self.rating(player, conditions.variant) for player in players)
        spare = self._spare_numbers
        number = heapq.heappop(spare) if spare else len(self.by_number) + 1
        server_game = self.by_number[number] = ServerGame(
            self._services,
            number,
            players,
            (white, black),
            conditions,
            resumed,
            fixture,
            self._clear,
        )
        if server_game.holds_engine:
            server_game.manager.watch(IdleLimit(server_game, self._services))
        self._roster.changed()
        for player, opponent, had_white in ((*players, True), (*players[::-1], False)):
            player.server_game = server_game
            seen = conditions if had_white else conditions.turned()
            player.last_game = LastGame(opponent.handle, seen, had_white)
            self._seated(player)
        for player in players:
            for watched in [it for it in player.watching if not self._talk.may_watch(player, it)]:
                watched.remove_spectator(player)
            player.on_start(server_game)
        self._started(server_game)
        server_game.freeze(frozen)
        server_game.manager.start(paused=frozen)
        return server_game

    def observe(self, player: Player, server_game: ServerGame) -> None:
        if server_game is player.server_game or server_game in player.watching:
            return
        if not self._talk.may_watch(player, server_game):
            return
        if len(player.watching) < MOST_WATCHED:
            player.watching.add(server_game)
            server_game.spectators.append(player)
            player.on_start(server_game)
        else:
            player.on_notice(f"You can only observe {MOST_WATCHED} games.")

    def _clear(self, server_game: ServerGame, result: Result) -> None:
        del self.by_number[server_game.number]
        heapq.heappush(self._spare_numbers, server_game.number)
        self._roster.changed()
        if server_game.conditions.rated and result.played_out:
            self._rate(server_game, result)
        for spectator in list(server_game.spectators):
            server_game.remove_spectator(spectator)
        black, white = server_game.players[BLACK], server_game.players[WHITE]
        black.server_game = white.server_game = None
        if (
            result.ending is Ending.ADJOURNED
            and server_game.recorder.id
            and not server_game.fixture
        ):
            handles, keys = (black.handle, white.handle), (black.key, white.key)
            self._records.list_adjourned(Adjourned(server_game.recorder.id, handles, keys))
        self._ended(server_game, result)

    def _rate(self, server_game: ServerGame, result: Result) -> None:
        stored, variant = server_game.recorder.id, server_game.conditions.variant
        if not stored or len(server_game.game.plies) < FEWEST_PLIES:
            return
        try:
            self._ratings.rate(stored, variant, *server_game.handles, result.score)
        except KnightsError as error:  # The next start rates it.
            self._services.report(str(error))
            return
        after = [self._ratings.of(player.handle, variant) for player in server_game.players]
        server_game.tell_everyone(lambda player: player.on_rated(server_game, after))

"""Who may be heard by whom, and what a player in a game may read."""

from knights.lobby.entries import Entries
from knights.lobby.news import NewsKey
from knights.lobby.participant import Participant
from knights.lobby.roster import Roster
from knights.lobby.server_game import ServerGame
from knights.tournament.tournament import Tournament

NOT_IN_PLAY = "You cannot look that up during a tournament or rated game."


class TalkRules:
    """Advice can come by any voice, and from somebody who has just stopped watching. So in a
    tournament or rated game a player hears only the opponent and the director.
    """

    def __init__(self, roster: Roster, entries: Entries) -> None:
        self._roster = roster
        self._entries = entries

    def is_shielded(self, listener: Participant) -> bool:
        game = self._roster.game_of(listener)
        return bool(game and (game.fixture or game.conditions.rated))

    def shields(self, listener: Participant, speaker: Participant) -> bool:
        game = self._roster.game_of(listener)
        if not game or not self.is_shielded(listener) or speaker.handle in game.handles:
            return False
        return not self._entries.directs(speaker, self._entries.holding(game))

    def hears_of(self, listener: Participant, tournament: Tournament) -> bool:
        """Anybody can create another tournament, and advise by its name or its announcements."""
        game = self._roster.game_of(listener)
        if not game or not self.is_shielded(listener) or self._entries.club_director:
            return True
        return self._entries.holding(game) is tournament

    def confining(self, reader: Participant) -> ServerGame | None:
        """The game that keeps its player from reading of the lobby. Advice can be spelt out in a
        handle, or played out on another board. A director has to know who is there.
        """
        game = self._roster.game_of(reader)
        if not game or not self.is_shielded(reader):
            return None
        return None if self._entries.directs(reader, self._entries.holding(game)) else game

    def may_watch(self, reader: Participant, other: ServerGame) -> bool:
        game = self.confining(reader)
        if not game or game is other:
            return True
        return bool(game.fixture) and self._entries.holding(game) is self._entries.holding(other)

    def may_read(self, game: ServerGame, subject: NewsKey) -> bool:
        """For a reader whom this game is `confining`."""
        match subject:
            case ("member", str(handle)):
                return handle in game.handles or handle == self._entries.club_director
            case ("game", number):
                return number == game.number
            case ("club" | "rating" | "own", *_):
                return True
            case ("tournament" | "standing" | "pairing" | "board", name, *_):
                own = game.fixture and game.fixture.tournament == name
                return bool(own or self._entries.club_director)
        return False

    def muting(self, speaker: Participant) -> list[Tournament]:
        handle = speaker.handle.lower()
        unfinished = self._entries.unfinished()
        return [each for each in unfinished if handle in map(str.lower, each.steering.muted)]

    def silences(self, tournament: Tournament, speaker: Participant, listener: Participant) -> bool:
        """A muted entrant reaches the director alone. Anybody can create a tournament, so others
        are kept only from its players and spectators, unless the club has a director.
        """
        entries = self._entries
        if entries.directs(listener, tournament):
            return False
        entered = tournament in (entries.entered(speaker), entries.entered(listener))
        watched = any(entries.holding(game) is tournament for game in listener.watching)
        return entered or watched or bool(entries.club_director)

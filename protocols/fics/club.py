"""The club on a Knights server as its records show it, and what can be asked of it."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from knights.lobby import news
from knights.lobby.news import News, NewsKey, PairingNews, StandingNews, TournamentNews
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.tournament.tournament import Phase, System, TournamentConfig
from protocols.fics.wire import commands

N = TypeVar("N", bound=News)

MOST_RECORDS = 50_000  # A server that sends more is not to fill our memory.


class ClubMirror:
    """It outlasts a dropped line. `watchers` get each record, once it has been taken in."""

    def __init__(self) -> None:
        self.known = False  # Whether the server has turned out to keep one.
        self.handle = ""
        self.names: dict[str, str] = {}  # By handle. They stay when their owners leave.
        self.watchers: list[Callable[[News], None]] = []
        self._records: defaultdict[object, dict[NewsKey, News]] = defaultdict(dict)  # By tag.
        self._send: Callable[[str], None] | None = None

    @property
    def online(self) -> bool:
        return self._send is not None

    def begin(self, handle: str, send: Callable[[str], None]) -> None:
        self.known, self.handle, self._send = True, handle, send
        self._records.clear()

    def end(self) -> None:
        self._send = None

    def receive(self, record: News) -> None:
        if isinstance(record, news.Gone):
            if record.of and record.of[0] in self._records:
                self._records[record.of[0]].pop(record.of, None)
        elif len(self._records[record.key[0]]) < MOST_RECORDS:
            self._records[record.key[0]][record.key] = record
        if isinstance(record, news.MemberNews | StandingNews) and len(self.names) < MOST_RECORDS:
            if record.name != record.handle:
                self.names[record.handle] = record.name
            elif isinstance(record, news.MemberNews):
                self.names.pop(record.handle, None)
        for watcher in self.watchers:
            watcher(record)

    # What there is.

    def all(self, kind: type[N], tournament: str | None = None) -> list[N]:
        records: list[Any] = list(self._records[kind.__struct_config__.tag].values())
        return [each for each in records if tournament is None or each.tournament == tournament]

    def name_of(self, handle: str) -> str:
        return self.names.get(handle, handle)

    def tournament(self, name: str) -> TournamentNews | None:
        return next((each for each in self.all(TournamentNews) if each.name == name), None)

    def standings(self, name: str) -> list[StandingNews]:
        return sorted(self.all(StandingNews, name), key=lambda row: (row.place, row.name))

    def pairings(self, name: str) -> list[PairingNews]:
        return sorted(self.all(PairingNews, name), key=lambda pairing: pairing.board)

    def own_standing(self, name: str) -> StandingNews | None:
        rows = self.all(StandingNews, name)
        return next((row for row in rows if row.handle == self.handle), None)

    @property
    def own_tournament(self) -> TournamentNews | None:
        """The one that we are entered in, or else the last that we played to its end."""
        places = {row.tournament for row in self.all(StandingNews) if self._is_ours(row)}
        ours = [each for each in self.all(TournamentNews) if each.name in places]
        return min(reversed(ours), key=lambda it: it.stage is Phase.FINISHED, default=None)

    @property
    def club_director(self) -> str:
        return next((each.director for each in self.all(news.ClubNews)), "")

    @property
    def may_create(self) -> bool:
        return self.club_director.lower() in ("", self.handle.lower())

    def directs(self, tournament: TournamentNews) -> bool:
        return self.handle.lower() in (tournament.director.lower(), self.club_director.lower())

    # What can be asked. The server refuses what is not ours to ask.

    def create(self, name: str, plan: TournamentConfig) -> None:
        stage = plan.control.stages[0]
        minutes = int(stage.seconds // 60) if plan.control.timed else 0
        options = [plan.system, str(minutes), f"{stage.increment:g}", plan.variant]
        if plan.system is System.SWISS and plan.rounds:
            options.append(f"rounds {plan.rounds}")
        self.ask("create", name, *options, *(["rated"] if plan.rated else []))

    def ask(self, action: str, tournament: str, *words: str) -> None:
        """A `tournament` command."""
        if not self._send:
            raise KnightsError(_("not connected to the club just now"))
        self._send(commands.tournament(action, tournament, *words))

    def _is_ours(self, row: StandingNews) -> bool:
        return row.handle == self.handle and not row.withdrawn

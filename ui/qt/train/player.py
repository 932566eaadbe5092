"""A player's page: the user's own, or an opponent's."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import chess
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QStackedWidget, QWidget

from knights.game.variant import STANDARD, Variant, find_variant
from knights.library.player import GameSide, You, games_of, without_puzzles
from knights.library.profile import PlayerProfile, ScoreLine
from knights.store.backlog import Backlog
from knights.store.listing import player_names
from knights.store.training import TrainingStore
from knights.text.language import ngettext
from ui.qt.library.background import indexer_of
from ui.qt.shell import Shell
from ui.qt.train.background import ThreadTools, in_thread
from ui.qt.train.chart import ScoreChart
from ui.qt.train.openings import OpeningTree
from ui.qt.train.tree import FigureTree
from ui.qt.translation import tr
from ui.qt.widgets import ElidedLabel, card, column, frame, label, row, splitter
from ui.wording.library import unindexed_in_words
from ui.wording.training import games_counted

LONGEST_NAME = 100
NAMES_SHOWN = 6
OPENINGS_SHOWN = 30


class PlayerGames(NamedTuple):
    names: list[str]
    own: bool
    profiles: dict[Variant, PlayerProfile]  # The most played first.
    unindexed: int  # Games whose opening, clock and variant may not be known yet.


class PlayerView(QWidget):
    def __init__(self, shell: Shell, training: TrainingStore) -> None:
        super().__init__()
        self.profile: PlayerProfile | None = None
        self._shell, self._training = shell, training
        self._asked = ""
        self._found = PlayerGames([], True, {}, 0)
        self._task: asyncio.Task[None] | None = None
        self.name = QLineEdit()
        self.name.setMaxLength(LONGEST_NAME)
        self.name.setClearButtonEnabled(True)
        self.name.setAccessibleName(tr("Player"))
        self.name.setPlaceholderText(tr("Type a player's name, then Return"))
        self.variant = QComboBox()
        self.variant.setAccessibleName(tr("Variant"))
        self.variant.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.is_me = QCheckBox(tr("This is me"))
        self.title, self.summary = ElidedLabel(role="heading"), label(role="muted", wrap=True)
        headings = ["", tr("Games"), "+", "=", "−", tr("Score"), tr("Accuracy")]
        self.scores = FigureTree(tr("Scores"), headings, spare=(2, 3, 4))
        self.chart = ScoreChart()
        self.faults = FigureTree(tr("Where games go wrong"), ["", tr("Mistakes"), tr("Blunders")])
        self.openings = OpeningTree(shell)
        self._details = QStackedWidget()
        self._details.addWidget(self.faults)
        self._details.addWidget(self.openings)
        right = column(card(row(self.chart), 10), self._details)
        right.setStretch(1, 1)
        self._body = splitter(self.scores, frame(right))
        self._body.setStretchFactor(0, 0)
        self._body.setSizes([5400, 4600])
        asking = row(self.name, self.variant, self.is_me)
        layout = column(asking, self.title, self.summary, self._body, margin=20)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.name)
        self.name.returnPressed.connect(lambda: self.show_player(self.name.text()))
        self.name.textEdited.connect(lambda text: None if text else self.show_player(""))
        self.variant.activated.connect(self._show)
        self.is_me.clicked.connect(self._claim)
        shell.guard_changed.connect(self._show)
        self._indexer = indexer_of(shell)
        self._indexer.finished.connect(self._follow_index)

    def show_player(self, name: str) -> None:
        """Without a name, the user."""
        self._asked = name.strip()
        self.name.setText(name)
        self.refresh()

    def refresh(self) -> None:
        self._indexer.start()
        self._reload()

    def _follow_index(self) -> None:
        if self.isVisible() and (self._found.unindexed or not self.profile):
            self._reload()

    def _reload(self) -> None:
        if self._task:
            self._task.cancel()
        self.profile = None
        self.summary.setText(tr("Working…"))
        self._task = self._shell.spawn(self._load())

    async def _load(self) -> None:
        self._found = await in_thread(self._shell.settings.name, partial(_find, self._asked))
        self.variant.clear()
        for variant in self._found.profiles:
            self.variant.addItem(tr(variant.title), variant.name)
        self.variant.setVisible(self.variant.count() > 1)
        self._show()

    def _claim(self, claimed: bool) -> None:
        you = You(self._training, self._shell.settings.name)
        try:
            for name in self._found.names:
                if claimed != you.is_called(name):
                    (you.claim if claimed else you.disown)(name)
        finally:
            self.refresh()

    def _show(self) -> None:
        found = self._found
        variant = find_variant(self.variant.currentData() or "") or STANDARD
        self.profile = profile = found.profiles.get(variant) or PlayerProfile([], {})
        names = " · ".join(found.names[:NAMES_SHOWN])
        self.title.setText(names or self._asked or tr("You"))
        self.is_me.setVisible(bool(self._asked and 0 < len(found.names) <= NAMES_SHOWN))
        self.is_me.setChecked(found.own)
        self.summary.setText(self._summary(profile))
        self._show_scores(profile)
        self.chart.show_periods(profile.periods)
        self._details.setCurrentWidget(self.faults if found.own else self.openings)
        if found.own:
            self._show_faults(profile)
        else:
            self.openings.show_player(self._asked, variant)

    def _summary(self, profile: PlayerProfile) -> str:
        games = profile.games
        if not games and self._asked:
            return tr("The library has no games of this player.")
        if not games:
            return tr("No game is known to be yours. Find your name, and tick “This is me”.")
        parts = [games_counted(games)]
        if profile.total.games:
            parts.append(tr("score {percent:.0f}%").format(percent=profile.total.percent))
        if open_games := games - profile.total.games:
            parts.append(tr("{count:,} without a result").format(count=open_games))
        if self._found.own:
            parts.append(tr("{count:,} reviewed").format(count=profile.reviewed))
        if (accuracy := profile.total.accuracy) is not None:
            parts.append(tr("accuracy {percent:.0f}%").format(percent=accuracy))
        if self._asked and (count := len(self._found.names)) > 1:
            together = ngettext("{count:,} name together", "{count:,} names together", count)
            parts.append(together.format(count=count))
        if self._found.unindexed:
            parts.append(unindexed_in_words(self._found.unindexed))
        return " · ".join(parts)

    def _show_scores(self, profile: PlayerProfile) -> None:
        self.scores.clear()
        self.scores.setColumnHidden(self.scores.columnCount() - 1, not profile.reviewed)
        sides = {chess.WHITE: tr("As White"), chess.BLACK: tr("As Black")}
        colors = profile.colors
        self._group(tr("By colour"), [(sides[c], colors[c]) for c in sides if c in colors])
        self._group(tr("By clock"), [(tr(kind), line) for kind, line in profile.clocks.items()])
        for color, title in zip(
            chess.COLORS, (tr("Openings as White"), tr("Openings as Black")), strict=True
        ):
            openings = [
                (name or tr("Unknown"), line)
                for (side, name), line in profile.openings.items()
                if side == color
            ]
            self._group(title, openings[:OPENINGS_SHOWN])
        self._group(tr("Over time"), list(profile.periods.items())[::-1])

    def _group(self, title: str, lines: list[tuple[str, ScoreLine]]) -> None:
        if lines:
            group = self.scores.add_group(title)
            for name, line in lines:
                counts = (f"{n:,}" for n in (line.games, line.wins, line.draws, line.losses))
                accuracy = "–" if line.accuracy is None else f"{line.accuracy:.0f}%"
                self.scores.add(group, name, *counts, f"{line.percent:.0f}%", accuracy)
            group.setExpanded(True)

    def _show_faults(self, profile: PlayerProfile) -> None:
        self.faults.clear()
        if not profile.reviewed:
            self.faults.add_group(tr("No game is reviewed yet"))
            return
        for title, per_hundred in ((tr("Where games go wrong"), False), (tr("In 100 moves"), True)):
            group = self.faults.add_group(title)
            for phase, faults in profile.phases.items():
                counts: Iterable[int] = (faults.mistakes, faults.blunders)
                if not per_hundred:
                    self.faults.add(group, tr(phase), *(f"{count:,}" for count in counts))
                elif faults.moves:
                    rates = (f"{100 * count / faults.moves:.1f}" for count in counts)
                    self.faults.add(group, tr(phase), *rates)
            group.setExpanded(True)


def _find(asked: str, tools: ThreadTools) -> PlayerGames:
    library, you = tools.library, tools.you
    unindexed = Backlog(library.store).size()
    names = player_names(library.store, asked) if asked else you.names
    games = games_of(library, names) if asked else you.games(library)
    own = not asked or bool(names and all(map(you.is_called, names)))
    found = tools.while_wanted(you.findings(library, games if own else []))
    findings = {game: finding for game, finding in found if finding}
    by_variant = defaultdict[str, list[GameSide]](list)
    for side in without_puzzles(library, games):
        by_variant[side.game.variant or STANDARD.name].append(side)
    profiles = {
        variant: PlayerProfile(sides, findings)
        for name, sides in sorted(by_variant.items(), key=lambda item: -len(item[1]))
        if (variant := find_variant(name))
    }
    return PlayerGames(names, own, profiles, unindexed)

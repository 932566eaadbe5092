"""A Knights client on the stand-in for Lichess, and all that it has announced."""

import asyncio
import sys
from contextlib import asynccontextmanager, closing
from pathlib import Path

from knights.store import Store, listing
from protocols.engines.spec import EngineSpec
from protocols.hosting.lichess import LichessClient
from protocols.lichess.account import LichessAccount
from protocols.lichess.link import LichessTimeouts
from protocols.online.client import Timeouts
from protocols.online.events import Listener
from protocols.online.web import WebTimeouts

SCRIPTED = EngineSpec((sys.executable, str(Path(__file__).with_name("scripted_engine.py"))), "uci")
QUICK = LichessTimeouts(
    WebTimeouts(pause=0.3), evidence=0.2, check_turn=0.1, first_retry=0.01, longest_retry=0.05
)


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.002)
    return found


def stored_games():
    with closing(Store()) as store:
        return [store.load(game_id) for game_id in listing.find(store, listing.EVERYTHING)]


class LichessPlayer(Listener):
    def __init__(self):
        self.games, self.chat, self.said, self.absences, self.ended = [], [], [], [], []

    @property
    def session(self):
        return self.client.session

    async def board_of(self, site_game):
        return await until(
            lambda: next((g for g in self.games[::-1] if g.id == site_game.id), None)
        )

    def on_game(self, game):
        self.games.append(game)

    def on_chat(self, chat):
        self.chat.append((chat.name, chat.text))

    def on_line(self, text, kind):
        self.said.append(text)

    def on_notice(self, text):
        self.said.append(text)

    def on_absence(self, game, name, seconds):
        self.absences.append(seconds)

    def on_challenge_ended(self, challenge, state):
        self.ended.append((state, challenge.reason))


@asynccontextmanager
async def logged_in(site, user, timeouts=QUICK, **details):
    player = LichessPlayer()
    player.client = LichessClient(
        LichessAccount(site.url, user.token, "engine" in details),
        player,
        patience=Timeouts(first_retry=0.01, longest_retry=0.05),
        timeouts=timeouts,
        **details,
    )
    await player.client.connect()
    try:
        yield player
    finally:
        await player.client.close()

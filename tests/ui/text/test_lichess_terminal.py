import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest
from chess import BLACK

from protocols.system import join_command
from tests.doubles.lichess import LichessSite
from tests.doubles.lichess_player import SCRIPTED, stored_games, until


@pytest.fixture
async def site():
    async with LichessSite() as site:
        yield site


class Terminal:
    def __init__(self, process):
        self.process = process

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    async def expect(self, words):
        async with asyncio.timeout(60):
            return (await self.process.stdout.readuntil(words.encode())).decode()


@asynccontextmanager
async def terminal(site, user, *more):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "lichess", "--text", "--url", site.url, *more),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={**os.environ, "KNIGHTS_LICHESS_TOKEN": user.token},
    )
    try:
        yield Terminal(process)
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def test_a_game_in_progress_opens_by_itself_and_takes_piped_words(site, home):
    ann = site.user("Ann")
    there = site.start(ann, site.user("Bob"), clock=None, days=3)
    there.play("e4 e5")
    async with terminal(site, ann) as shown:
        shown.type("Nf3\nsay Good luck\nresign")
        shown.process.stdin.close()
        assert await shown.process.wait() == 0
    assert (len(there.game.plies), there.status) == (3, "resign")
    assert there.chat == [{"user": "Ann", "text": "Good luck"}]
    assert stored_games()[0].game.result == there.game.result
    assert not any(ann.token.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


async def test_the_words_that_help_lists_work_in_its_language(site, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    async with terminal(site, site.user("Ann")) as shown:
        shown.type("hilfe")
        await shown.expect("hilfe, ende")
        shown.type("ende")
        async with asyncio.timeout(60):
            assert await shown.process.wait() == 0


async def test_unseek_is_not_advised_for_a_correspondence_seek(site):
    async with terminal(site, site.user("Ann")) as shown:
        shown.type("seek 3 days\ngames")
        assert "unseek" not in await shown.expect("no game in progress")


async def test_the_lobby_has_words_and_a_second_game_does_not_take_the_board(site):
    ann, bob = site.user("Ann"), site.user("Bob")
    async with terminal(site, ann) as shown:
        shown.type("seek 5 3")
        await shown.expect("rapid and slower")
        shown.type("match Bob 5+3 white king of the hill")
        await shown.expect("You challenge Bob (1500): unrated King of the Hill, 5+3")
        first = site.answer(*site.challenges.values(), "accept")
        await shown.expect("White to move")
        second = site.start(ann, bob)
        await shown.expect(f"Type open {second.id}")
        shown.type(f"e4\nopen {second.id}\nd4")
        await until(lambda: first.game.plies and second.game.plies)
        assert [game.game.plies[0].san for game in (first, second)] == ["e4", "d4"]
        second.play("d5")
        second.act(BLACK, "draw/yes")
        await shown.expect("accept or decline")
        shown.type("accept")
        await shown.expect("1/2-1/2")


async def test_a_bot_states_its_filter_and_plays_without_input(site):
    rob = site.user("Rob", bot=True)
    engine = join_command(SCRIPTED.command)
    async with terminal(site, rob, "--engine", engine, "--speeds", "Rapid") as shown:
        shown.process.stdin.close()
        await shown.expect("Speeds: rapid.")
        site.challenge(site.user("Bob"), rob, "black")
        [there] = (await until(lambda: site.games)).values()
        await until(lambda: there.game.plies)
        there.play("e5")
        there.act(BLACK, "resign")
        assert "to move" not in await shown.expect("1-0")

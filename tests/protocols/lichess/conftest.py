import pytest

from tests.doubles.lichess import LichessSite
from tests.doubles.lichess_player import logged_in


@pytest.fixture
async def site():
    async with LichessSite() as site:
        yield site


@pytest.fixture
def ann(site):
    return site.user("Ann")


@pytest.fixture
def bob(site):
    return site.user("Bob")


@pytest.fixture
async def player(site, ann):
    async with logged_in(site, ann) as player:
        yield player

"""Getting Maia's networks, and playing it."""

from dataclasses import replace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer

from knights.game import Game, Terms
from knights.game.variant import CHESS960
from knights.manager import Manager
from knights.text.errors import KnightsError
from protocols.engines import maia
from protocols.engines.discovery import installed, playing
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec, has_maia
from protocols.local import LocalProtocol
from protocols.loop import LoopTimers
from tests.doubles.live import Watcher
from tests.doubles.maia import checksums, install, network_file


@pytest.fixture
def files(monkeypatch):
    files = {f"maia-{rating}.pb.gz": network_file(rating) for rating in (1100, 1900)}
    monkeypatch.setattr(maia, "CHECKSUMS", checksums(files))
    return files


@pytest.fixture
async def asked(files, monkeypatch):
    asked = []

    async def answer(request):
        asked.append(name := request.match_info["name"])
        return web.Response(body=files[name]) if name in files else web.Response(status=404)

    app = web.Application()
    app.router.add_get("/{name}", answer)
    async with LoopbackServer(app, host="127.0.0.1") as server:
        monkeypatch.setattr(maia, "ADDRESS", str(server.make_url("/")))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked


async def first_move(spec, terms=None):
    engine = Engine(spec)
    manager = Manager(Game(terms or Terms()), EngineSeat(engine), LocalProtocol("P"), LoopTimers())
    watcher = Watcher(manager)
    manager.start()
    await watcher.plies(1)
    manager.close()
    await engine.closed()
    return watcher.faults[0].message if watcher.faults else manager.game.plies[0].san


def test_without_networks_it_is_not_listed_and_says_how_to_get_them():
    assert "maia" not in installed()
    with pytest.raises(KnightsError, match="knights engines add maia"):
        EngineSpec.parse("maia")


async def test_a_download_shows_progress_and_is_not_repeated(asked, files):
    shares = []
    await maia.download_networks(shares.append)
    await maia.download_networks()
    assert asked == list(files)
    assert shares == sorted(shares)
    assert (0.5 in shares, shares[-1]) == (True, 1)
    assert "maia" in installed()


async def test_a_wrong_or_missing_file_is_named_and_not_kept(asked, files):
    files["maia-1100.pb.gz"] += b"!"
    with pytest.raises(KnightsError, match=r"maia-1100.*checksum"):
        await maia.download_networks()
    files.clear()
    with pytest.raises(KnightsError, match=r"Cannot download.*404"):
        await maia.download_networks()
    assert not has_maia()


def test_networks_are_taken_from_a_folder_and_removed_again(files, tmp_path):
    with pytest.raises(KnightsError, match="holds none"):
        maia.copy_networks(tmp_path)
    (tmp_path / "maia-1900.pb.gz").write_bytes(files["maia-1900.pb.gz"])
    assert (maia.copy_networks(tmp_path), has_maia()) == (1, True)
    maia.remove_networks()
    assert not has_maia()


async def test_the_rating_chooses_the_nearest_network():
    install(1100, favourite_plane=0)  # One step ahead.
    install(1900, favourite_plane=1)  # Two.
    weak, strong = [await first_move(replace(EngineSpec.parse("maia"), rating=rating))
                    for rating in (1200, None)]  # fmt: skip
    assert (weak[1], strong[1]) == ("3", "4")


async def test_it_finishes_with_a_search_and_plays_no_variant(monkeypatch):
    install(favourite_plane=0)
    terms = Terms("k7/8/1K6/8/8/8/8/7R w - - 0 1")
    assert await first_move(EngineSpec.parse("Maia"), terms) == "Rh8#"
    monkeypatch.setattr("protocols.engines.discovery.KNOWN", {})
    assert await playing(CHESS960) == ["builtin"]


async def test_a_damaged_network_is_named():
    install().write_bytes(b"junk")
    assert "maia-1500.pb.gz" in await first_move(EngineSpec.parse("maia"))

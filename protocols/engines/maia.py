"""Getting Maia's networks, from their authors or from a folder. None comes with Knights."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from knights.files.replace import replacing
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.spec import MAIA, own_folder

ADDRESS = (
    "https://raw.githubusercontent.com/CSSLab/maia-chess/"
    "e464f161c295f4246c2082f7b36d646d9bd14e7c/maia_weights"
)
CHECKSUMS = {
    "maia-1100.pb.gz": "e1cf1cd0c96b8a4fa6a275f4b9fd54ed1ffebf9fe44641b9fceded310e9619c4",
    "maia-1200.pb.gz": "ead4ba953f233ae732999ebc1e2b675378148527ebcfad2f0acbc5e4c224d98e",
    "maia-1300.pb.gz": "36195f87bf4761834baa0bf87472b18509a7261a9d7d6f1a8443261369a733f2",
    "maia-1400.pb.gz": "d5353ea6766356dad2d28920c6692f37a5f30963767f1a3105d33b4d0af011e8",
    "maia-1500.pb.gz": "35ab6f20421d59e1df3b17c5a5016947af4c6761368ef84044a9a9c7619a9a00",
    "maia-1600.pb.gz": "d2c9e5948581acf4b9fc0b1e720c5dc0fe64ce80cfc4a239d3f8a42e1176c876",
    "maia-1700.pb.gz": "d277eacd792d340a30abb464dc65127254e65cac57abca17facc469889b96478",
    "maia-1800.pb.gz": "0031ad7c4256b1fd09fbebd28418d644d68b26cd2a45df4967ccf5c7ec9c4965",
    "maia-1900.pb.gz": "e2f565f42d7cd9f122557e6dc4eb84e5bbaedceda1d404dc485d3611c7c97a12",
}
MAX_BYTES = 4_000_000  # Each has about 1.3 MB.
_PATIENCE = 30.0


async def download_networks(
    on_progress: Callable[[float], None] = lambda share: None, address: str = ""
) -> None:
    """Fetch the networks that are missing. `on_progress` hears the share done, from 0 to 1.

    Cancel it at any time: finished networks stay. Raises `KnightsError`.
    """
    import aiohttp

    timeout = aiohttp.ClientTimeout(sock_connect=_PATIENCE, sock_read=_PATIENCE)
    async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as session:
        for done, name in enumerate(CHECKSUMS):
            if _is_genuine(name, _read(own_folder(MAIA) / name)):
                continue
            url, data = f"{(address or ADDRESS).rstrip('/')}/{name}", b""
            try:
                async with session.get(url, raise_for_status=True) as response:
                    size = response.content_length or MAX_BYTES
                    async for chunk in response.content.iter_any():
                        data += chunk
                        if len(data) > MAX_BYTES:
                            break
                        on_progress((done + min(len(data) / size, 1)) / len(CHECKSUMS))
            except (aiohttp.ClientError, TimeoutError) as error:
                cause = str(error) or _("no answer")
                message = _("Cannot download {url}: {cause}")
                raise KnightsError(message.format(url=url, cause=cause)) from error
            _keep(name, data, url)
    on_progress(1.0)


def copy_networks(folder: Path) -> int:
    """Take those that `folder` or its maia_weights holds, and say how many."""
    places = (folder.expanduser(), folder.expanduser() / "maia_weights")
    paths = {
        name: place / name for place in places for name in CHECKSUMS if (place / name).is_file()
    }
    if not paths:
        message = _("{folder} holds none of Maia's networks, such as maia-1500.pb.gz")
        raise KnightsError(message.format(folder=folder))
    for name, path in paths.items():
        _keep(name, _read(path), str(path))
    return len(paths)


def remove_networks() -> None:
    for name in CHECKSUMS:
        (own_folder(MAIA) / name).unlink(missing_ok=True)


def _read(path: Path) -> bytes:
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES)
    except OSError as error:
        message = _("Cannot read {path}: {cause}")
        raise KnightsError(message.format(path=path, cause=error.strerror)) from error


def _is_genuine(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == CHECKSUMS[name]


def _keep(name: str, data: bytes, source: str) -> None:
    if not _is_genuine(name, data):
        message = _("{source} is not the network that Maia's authors published: wrong checksum")
        raise KnightsError(message.format(source=source))
    path = own_folder(MAIA) / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)
    except OSError as error:
        message = _("Cannot write {path}: {cause}")
        raise KnightsError(message.format(path=path, cause=error.strerror)) from error

"""The bytes of a file, or of each file in it if it is an archive. Its content says which."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from knights.text.errors import KnightsError
from knights.text.language import _

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

Member = tuple[str, Iterator[bytes]]  # A name for messages, and the content in small pieces.

_PIECE_BYTES = 2**13  # A decompressor that meets damage drops the piece that it was filling.
_ZIP = b"PK\x03\x04"
_FORMATS: dict[bytes, Any] = {
    b"\x1f\x8b": "gz",
    b"BZh": "bz2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"\x50\x2a\x4d\x18": "zst",  # pzstd begins with a frame that is to be skipped.
}
_CHESS_FILE = re.compile(r"\.(?:pgn|epd|fen)(?:\.(?:gz|bz2|xz|zst))?\Z", re.IGNORECASE)
_ZIP_HEADER = struct.Struct("<8xH16xHH")  # The method, and the lengths of the name and extra field.


class ArchiveError(KnightsError):
    """An archive cannot be read to its end."""

    def __init__(self, name: str, cause: object) -> None:
        message = _("{name} is cut short or damaged ({cause}); download or copy it again")
        super().__init__(message.format(name=name, cause=cause))


def members(file: IO[bytes], name: str) -> Iterator[Member]:
    """Read each member before asking for the next. Damage raises ArchiveError where it is met."""
    with _peekable(file) as source:
        if source.peek(4).startswith(_ZIP):
            yield from _zip_members(source, name)
        else:
            yield name, _unpacked(source, name)


@contextmanager
def _peekable(file: Any) -> Iterator[Any]:
    if hasattr(file, "peek"):
        yield file
        return
    buffered = io.BufferedReader(file)
    try:
        yield buffered
    finally:
        if not buffered.closed:
            buffered.detach()  # The file is the caller's to close.


def _unpacked(file: Any, name: str) -> Iterator[bytes]:
    start = file.peek(6)
    packing = next((kind for magic, kind in _FORMATS.items() if start.startswith(magic)), None)
    if packing is None:
        yield from iter(partial(file.read, _PIECE_BYTES), b"")
        return
    from xopen import xopen  # It takes longer to load than a small file takes to read.

    with _reporting_damage(name), xopen(file, "rb", threads=0, format=packing) as unpacked:
        yield from iter(partial(unpacked.read, _PIECE_BYTES), b"")


def _zip_members(file: Any, name: str) -> Iterator[Member]:
    import shutil
    import tempfile
    import zipfile

    with ExitStack() as stack:
        if not file.seekable():  # A zip's list of members is at its end.
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        try:
            archive = stack.enter_context(zipfile.ZipFile(file))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            yield from _unlisted_members(file, name)
            raise ArchiveError(name, _("its list of files is missing")) from None

        def content(member: zipfile.ZipInfo, label: str) -> Iterator[bytes]:
            if member.flag_bits & 1:
                raise KnightsError(_("{name} needs a password; unpack it first").format(name=label))
            with _reporting_damage(label), _open_member(archive, member) as opened:
                yield from _unpacked(opened, label)

        files = [each for each in archive.infolist() if _is_content(each.filename)]
        for member in [each for each in files if _CHESS_FILE.search(each.filename)] or files:
            label = f"{name}/{member.filename}"
            yield label, content(member, label)


@contextmanager
def _open_member(archive: "ZipFile", member: "ZipInfo") -> Iterator[IO[bytes]]:
    import bz2
    import copy
    import zipfile

    if member.compress_type != zipfile.ZIP_BZIP2:
        with archive.open(member) as opened:
            yield opened
        return
    # zipfile unpacks 4 KB of bzip2 in one piece, which can be gigabytes. So it is asked for the
    # packed bytes, which have checksums of their own.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    with archive.open(packed) as opened, bz2.open(opened) as unpacked:
        yield unpacked


def _unlisted_members(file: IO[bytes], name: str) -> Iterator[Member]:
    """What a download that broke off holds. zipfile reads nothing without the list at the end."""
    import zlib

    def content(label: str) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        with _reporting_damage(label):
            while not inflater.eof:
                if not (packed := file.read(_PIECE_BYTES)):
                    raise ArchiveError(label, _("it ends too early"))
                yield inflater.decompress(packed)
        file.seek(-len(inflater.unused_data), io.SEEK_CUR)

    file.seek(0)
    # A member may be followed by up to 24 bytes that give its size.
    while (start := (ahead := file.read(24 + _ZIP_HEADER.size)).find(_ZIP)) >= 0:
        if len(ahead) < start + _ZIP_HEADER.size:
            return
        method, name_length, extra_length = _ZIP_HEADER.unpack_from(ahead, start)
        file.seek(start + _ZIP_HEADER.size - len(ahead), io.SEEK_CUR)
        member = file.read(name_length + extra_length)[:name_length].decode(errors="replace")
        if method == zlib.DEFLATED:
            pieces = content(f"{name}/{member}")
            if _is_content(member) and _CHESS_FILE.search(member):
                yield f"{name}/{member}", pieces
            for _unread in pieces:
                pass


def _is_content(member: str) -> bool:
    return not member.endswith(("/", ".DS_Store")) and not member.startswith("__MACOSX/")


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except KnightsError:
        raise
    except Exception as error:  # Each decompressor has errors of its own, with no common base.
        raise ArchiveError(name, error) from error

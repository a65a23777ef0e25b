"""Cutting dump files into chunks of whole pages, which workers can read on their own."""

import bz2
import gzip
import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import indexed_bzip2
from lxml import etree

from kb_build.site import Site
from textcore.errors import CoreflinkError

CHUNK_BYTES = 16 << 20
"""The XML in one chunk, roughly; bz2 makes it about a quarter as large."""
MAX_STREAM_BYTES = 16 << 20
"""A bz2 file with a longer stream than this is read from start to end by one process."""

_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_PAGE, _PAGE_END, _DUMP_END = b"<page>", b"</page>", b"</mediawiki>"
_LAST_STREAM = b"\0"
_open_bz2 = partial(indexed_bzip2.open, parallelization=1)  # several times as fast as bz2
_OPENERS: dict[bytes, Any] = {b"BZ": _open_bz2, b"\x1f\x8b": gzip.open}


class DumpError(CoreflinkError):
    """A fault in the input, which resuming the build would only meet again."""


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """The pages that begin in bytes `start:end` of a file."""

    path: Path
    start: int
    end: int
    xml: bytes | None = None
    """The pages themselves, if the file cannot be entered at `start`."""


def read_site(path: Path) -> Site:
    with _open_dump(path) as (_, stream):
        header = stream.read(1 << 16).partition(_PAGE)[0].partition(_DUMP_END)[0]
    try:
        root = etree.fromstring(header + _DUMP_END, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        if b"<mediawiki" in header:
            raise _damaged(path, "its header is not whole") from None
        raise DumpError(
            f"{path} is not a MediaWiki dump; expected pages-articles .xml, .xml.bz2 or .xml.gz"
        ) from None
    return Site.from_header(root)


def split_dump(path: Path) -> list[Chunk] | None:
    """A plain or multistream file's chunks; None for a file that has to be read in order."""
    size = path.stat().st_size
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        opener = _OPENERS.get(data[:2])
        if opener is gzip.open:
            return None
        cuts = [0] if opener else list(range(0, size, CHUNK_BYTES))
        while opener and (position := cuts[-1] + CHUNK_BYTES // 4) < size:
            found = _STREAM_START.search(data, position, position + MAX_STREAM_BYTES)
            if not found and (len(cuts) == 1 or size - position > MAX_STREAM_BYTES):
                return None
            if not found:
                break
            cuts.append(found.start())
    # The last chunk has to be long enough to hold the dump's closing tag.
    cuts = [cut for cut in cuts if not cut or size - cut > 256]
    return [Chunk(path=path, start=start, end=end) for start, end in pairwise([*cuts, size])]


def stream_dump(path: Path) -> Iterator[Chunk]:
    """Decompress a file from start to end, a chunk at a time."""
    rest, position = b"", 0
    with _open_dump(path) as (file, stream):
        while block := stream.read(CHUNK_BYTES):
            xml, closing, rest = (rest + block).rpartition(_PAGE_END)
            if closing:
                pages = xml[xml.find(_PAGE) :] + closing
                yield Chunk(path=path, start=position, end=file.tell(), xml=pages)
                position = file.tell()
    _check_ending(path, rest)


def read_chunk(chunk: Chunk) -> bytes:
    """The chunk's `<page>` elements. The last of them may run on past the chunk's end."""
    if chunk.xml is not None:
        return chunk.xml
    with _reporting_damage(chunk.path), chunk.path.open("rb") as file:
        compressed = file.read(2) == b"BZ"
        file.seek(chunk.start)
        xml = file.read(chunk.end - chunk.start)
        if compressed:
            xml = _decompress_streams(xml)
        if not file.peek(1):
            _check_ending(chunk.path, xml)
        own = len(xml)
        following = bz2.open(file) if compressed and file.peek(1) else file  # noqa: SIM115
        if not xml.rstrip().endswith(_PAGE_END):
            xml += following.read(len(_DUMP_END) + 64)
        first, last = xml.find(_PAGE), xml.rfind(_PAGE, 0, own + len(_PAGE) - 1)
        while last >= 0 and (end := xml.find(_PAGE_END, last)) < 0:
            if not (more := following.read(max(1 << 16, len(xml) - own))):
                raise _damaged(chunk.path, "it ends inside a page")
            xml += more
    return xml[first : end + len(_PAGE_END)] if last >= 0 else b""


def _decompress_streams(data: bytes) -> bytes:
    # A decoder takes a stream whose header is damaged for padding, and stops there with no error.
    with _open_bz2(BytesIO(data + bz2.compress(_LAST_STREAM))) as streams:
        xml = streams.read()
    if not xml.endswith(_LAST_STREAM):
        raise EOFError("a bz2 stream has no header")
    return xml.removesuffix(_LAST_STREAM)


def _check_ending(path: Path, xml: bytes) -> None:
    if not xml.rstrip().endswith(_DUMP_END):
        raise _damaged(path, "it does not end with </mediawiki>")


@contextmanager
def _open_dump(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file itself, and its XML. The first bytes tell the compression, whatever the name."""
    with path.open("rb") as file, _reporting_damage(path):
        opener = _OPENERS.get(file.peek(2)[:2], nullcontext)
        with opener(file) as xml:
            yield file, xml


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, RuntimeError, ValueError) as error:
        if getattr(error, "errno", None):
            raise
        raise _damaged(path, str(error)) from None


def _damaged(path: Path, reason: str) -> DumpError:
    return DumpError(f"{path} is truncated or corrupt ({reason}); download it again")

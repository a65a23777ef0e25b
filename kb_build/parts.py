"""A parsed chunk on disk. Every later stage reads these, and none reads the dump again."""

from dataclasses import dataclass
from pathlib import Path

import orjson
from isal import igzip
from numpy.typing import NDArray

from kb_build.tables import open_tables
from textcore.files import atomic_path

PARTS_VERSION = 2
"""A build that was begun with parts of another version starts again."""
PAGE_COLUMNS = {
    "page": "BIGINT",  # the page's place in the dump
    "page_id": "BIGINT",
    "title": "VARCHAR",
    "title_hash": "UBIGINT",
    "kind": "VARCHAR",  # a PageKind, or redirect
    "marked": "BOOLEAN",  # as a disambiguation page, by its own markup
    "target": "UBIGINT",  # the hash of the title that a redirect names
    "description": "VARCHAR",
    "gender": "VARCHAR",
    "number": "VARCHAR",
    "types": "VARCHAR",
    "name_votes": "INTEGER",
    "looks_like_name": "BOOLEAN",
    "in_doubt": "BOOLEAN",  # whether its category or gender may need the links to it
    "key": "UBIGINT",
    "punctuation": "USMALLINT",
    "short_key": "UBIGINT",
    "short_punctuation": "USMALLINT",
}


@dataclass(frozen=True)
class Part:
    """A folder of pages, links and prose. The list of skipped pages is written last."""

    folder: Path

    @classmethod
    def numbered(cls, parent: Path, file: int, chunk: int) -> "Part":
        return cls(parent / f"{file:05}-{chunk:06}")

    @property
    def pages(self) -> range:
        """The places that its pages may have."""
        file, chunk = map(int, self.folder.name.split("-"))
        first = file << 44 | chunk << 24
        return range(first, first + (1 << 24))

    @property
    def pages_file(self) -> Path:
        return self.folder / "pages.parquet"

    @property
    def links_file(self) -> Path:
        return self.folder / "links.parquet"

    @property
    def is_finished(self) -> bool:
        return (self.folder / "skipped.json").exists()

    def write(
        self,
        *,
        pages: list[dict],
        links: dict[str, NDArray],
        texts: dict[int, str],
        skipped: list[str],
    ) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        rows = self.folder / "pages.json"
        rows.write_bytes(orjson.dumps(pages))
        with open_tables(self.folder, threads=1) as tables:
            tables.attach_json("page_rows", rows, PAGE_COLUMNS)
            tables.save("pages", "FROM page_rows")
            tables.connection.register("link_rows", links)
            tables.save("links", "FROM link_rows")
        rows.unlink()
        # XML cannot hold a NUL, so no text has one.
        prose = b"\0".join([orjson.dumps(list(texts)), *map(str.encode, texts.values())])
        (self.folder / "prose.gz").write_bytes(igzip.compress(prose, compresslevel=1))
        with atomic_path(self.folder / "skipped.json") as path:
            path.write_bytes(orjson.dumps(skipped))

    def read_skipped(self) -> list[str]:
        return orjson.loads((self.folder / "skipped.json").read_bytes())

    def read_texts(self) -> dict[int, str]:
        """The prose of each page that has a link in it."""
        pages, *texts = igzip.decompress((self.folder / "prose.gz").read_bytes()).split(b"\0")
        return dict(zip(orjson.loads(pages), map(bytes.decode, texts), strict=True))

"""The catalog: each entity's title, ids, description and features, and the redirects."""

import errno
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from indexes.life_years import life_years
from indexes.manifest import Manifest, damage_error
from textcore.categories import Category
from textcore.errors import CoreflinkError

CATALOG_FILE = "catalog.db"
ENTITY_COLUMNS = {
    "id": int,
    "title": str,
    "page_id": int,
    "qid": int,
    "description": str,
    "gender": str,
    "number": str,
    "types": str,
    "is_name": int,
    "category": str,
    "likely_gender": str,
    # These follow from the description, so only a catalog without descriptions stores them.
    "title_only": int,
    "born": int,
    "died": int,
}
Gender = Literal["male", "female"]
Number = Literal["singular", "plural"]


@dataclass(frozen=True, kw_only=True)
class Entity:
    id: int
    title: str
    page_id: int | None = None
    qid: str | None = None
    url: str | None = None
    description: str = ""
    gender: Gender | None = None
    number: Number | None = None
    types: tuple[str, ...] = ()
    """Singular lower-case nouns for what it is, as its page orders them: ("city", "capital")."""
    is_name: bool = True
    """False for a common noun's page, such as "Oil"."""
    category: Category = "other"
    likely_gender: Gender | None = None
    """A guess for a person whose page shows no gender: soft evidence for pronouns, never shown."""
    title_only: bool = False
    """The dump had no text for it, so its traits are guesses from its title and links."""
    born: int | None = None
    died: int | None = None
    """A person's years, where the title or the description gives them."""


def normalise_title(title: str, capitalise: bool) -> str:
    """A link's target as MediaWiki stores it: no section, no underscores, maybe a capital."""
    title = " ".join(title.partition("#")[0].replace("_", " ").split())
    if capitalise and len(first := title[:1].upper()) == 1:
        return first + title[1:]
    return title


def write_catalog(
    path: Path, columns: Sequence[str], entities: Iterable[Sequence], redirects: Iterable[Sequence]
) -> None:
    """Write rows of these `ENTITY_COLUMNS`, and of (title, entity) in the order of their titles."""
    try:
        _write_tables(path, columns, entities, redirects)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
            raise CoreflinkError(f"cannot write {path}: {error}") from None
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from None


def _write_tables(
    path: Path, columns: Sequence[str], entities: Iterable[Sequence], redirects: Iterable[Sequence]
) -> None:
    from sqlite_utils import Database  # slow to import, and readers do without it

    with closing(Database(path, recreate=True)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        database.create_table("entities", {name: ENTITY_COLUMNS[name] for name in columns}, pk="id")
        database.execute(
            "CREATE TABLE redirects (title TEXT PRIMARY KEY, entity INTEGER) WITHOUT ROWID"
        )
        with database.conn:
            slots = ", ".join("?" * len(columns))
            database.conn.executemany(f"INSERT INTO entities VALUES ({slots})", entities)
            database.conn.executemany("INSERT INTO redirects VALUES (?, ?)", redirects)
        database.table("entities").create_index(["title"], unique=True)
        for name in ("qid", "page_id"):
            database.execute(f"CREATE INDEX by_{name} ON entities ({name}) WHERE {name} NOT NULL")


class Catalog:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._path = folder / CATALOG_FILE
        self._manifest = manifest
        self._lock = threading.Lock()
        address = f"{self._path.resolve().as_uri()}?immutable=1&mode=ro"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        self._query("SELECT 1 FROM entities LIMIT 1")

    def entities(self, ids: Sequence[int]) -> dict[int, Entity]:
        query = "SELECT * FROM entities WHERE id IN (SELECT value FROM json_each(?))"
        return {row["id"]: self._entity(row) for row in self._query(query, json.dumps(ids))}

    def titles_in_category(self, category: str, below: int) -> dict[int, str]:
        query = "SELECT id, title FROM entities WHERE id < ? AND category = ?"
        return dict(map(tuple, self._query(query, str(below), category)))

    def ids_beginning_with(self, words: str, count: int) -> list[int]:
        """The lowest ids of the titles that have more words after these."""
        query = "SELECT id FROM entities WHERE title > ? AND title < ? ORDER BY +id LIMIT ?"
        first = self._stored_form(words)
        return [row[0] for row in self._query(query, f"{first} ", f"{first}!", str(count))]

    def find_article(self, title: str) -> int | None:
        return self._find("SELECT id FROM entities WHERE title = ?", self._stored_form(title))

    def find_redirect(self, title: str) -> int | None:
        return self._find("SELECT entity FROM redirects WHERE title = ?", self._stored_form(title))

    def find_qid(self, qid: str) -> int | None:
        if qid[:1] not in ("Q", "q") or not qid[1:].isdecimal():
            return None
        return self._find("SELECT min(id) FROM entities WHERE qid = ?", qid[1:])

    def find_page_id(self, page_id: int) -> int | None:
        return self._find("SELECT min(id) FROM entities WHERE page_id = ?", str(page_id))

    def is_sound(self) -> bool:
        """By SQLite's own test, which reads the whole file."""
        try:
            return self._query("PRAGMA quick_check")[0][0] == "ok"
        except CoreflinkError:
            return False

    def _stored_form(self, title: str) -> str:
        title = title.encode(errors="replace").decode()  # SQLite refuses lone surrogates
        return normalise_title(title, self._manifest.capitalises_titles)

    def _find(self, query: str, value: str) -> int | None:
        rows = self._query(query, value)
        return rows[0][0] if rows else None

    def _query(self, query: str, *values: str) -> list[sqlite3.Row]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise damage_error(self._path.parent, f"{CATALOG_FILE}: {error}") from None

    def _entity(self, row: sqlite3.Row) -> Entity:
        """Columns are fields of the same name, so one that an older format lacks is a default."""
        fields = {name: row[name] for name in ENTITY_COLUMNS.keys() & row.keys()}
        page = quote(row["title"].replace(" ", "_"), safe=";@$!*(),/~:")
        had_no_text = not (row["description"] or self._manifest.is_starter)
        fields.update(
            qid=f"Q{row['qid']}" if row["qid"] else None,
            url=self._manifest.article_url + page,
            types=tuple(row["types"].split()),
            is_name=bool(row["is_name"]),
            title_only=bool(fields.get("title_only", had_no_text)),
        )
        if "born" not in fields and "person" in fields["types"]:
            fields["born"], fields["died"] = life_years(row["title"], row["description"])
        return Entity(**fields)

"""Adds annotated documents to a database, in short transactions."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from joint.corpus.claims import Flags
from joint.corpus.database import connection, runs
from joint.corpus.database.arrivals import Arrivals
from joint.corpus.database.documents import Documents, Fields
from joint.corpus.database.registry import Registry
from joint.corpus.database.schema import DocumentKey
from joint.corpus.database.sightings import sightings_in
from joint.corpus.records import Record
from joint.document import Document

_SECONDS_A_TRANSACTION = 1.0
_UPDATES_A_TRANSACTION = 500


@contextmanager
def open_writer(path: Path, skip: Callable[[str], None]) -> Iterator["Writer"]:
    if not path.exists() or not path.stat().st_size:
        connection.create(path)
    with connection.connect(path) as sql:
        yield Writer(sql, skip)


def commit_as_they_come(
    documents: Iterable[Document], commit: Callable[[list[Document]], None]
) -> None:
    """Documents wait in memory for a second, so readers are not locked out meanwhile."""
    waiting: list[Document] = []
    last_commit = 0.0
    try:
        for document in documents:
            waiting.append(document)
            if time.monotonic() - last_commit > _SECONDS_A_TRANSACTION:
                batch, waiting = waiting, []
                commit(batch)
                last_commit = time.monotonic()
    finally:
        commit(waiting)


class Writer:
    """A document is in the database whole or not at all, so a killed run can be run again."""

    def __init__(self, sql: sqlite3.Connection, skip: Callable[[str], None]) -> None:
        self.sql = sql
        self.added = self.already_held = self.updated = self.removed_before = 0
        self.passed_over = 0
        """How many records needed no annotating."""
        self._skip = skip
        self._documents = Documents(sql)
        self._arrivals = Arrivals(sql, self._documents)
        self._registry = Registry(sql)
        self._updates: list[tuple[DocumentKey, Fields]] = []
        sql.execute("PRAGMA cache_size = -100000")

    def new_records(self, records: Iterable[Record]) -> Iterator[Record]:
        """Those that the database lacks. The others' new and changed fields are stored."""
        for record in records:
            if (key := self._arrivals.stored(record)) is not None:
                self._meet_again(key, record)
                self.passed_over += 1
            elif self._arrivals.was_removed(record):
                self.removed_before += 1
                self.passed_over += 1
            else:
                yield record
            if len(self._updates) >= _UPDATES_A_TRANSACTION:
                self._commit([], runs.Run())

    def add_all(
        self, documents: Iterable[Document], flags: Flags, kb_digest: str | None = None
    ) -> None:
        run = runs.Run(flags, kb_digest)
        commit_as_they_come(documents, lambda batch: self._commit(batch, run))

    def _commit(self, documents: list[Document], run: runs.Run) -> None:
        if not documents and not self._updates:
            return
        before = self.added
        with connection.transaction(self.sql):
            for document in documents:
                # One may come twice among the documents that were being annotated together.
                record = Record(document.id, document.text, document.meta)
                if (key := self._arrivals.twin(record)) is None:
                    self._add(document, self._arrivals.new_id(record))
                else:
                    self._meet_again(key, record)
            while self._updates:
                self._documents.update_fields(*self._updates.pop(0))
            if self.added > before:
                runs.note(self.sql, run)

    def _meet_again(self, key: DocumentKey, record: Record) -> None:
        if self._documents.text(key) != record.text:
            self._skip(
                f"the database holds another text with the id {key!r}; give each document an id "
                "of its own with --id-field, or replace that one after `coreflink correct remove`"
            )
            return
        self.already_held += 1
        if changed := self._arrivals.changed_fields(key, record):
            self._updates.append((key, changed))
            self.updated += 1

    def _add(self, document: Document, key: DocumentKey) -> None:
        record = document.to_dict()
        self._documents.add(key, document.text, document.meta)
        found = self._registry.register(document, sightings_in(key, document, record))
        self._documents.annotate(key, document, record, self._registry.ids_of(found))
        self.added += 1

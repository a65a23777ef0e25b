"""Annotates batches of documents as Ray tasks."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from joint.annotator import Annotator
from joint.corpus.inputs import Record
from joint.document import Document
from textcore.executors import open_executor

# Some seconds of work: far more than a task's overhead, and little to lose with a worker.
BATCH_CHARACTERS = 50_000
BATCH_DOCUMENTS = 256


def annotate_on_ray(
    records: Iterable[Record], settings: dict[str, Any], address: str
) -> Iterator[Document]:
    with open_executor(ray_address=address) as executor:
        for documents in executor.map(partial(_annotate_batch, settings), _batches(records)):
            yield from documents


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _annotate_batch(settings: dict[str, Any], batch: list[Record]) -> list[Document]:
    items = ((record.id, record.text) for record in batch)
    return list(_workers_annotator(**settings).annotate_many(items))


@lru_cache(maxsize=1)
def _workers_annotator(**settings: Any) -> Annotator:
    os.environ.setdefault("COREFLINK_THREADS", "1")  # Ray starts one worker for each core.
    return Annotator(**settings)

"""Annotates batches of documents as Ray tasks."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from joint.annotator import Annotator, Item, batches_of_texts
from joint.document import Document
from textcore.executors import open_executor


def annotate_on_ray(
    items: Iterable[Item], settings: dict[str, Any], address: str
) -> Iterator[Document]:
    with open_executor(ray_address=address) as executor:
        for documents in executor.map(partial(_annotate_batch, settings), batches_of_texts(items)):
            yield from documents


def _annotate_batch(settings: dict[str, Any], batch: list[Item]) -> list[Document]:
    return list(_workers_annotator(**settings).annotate_many(batch))


@lru_cache(maxsize=1)
def _workers_annotator(**settings: Any) -> Annotator:
    os.environ.setdefault("COREFLINK_THREADS", "1")  # Ray starts one worker for each core.
    return Annotator(**settings)

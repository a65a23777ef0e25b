"""Groups a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """In order, each within `limit` unless one item alone is over it.

    If reading fails, the items before the fault still come out, and then the error.
    """
    batch: list[Item] = []
    total = 0
    try:
        for item in items:
            size = size_of(item)
            if batch and total + size > limit:
                yield batch
                batch, total = [], 0
            batch.append(item)
            total += size
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch

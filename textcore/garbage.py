"""Python's search for reference cycles, which a batch of work is faster without."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def cycles_ignored() -> Iterator[None]:
    """For work that makes very many small objects, and no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

"""The pages that link to each entity, and the relatedness that follows from them."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.arrays import expand_ranges, open_array

OFFSETS_FILE, SOURCES_FILE = "inlink_offsets.npy", "inlink_sources.npy"
SAMPLE_SIZE = 2048
"""Overlaps are exact up to this many in-links, and estimated from this many beyond."""
_DENSE_PRODUCTS = 10_000_000
"""Below so many, a dense product is done before a sparse one is set up."""


def milne_witten(shared: NDArray, count_a: NDArray, count_b: NDArray, pages: int) -> NDArray:
    """`max(0, 1 - (log max(|A|,|B|) - log |A∩B|) / (log |W| - log min(|A|,|B|)))`, or 0.

    `shared` has the shape (len(count_a), len(count_b)), and so has the result.
    """
    log_a = np.log(np.maximum(count_a, 1), dtype=np.float32)[:, None]
    log_b = np.log(np.maximum(count_b, 1), dtype=np.float32)[None, :]
    distance = np.maximum(log_a, log_b) - np.log(np.maximum(shared, 1), dtype=np.float32)
    scale = np.maximum(np.log(np.float32(max(pages, 1))) - np.minimum(log_a, log_b), 1e-6)
    return np.clip(1 - distance / scale, 0, 1) * (shared > 0)


class InLinks:
    """Sorted source pages for each entity. An entity that the user added has none.

    The `pages` pages that hold a link are numbered in a shuffled order, so the start of a long
    list is a fair sample of it, and two such samples can be intersected.
    """

    def __init__(self, folder: Path, pages: int) -> None:
        self._offsets = open_array(folder / OFFSETS_FILE)
        self._sources = open_array(folder / SOURCES_FILE)
        self.pages = pages

    def count(self, ids: ArrayLike) -> NDArray[np.int64]:
        rows = np.asarray(ids, np.intp)
        return self._offsets.take(rows + 1, mode="clip") - self._offsets.take(rows, mode="clip")

    def relatedness(self, ids_a: ArrayLike, ids_b: ArrayLike) -> NDArray[np.float32]:
        """Milne and Witten's measure for every pair, from 0 to 1."""
        shared = self.shared(ids_a, ids_b)
        return milne_witten(shared, self.count(ids_a), self.count(ids_b), self.pages)

    def shared(self, ids_a: ArrayLike, ids_b: ArrayLike) -> NDArray[np.float32]:
        """How many pages link to both, for every pair."""
        a, b = np.asarray(ids_a, np.intp), np.asarray(ids_b, np.intp)
        ids, columns = np.unique(np.concatenate([a, b]), return_inverse=True)
        columns_a, columns_b = columns[: len(a)], columns[len(a) :]
        counts = self.count(ids)
        sizes = np.minimum(counts, SAMPLE_SIZE)
        starts = self._offsets.take(ids, mode="clip")
        sources = self._sources.take(expand_ranges(starts, sizes))
        shared = _overlaps(sources, sizes, columns_a)[:, columns_b]
        if (sampled := counts > sizes).any():
            seen = np.ones(len(ids), np.float32)
            seen[sampled] = self._sources[starts[sampled] + SAMPLE_SIZE] / self.pages
            shared /= np.minimum.outer(seen[columns_a], seen[columns_b])
            np.minimum(shared, np.minimum.outer(counts[columns_a], counts[columns_b]), out=shared)
        rows, others = np.nonzero(a[:, None] == b)
        shared[rows, others] = counts[columns_a[rows]]
        return shared


def _overlaps(sources: NDArray, sizes: NDArray, wanted: NDArray) -> NDArray[np.float32]:
    """[wanted, lists]: the pages that two lists share. `sources` holds the lists end to end."""
    pairs = np.sort(sources.astype(np.int64) << 32 | np.repeat(np.arange(len(sizes)), sizes))
    page = pairs >> 32
    opens = np.ones(len(pairs) + 1, np.bool_)
    opens[1:-1] = page[1:] != page[:-1]
    # The incidence matrix has a row for each page that is in two lists or more.
    kept = ~(opens[:-1] & opens[1:])
    columns, opens = pairs[kept].astype(np.int32), opens[:-1][kept]
    shape = np.count_nonzero(opens), len(sizes)
    if shape[0] * shape[1] * len(wanted) < _DENSE_PRODUCTS:
        dense = np.zeros(shape, np.float32)
        dense[opens.cumsum() - 1, columns] = 1
        return dense.T[wanted] @ dense
    from scipy.sparse import csr_array  # It takes longer to import than a short text does to link.

    rows = np.append(np.flatnonzero(opens), len(columns)).astype(np.int32)
    incidence = csr_array((np.ones(len(columns), np.float32), columns, rows), shape=shape)
    return (incidence.T.tocsr()[wanted] @ incidence).toarray()

"""Stage 4: count the pages whose prose contains each anchor, and how it is capitalised there.

Only pages with a link in their prose are counted: the others say nothing about what gets linked.
"""

import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from indexes.arrays import open_array, save_array
from indexes.phrases import split_pieces
from kb_build.compiled import hash_pieces, likely_spans
from kb_build.parts import Part
from kb_build.progress import progress_bar
from kb_build.tables import Tables
from textcore.batches import in_batches
from textcore.executors import Executor
from textcore.files import atomic_path

COUNTS = np.dtype([("pages_containing", "<u4"), ("mid_sentence", "<u4"), ("capitalised", "<u4")])
CHECKPOINT_SECONDS = 60
_BATCH_CHARACTERS = 100_000  # keeps the arrays in the processor's cache
_DISCARDED = """
    SELECT page FROM pages
    ANTI JOIN (SELECT page FROM titles WHERE kind IN ('article', 'list')) USING (page)
    WHERE kind IN ('article', 'list')
"""


def prepare_counting(tables: Tables, keys_file: Path, folder: Path) -> None:
    """Write what the workers share: an index of the keys, and the pages to leave out."""
    tables.use("titles")
    save_array(folder / "discarded.npy", tables.arrays(_DISCARDED)["page"])
    punctuation = [rows["punctuation"] for rows in tables.batches("anchors")]
    _index_keys(open_array(keys_file), np.concatenate(punctuation), folder)


def count_phrases(keys: NDArray[np.uint64], punctuation: NDArray, texts: Iterable[str]) -> NDArray:
    """The `COUNTS` of sorted keys in some pages' texts, outside a build."""
    totals = np.zeros(len(keys), COUNTS)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        save_array(folder / "keys.npy", keys)
        _index_keys(keys, punctuation, folder)
        for batch in in_batches(texts, len, 100 * _BATCH_CHARACTERS):
            _add_counts(totals, *_Finder(folder / "keys.npy", folder).count(batch))
    return totals


def _index_keys(keys: NDArray[np.uint64], punctuation: NDArray, folder: Path) -> None:
    save_array(folder / "punctuation.npy", punctuation)
    bits = len(keys).bit_length()
    present = np.zeros(1 << min(bits + 4, 29), np.bool_)
    present[_buckets(keys, present)] = True
    save_array(folder / "present.npy", np.packbits(present, bitorder="little"))
    sizes = np.bincount(_buckets(keys, present[: 1 << bits]), minlength=1 << bits)
    firsts = np.minimum(np.cumsum(sizes) - sizes, len(keys) - 1)
    save_array(folder / "firsts.npy", firsts.astype(np.int32))


def count_occurrences(parts: list[Part], keys_file: Path, folder: Path, executor: Executor) -> None:
    """Add up the parts' counts, going on from the last checkpoint."""
    checkpoints = sorted(folder.glob("counts-*.npy"))
    done = int(checkpoints[-1].stem.partition("-")[2]) if checkpoints else 0
    totals = np.load(checkpoints[-1]) if done else np.zeros(len(open_array(keys_file)), COUNTS)
    saved_at = time.monotonic()
    with progress_bar(len(parts), "part", done) as bar:
        for rows, counts in executor.map(partial(_count_part, keys_file, folder), parts[done:]):
            _add_counts(totals, rows, counts)
            done += 1
            bar.update()
            if done == len(parts) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                stale = list(folder.glob("counts-*.npy"))
                with atomic_path(folder / f"counts-{done:08}.npy") as path:
                    save_array(path, totals)
                for path in stale:
                    path.unlink()
                saved_at = time.monotonic()


def read_counts(folder: Path) -> NDArray:
    return open_array(max(folder.glob("counts-*.npy")))


def _count_part(keys_file: Path, folder: Path, part: Part) -> tuple[NDArray, NDArray]:
    texts = part.read_texts()
    discarded = open_array(folder / "discarded.npy")
    for page in discarded[np.isin(discarded, list(texts))].tolist():
        del texts[page]
    return _Finder(keys_file, folder).count(texts.values())


def _add_counts(totals: NDArray, rows: NDArray, counts: NDArray) -> None:
    for name in COUNTS.names or ():
        totals[name][rows] += counts[name]


def _buckets(keys: NDArray[np.uint64], table: NDArray) -> NDArray[np.int64]:
    """Each key's slot, by its top bits, in a table whose length is a power of two."""
    return (keys >> np.uint64(65 - len(table).bit_length())).view(np.int64)


class _Finder:
    """Finds anchors in two steps of constant time, where a binary search would take twenty."""

    def __init__(self, keys_file: Path, folder: Path) -> None:
        self._keys = open_array(keys_file)
        self._present = open_array(folder / "present.npy")
        self._firsts = open_array(folder / "firsts.npy")
        self._punctuation = open_array(folder / "punctuation.npy")

    def count(self, texts: Iterable[str]) -> tuple[NDArray, NDArray]:
        """The rows of the anchors that occur in the texts, and their counts."""
        found = [np.zeros(0, np.uint32)]
        found += map(self._events, in_batches(texts, len, _BATCH_CHARACTERS))
        events, sizes = np.unique(np.concatenate(found), return_counts=True)
        rows, owner = np.unique(events >> 2, return_inverse=True)
        table = np.zeros((len(rows), 3), np.uint32)
        table[owner, events & 3] = sizes
        table[:, 1] += table[:, 2]
        return rows, table.view(COUNTS).ravel()

    def _events(self, texts: list[str]) -> NDArray[np.uint32]:
        """4 * row + kind: 0 for a page that has it, 1 or 2 for a lower-case or capitalised use."""
        pieces = split_pieces("\0".join(texts), hash_pieces)
        first, last, keys, punctuation = likely_spans(
            pieces.hash, pieces.gap, pieces.can_start, pieces.can_end, self._present
        )
        rows = self._rows(keys)
        fits = (self._keys.take(rows) == keys) & (punctuation & ~self._punctuation.take(rows) == 0)
        rows, first, last = rows[fits].astype(np.int64), first[fits], last[fits]

        ends = np.cumsum([len(text) + 1 for text in texts])
        page = np.searchsorted(ends, pieces.start, side="right").take(first)
        pairs = np.sort(rows << 32 | page)
        contained = pairs[np.diff(pairs, prepend=-1) > 0] >> 32
        capitalised = pieces.capitalised.take(first) | pieces.capitalised.take(last)
        uses = (4 * rows + 1 + capitalised)[~pieces.opens_sentence.take(first)]
        return np.concatenate([4 * contained, uses]).astype(np.uint32)

    def _rows(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each key's row, if it has one."""
        rows = self._firsts.take(_buckets(keys, self._firsts))
        behind = np.arange(len(keys))
        while len(behind):
            current = rows.take(behind)
            unfinished = (self._keys.take(current) < keys[behind]) & (current < len(self._keys) - 1)
            behind = behind[unfinished]
            rows[behind] += 1
        return rows

"""Memory-mapped arrays, and rows of uneven length stored end to end."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.lib.format import dtype_to_descr, write_array_header_1_0
from numpy.typing import DTypeLike, NDArray


def open_array(path: Path) -> NDArray:
    """Map a .npy file. The plain view indexes several times as fast as numpy's memmap class."""
    return np.asarray(np.load(path, mmap_mode="r"))


def expand_ranges(starts: NDArray, sizes: NDArray) -> NDArray[np.intp]:
    """`arange(start, start + size)` for each pair, concatenated."""
    ends = np.cumsum(sizes, dtype=np.intp)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes)


def write_array(path: Path, dtype: DTypeLike, length: int, batches: Iterable[NDArray]) -> None:
    """Write a .npy file piece by piece. A mapped file would meet a full disk with SIGBUS."""
    header = {"descr": dtype_to_descr(np.dtype(dtype)), "fortran_order": False, "shape": (length,)}
    with path.open("wb") as file:
        write_array_header_1_0(file, header)
        for batch in batches:
            file.write(batch.astype(dtype, copy=False).tobytes())


def save_array(path: Path, array: NDArray) -> None:
    """As `np.save`, but a full disk is reported as one."""
    write_array(path, array.dtype, len(array), [array])

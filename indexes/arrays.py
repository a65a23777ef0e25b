"""Memory-mapped arrays, and rows of uneven length stored end to end."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def open_array(path: Path) -> NDArray:
    """Map a .npy file. The plain view indexes several times as fast as numpy's memmap class."""
    return np.asarray(np.load(path, mmap_mode="r"))


def expand_ranges(starts: NDArray, sizes: NDArray) -> NDArray[np.intp]:
    """`arange(start, start + size)` for each pair, concatenated."""
    ends = np.cumsum(sizes, dtype=np.intp)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes)

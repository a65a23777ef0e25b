"""The builder's two innermost loops, compiled by numba when a build first runs them.

Annotating uses their numpy forms in `indexes.phrases`, which start at once. Tests hold them equal.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from indexes import characters as char
from indexes.phrases import MAX_PIECES, STEP, STEPS

_ASCII = np.arange(128, dtype=np.uint32)
_HALF = np.uint64(32)


def hash_pieces(codes: NDArray[np.uint32]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    traits, values, widths = char.tables(np.concatenate([_ASCII, codes[codes >= len(_ASCII)]]))
    return _hash_pieces(codes, traits, values, widths, char.POWERS, np.uint64(STEP))


@njit(cache=True)
def _hash_pieces(
    codes: NDArray,
    traits: NDArray,
    values: NDArray,
    widths: NDArray,
    powers: NDArray,
    step: np.uint64,
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    size = len(codes)
    starts, ends = np.empty(size, np.intp), np.empty(size, np.intp)
    hashes, summed = np.empty(size, np.uint64), np.empty(size, np.uint16)
    count = at = 0
    while at < size and not traits[codes[at]] & char.LETTER:
        at += 1
    while at < size:
        starts[count], own = at, traits[codes[at]]
        value, place = values[codes[at]] * powers[0], np.intp(widths[codes[at]])
        at += 1
        if not own & char.ALONE:
            while at < size and traits[codes[at]] & (char.LETTER | char.ALONE) == char.LETTER:
                own |= traits[codes[at]]
                value += values[codes[at]] * powers[place % len(powers)]
                place += widths[codes[at]]
                at += 1
        ends[count] = at
        while at < size and not traits[codes[at]] & char.LETTER:
            own |= traits[codes[at]]
            at += 1
        for _ in range(2):
            value = (value ^ value >> _HALF) * step
        hashes[count], summed[count] = value, own
        count += 1
    return starts[:count], ends[:count], hashes[:count], summed[:count]


@njit(cache=True)
def likely_spans(
    hashes: NDArray, gaps: NDArray, can_start: NDArray, can_end: NDArray, present: NDArray
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Of `list_spans`, those whose key's top bits are set in the bit table `present`.

    For each: its first and last piece, its key and its punctuation.
    """
    size = MAX_PIECES * len(hashes) + 1
    firsts, lasts = np.empty(size, np.int32), np.empty(size, np.int32)
    keys, marks = np.empty(size, np.uint64), np.empty(size, np.uint16)
    shift, count = np.uint64(61 - int(np.log2(len(present)) + 0.5)), 0
    for first in range(len(hashes)):
        if can_start[first]:
            key, punctuation = np.uint64(0), 0
            for last in range(first, min(first + MAX_PIECES, len(hashes))):
                key += hashes[last] * STEPS[last - first]
                bit = np.intp(key >> shift)
                # Written each time and kept seldom: a branch here would stall on memory.
                firsts[count], lasts[count] = first, last
                keys[count], marks[count] = key, punctuation
                count += can_end[last] & present[bit >> 3] >> (bit & 7)
                punctuation |= gaps[last]
                if punctuation & char.BREAK:
                    break
    return firsts[:count], lasts[:count], keys[:count], marks[:count]

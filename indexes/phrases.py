"""The anchor normaliser, shared by the builder and the spotter: text to 64-bit phrase keys.

A key hashes a phrase's pieces, which are its runs of letters and digits with case and accents
folded away. "O’Brien", "U.S." and "AT&T" are several pieces glued into one word, and a span
never starts or ends inside a word, except before a clitic such as "'s". Punctuation is no part
of a key; it is reported beside it, so "Paris, Hilton" can be told from "Paris Hilton".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from indexes import characters as char
from textcore.text.sentences import ABBREVIATIONS

MAX_PIECES = 10
"""The longest span that is looked for in running text."""

_PHRASES_AT_ONCE = 4000
_CLITICS = "s re ve ll d m"
_ELISIONS = "l d qu dell all nell dall sull"  # French and Italian: l'Europe
STEP = 0xD6E8FEB86659FD93
STEPS = np.array([pow(STEP, place, 2**64) for place in range(256)], np.uint64)

Hasher = Callable[[NDArray[np.uint32]], tuple[NDArray, NDArray, NDArray, NDArray]]
"""`hash_pieces`, or the builder's compiled form of it."""


@dataclass(frozen=True)
class Pieces:
    """A text's pieces, in parallel arrays. `gap` holds the traits of what follows each."""

    start: NDArray[np.intp]
    end: NDArray[np.intp]
    hash: NDArray[np.uint64]
    gap: NDArray[np.uint16]
    capitalised: NDArray[np.bool_]
    opens_sentence: NDArray[np.bool_]
    can_start: NDArray[np.bool_]
    can_end: NDArray[np.bool_]
    word: NDArray[np.intp]


@dataclass(frozen=True)
class Spans:
    """Every run of pieces that could be a phrase. Row n, column i is pieces i to i + n."""

    key: NDArray[np.uint64]
    punctuation: NDArray[np.uint16]
    allowed: NDArray[np.bool_]


@dataclass(frozen=True)
class Phrases:
    """Whole strings, normalised. One with no letter or digit has no pieces and the key 0."""

    key: NDArray[np.uint64]
    punctuation: NDArray[np.uint16]
    capitalised: NDArray[np.bool_]
    pieces: NDArray[np.intp]


def split_pieces(text: str, hasher: Hasher | None = None) -> Pieces:
    codes = _code_points(text)
    start, end, hashes, traits = (hasher or hash_pieces)(codes)
    abbreviations, clitics, elisions, signs = _known_hashes()
    gap_width = _next(start, len(codes)) - end
    digits = traits & char.DIGIT > 0
    before_digits = _next(digits, False)
    spaced = traits & char.SPACE > 0

    initial = (end - start == 1) & ~digits
    dotted = codes[end] == ord(".")
    abbreviated = dotted & _is_among(hashes, abbreviations)
    traits[abbreviated | (dotted & initial)] &= ~np.uint16(char.PERIOD)
    traits[(traits & char.PERIOD > 0) & spaced & ~before_digits] |= char.BREAK | char.OPENER
    after_newline = np.searchsorted(start, np.flatnonzero(codes == ord("\n")))
    after_blank_line = after_newline[1:][np.diff(after_newline) == 0]
    traits[after_blank_line[after_blank_line > 0] - 1] |= char.BREAK | char.OPENER

    capitalised = traits & char.CAPITAL > 0
    tight = gap_width == 1
    apostrophe = tight & (traits & char.APOSTROPHE > 0)
    initialism = tight & dotted & initial & _next(initial, False)
    domain = tight & dotted & ~_next(capitalised, True)
    number = tight & digits & before_digits & (traits & char.COMMA > 0)
    sign = _is_among(hashes, signs) & (traits & char.ALONE > 0)
    signed = (gap_width == 0) & (sign | _next(sign, False))
    glued = apostrophe | initialism | domain | number | signed
    hashtag = codes[start] == ord("#")
    binds_next = glued & ~hashtag & ~(apostrophe & _is_among(hashes, elisions))
    return Pieces(
        start=start,
        end=end + (abbreviated | (dotted & _previous(initialism, False))),
        hash=hashes,
        gap=traits & np.uint16(char.PUNCTUATION | char.BREAK),
        capitalised=capitalised,
        opens_sentence=_previous(traits & char.OPENER > 0, True),
        can_start=~_previous(binds_next, False) & ~sign,
        can_end=~glued | (apostrophe & _next(_is_among(hashes, clitics), False)),
        word=np.cumsum(~_previous(glued, False)),
    )


def list_spans(pieces: Pieces) -> Spans:
    count = len(pieces.hash)
    shape = (min(MAX_PIECES, max(count, 1)), count)
    key, punctuation = np.zeros(shape, np.uint64), np.zeros(shape, np.uint16)
    allowed = np.zeros(shape, np.bool_)
    key[0], allowed[0] = pieces.hash, pieces.can_end
    for extra in range(1, shape[0]):
        key[extra, :-extra] = key[extra - 1, :-extra] + pieces.hash[extra:] * STEPS[extra]
        punctuation[extra, :-extra] = punctuation[extra - 1, :-extra] | pieces.gap[extra - 1 : -1]
        allowed[extra, :-extra] = pieces.can_end[extra:]
    allowed &= pieces.can_start & (punctuation & char.BREAK == 0)
    return Spans(key, punctuation, allowed)


def span_keys(pieces: Pieces, size: int) -> NDArray[np.uint64]:
    """The key of the run of `size` pieces from each piece on, whatever punctuation it crosses."""
    keys = np.zeros(max(len(pieces.hash) - size + 1, 0), np.uint64)
    for place in range(size if len(keys) else 0):
        keys += pieces.hash[place : place + len(keys)] * STEPS[place % len(STEPS)]
    return keys


def normalise(phrases: Sequence[str], hasher: Hasher | None = None) -> Phrases:
    """The key of each string, taken whole: a span with the same words has the same key."""
    pieces = split_pieces("\0".join(phrases), hasher)
    ends = np.cumsum(np.fromiter(map(len, phrases), np.intp, len(phrases)) + 1)
    owner = np.searchsorted(ends, pieces.start, side="right")
    sizes = np.bincount(owner, minlength=len(phrases))
    firsts = np.cumsum(sizes) - sizes
    place = np.arange(len(owner)) - firsts[owner]
    inner_gaps = pieces.gap * (place < sizes[owner] - 1) & np.uint16(char.PUNCTUATION)

    result = Phrases(
        key=np.zeros(len(phrases), np.uint64),
        punctuation=np.zeros(len(phrases), np.uint16),
        capitalised=np.zeros(len(phrases), np.bool_),
        pieces=sizes,
    )
    filled = sizes > 0
    first, last = firsts[filled], (firsts + sizes - 1)[filled]
    result.key[filled] = np.add.reduceat(pieces.hash * STEPS[place % len(STEPS)], first)
    result.punctuation[filled] = np.bitwise_or.reduceat(inner_gaps, first)
    result.capitalised[filled] = pieces.capitalised[first] | pieces.capitalised[last]
    return result


def normalise_many(phrases: Sequence[str], hasher: Hasher | None = None) -> Phrases:
    """As `normalise`, a few at a time, so that millions fit in memory."""
    starts = range(0, max(len(phrases), 1), _PHRASES_AT_ONCE)
    parts = [vars(normalise(phrases[at : at + _PHRASES_AT_ONCE], hasher)).values() for at in starts]
    return Phrases(*map(np.concatenate, zip(*parts, strict=True)))


def _code_points(text: str) -> NDArray[np.uint32]:
    """With spaces added, so that every piece has a gap after it."""
    encoded = f"{text}  ".encode("utf-32-le", "surrogatepass")
    return np.frombuffer(encoded, np.uint32)


def hash_pieces(codes: NDArray[np.uint32]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Each piece's start, end and hash, and its traits together with those of its gap."""
    traits, values, widths = char.describe(codes.astype(np.intp))
    letter = traits & char.LETTER > 0
    runs_on = traits & (char.LETTER | char.ALONE) == char.LETTER
    joined = runs_on & _previous(runs_on, False)
    start = np.flatnonzero(letter & ~joined)
    end = np.flatnonzero(_previous(letter, False) & ~joined)
    # Places are counted in bytes that wrap around, which leaves their differences right.
    place = np.cumsum(widths, dtype=np.uint8) - widths
    if len(start):
        place[start[0] :] -= np.repeat(place[start], _next(start, len(codes)) - start)
    values *= char.POWERS.take(place)
    hashes = np.add.reduceat(values, start)
    for _ in range(2):
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(STEP)
    return start, end, hashes, np.bitwise_or.reduceat(traits, start)


@cache
def _known_hashes() -> list[NDArray[np.uint64]]:
    abbreviations = " ".join(filter(str.isalpha, ABBREVIATIONS.split("|")))
    groups = (abbreviations, _CLITICS, _ELISIONS, "& + #")
    return [_lookup_table(hash_pieces(_code_points(group))[2]) for group in groups]


def _lookup_table(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The smallest table in which each hash has the slot of its lowest bits to itself."""
    table = hashes[:1].copy()
    while not _is_among(hashes, table).all():
        table = np.full(2 * len(table), hashes[0])
        table[hashes & np.uint64(len(table) - 1)] = hashes
    return table


def _is_among(hashes: NDArray[np.uint64], table: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return table.take(hashes.view(np.int64) & len(table) - 1) == hashes


def _next(values: NDArray, last: int) -> NDArray:
    shifted = np.empty_like(values)
    shifted[:-1], shifted[-1:] = values[1:], last
    return shifted


def _previous(values: NDArray, first: int) -> NDArray:
    shifted = np.empty_like(values)
    shifted[1:], shifted[:1] = values[:-1], first
    return shifted

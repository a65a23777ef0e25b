"""The anchor dictionary: how often each phrase is a link, and to what."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.arrays import expand_ranges, open_array
from indexes.phrases import MAX_PIECES, Pieces, list_spans, normalise, span_keys, split_pieces

KEYS_FILE, ANCHORS_FILE, SENSES_FILE = "anchor_keys.npy", "anchors.npy", "senses.npy"
ANCHOR = np.dtype(
    [
        ("first_sense", "<u4"),
        ("senses", "<u4"),
        ("missing_links", "<u4"),
        ("pages_linking", "<u4"),
        ("pages_containing", "<u4"),
        ("mid_sentence", "<u4"),
        ("capitalised", "<u4"),
        ("punctuation", "<u2"),
    ]
)
SENSE = np.dtype([("entity", "<i4"), ("links", "<u4"), ("lower_links", "<u4"), ("flags", "u1")])

# A sense's flags. The phrase is the entity's title, a redirect to it, its title less the
# qualifier, or an alias that the user gave; NAME repeats the entity's `is_name`.
TITLE, REDIRECT, SHORT_TITLE, ADDED, NAME = 1, 2, 4, 8, 16


def smooth_link_probability(pages_linking: NDArray, pages_containing: NDArray) -> NDArray:
    """Pages that link / pages that contain, drawn towards 1/4 for a phrase seldom seen."""
    return (pages_linking + 0.5) / (pages_containing + 2.0)


def prior_links(flags: NDArray) -> NDArray:
    """The links credited to a sense for being a page's name, so that it needs none of its own."""
    return np.where(flags & (TITLE | REDIRECT), 1.0, np.where(flags & SHORT_TITLE, 0.25, 0.0))


@dataclass(frozen=True)
class Sense:
    entity: int
    links: int
    commonness: float
    is_title: bool
    is_added: bool


@dataclass(frozen=True)
class Anchor:
    """One phrase; `Anchors` explains the fields. Senses come most common first."""

    pages_linking: int
    pages_containing: int
    link_probability: float
    capitalised_share: float
    missing_links: int
    senses: tuple[Sense, ...]


@dataclass(frozen=True)
class Senses:
    """Senses in parallel arrays. `anchor` says whose each one is."""

    anchor: NDArray[np.intp]
    entity: NDArray[np.int32]
    links: NDArray[np.int64]
    lower_links: NDArray[np.int64]
    """Those of the links that were written without a capital."""
    commonness: NDArray[np.float64]
    flags: NDArray[np.uint8]


@dataclass(frozen=True)
class Anchors:
    """Anchors in parallel arrays. The senses of the i-th are `offsets[i]:offsets[i + 1]`."""

    key: NDArray[np.uint64]
    pages_linking: NDArray[np.int64]
    pages_containing: NDArray[np.int64]
    link_probability: NDArray[np.float64]
    capitalised_share: NDArray[np.float64]
    """How often its first or last word has a capital in mid-sentence; 1/2 if never seen there."""
    missing_links: NDArray[np.int64]
    """Links to pages that the dump lacks. They lower the commonness of every sense."""
    offsets: NDArray[np.intp]
    senses: Senses

    def __getitem__(self, index: int) -> Anchor:
        rows = range(self.offsets[index], self.offsets[index + 1])
        return Anchor(
            pages_linking=int(self.pages_linking[index]),
            pages_containing=int(self.pages_containing[index]),
            link_probability=float(self.link_probability[index]),
            capitalised_share=float(self.capitalised_share[index]),
            missing_links=int(self.missing_links[index]),
            senses=tuple(self._sense(row) for row in rows),
        )

    def _sense(self, row: int) -> Sense:
        flags = int(self.senses.flags[row])
        return Sense(
            entity=int(self.senses.entity[row]),
            links=int(self.senses.links[row]),
            commonness=float(self.senses.commonness[row]),
            is_title=bool(flags & TITLE),
            is_added=bool(flags & ADDED),
        )


@dataclass(frozen=True)
class Matches:
    """The dictionary's phrases in a text, by start and then by end; they may overlap.

    The i-th is `text[start[i]:end[i]]`, and its anchor is row `anchor[i]` of `anchors`, which
    holds each distinct phrase once.
    """

    start: NDArray[np.intp]
    end: NDArray[np.intp]
    words: NDArray[np.intp]
    capitalised: NDArray[np.bool_]
    opens_sentence: NDArray[np.bool_]
    anchor: NDArray[np.intp]
    anchors: Anchors

    def __len__(self) -> int:
        return len(self.start)


@dataclass(frozen=True)
class Alias:
    """A name that the user gave to an entity."""

    phrase: str
    entity: int
    flags: int


class AnchorDictionary:
    """Sorted phrase keys with their counts and senses, and the user's aliases on top."""

    def __init__(self, folder: Path, aliases: Sequence[Alias] = ()) -> None:
        self._keys = open_array(folder / KEYS_FILE)
        self._anchors = open_array(folder / ANCHORS_FILE)
        self._senses = open_array(folder / SENSES_FILE)
        phrases = normalise([alias.phrase for alias in aliases])
        order = np.argsort(phrases.key, kind="stable")
        self._alias_keys = phrases.key[order]
        self._alias_punctuation = phrases.punctuation[order]
        self._long_alias_sizes = np.unique(phrases.pieces[phrases.pieces > MAX_PIECES]).tolist()
        senses = [(alias.entity, 0, 0, alias.flags | ADDED) for alias in aliases]
        self._alias_senses = np.array(senses, SENSE)[order]

    def __len__(self) -> int:
        return len(self._keys)

    def lookup(self, phrase: str) -> Anchor | None:
        """The anchor for a whole phrase of any length, whatever its case and punctuation."""
        keys = normalise([phrase]).key
        return self._read(keys)[0] if self._contains(keys)[0] else None

    def lookup_many(self, phrases: Sequence[str]) -> Anchors:
        """One row a phrase; a phrase that is not in the dictionary has no senses."""
        return self._read(normalise(phrases).key)

    def match(self, text: str, max_words: int = 6) -> Matches:
        """The phrases of up to `max_words` words, and the user's own names of any length.

        No part of one of the user's names is a phrase of its own there.
        """
        pieces = split_pieces(text)
        spans = list_spans(pieces)
        first, extra = np.nonzero(spans.allowed.T)
        last, keys, marks = first + extra, spans.key[extra, first], spans.punctuation[extra, first]
        if self._long_alias_sizes:
            first, last, keys, marks = self._with_long_aliases(pieces, first, last, keys, marks)
        words = pieces.word[last] - pieces.word[first] + 1
        is_added = self._is_alias(keys)
        found = np.flatnonzero((words <= max_words) | is_added)
        found = found[self._contains(keys[found])]
        # A phrase may hold a comma or colon only if it is written with one somewhere.
        marked = found[marks[found] > 0]
        unlike = marked[marks[marked] & ~self._punctuation(keys[marked]) > 0]
        found = np.setdiff1d(found, unlike, assume_unique=True)
        if is_added[found].any():
            found = found[~_is_inside(first[found], last[found], is_added[found])]
        keys, anchor = np.unique(keys[found], return_inverse=True)
        first, last = first[found], last[found]
        return Matches(
            start=pieces.start[first],
            end=pieces.end[last],
            words=words[found],
            capitalised=pieces.capitalised[first] | pieces.capitalised[last],
            opens_sentence=pieces.opens_sentence[first],
            anchor=anchor,
            anchors=self._read(keys),
        )

    def _with_long_aliases(self, pieces: Pieces, *spans: NDArray) -> list[NDArray]:
        """The spans' first and last pieces, keys and punctuation, with the longer aliases'."""
        rows = [spans]
        for size in self._long_alias_sizes:
            keys = span_keys(pieces, size)
            at = np.flatnonzero(self._is_alias(keys))
            rows.append((at, at + size - 1, keys[at], np.zeros(len(at), np.uint16)))
        columns = list(map(np.concatenate, zip(*rows, strict=True)))
        order = np.lexsort((columns[1], columns[0]))
        return [column[order] for column in columns]

    def _is_alias(self, keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
        if not len(self._alias_keys):
            return np.zeros(len(keys), np.bool_)
        return self._alias_keys.take(self._alias_keys.searchsorted(keys), mode="clip") == keys

    def _contains(self, keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
        return (self._keys.take(self._places(keys), mode="clip") == keys) | self._is_alias(keys)

    def _places(self, keys: NDArray[np.uint64]) -> NDArray[np.intp]:
        # Searches in ascending order share most of their path, which a large KB needs to stay fast.
        order, places = keys.argsort(), np.empty(len(keys), np.intp)
        places[order] = self._keys.searchsorted(keys[order])
        return places

    def _records(self, keys: NDArray[np.uint64]) -> NDArray:
        """Each key's stored counts, or zeros."""
        rows, records = self._places(keys), np.zeros(len(keys), self._anchors.dtype)
        known = self._keys.take(rows, mode="clip") == keys
        records[known] = self._anchors.take(rows[known])
        return records

    def _punctuation(self, keys: NDArray[np.uint64]) -> NDArray[np.uint16]:
        punctuation = self._records(keys)["punctuation"]
        if len(self._alias_keys):
            owner, rows = self._find_aliases(keys)
            np.bitwise_or.at(punctuation, owner, self._alias_punctuation[rows])
        return punctuation

    def _find_aliases(self, keys: NDArray[np.uint64]) -> tuple[NDArray, NDArray]:
        """Pairs of a position in `keys` and an alias with that key."""
        firsts = self._alias_keys.searchsorted(keys)
        sizes = self._alias_keys.searchsorted(keys, side="right") - firsts
        return np.repeat(np.arange(len(keys)), sizes), expand_ranges(firsts, sizes)

    def _read(self, keys: NDArray[np.uint64]) -> Anchors:
        records = self._records(keys)
        sizes = records["senses"].astype(np.intp)
        owner = np.repeat(np.arange(len(keys)), sizes)
        senses = self._senses.take(expand_ranges(records["first_sense"], sizes))
        weight = senses["links"] + prior_links(senses["flags"])
        total = np.bincount(owner, weight, len(keys)) + records["missing_links"]
        probability = smooth_link_probability(records["pages_linking"], records["pages_containing"])
        if len(self._alias_keys):
            # An alias outweighs all of Wikipedia's senses together, but context can still win.
            added, rows = self._find_aliases(keys)
            probability[added] = np.maximum(probability[added], 0.5)
            owner, senses, weight = _merge_senses(
                np.concatenate([added, owner]),
                np.concatenate([self._alias_senses[rows], senses]),
                np.concatenate([total[added] + 1, weight]),
            )
            total = np.bincount(owner, weight, len(keys)) + records["missing_links"]
        return Anchors(
            key=keys,
            pages_linking=records["pages_linking"].astype(np.int64),
            pages_containing=records["pages_containing"].astype(np.int64),
            link_probability=probability,
            capitalised_share=(records["capitalised"] + 0.5) / (records["mid_sentence"] + 1.0),
            missing_links=records["missing_links"].astype(np.int64),
            offsets=owner.searchsorted(np.arange(len(keys) + 1)),
            senses=Senses(
                anchor=owner,
                entity=senses["entity"],
                links=senses["links"].astype(np.int64),
                lower_links=senses["lower_links"].astype(np.int64),
                commonness=weight / total[owner],
                flags=senses["flags"],
            ),
        )


def _is_inside(first: NDArray, last: NDArray, is_outer: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which spans lie inside a longer one of the outer spans."""
    reach = np.full(last.max() + 2, -1)
    np.maximum.at(reach, first[is_outer] + 1, last[is_outer])
    from_same_start = reach[first + 1]
    return (np.maximum.accumulate(reach)[first] >= last) | (from_same_start > last)


def _merge_senses(owner: NDArray, senses: NDArray, weight: NDArray) -> tuple[NDArray, ...]:
    """Join the rows that give one anchor the same entity, and put the heaviest first."""
    pairs, rows = np.unique(owner << 32 | senses["entity"], return_inverse=True)
    merged = np.zeros(len(pairs), SENSE)
    for name in ("entity", "links", "lower_links", "flags"):
        np.bitwise_or.at(merged[name], rows, senses[name])
    weight = np.bincount(rows, weight, len(pairs))
    order = np.lexsort((-weight, pairs >> 32))
    return pairs[order] >> 32, merged[order], weight[order]

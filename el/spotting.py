"""Finds the phrases of a text that the anchor dictionary knows, and what each may mean."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from indexes.anchors import NAME, AnchorDictionary, Anchors
from indexes.arrays import expand_ranges
from indexes.phrases import normalise, split_pieces
from textcore.text.sentences import may_open_sentence
from textcore.text.spans import CharSpan

Lookup = Callable[[Sequence[str]], Anchors]
"""`AnchorDictionary.lookup_many`, or a stand-in that hides some of its counts."""

NO_CASE, LOWER, CAPITALISED = 0, 1, 2
"""What a spot's letter case says. It says nothing at a sentence's start or in uncased text."""

# The share of a page's links that are taken to be in lower case before any is counted.
_LOWER_NAME, _LOWER_NOUN = 0.02, 0.7
_BETWEEN_TEXTS = "\0ʬ\0"
"""With a word of no language, since a long alias may cross any punctuation."""
_CAPITAL_IN_MID_SENTENCE = re.compile("[a-z] [A-Z]")


@dataclass(frozen=True)
class Spots:
    """Spots in parallel arrays. The senses of the i-th are `offsets[i]:offsets[i + 1]`."""

    start: NDArray[np.intp]
    end: NDArray[np.intp]
    key: NDArray[np.uint64]
    """Equal for spots of the same phrase."""
    case: NDArray[np.intp]
    link_probability: NDArray[np.float64]
    offsets: NDArray[np.intp]
    spot: NDArray[np.intp]
    """For each sense, whose it is."""
    entity: NDArray[np.int32]
    commonness: NDArray[np.float64]
    flags: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.start)

    def select(self, spots: NDArray[np.bool_], senses: NDArray[np.bool_] | bool = True) -> "Spots":
        rows = spots[self.spot] & senses
        return self._part(spots, rows, (np.cumsum(spots) - 1)[self.spot[rows]])

    def between(self, first: int, end: int) -> "Spots":
        rows = slice(self.offsets[first], self.offsets[end])
        return self._part(slice(first, end), rows, self.spot[rows] - first)

    def _part(self, spots: NDArray | slice, rows: NDArray | slice, owner: NDArray) -> "Spots":
        start = self.start[spots]
        return Spots(
            start=start,
            end=self.end[spots],
            key=self.key[spots],
            case=self.case[spots],
            link_probability=self.link_probability[spots],
            offsets=owner.searchsorted(np.arange(len(start) + 1)),
            spot=owner,
            entity=self.entity[rows],
            commonness=self.commonness[rows],
            flags=self.flags[rows],
        )


def find_spots(dictionary: AnchorDictionary, text: str, max_words: int = 6) -> Spots:
    """Every phrase of the dictionary in the text, by start and then by end."""
    return find_spots_in_each(dictionary, [text], max_words)[0]


def find_spots_in_each(
    dictionary: AnchorDictionary, texts: Sequence[str], max_words: int
) -> list[Spots]:
    """As `find_spots` on each text, in one search."""
    found = dictionary.match(_BETWEEN_TEXTS.join(texts), max_words)
    sizes = np.array(list(map(len, texts)), np.intp)
    starts = np.cumsum(sizes + len(_BETWEEN_TEXTS)) - sizes - len(_BETWEEN_TEXTS)
    owner = starts.searchsorted(found.start, "right") - 1
    cased = np.array(list(map(is_cased, texts)))[owner]
    cases = _cases(found.capitalised, found.opens_sentence) * cased
    start, end = found.start - starts[owner], found.end - starts[owner]
    spots = _weigh(found.anchors, found.anchor, start, end, cases)
    bounds = found.start.searchsorted([starts, starts + sizes]).tolist()
    return list(map(spots.between, *bounds))


def spots_at(lookup: Lookup, text: str, spans: Sequence[CharSpan]) -> Spots:
    """One spot for each span, in their order. A phrase that the dictionary lacks has no senses."""
    return spots_of_all(lookup, [(text, spans)])


def spots_in_each(lookup: Lookup, texts: Sequence[tuple[str, Sequence[CharSpan]]]) -> list[Spots]:
    """As `spots_at` on each text. One look-up for them all is far quicker on short ones."""
    spots = spots_of_all(lookup, texts)
    bounds = accumulate((len(spans) for _, spans in texts), initial=0)
    return [spots.between(first, end) for first, end in pairwise(bounds)]


def spots_of_all(lookup: Lookup, texts: Sequence[tuple[str, Sequence[CharSpan]]]) -> Spots:
    """The texts' `spots_at`, end to end."""
    places = [(text, start, end) for text, spans in texts for start, end in spans]
    phrases = [text[start:end] for text, start, end in places]
    cases = np.array([is_cased(text) for text, _, _ in places], np.intp)
    if cases.any():
        opens = [may_open_sentence(text, start) for text, start, _ in places]
        cases *= _cases(normalise(phrases).capitalised, np.array(opens, np.bool_))
    start, end = np.array([place[1:] for place in places], np.intp).reshape(-1, 2).T
    return _weigh(lookup(phrases), np.arange(len(places)), start, end, cases)


@lru_cache(maxsize=1)
def is_cased(text: str) -> bool:
    """Whether capitals mark names here: there are some in mid-sentence, and not only capitals."""
    if _CAPITAL_IN_MID_SENTENCE.search(text):
        return True
    if text.isupper() or text[1:].islower():
        return False
    pieces = split_pieces(text)
    return bool((pieces.capitalised & ~pieces.opens_sentence).any())


def nested(spots: Spots) -> NDArray[np.bool_]:
    """Which spots lie inside a longer one with a higher link probability. Needs text order."""
    first = spots.start.searchsorted(spots.start)
    sizes = spots.start.searchsorted(spots.end) - first
    outer, inner = np.repeat(np.arange(len(spots)), sizes), expand_ranges(first, sizes)
    inside = spots.end[inner] <= spots.end[outer]
    beaten = inside & (spots.link_probability[inner] < spots.link_probability[outer])
    return np.bincount(inner[beaten], minlength=len(spots)) > 0


def _cases(capitalised: NDArray, opens_sentence: NDArray) -> NDArray[np.intp]:
    return np.where(capitalised, np.where(opens_sentence, NO_CASE, CAPITALISED), LOWER)


def _weigh(anchors: Anchors, rows: NDArray, start: NDArray, end: NDArray, cases: NDArray) -> Spots:
    """Condition link probability and commonness on each spot's case, by Bayes' rule."""
    sizes = np.diff(anchors.offsets)[rows]
    taken, spot = (
        expand_ranges(anchors.offsets[rows], sizes),
        np.repeat(np.arange(len(rows)), sizes),
    )
    senses = anchors.senses
    prior = np.where(senses.flags[taken] & NAME, _LOWER_NAME, _LOWER_NOUN)
    lower = (senses.lower_links[taken] + prior) / (senses.links[taken] + 1)
    commonness = senses.commonness[taken]
    joint = commonness * np.choose(cases[spot], [1, lower, 1 - lower])
    capital = anchors.capitalised_share[rows].clip(1e-3, 1 - 1e-3)
    in_text = np.choose(cases, [1, 1 - capital, capital])
    to_missing_pages = (1 - np.bincount(spot, commonness, len(rows))).clip(0)
    in_links = np.bincount(spot, joint, len(rows)) + to_missing_pages * in_text
    probability = anchors.link_probability[rows] * in_links / in_text
    return Spots(
        start=start,
        end=end,
        key=anchors.key[rows],
        case=cases,
        link_probability=probability.clip(0, 1) * (sizes > 0),
        offsets=np.concatenate([[0], np.cumsum(sizes)]),
        spot=spot,
        entity=senses.entity[taken],
        commonness=joint / in_links[spot],
        flags=senses.flags[taken],
    )

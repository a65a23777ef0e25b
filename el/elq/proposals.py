"""The spans worth scoring, and their candidates from the anchor dictionary and from FAISS."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from el.elq.entity_store import EntityStore
from el.elq.mention_encoder import EncodedText, short_spans
from el.elq.spelling import respelt_senses
from el.spotting import Lookup, Spots, spots_at

# The least mention probability for a search in FAISS, and for a look in the dictionary.
_SEARCHED, _LOOKED_UP = 0.08, 0.004
_LIKELY = 0.25
"""A span this probable is respelt if unknown, and every part of it is looked up."""
_LEAST_LINK_PROBABILITY = 0.01
_SENSES, _NEIGHBOURS, _RESPELT = 8, 5, 3
_PROBES = 8
"""Few, since the dictionary holds most answers and the search is the dearest step."""
_SETTLED, _SETTLED_LINK_PROBABILITY = 0.8, 0.15
"""A phrase that is often a link, and nearly always to one page, needs no search at all."""
_SPANS_AT_ONCE = 256


@dataclass
class Source:
    """Where a candidate came from."""

    commonness: float = 0.0
    flags: int = 0
    respelt_share: float = 0.0
    neighbour_rank: float = np.inf


@dataclass(frozen=True, kw_only=True)
class Proposals:
    """Spans in text order, in parallel arrays. No span outside them overlaps one of them."""

    text: EncodedText
    spans: NDArray[np.intp]
    spots: Spots
    vectors: NDArray[np.float32]
    overlaps: NDArray[np.bool_]
    """[spans, spans]"""
    candidates: list[dict[int, Source]]


def propose(text: EncodedText, lookup: Lookup, store: EntityStore) -> Iterator[Proposals]:
    """A long text comes in several parts, which keeps the cost linear."""
    spans = short_spans(text.pieces, text.span_pieces)
    probabilities = text.probabilities(spans)
    reach = np.zeros(len(text.words), np.intp)
    np.maximum.at(reach, *spans[probabilities >= _LIKELY].T)
    is_part = spans[:, 1] <= np.maximum.accumulate(reach)[spans[:, 0]]
    spans = spans[(probabilities >= _LOOKED_UP) | is_part]
    gaps = np.flatnonzero(np.maximum.accumulate(spans[:-1, 1]) <= spans[1:, 0]) + 1
    cuts = [0]
    for gap in [*gaps.tolist(), len(spans)]:
        # Only a degenerate text has no gap for long, and then it is cut all the same.
        cuts += range(cuts[-1] + 4 * _SPANS_AT_ONCE, gap, 4 * _SPANS_AT_ONCE)
        if gap - cuts[-1] >= _SPANS_AT_ONCE or gap == len(spans) > cuts[-1]:
            cuts.append(gap)
    for first, end in pairwise(cuts):
        yield _propose_among(text, spans[first:end], lookup, store)


def _propose_among(
    text: EncodedText, spans: NDArray[np.intp], lookup: Lookup, store: EntityStore
) -> Proposals:
    spots = spots_at(lookup, text.words.text, text.characters(spans))
    probabilities = text.probabilities(spans)
    # The dictionary ignores punctuation, so "paris ?" would come as a twin of "paris".
    forms = text.words.forms
    is_tight = [_is_word(forms[a]) and _is_word(forms[b - 1]) for a, b in spans.tolist()]
    is_anchor = (spots.link_probability >= _LEAST_LINK_PROBABILITY) & is_tight
    kept = (probabilities >= _SEARCHED) | is_anchor
    spans, probabilities, spots = spans[kept], probabilities[kept], spots.select(kept)
    vectors = text.vectors(spans)

    candidates: list[dict[int, Source]] = [{} for _ in spans]
    for place, found in enumerate(candidates):
        first, end = spots.offsets[place : place + 2]
        for row in first + np.argsort(-spots.commonness[first:end], kind="stable")[:_SENSES]:
            found[int(spots.entity[row])] = Source(spots.commonness[row], int(spots.flags[row]))
        if not found and probabilities[place] >= _LIKELY:
            phrase = text.words.text[spots.start[place] : spots.end[place]]
            for entity, share in respelt_senses(lookup, phrase, _RESPELT).items():
                found[entity] = Source(respelt_share=share)
    is_settled = np.bincount(spots.spot, spots.commonness >= _SETTLED, len(spots)) > 0
    is_settled &= spots.link_probability >= _SETTLED_LINK_PROBABILITY
    searched = np.flatnonzero((probabilities >= _SEARCHED) & ~is_settled)
    neighbours = store.neighbours(vectors[searched], _NEIGHBOURS, probes=_PROBES)
    for place, ids in zip(searched.tolist(), neighbours, strict=True):
        for rank, entity in enumerate(ids):
            candidates[place].setdefault(entity, Source()).neighbour_rank = rank

    before = spans[:, 1, None] <= spans[:, 0]
    overlaps = ~(before | before.T)
    return Proposals(
        text=text,
        spans=spans,
        spots=spots,
        vectors=vectors,
        overlaps=overlaps,
        candidates=candidates,
    )


def _is_word(form: str) -> bool:
    return form[0].isalnum()

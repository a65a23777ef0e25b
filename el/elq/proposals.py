"""The spans worth scoring, and their candidates from the anchor dictionary and from FAISS."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from el.candidates import SpanCandidates, commonest_senses, gather_candidates
from el.elq.entity_store import EntityStore
from el.elq.mention_encoder import EncodedText, short_spans
from el.spelling import respelt_senses
from el.spotting import Lookup, Spots, spots_in_each
from textcore.batches import in_batches

# The least mention probability for a search in FAISS, and for a look in the dictionary.
_SEARCHED, _LOOKED_UP = 0.08, 0.004
_LIKELY = 0.25
"""A span this probable is respelt if unknown, and every part of it is looked up."""
_LEAST_LINK_PROBABILITY = 0.01
_NEIGHBOURS, _RESPELT = 5, 3
_PROBES = 8
"""Few, since the dictionary holds most answers and the search is the dearest step."""
_SETTLED, _SETTLED_LINK_PROBABILITY = 0.8, 0.15
"""A phrase that is often a link, and nearly always to one page, needs no search at all."""
_SPANS_AT_ONCE = 256


@dataclass(frozen=True, kw_only=True)
class Proposals:
    """Spans in text order, in parallel arrays. No span outside them overlaps one of them."""

    text: EncodedText
    spans: NDArray[np.intp]
    spots: Spots
    vectors: NDArray[np.float32]
    overlaps: NDArray[np.bool_]
    """[spans, spans]"""
    candidates: SpanCandidates


def propose(
    texts: Sequence[EncodedText], lookup: Lookup, store: EntityStore
) -> list[list[Proposals]]:
    """Each text's proposals. A long text's come in several parts, which keeps the cost linear."""
    proposed: list[list[Proposals]] = [[] for _ in texts]
    parts = ((number, spans) for number, text in enumerate(texts) for spans in _spans(text))
    for batch in in_batches(parts, lambda part: len(part[1]), _SPANS_AT_ONCE):
        places = [(texts[n].words.text, texts[n].characters(spans)) for n, spans in batch]
        for (number, spans), spots in zip(batch, spots_in_each(lookup, places), strict=True):
            proposed[number].append(_propose_among(texts[number], spans, spots, lookup, store))
    return proposed


def _spans(text: EncodedText) -> list[NDArray[np.intp]]:
    """The spans that may be mentions, in parts that do not overlap."""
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
    return [spans[first:end] for first, end in pairwise(cuts)]


def _propose_among(
    text: EncodedText, spans: NDArray[np.intp], spots: Spots, lookup: Lookup, store: EntityStore
) -> Proposals:
    probabilities = text.probabilities(spans)
    # The dictionary ignores punctuation, so "paris ?" would come as a twin of "paris".
    forms = text.words.forms
    is_tight = [_is_word(forms[a]) and _is_word(forms[b - 1]) for a, b in spans.tolist()]
    is_anchor = (spots.link_probability >= _LEAST_LINK_PROBABILITY) & is_tight
    kept = (probabilities >= _SEARCHED) | is_anchor
    spans, probabilities = spans[kept], probabilities[kept]
    spots = spots.select(kept, commonest_senses(spots))
    vectors = text.vectors(spans)

    unknown = np.flatnonzero((np.diff(spots.offsets) == 0) & (probabilities >= _LIKELY))
    respelt = {
        at: respelt_senses(lookup, text.words.text[spots.start[at] : spots.end[at]], _RESPELT)
        for at in unknown.tolist()
    }
    is_settled = np.bincount(spots.spot, spots.commonness >= _SETTLED, len(spots)) > 0
    is_settled &= spots.link_probability >= _SETTLED_LINK_PROBABILITY
    searched = np.flatnonzero((probabilities >= _SEARCHED) & ~is_settled)
    nearest = store.neighbours(vectors[searched], _NEIGHBOURS, probes=_PROBES)
    neighbours = dict(zip(searched.tolist(), nearest, strict=True))

    before = spans[:, 1, None] <= spans[:, 0]
    overlaps = ~(before | before.T)
    return Proposals(
        text=text,
        spans=spans,
        spots=spots,
        vectors=vectors,
        overlaps=overlaps,
        candidates=gather_candidates(spots, neighbours=neighbours, respelt=respelt),
    )


def _is_word(form: str) -> bool:
    return form[0].isalnum()

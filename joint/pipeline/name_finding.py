"""Chooses the spans to link: names, which never overlap, and on request common nouns."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coref.analysis import LIKELY, Analysis
from coref.constraints.other_names import given_terms
from coref.pronouns import pronoun_of
from el.auto.names import Name
from el.spotting import Spots, find_spots_in_each, is_cased
from indexes.anchors import ADDED
from indexes.knowledge_base import KnowledgeBase
from joint.pipeline.settings import Settings
from textcore.text.sentences import may_open_sentence
from textcore.text.spans import CharSpan, WordSpan
from textcore.text.words import Words

_LEAST_EVIDENCE = 0.3
_DICTIONARY_WEIGHT = 0.4
_ADDED_EVIDENCE = 4.0
"""In place of a link probability, so that a name which the user added is never cut up."""
_LEAST_CONCEPT = 0.03
"""The link probability from which a common noun counts as a concept."""


def find_names(
    analyses: Sequence[Analysis], kb: KnowledgeBase, settings: Settings
) -> list[list[Name]]:
    """Each text's names."""
    texts, found = [analysis.words.text for analysis in analyses], []
    for analysis, spots in zip(analyses, find_spots_in_each(kb.anchors, texts, 10), strict=True):
        names = best_names(analysis, spots)
        concepts = _concepts(analysis, spots, names) if settings.concepts else []
        found.append(sorted(names + concepts, key=lambda name: name.span))
    return found


def best_names(analysis: Analysis, spots: Spots | None = None) -> list[Name]:
    """The spans that together have the most evidence, so "Victoria Chen" beats "Victoria"."""
    words = analysis.words
    tagged = analysis.names | {
        term: LIKELY for _, term in given_terms(words) if analysis.names.get(term, 0) < LIKELY
    }
    evidence = defaultdict(float, tagged)
    for span, probability in _spot_spans(words, spots) if spots else []:
        if span in tagged or _looks_like_name(analysis, span):
            evidence[span] += _DICTIONARY_WEIGHT * probability
    cased = is_cased(words.text)
    gains = {
        span: (weight - _LEAST_EVIDENCE) * (span[1] - span[0])
        for span, weight in evidence.items()
        if not (cased and words.text[slice(*words.characters(span))].islower())
        and not _is_pronoun(words, span)
    }
    return [
        Name(span, words.characters(span), tagged.get(span, 0.0)) for span in best_disjoint(gains)
    ]


def _is_pronoun(words: Words, span: WordSpan) -> bool:
    """A capital at the start of a sentence does not make "They" a name."""
    start, end = span
    opens = end == start + 1 and may_open_sentence(words.text, words.offsets[start][0])
    return opens and not words.forms[start].isupper() and bool(pronoun_of(words.forms[start]))


def _concepts(analysis: Analysis, spots: Spots, names: Sequence[Name]) -> list[Name]:
    """Noun phrases outside the names that Wikipedia's editors often link."""
    named = {position for name in names for position in range(*name.span)}
    gains = {
        WordSpan((start, end)): (end - start) ** 2 + probability
        for (start, end), probability in _spot_spans(analysis.words, spots)
        if probability >= _LEAST_CONCEPT
        and analysis.tags[end - 1] in ("NN", "NNS")
        and analysis.tags[start].startswith(("NN", "JJ", "VBG", "VBN"))
        and named.isdisjoint(range(start, end))
    }
    return [Name(span, analysis.words.characters(span), 0.0, True) for span in best_disjoint(gains)]


def given_names(analysis: Analysis, characters: Sequence[CharSpan]) -> list[Name]:
    """A caller's spans. Each is taken to be a name, or a concept if it reads as a common noun."""
    names = []
    for bounds in characters:
        first, end = analysis.words.covering(bounds)
        first = min(first, len(analysis.words) - 1)
        span = WordSpan((first, max(end, first + 1)))
        is_concept = analysis.tags[span[1] - 1] in ("NN", "NNS") and span not in analysis.names
        is_concept = is_concept and analysis.words.text[slice(*bounds)].islower()
        names.append(Name(span, bounds, 0.0 if is_concept else 1.0, is_concept))
    return names


def best_disjoint(gains: dict[WordSpan, float]) -> list[WordSpan]:
    """The spans that do not overlap and have the largest sum of gains, in text order."""
    spans = sorted((span for span in gains if gains[span] > 0), key=lambda span: span[::-1])
    before = np.searchsorted([end for _, end in spans], [start for start, _ in spans], "right")
    totals = [0.0]
    for index, span in enumerate(spans):
        totals.append(max(totals[-1], totals[before[index]] + gains[span]))
    chosen, count = [], len(spans)
    while count:
        if totals[count] > totals[count - 1]:
            chosen.append(spans[count - 1])
            count = before[count - 1]
        else:
            count -= 1
    return chosen[::-1]


def _spot_spans(words: Words, spots: Spots) -> list[tuple[WordSpan, float]]:
    likely = spots.link_probability >= _LEAST_CONCEPT
    is_added = np.bincount(spots.spot, spots.flags & ADDED, len(spots)) > 0
    evidence = np.where(is_added, _ADDED_EVIDENCE, spots.link_probability)
    columns = (spots.start[likely], spots.end[likely], evidence[likely])
    covered = [
        (words.covering(CharSpan((start, end))), end, probability)
        for start, end, probability in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return [
        (span, probability)
        for span, end, probability in covered
        if span[1] > span[0] and words.offsets[span[1] - 1][1] - end <= 1
    ]


def _looks_like_name(analysis: Analysis, span: WordSpan) -> bool:
    forms, (start, end) = analysis.words.forms, span
    if not any(tag.startswith("NNP") for tag in analysis.tags[start:end]):
        return False
    capitals = not forms[start].islower() and not forms[end - 1].islower()
    return capitals or not is_cased(analysis.words.text)

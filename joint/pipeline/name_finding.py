"""Chooses the spans to link: names, which never overlap, and on request common nouns."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coref.analysis import Analysis
from coref.pronouns import pronoun_of
from el.auto.names import Name
from el.spotting import Spots, find_spots, is_cased
from indexes.knowledge_base import KnowledgeBase
from joint.pipeline.mentions import Mentions
from joint.pipeline.settings import Settings
from textcore.text.sentences import may_open_sentence
from textcore.text.spans import CharSpan, WordSpan
from textcore.text.words import Words

_LEAST_EVIDENCE = 0.2
_DICTIONARY_WEIGHT = 0.6
_LEAST_WIDENING = 0.15
_LEAST_CONCEPT = 0.03
"""The link probability from which a common noun counts as a concept."""


def find_names(
    analysis: Analysis,
    kb: KnowledgeBase,
    settings: Settings,
    given: Sequence[CharSpan] | None = None,
) -> Mentions:
    """The text's mentions with its names, or with the `given` spans for names."""
    if given is not None:
        return Mentions.of(analysis, _given_names(analysis, given))
    spots = find_spots(kb.anchors, analysis.words.text, max_words=10)
    names = best_names(analysis, spots)
    if settings.concepts:
        names = sorted(names + _concepts(analysis, spots, names), key=lambda name: name.span)
    return Mentions.of(analysis, names)


def best_names(analysis: Analysis, spots: Spots | None = None) -> list[Name]:
    """The spans that together have the most evidence, so "Victoria Chen" beats "Victoria"."""
    words = analysis.words
    phrases = dict(_spot_spans(words, spots) if spots else [])
    tagged = _across_hyphens(analysis)
    evidence = defaultdict(float, tagged)
    for span, probability in phrases.items():
        if span in tagged or _looks_like_name(analysis, span):
            evidence[span] += _DICTIONARY_WEIGHT * probability
    cased = is_cased(words.text)
    for mention in analysis.mentions:
        # "The Argentine" and "the Duchess" describe a person, and name nothing.
        kind = mention.kind, mention.entity_type, mention.number
        (start, end), head = mention.span, mention.head
        is_bare = end == start + 2 and words.forms[start].lower() == "the"
        if is_bare and kind == ("nominal", "person", "singular"):
            evidence.pop(WordSpan((head, end)), None)
    gains = {
        span: (weight - _LEAST_EVIDENCE) * (span[1] - span[0])
        for span, weight in evidence.items()
        if not (cased and words.text[slice(*words.characters(span))].islower())
        and not _is_pronoun(words, span)
    }
    chosen = {span: tagged.get(span, 0.0) for span in best_disjoint(gains)}
    return [
        Name(span, words.characters(span), probability)
        for span, probability in _widened(analysis, chosen, phrases).items()
    ]


def _is_pronoun(words: Words, span: WordSpan) -> bool:
    """A capital at the start of a sentence does not make "They" a name."""
    start, end = span
    opens = end == start + 1 and may_open_sentence(words.text, words.offsets[start][0])
    return opens and not words.forms[start].isupper() and bool(pronoun_of(words.forms[start]))


def _across_hyphens(analysis: Analysis) -> dict[WordSpan, float]:
    """The name head's spans, which stop at hyphens, made whole: "al-Assad", "Day-Lewis"."""
    words, tags = analysis.words, analysis.tags
    in_one_person = {
        position
        for mention in analysis.mentions
        if (mention.entity_type, mention.kind) == ("person", "name") and mention.number != "plural"
        for position in range(max(mention.span[0], mention.head - 2), mention.span[1])[:6]
    }

    def continues(at: int, hyphen: int) -> bool:
        if not 0 <= at < len(words) or words.forms[hyphen] != "-":
            return False
        tight = words.offsets[hyphen + 1][0] - words.offsets[hyphen - 1][1] == 1
        particle = len(words.forms[at]) <= 3 and not words.forms[at].isupper()
        return tight and tags[at] in ("NNP", "other") and (particle or hyphen in in_one_person)

    names: dict[WordSpan, float] = {}
    for (start, end), probability in analysis.names.items():
        before, after = continues(start - 2, start - 1), continues(end + 1, end)
        span = WordSpan((start - 2 * before, end + 2 * after))
        names[span] = max(names.get(span, 0), probability)
    return names


def _widened(
    analysis: Analysis, names: dict[WordSpan, float], phrases: dict[WordSpan, float]
) -> dict[WordSpan, float]:
    """A phrase that Wikipedia links whole takes the place of the names inside it.

    The name head learnt from a scheme that parts "U.S." from "Department of Education".
    """
    name_at = {position: span for span in names for position in range(*span)}
    options = dict(names)
    for phrase, probability in phrases.items():
        start, end = phrase
        inside = {name_at[position] for position in range(start, end) if position in name_at}
        if (
            inside
            and probability >= _LEAST_WIDENING
            and all(start <= first and last <= end for first, last in inside)
            and _looks_like_name(analysis, phrase)
            and analysis.tags[start] != "DT"
            and "," not in analysis.words.forms[start:end]
        ):
            options[phrase] = max(names[span] for span in inside)
    widest = best_disjoint({span: (span[1] - span[0]) ** 2 for span in options})
    return {span: options[span] for span in widest}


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


def _given_names(analysis: Analysis, characters: Sequence[CharSpan]) -> list[Name]:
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
    columns = (spots.start[likely], spots.end[likely], spots.link_probability[likely])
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

"""Who speaks each quotation. One learned scorer weighs the entities around it, and nobody."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress, pairwise
from math import log1p

import numpy as np

from coref.analysis import LIKELY, Analysis, Groups
from coref.participants import use_of_you
from coref.quotation_tags import Quotation, is_continued, is_plainly_tagged
from coref.quotes import is_closed
from coref.speech_verbs import SPEECH_VERBS
from coref.structure import Attachment, Structure, own_pronouns, pronoun_in
from el.scorer import Features, Scorer
from textcore.text.spans import SpanSet, WordSpan

Chooser = Callable[[Quotation, list[int | None], Features], tuple[int, float] | None]
"""Picks a row of a quotation's candidates with its probability; None if it is no quotation."""

_BEFORE, _AFTER, _EXCHANGE = 140, 40, 50
"""In words."""
_REMEMBERED, _LIKELIEST = 4, 8
_PLACES = ("after", "before", "last_sentence", "next_sentence", "paragraph", "next_tag")
_OF_QUOTATION = (
    "length capital closed ends_sentence question title_case opens_sentence introduced runs_on "
    "is_name first_person gap adjoins new_paragraph after_open after_question best_tag dialogue "
    "after_speech_verb only_tag_between previous_length exchange newsy"
).split()
_OF_SPEAKER = [
    *(
        f"{what}_{place}"
        for place in _PLACES
        for what in ("stands", "speaks", "subject", "reports")
    ),
    *"tag_distance is_tag distance rank size person organization plural named narrator".split(),
    *"spoke_last spoke_before has_spoken named_inside addressed was_addressed says_i".split(),
    "unknown",
]


def with_speakers(
    analysis: Analysis, groups: Groups, structure: Structure, scorer: Scorer
) -> Structure:
    """Titles and scare quotes are dropped. The "you" of a question is whoever answers it."""

    def likeliest(
        _: Quotation, rows: list[int | None], features: Features
    ) -> tuple[int, float] | None:
        chances = scorer.probabilities(features, np.zeros(len(rows), np.intp))
        best = int(chances.argmax())
        if rows[best] is None and features["says_i"].any():
            # The speaker is not unknown where the quotation's "I" is known.
            best = int((chances * features["says_i"]).argmax())
        return (best, float(chances[best] / chances.sum())) if chances.sum() > LIKELY else None

    quotations = attribute(analysis, groups, structure.quotations, likeliest)
    structure = structure.with_quotations(analysis, quotations)
    return replace(structure, ties=dict(_listeners(analysis, groups, quotations)) | structure.ties)


def attribute(
    analysis: Analysis, groups: Groups, quotations: list[Quotation], choose: Chooser
) -> list[Quotation]:
    """From first to last, since who spoke last says much of who speaks now."""
    if not quotations:
        return []
    scene, settled = _Scene(analysis, groups, quotations), list[Quotation]()
    for quotation, following in zip(quotations, [*quotations[1:], None], strict=True):
        last = settled[-1] if settled else None
        if last and last.speaker is not None and is_continued(analysis.words, last, quotation):
            settled.append(replace(quotation, speaker=last.speaker, confidence=last.confidence))
            continue
        if is_plainly_tagged(analysis.words, analysis.mentions, quotation):
            settled.append(quotation)
            continue
        rows, features = scene.candidates(quotation, settled, following)
        if choice := choose(quotation, rows, features):
            settled.append(replace(quotation, speaker=rows[choice[0]], confidence=choice[1]))
    return settled


def _listeners(
    analysis: Analysis, groups: Groups, quotations: list[Quotation]
) -> Iterator[tuple[int, Attachment]]:
    words, group_of = analysis.words, {index: group[0] for group in groups for index in group}
    for question, answer in pairwise(quotations):
        is_answered = (
            words.forms[question.span[1] - 2] == "?" and answer.span[0] <= question.frame[1]
        )
        if question.speaker is None or answer.speaker is None or not is_answered:
            continue
        if group_of[question.speaker] != group_of[answer.speaker]:
            for index in own_pronouns(analysis, question, "you"):
                if use_of_you(words, analysis.tags, analysis.mentions[index].head) != "anyone":
                    yield index, Attachment(answer.speaker, answer.confidence)


class _Scene:
    def __init__(self, analysis: Analysis, groups: Groups, quotations: list[Quotation]) -> None:
        self.analysis, self.words = analysis, analysis.words
        self.group_of = {index: group for group in groups for index in group}
        self.quoted = SpanSet(each.span for each in quotations)
        lively = sum(self.words.forms[each.span[1] - 2] in "?!" for each in quotations)
        self.dialogue = lively / (len(quotations) + 2)
        types = [each.entity_type for each in analysis.mentions if each.kind == "name"]
        # News names many places and organisations, and a novel few.
        self.newsy = min(2, 30 * sum(each != "person" for each in types) / len(self.words))
        self.may_speak = set(filter(self._may_speak, self.group_of))

    def _may_speak(self, index: int) -> bool:
        mention = self.analysis.mentions[index]
        if self._is_quoted(index):
            return self._is_addressed(index)
        is_agent = mention.entity_type in ("person", "organization")
        return (is_agent and mention.probability > LIKELY) or mention.speaking > 0.05

    def candidates(
        self, quotation: Quotation, settled: list[Quotation], following: Quotation | None
    ) -> tuple[list[int | None], Features]:
        """A mention of each entity that may be the speaker, and None for an unknown one."""
        start, previous = quotation.span[0], settled[-1] if settled else None
        turns = [
            each.speaker for each in settled[: -3 * _REMEMBERED : -1] if each.speaker is not None
        ]
        speakers = [*dict.fromkeys(self.group_of[index][0] for index in turns)][:_REMEMBERED]
        around = self._around(quotation, speakers)
        nearness = {first: self._distance(own, start) for first, own in around.items()}
        by_nearness = sorted(nearness, key=nearness.__getitem__)
        last = speakers[0] if previous and previous.speaker is not None else None
        others = [first for first in speakers if first != last]
        inside_previous = range(previous.span[0] + 1, previous.span[1]) if previous else range(0)
        shared = [
            *self._of_quotation(quotation, previous),
            len({self.group_of[i][0] for i in turns[:2]}) > 1
            and start - settled[-2].span[1] < _EXCHANGE,
            self.newsy,
        ]
        mentions, rows = self.analysis.mentions, list[int | None]([None])
        values = [[*shared, *[0.0] * (len(_OF_SPEAKER) - 1), 1.0]]
        for first, own in around.items():
            spoken = [index for index in turns if self.group_of[index][0] == first]
            outside = [index for index in own if not self._is_quoted(index)]
            framed = (i for i in outside if mentions[i].head in range(*quotation.frame))
            tag = max(framed, key=lambda index: mentions[index].speaking, default=None)
            nearest = sorted(
                outside or own,
                key=lambda i: (mentions[i].head > start, abs(mentions[i].head - start)),
            )
            chosen = tag if tag is not None else (spoken if first == last else nearest or spoken)[0]
            is_named_inside, is_addressed, says_i = self._of_inside(first, quotation)
            rows.append(chosen)
            values.append(
                [
                    *shared,
                    *self._of_places(outside, quotation, following),
                    log1p(min(abs(mentions[chosen].head - at) for at in quotation.span))
                    / 3
                    * (tag is not None),
                    quotation.speaker is not None and self.group_of[quotation.speaker][0] == first,
                    log1p(nearness[first]) / 3,
                    1 / (1 + by_nearness.index(first)),
                    *self._of_entity(chosen),
                    first == last,
                    [first] == others[:1],
                    bool(spoken),
                    is_named_inside,
                    is_addressed,
                    any(mentions[i].head in inside_previous for i in own),
                    says_i,
                    0.0,
                ]
            )
        return rows, Features((*_OF_QUOTATION, *_OF_SPEAKER), np.array(values, np.float32))

    def _around(self, quotation: Quotation, speakers: list[int]) -> dict[int, list[int]]:
        """The nearby mentions of `speakers` and of the likeliest others, by each one's first."""
        start, end = quotation.span
        around: dict[int, list[int]] = {first: [] for first in speakers}
        merits: dict[int, float] = {}
        near = self.analysis.starting_in(WordSpan((start - _BEFORE, end + _AFTER)))
        for index in filter(self.may_speak.__contains__, near):
            mention, first = self.analysis.mentions[index], self.group_of[index][0]
            around.setdefault(first, []).append(index)
            distance = max(start - mention.head, 3 * (mention.head - end), 0)
            merit = 3 * mention.speaking**0.5 + (mention.role == "subject") - log1p(distance)
            merits[first] = max(merits.get(first, merit), merit)
        likeliest = sorted(merits, key=merits.__getitem__, reverse=True)[:_LIKELIEST]
        return {first: around[first] for first in (*speakers, *likeliest)}

    def _of_entity(self, index: int) -> list[float]:
        mentions, group = self.analysis.mentions, self.group_of[index]
        pronoun = pronoun_in(self.analysis, index)
        return [
            log1p(min(len(group), 20)) / 2,
            mentions[index].entity_type == "person",
            mentions[index].entity_type == "organization",
            mentions[index].number == "plural",
            any(mentions[each].kind == "name" for each in group[:20]),
            bool(pronoun and pronoun.person == 1),
        ]

    def _of_inside(self, first: int, quotation: Quotation) -> tuple[bool, bool, bool]:
        """Whether the quotation speaks of the entity, speaks to it, and calls it "I" or "we"."""
        inside = self.analysis.starting_in(quotation.span)
        own = [index for index in inside if self.group_of[index][0] == first]
        pronouns = (pronoun_in(self.analysis, index) for index in own)
        is_self = [bool(each and each.family in ("i", "we")) for each in pronouns]
        return not all(is_self), any(map(self._is_addressed, own)), any(is_self)

    def _of_quotation(self, quotation: Quotation, previous: Quotation | None) -> list[float]:
        words, (start, end), (first, last) = self.words, quotation.span, quotation.frame
        inside = words.forms[start + 1 : end - 1] or [""]
        letters = [form for form in inside if form[:1].isalpha()] or [""]
        before = words.forms[start - 1] if start else "."
        gap = start - previous.span[1] if previous else _BEFORE
        tag = None if quotation.speaker is None else self.analysis.mentions[quotation.speaker]
        names = (self.analysis.names.get(WordSpan((start + 1, end - back)), 0) for back in (1, 2))
        return [
            log1p(min(len(inside), 60)) / 2,
            letters[0][:1].isupper(),
            is_closed(words, quotation.span),
            inside[-1] in (".", "!", "?"),
            inside[-1] == "?",
            all(form[:1].isupper() or len(form) < 4 for form in letters),
            start == first,
            before in (",", ":"),
            end < last and "," in (inside[-1], words.forms[end]),
            max(names),
            any(form.lower() in ("i", "we", "my", "our", "me", "you") for form in letters),
            log1p(min(gap, _BEFORE)) / 3,
            gap == 0,
            not previous or words.breaks_line(previous.span[1] - 1, start),
            bool(previous and not is_closed(words, previous.span)),
            bool(previous and words.forms[previous.span[1] - 2] == "?"),
            tag.speaking if tag else 0,
            4 * self.dialogue,
            not SPEECH_VERBS.isdisjoint(words.forms[first:start] + words.forms[end:last]),
            bool(previous and gap and previous.frame[1] >= start),
            log1p(min(previous.span[1] - previous.span[0], 60)) / 2 if previous else 0,
        ]

    def _of_places(
        self, own: list[int], quotation: Quotation, following: Quotation | None
    ) -> list[float]:
        """For each of `_PLACES`: whether the entity stands there, as a tag, a subject, a sayer."""
        words, (start, end), (first, last) = self.words, quotation.span, quotation.frame
        opening = words.sentence_starts[max(words.sentence_of(first) - 1, 0)]
        closing = words.sentences[words.sentence_of(min(last, len(words) - 1))][1]
        values = [0.0] * (4 * len(_PLACES))
        for index in own:
            mention = self.analysis.mentions[index]
            head, (left, right) = mention.head, mention.span
            places = [
                end <= head < last,
                first <= head < start,
                opening <= head < first,
                last <= head < closing,
                not words.breaks_line(*sorted((head, start))),
                following is not None and following.speaker == index,
            ]
            beside = words.forms[max(left - 1, 0) : left] + words.forms[right : right + 3]
            beside += words.forms[head + 1 : min(head + 4, right)]  # "Lee, who said"
            is_subject, reports = mention.role == "subject", not SPEECH_VERBS.isdisjoint(beside)
            for at in compress(range(0, len(values), 4), places):
                shown = 1, mention.speaking, is_subject, reports
                values[at : at + 4] = map(max, values[at : at + 4], shown)
        return values

    def _distance(self, own: list[int], start: int) -> int:
        heads = (self.analysis.mentions[index].head for index in own)
        return min((start - head for head in heads if head < start), default=_BEFORE)

    def _is_quoted(self, index: int) -> bool:
        head = self.analysis.mentions[index].head
        return self.quoted.overlaps((head, head + 1))

    def _is_addressed(self, index: int) -> bool:
        """Whether a name stands alone between marks, as in "Come here, Tom."."""
        mention, forms = self.analysis.mentions[index], self.words.forms
        start, end = mention.span
        if (mention.kind, mention.entity_type) != ("name", "person") or not 0 < start < end < len(
            forms
        ):
            return False
        marks = forms[start - 1], forms[end]
        return (
            "," in marks and not any(map(str.isalnum, marks)) and self.quoted.overlaps(mention.span)
        )

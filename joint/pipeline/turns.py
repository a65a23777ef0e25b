"""What a transcript's turns say: each speaker is their own "I", and the other's "you"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coref.participants import use_of_you
from coref.structure import Attachment, Structure, pronoun_in
from joint.pipeline.mentions import Mentions
from textcore.text.layout import Layout
from textcore.text.layout.turns import is_name
from textcore.text.names import ParsedName, may_be_one_person, parse_name
from textcore.text.spans import SpanSet

Cast = dict[str, dict[int, float]]
"""For each speaker, the mentions that are sure to be them, and how sure."""

_CONFIDENCE = {"listener": 0.9, "either": 0.5}
_INTRODUCTION = re.compile(r"\b(?:I am|I['’]m|[Mm]y name is|[Mm]y name['’]s) \Z")


def find_cast(mentions: Mentions, structure: Structure, layout: Layout) -> tuple[Cast, Structure]:
    """The speakers' mentions, and the structure with those tied together."""
    if not layout.turns:
        return {}, structure
    analysis, traits = mentions.analysis, [dict(each) for each in structure.traits]
    cast: Cast = {turn.speaker: {} for turn in layout.turns}
    called = {speaker: parse_name(speaker) for speaker in cast}
    quoted = SpanSet(each.span for each in structure.quotations)
    for turn in layout.turns:
        listener = next(each for each in cast if each != turn.speaker) if len(cast) == 2 else None
        for index in analysis.starting_in(
            analysis.words.covering(layout.prose.from_original(turn.span))
        ):
            mention, pronoun = analysis.mentions[index], pronoun_in(analysis, index)
            if quoted.overlaps(mention.span):
                continue
            if not pronoun:
                if name := _introduced(mentions, index):
                    known = called[turn.speaker]
                    if not is_name(known.text) or may_be_one_person(known, name):
                        called[turn.speaker] = max(known, name, key=_fullness)
                continue
            use = (
                use_of_you(analysis.words, analysis.tags, mention.head)
                if pronoun.family == "you"
                else None
            )
            if pronoun.family == "i":
                cast[turn.speaker][index] = 1.0
            elif listener and use in _CONFIDENCE:
                cast[listener][index] = _CONFIDENCE[use]
            else:
                # Nobody calls themselves "she", and "we" or "it" is never one speaker.
                traits[index]["is", turn.speaker] = False
                if pronoun.family in ("we", "it") or use == "anyone":
                    traits[index]["speaker"] = None
    for index, speaker in _bearers(mentions, called):
        cast[speaker][index] = 1.0

    ties = dict(structure.ties)
    for speaker, own in cast.items():
        for index in own:
            ties.pop(index, None)
            traits[index] |= {"speaker": speaker, ("is", speaker): True}
        ties |= {later: Attachment(earlier) for earlier, later in pairwise(sorted(own))}
    return cast, replace(structure, traits=traits, ties=ties)


def _introduced(mentions: Mentions, index: int) -> ParsedName | None:
    """The name in "I'm Ann Lee"."""
    words, name = mentions.analysis.words, mentions.name(index)
    start, end = words.characters(mentions.analysis.mentions[index].span)
    if name and name.is_person and not words.text.endswith(("'s", "’s"), start, end):
        is_own = _INTRODUCTION.search(words.text[max(start - 12, 0) : start])
        return parse_name(words.text[slice(*name.characters)]) if is_own else None
    return None


def _fullness(name: ParsedName) -> tuple[bool, int]:
    return is_name(name.text), len(name.personal)


def _bearers(mentions: Mentions, called: dict[str, ParsedName]) -> Iterator[tuple[int, str]]:
    """Each name in the prose that is one speaker's and no other's."""
    by_word: dict[str, list[str]] = defaultdict(list)
    for speaker, known in called.items():
        for word in set(known.words):
            by_word[word].append(speaker)
    for index in range(len(mentions)):
        if name := mentions.name(index):
            own = parse_name(mentions.analysis.words.text[slice(*name.characters)])
            fitting = [
                speaker
                for speaker in {each for word in own.words for each in by_word.get(word, ())}
                if own.words == called[speaker].words
                or (name.is_person and may_be_one_person(own, called[speaker]))
            ]
            if len(fitting) == 1:
                yield index, fitting[0]

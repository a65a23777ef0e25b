"""Sentences of real text with slots, and words to fill them with, for making contrasts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from coref.gender import other_gender, stated_gender
from coref.pronouns import pronoun_of
from coref.training.examples import Example
from coref.training.people import GivenNames

Frame = str
"""A sentence with slots: {subject}, {its} (the subject's), {early} (the subject, before it
is named), {object}, {place} or {thing}."""

_PRONOUN_SENTENCE = re.compile(
    r"(?:(?<=[a-z]{3}\. )|^)(He|She) ([a-z][\w ,'-]{5,80}\w{3})\.(?= |$)", re.M
)
_FRONTED = re.compile(
    r"(?<=[a-z]{3}\. )([A-Z][a-z]+) (he|she|his|her) ([a-z][\w '-]{3,50}), "
    r"(he|she|[A-Z][a-z]+(?= \w+ed )) ([a-z][\w '-]{5,70}\w{3})\.(?= |$)"
)
_FULL_NAME = re.compile(r"(?<=[a-z] )([A-Z][a-z]+) ([A-Z][a-z]{2,})\b(?! [A-Z]|'|-|, (?:an?|the) )")
_PLACE = re.compile(r"(?<= in )[A-Z][a-z]{3,}\b(?! [A-Z\d]|'|-)")
_COORDINATED = re.compile(r" ([a-z]{3,}) (?:and|or) (?:the )?([a-z]{3,})\b")
_OCCUPATION = re.compile(r"(?:[Ww]orked as|[Hh]e (?:is|was|became)) an? ([a-z]+)(?:\.| at | for )")
_ANY_NUMBER = re.compile(r"\{subject\} \w+ed (?:(?!\b(?:as|was|is|has)\b)[^{])*")
_NAMING = re.compile(r"\b(?:as|is|was|born|named?|called|renamed|became|self)\b[^,]{0,8}$")
_MONTHS = frozenset(
    "January February March April June July August September October November December".split()
)


@dataclass
class Frames:
    alone: list[Frame] = field(default_factory=list)
    of_any_number: list[Frame] = field(default_factory=list)
    """Those of `alone` that a plural subject fits too."""
    fronted: list[Frame] = field(default_factory=list)
    """A phrase or clause before the subject holds a pronoun for it: "After {its} fall, ..."."""
    with_object: list[Frame] = field(default_factory=list)
    with_place: list[Frame] = field(default_factory=list)
    with_thing: list[tuple[Frame, str, str]] = field(default_factory=list)
    """Each with the adjective and the noun that stood in its slot."""
    surnames: list[str] = field(default_factory=list)
    occupations: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    coordinated: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often "and" or "or" joins two words."""


def collect_frames(texts: Iterable[str], parsed: Sequence[Example], names: GivenNames) -> Frames:
    frames = Frames(with_thing=[each for example in parsed for each in _thing_frames(example)])
    given = {name for pool in names.values() for name in pool}
    surnames: Counter[str] = Counter()
    places: Counter[str] = Counter()
    occupations: Counter[str] = Counter()
    for text in texts:
        occupations.update(_OCCUPATION.findall(text))
        frames.coordinated.update(_COORDINATED.findall(text))
        surnames.update(last for first, last in _FULL_NAME.findall(text) if first in given)
        for subject, predicate in _PRONOUN_SENTENCE.findall(text):
            places.update(_PLACE.findall(predicate))
            _add_frame(frames, subject, predicate, given)
        frames.fronted += _fronted_frames(text, given)
    frames.places = sorted(p for p, count in places.items() if count > 2 and p not in _MONTHS)
    frames.occupations = sorted(noun for noun, count in occupations.items() if count > 1)
    frames.of_any_number = [f for f in frames.alone if _ANY_NUMBER.fullmatch(f)]
    common = {word for pair in frames.coordinated for word in pair}
    frames.surnames = sorted(name for name in surnames if name.lower() not in common)
    return frames


def _add_frame(frames: Frames, subject: str, predicate: str, given: Set[str]) -> None:
    """Keep a sentence only if every person in it becomes a slot."""
    frame = f"{{subject}} {predicate}."
    if subject == "He":
        frame = re.sub(r"\bhis\b(?= [a-z])", "{its}", frame)
    else:
        frame = re.sub(r"\bhim\b", "{object}", frame, count=1)
    name = _FULL_NAME.search(frame)
    if name and name[1] in given and "{object}" not in frame:
        before = frame[: name.start()]
        if len(before.split()) <= 5 and not _NAMING.search(before) and _ends_in_verb_group(before):
            frame = before + "{object}" + frame[name.end() :]
    words = _words_of(frame)
    if _has_person(frame, given):
        return
    if "{object}" in frame:
        frames.with_object.append(frame)
    elif place := _PLACE.search(frame):
        frames.alone.append(frame)
        if place[0] not in _MONTHS:
            frames.with_place.append(frame[: place.start()] + "{place}" + frame[place.end() :])
    else:
        # An encyclopedia has few short sentences and little present tense, so those count more.
        is_present = words[0].endswith("s") and words[0] not in ("was", "is", "has")
        weight = (1 + 3 * (len(words) <= 6)) * (1 + 3 * is_present)
        frames.alone += [frame] * weight


def _fronted_frames(text: str, given: Set[str]) -> Iterator[Frame]:
    for opening, pronoun, rest, subject, predicate in _FRONTED.findall(text):
        slot = "{early}" if pronoun in ("he", "she") else "{its}"
        frame = f"{opening} {slot} {rest}, {{subject}} {predicate}."
        agrees = subject.istitle() or (subject == "he") == (pronoun in ("he", "his"))
        if agrees and not _has_person(frame, given):
            yield frame


def _words_of(frame: Frame) -> list[str]:
    return re.findall(r"(?<![{\w])\w+", frame)


def _has_person(frame: Frame, given: Set[str]) -> bool:
    words = _words_of(frame)
    return any(w in given or pronoun_of(w) or stated_gender(w) or other_gender(w) for w in words)


def _ends_in_verb_group(before: str) -> bool:
    """False where a noun would stand in apposition to the object, as in "met the painter X"."""
    words = before.split()
    return len(words) == 2 or bool(re.fullmatch(r"\w+ed|met|to|by|with|for|from", words[-1]))


def _thing_frames(example: Example) -> Iterator[tuple[Frame, str, str]]:
    """Short sentences with a mention of the form "the ADJECTIVE NOUN"."""
    words, tags = example.document.words, example.document.syntax.tags or []
    for start, end in example.document.labels:
        first, last = sentence = words.sentences[words.sentence_of(start)]
        if tags[start + 1 : end] in (["JJ", "NN"], ["JJ", "NNS"]) and last - first <= 22:
            opening, closing = words.characters(sentence)
            before = words.text[opening : words.offsets[start][0]]
            after = words.text[words.offsets[end - 1][1] : closing]
            adjective, noun = words.forms[start + 1 : end]
            rest = before + after
            if tags[start] == "DT" and noun not in rest and not re.search('[{}"]', rest):
                yield before + "{thing}" + after, adjective.lower(), noun

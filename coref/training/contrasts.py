"""Short made-up texts with two close rivals, which natural text seldom has.

Every sentence is a frame from real text. A rule of English, and never the meaning, settles each
answer: a subject pronoun carries on the last subject that it agrees with, a pronoun is not the
other argument of its verb, and names or descriptions that differ in a word are different things.
"""

import random
import re
from collections.abc import Hashable, Sequence

from coref.document import GoldDocument, MentionLabel
from coref.training.examples import Coverage, Example
from coref.training.frames import Frame, Frames
from coref.training.people import Casting, GivenNames, Person
from textcore.text.spans import CharSpan
from textcore.text.words import split_words

_SLOT = re.compile(r"\{(\w+)\}")
_PRONOUNS = {
    "male": {"subject": "he", "object": "him", "its": "his"},
    "female": {"subject": "she", "object": "her", "its": "her"},
}
_Filler = tuple[str, Hashable, MentionLabel]
"""A phrase, the entity that it refers to, and what it shows of it."""


def contrast_examples(
    frames: Frames, names: GivenNames, nouns: list[str], count: int, seed: int = 0
) -> list[Example]:
    casting, opposites = _rivals(frames, names, nouns, random.Random(seed))
    return [_Text(frames, casting, opposites).contrast(f"contrast-{n}") for n in range(count)]


def lookalike_examples(
    frames: Frames, names: GivenNames, nouns: list[str], count: int
) -> list[Example]:
    """Mentions that look like two rivals and are one. Contrasts alone teach to split them."""
    casting, opposites = _rivals(frames, names, nouns, random.Random(1))
    return [_Text(frames, casting, opposites).lookalike(f"lookalike-{n}") for n in range(count)]


def _rivals(
    frames: Frames, names: GivenNames, nouns: list[str], rng: random.Random
) -> tuple[Casting, list[tuple[str, str]]]:
    """What draws two people, and the pairs of opposed modifiers."""
    adjectives = {adjective for _, adjective, _ in frames.with_thing}
    known, roles, opposites = set(nouns), [], []
    for (first, second), times in sorted(frames.coordinated.items()):
        singulars = first.removesuffix("s"), second.removesuffix("s")
        if first != second and known.issuperset(singulars):
            roles.append(singulars)
        elif first != second and times > 2 and adjectives.issuperset((first, second)):
            opposites += [(first, second)] * min(times // 3, 5)
    return Casting(names, frames.surnames, nouns, roles, rng), opposites


class _Text:
    """One or two paragraphs, each a contrast of its own."""

    def __init__(self, frames: Frames, casting: Casting, opposites: list[tuple[str, str]]) -> None:
        self.frames, self.casting, self.opposites = frames, casting, opposites
        self.rng = casting.rng
        self.text = ""
        self.mentions: dict[Hashable, dict[CharSpan, MentionLabel]] = {}

    def contrast(self, name: str) -> Example:
        kinds = [self._turns, self._arguments, self._person_and_place, self._descriptions]
        for write in dict.fromkeys(
            self.rng.choices(kinds, [10, 4, 1, 3], k=self.rng.randint(1, 2))
        ):
            write()
            self.text = self.text.rstrip() + "\n\n"
        return self._example(name)

    def lookalike(self, name: str) -> Example:
        kinds = [self._pronoun_first, self._shorter_description, self._shorter_name]
        self.rng.choices(kinds, [4, 1, 1])[0]()
        return self._example(name)

    def _example(self, name: str) -> Example:
        words = split_words(self.text.rstrip())
        entities = self.mentions.values()
        labels = {words.covering(span): label for own in entities for span, label in own.items()}
        clusters = [list(map(words.covering, own)) for own in entities]
        document = GoldDocument(name, words, [], labels=labels)
        return Example(document, {"ontonotes": clusters}, Coverage.SOME_ENTITIES)

    def _turns(self) -> None:
        """Two people take turns as the subject, and pronouns follow."""
        people, rng = self.casting.pair(), self.rng
        shared = rng.choice(self.frames.alone) if rng.random() < 0.2 else None
        for turn in range(rng.randint(2, 3)):
            person = people[turn] if turn < 2 else rng.choice(people)
            self._say(shared or rng.choice(self.frames.alone), person, self._named(person))
            if rng.random() < 0.65:
                rival = people[person is people[0]]
                if turn and rival.gender != person.gender and rival.shows_gender:
                    person = rng.choice(people)
                self._say(rng.choice(self.frames.alone), person, self._pronoun(person, "subject"))

    def _arguments(self) -> None:
        """After "A met B", one of them is named again, so the pronoun is the other.

        "They" is neither.
        """
        people, frames = self.casting.pair(), self.rng.sample(self.frames.with_object, 2)
        self._say(frames[0], people[0], self._named(people[0]), object=self._named(people[1]))
        subject, other = self.rng.sample(people, 2)
        if (draw := self.rng.random()) < 0.2:
            both = "they", tuple(people), MentionLabel("person")
            for frame in self.rng.sample(self.frames.of_any_number, self.rng.randint(1, 2)):
                self._write(frame, {"subject": both})
        elif draw < 0.75:
            self._say(
                frames[1], subject, self._pronoun(subject, "subject"), object=self._named(other)
            )
        else:
            self._say(
                frames[1], subject, self._named(subject), object=self._pronoun(other, "object")
            )

    def _person_and_place(self) -> None:
        place, gender = self.rng.choice(self.frames.places), self.casting.gender()
        person = Person(f"{self.casting.given_name(gender)} {place}", place, gender)
        filler = place, place, MentionLabel("place")
        self._say(
            self.rng.choice(self.frames.with_place), person, self._named(person), place=filler
        )
        subject = self.rng.choice([self._named(person), self._pronoun(person, "subject")])
        frames = self.rng.choice([self.frames.alone, self.frames.with_place])
        self._say(self.rng.choice(frames), person, subject, place=filler)

    def _descriptions(self) -> None:
        """One noun with two opposed modifiers. One of them may come again."""
        rng = self.rng
        frames = rng.sample(self.frames.with_thing, 3)
        frames[1] = rng.choice(frames[:2])
        noun, modifiers = frames[0][2], rng.sample(rng.choice(self.opposites), 2)
        phrases = [f"the {modifier} {noun}" for modifier in modifiers]
        for (frame, _, _), phrase in zip(frames, [*phrases, rng.choice(phrases)], strict=True):
            self._write(frame, {"thing": (phrase, phrase, MentionLabel())})
            if len(self.mentions.get(phrases[1], ())) == 1 and rng.random() < 0.4:
                return

    def _pronoun_first(self) -> None:
        """A pronoun in an opening phrase is the subject, if nobody before it could be meant."""
        person, rival = self.casting.pair()
        if rival.gender != person.gender and rival.shows_gender:
            self._say(self.rng.choice(self.frames.alone), rival, self._named(rival))
        early = self._pronoun(person, "subject")
        self._say(self.rng.choice(self.frames.fronted), person, self._named(person), early=early)
        if self.rng.random() < 0.4:
            self._say(self.rng.choice(self.frames.alone), person, early)

    def _shorter_description(self) -> None:
        """A description comes again without its modifier."""
        frames = self.rng.sample(self.frames.with_thing, 2)
        _, adjective, noun = frames[0]
        phrases = f"the {adjective} {noun}", f"the {noun}"
        for (frame, _, _), phrase in zip(frames, phrases, strict=True):
            self._write(frame, {"thing": (phrase, noun, MentionLabel())})

    def _shorter_name(self) -> None:
        person = self.casting.with_short_name()
        for frame in self.rng.sample(self.frames.alone, 2):
            self._say(frame, person, self._named(person))

    def _named(self, person: Person) -> _Filler:
        phrase = person.later_mention if person in self.mentions else person.first_mention
        return phrase, person, MentionLabel("person", gender=person.gender)

    def _pronoun(self, person: Person, slot: str) -> _Filler:
        return _PRONOUNS[person.gender][slot], *self._named(person)[1:]

    def _say(self, frame: Frame, person: Person, subject: _Filler, **others: _Filler) -> None:
        self._write(frame, {"subject": subject, "its": self._pronoun(person, "its"), **others})

    def _write(self, frame: Frame, fillers: dict[str, _Filler]) -> None:
        parts: Sequence[str] = _SLOT.split(frame)
        self.text += parts[0]
        for slot, following in zip(parts[1::2], parts[2::2], strict=True):
            phrase, entity, label = fillers[slot]
            if frame.startswith(f"{{{slot}}}"):
                phrase = phrase[0].upper() + phrase[1:]
            span = CharSpan((len(self.text), len(self.text) + len(phrase)))
            self.mentions.setdefault(entity, {})[span] = label
            self.text += phrase + following.removeprefix("." * phrase.endswith("."))
        self.text += " "

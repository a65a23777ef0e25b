"""What a text says that a name is: "the French carmaker Renault", "Ann Lee, 34, a plumber"."""

import re
from dataclasses import dataclass
from pathlib import Path

from indexes.traits.nouns import categories_of
from textcore.categories import Category
from textcore.text.spans import CharSpan

OCCUPATIONS = frozenset(Path(__file__).with_name("occupations.txt").read_text().split())
"""What private people are called in the news, and Wikipedia's subjects seldom are."""

_BEFORE = re.compile(r"(?:[^\W\d_][\w-]* ){1,3}\Z")
_AGE_BEFORE = re.compile(r"\d-year-old (?:[a-z]+ )?\Z")
_AGE = re.compile(r"(?:,| \() ?(?:aged )?\d\d?(?=[,).]),?\)?(?:, )?")
_AFTER = re.compile(
    r"(?:,? ?who (?:is|was|works as) |, | is | was | [-–—] | \(|(?<=[,)]) |(?<=, ))"
    r"(?P<article>an? |the |his |her |their |our |my )?(?P<words>(?:[\w'’-]+ ){0,7}[\w'’-]+)"
)
_LINKING_WORDS = frozenset(
    "a an the and or but of in on at to by for from with as that who which when while said".split()
)
_LOOK_BACK = 60


@dataclass(frozen=True)
class Description:
    words: list[str]
    """In lower case; empty if the name stands bare."""
    in_apposition: bool
    has_age: bool

    @property
    def core(self) -> list[str]:
        """Up to the head noun: "retired plumber", without "from Leeds"."""
        return _until_linking_word(self.words)


def noun_categories(noun: str) -> tuple[Category, ...]:
    """The categories that a singular, lower-case noun fits; none if it is not known."""
    if known := categories_of(noun):
        return known
    if noun.endswith("maker"):
        return ("organization", "person")
    return ("person",) if noun in OCCUPATIONS else ()


def description_of(text: str, span: CharSpan) -> Description:
    """The noun phrase before the name and the one in apposition to it."""
    before = text[max(span[0] - _LOOK_BACK, 0) : span[0]]
    words = []
    if found := _BEFORE.search(before):
        run = _until_linking_word(found[0].lower().split()[::-1])
        if run and noun_categories(run[0]):
            words += run[::-1]
    premodifiers = len(words)
    age = _AGE.match(text, span[1])
    if found := _AFTER.match(text, age.end() if age else span[1]):
        phrase = found["words"].lower().split()
        has_noun = any(map(noun_categories, _until_linking_word(phrase)[:4]))
        if has_noun or found["article"] in ("a ", "an "):
            words += phrase
    return Description(words, len(words) > premodifiers, bool(age or _AGE_BEFORE.search(before)))


def _until_linking_word(words: list[str]) -> list[str]:
    return words[: next((at for at, word in enumerate(words) if word in _LINKING_WORDS), None)]

"""How a phrase's spelling compares with a title's, and what a misspelt phrase may mean."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
import regex

from el.spotting import Lookup
from indexes.anchors import Anchors
from textcore.text.acronyms import initials

MATCH_FEATURES = (
    "shared_trigrams",
    "same_words",
    "phrase_in_title",
    "title_in_phrase",
    "same_last_word",
    "initials",
    "title_in_context",
    "has_qualifier",
)
_WORD = regex.compile(r"[\p{L}\p{N}]+")
_MARKS = regex.compile(r"\p{M}+")
_QUALIFIER = regex.compile(r" \(|, ")
_KEYS = ascii_lowercase + " "
_REMEMBERED = 10_000
_RESPELT_LENGTHS = range(5, 31)


def folded_words(text: str) -> list[str]:
    """Words without case or accents."""
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


@dataclass(frozen=True, slots=True)
class Spelling:
    joined: str
    last_word: str
    initials: str
    words: frozenset[str]
    trigrams: frozenset[str]
    qualifier: frozenset[str]

    @classmethod
    @lru_cache(maxsize=_REMEMBERED)
    def of(cls, phrase: str, qualifier: str = "") -> "Spelling":
        words = folded_words(phrase) or [phrase]
        padded = f" {' '.join(words)} "
        return cls(
            joined="".join(words),
            last_word=words[-1],
            initials=initials(phrase.split()),
            words=frozenset(words),
            trigrams=frozenset(padded[at : at + 3] for at in range(len(padded) - 2)),
            qualifier=frozenset(folded_words(qualifier)),
        )

    @classmethod
    @lru_cache(maxsize=_REMEMBERED)
    def of_title(cls, title: str) -> "Spelling":
        return cls.of(*title_parts(title))


def title_parts(title: str) -> list[str]:
    """Its name, and any qualifier after a comma or in brackets: "Paris, Texas"."""
    return _QUALIFIER.split(title, maxsplit=1)


def shared_trigrams(a: Spelling, b: Spelling) -> float:
    """Dice's coefficient, from 0 to 1."""
    return 2 * len(a.trigrams & b.trigrams) / (len(a.trigrams) + len(b.trigrams))


def compare(phrase: Spelling, title: Spelling, context: frozenset[str]) -> tuple[float, ...]:
    """The `MATCH_FEATURES`. `context` holds the words around the phrase."""
    everything = title.words | title.qualifier
    unsaid = everything - phrase.words
    return (
        shared_trigrams(phrase, title),
        phrase.joined == title.joined,
        len(phrase.words & everything) / len(phrase.words),
        len(phrase.words & title.words) / len(title.words),
        phrase.last_word == title.last_word,
        phrase.joined == title.initials,
        len(unsaid & context) / max(len(unsaid), 1),
        bool(title.qualifier),
    )


def respelt_senses(
    lookup: Lookup, phrase: str, count: int, places: Sequence[int] | None = None
) -> dict[int, float]:
    """The best senses of the anchors one typing error away, each with its share of their links.

    The error is looked for at the offsets `places`, or anywhere.
    """
    places = range(len(phrase) + 1) if places is None else places
    if len(phrase) not in _RESPELT_LENGTHS or not places:
        return {}
    variants = []
    for at in places:
        head, tail = phrase[:at], phrase[at:]
        variants += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        variants += [
            letter.join(ends) for ends in [(head, tail), (head, tail[1:])] for letter in _KEYS
        ]
    return best_senses(lookup([*dict.fromkeys(variants)]), count)


def best_senses(anchors: Anchors, count: int) -> dict[int, float]:
    """The best senses of all the anchors together, each with its share of their links."""
    entities, sense_of = np.unique(anchors.senses.entity, return_inverse=True)
    weights = anchors.senses.commonness * (anchors.pages_linking[anchors.senses.anchor] + 1)
    shares = np.bincount(sense_of, weights, len(entities)) / max(weights.sum(), 1)
    best = np.argsort(-shares, kind="stable")[:count]
    return dict(zip(entities[best].tolist(), shares[best].tolist(), strict=True))

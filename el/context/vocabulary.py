"""Turns contexts, descriptions and pages into rows of word ids. The id 0 is padding."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexes.catalog import Entity
from textcore.text.spans import CharSpan

REACH = 40
"""The words on each side of a name that are its context."""
PHRASE_WORDS = 12
_UNKNOWN = 1
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_ASIDE = re.compile(r"\([^()]*\)")
_COPULA = re.compile(r"\b(?:is|was|are|were) (?:an?|the) ")
_SHORTEST_ENDING = 4

Ids = NDArray[np.uint16]


@dataclass(frozen=True)
class PageInputs:
    """One row a page. The three bags are [pages, PHRASE_WORDS]."""

    title: Ids
    traits: Ids
    definition: Ids
    vector: NDArray[np.floating]
    """The KB's stored vector, or zeros."""


def plain_form(token: str) -> str:
    """A number stands for all numbers of its length."""
    return "0" * min(len(token), 4) if token.isdecimal() else token.lower()


def plain_words(text: str) -> list[str]:
    return list(map(plain_form, _TOKEN.findall(text)))


def definition(page: Entity) -> str:
    """What the page's first sentence says that it is: "Argentine football manager"."""
    return _COPULA.split(_ASIDE.sub("", page.description[:400]), maxsplit=1)[-1].partition(". ")[0]


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._ids = {word: number for number, word in enumerate(words, _UNKNOWN + 1)}

    def __len__(self) -> int:
        return len(self.words) + _UNKNOWN + 1

    def id(self, token: str) -> int:
        """An unknown word stands for its longest known ending: "planemaker" for "maker"."""
        if found := self._ids.get(token) or self._ids.get(word := plain_form(token)):
            return found
        if token.islower():
            for cut in range(max(3, len(word) - 12), len(word) - _SHORTEST_ENDING + 1):
                if found := self._ids.get(word[cut:]):
                    return found
        return _UNKNOWN

    def phrases(self, phrases: Iterable[str]) -> Ids:
        """[phrases, PHRASE_WORDS]"""
        rows = [[*map(self.id, _TOKEN.findall(each)[:PHRASE_WORDS])] for each in phrases]
        padded = [row + [0] * (PHRASE_WORDS - len(row)) for row in rows]
        return np.array(padded, np.uint16).reshape(-1, PHRASE_WORDS)

    def contexts(self, text: str, spans: Sequence[CharSpan]) -> Ids:
        """[spans, 2 REACH]: the words before each span, and those after it.

        Repeats of a name's own words are blanked, so that only its context speaks for a page.
        """
        tokens = list(_TOKEN.finditer(text))
        padding = [0] * (REACH + 1)
        ids = np.array([*padding, *(self.id(token[0]) for token in tokens), *padding], np.uint16)
        bounds = np.searchsorted([token.start() for token in tokens], spans).reshape(-1, 2)
        first, end = (bounds + REACH + 1).T[..., None]
        steps = np.arange(REACH)
        rows = ids[np.hstack([first - REACH + steps, end + steps])]
        for own in (first, np.minimum(first + 1, end - 1), end - 1):
            rows[rows == ids[own]] = 0
        return rows

    def pages(self, pages: Sequence[Entity], vectors: NDArray[np.floating]) -> PageInputs:
        return PageInputs(
            title=self.phrases(page.title for page in pages),
            traits=self.phrases(" ".join([page.category, *page.types]) for page in pages),
            definition=self.phrases(map(definition, pages)),
            vector=vectors,
        )

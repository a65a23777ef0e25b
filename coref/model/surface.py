"""What can be read off the text with no model: strings, sentences, speakers and quotations."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from coref.pronouns import FAMILIES, pronoun_of
from coref.quotes import find_quotes
from textcore.encoder.pieces import CASE_COUNT, case_of
from textcore.text.acronyms import initials
from textcore.text.spans import WordSpan
from textcore.text.words import Words

BAG_SIZE = 10
_REPEAT_EDGES = [50, 250, 1000]
_SHAPE_SIZES = [CASE_COUNT, 2, 2, len(FAMILIES) + 1, len(_REPEAT_EDGES) + 1, len(_REPEAT_EDGES) + 1]
SHAPE_COUNT = sum(_SHAPE_SIZES)
_FUNCTION_WORDS = frozenset(
    "the a an this that these those 's ’s of in on at to for from by with and".split()
)


def _key(text: str) -> int:
    """A positive number that stands for a string; 0 is kept for "none"."""
    return crc32(text.encode(errors="replace")) + 1


class _Word(NamedTuple):
    lemma: str
    is_content: bool
    numbers: tuple[int, int, int]
    """Its key, its pronoun family and its case."""

    @staticmethod
    @lru_cache(maxsize=20_000)
    def of(form: str) -> "_Word":
        pronoun = pronoun_of(form)
        lemma = pronoun.family if pronoun else form.lower().rstrip(".")
        family = FAMILIES.index(pronoun.family) + 1 if pronoun else 0
        is_content = lemma not in _FUNCTION_WORDS and form[0].isalnum()
        return _Word(lemma, is_content, (_key(lemma), family, case_of(form)))


class Surface:
    """Every array has one row a word."""

    def __init__(self, words: Words, speakers: Sequence[str | None] | None = None) -> None:
        self.forms = words.forms
        count = len(words)
        known = list(map(_Word.of, self.forms))
        self._lemmas = [word.lemma for word in known]
        self._is_content = [word.is_content for word in known]
        self.key, self.family, cases = np.array([w.numbers for w in known], int).reshape(-1, 3).T
        self.sentence = np.searchsorted(words.sentence_starts, np.arange(count), side="right") - 1
        self.sentence_end = np.array([*words.sentence_starts[1:], count])[self.sentence]
        self.speaker = np.array([_key(name) if name else 0 for name in speakers or [None] * count])
        self.quote = np.full((count, 2), -1)
        for start, end in find_quotes(words):
            self.quote[start:end] = start, end
        columns = [
            cases,
            np.diff(self.sentence, prepend=-1),
            self.quote[:, 0] >= 0,
            self.family,
            _repeat_buckets(self.key),
            _repeat_buckets(self.key[::-1])[::-1],
        ]
        self.shapes = np.array(columns).T + np.cumsum([0, *_SHAPE_SIZES[:-1]])

    def strings(self, span: WordSpan) -> list[int]:
        """Keys of a span: its whole string, its initials, then its first content words."""
        content = [at for at in range(*span) if self._is_content[at]] or [span[0]]
        whole = "".join(self._lemmas[position] for position in content).replace(".", "")
        letters = initials([self.forms[position] for position in content])
        bag = [int(self.key[position]) for position in content[:BAG_SIZE]]
        acronym = _key(letters) if letters else 0
        return [_key(whole), acronym, *bag, *[0] * (BAG_SIZE - len(bag))]


def _repeat_buckets(keys: np.ndarray) -> np.ndarray:
    """How far back the same word last stood."""
    order = np.argsort(keys, kind="stable")
    repeated = keys[order[1:]] == keys[order[:-1]]
    distances = np.full(len(keys), _REPEAT_EDGES[-1])
    distances[order[1:][repeated]] = np.diff(order)[repeated]
    return np.digitize(distances, _REPEAT_EDGES)

"""What the network makes of one text, as plain arrays. Clustering and linking both start here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from coref.mentions import FoundMention
from textcore.text.spans import WordSpan
from textcore.text.words import Words

Derived = TypeVar("Derived")
Groups = list[list[int]]
"""Indices into `Analysis.mentions`. Every mention is in one group, if only by itself."""

LIKELY = 0.5
"""A span that nothing links to counts as a mention from this probability on."""


@dataclass(frozen=True)
class Analysis:
    words: Words
    scheme: str
    mentions: list[FoundMention]
    """All candidates, doubtful ones included, in text order, the longer first."""
    antecedents: np.ndarray
    """[mentions, kept]: indices of earlier mentions."""
    scores: np.ndarray
    """[mentions, kept]: -inf where there is no such antecedent. Having none at all scores 0."""
    pair_logits: np.ndarray
    """[mentions, kept]: the mention-pair classifier's verdicts."""
    names: dict[WordSpan, float]
    """The probability that a span is a bare name, for spans where it is not negligible."""
    tags: list[str]
    """Each word's predicted Penn Treebank tag."""
    speakers: Sequence[str | None] | None = None
    """One a word, where the caller gave them."""

    def once(self, derive: Callable[["Analysis"], Derived]) -> Derived:
        """The result of a function that reads no antecedent score, worked out on first use."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    def corrected(self, correction: np.ndarray) -> "Analysis":
        """With this added to the antecedent scores."""
        scores, pair_logits = self.scores + correction, self.pair_logits + correction
        corrected = replace(self, scores=scores, pair_logits=pair_logits)
        corrected._derived.update(self._derived)
        return corrected

    @cached_property
    def _derived(self) -> dict[Callable, Any]:
        return {}

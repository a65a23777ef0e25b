"""`--linker elq`: the bi-encoder and the anchor dictionary, weighed by the scorer."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from el.elq.biencoder import BiEncoder
from el.elq.features import FeatureFinder
from el.elq.proposals import Proposals, propose
from el.elq.weights import load_scorer
from el.links import Link, without_overlaps
from el.scorer import Scorer
from indexes.knowledge_base import KnowledgeBase

THRESHOLD = 0.4
_AGREEMENT = 0.25
"""A span with this share of a link's score for the same entity may lend the link its bounds."""


class ElqLinker:
    """A link's score is the probability that it is right. A span that nothing fits has no link."""

    def __init__(self, model: BiEncoder, *, scorer: Scorer, threshold: float | None = None) -> None:
        self.model, self._scorer = model, scorer
        self.threshold = THRESHOLD if threshold is None else threshold
        self._finder = FeatureFinder(model)

    @classmethod
    def open(
        cls,
        kb: KnowledgeBase,
        *,
        weights: Path | None = None,
        device: str = "auto",
        threshold: float | None = None,
    ) -> "ElqLinker":
        model = BiEncoder.open(kb, weights=weights, device=device)
        return cls(model, scorer=load_scorer(weights), threshold=threshold)

    def link(self, texts: Sequence[str]) -> list[list[Link]]:
        lookup, store = self.model.kb.anchors.lookup_many, self.model.entities
        # Each step runs for all texts before the next begins, which keeps the CPU's caches warm.
        proposed = propose(self.model.mentions.encode(texts), lookup, store)
        return [
            without_overlaps(link for part in parts for link in self._links(part))
            for parts in proposed
        ]

    def _links(self, proposals: Proposals) -> Iterator[Link]:
        rows = proposals.candidates
        if not rows:
            return
        scores = self._scorer.probabilities(self._finder.find(proposals), rows.owner)
        logits, spots = proposals.text.logits(proposals.spans), proposals.spots
        for row in np.flatnonzero(scores >= self.threshold):
            # The scorer judges the entity; the mention detector knows best where a name ends.
            agree = (rows.entity == rows.entity[row]) & (scores >= _AGREEMENT * scores[row])
            spans = rows.owner[agree & proposals.overlaps[rows.owner[row], rows.owner]]
            best = spans[logits[spans].argmax()]
            start, end = int(spots.start[best]), int(spots.end[best])
            yield Link(start, end, int(rows.entity[row]), float(scores[row]))

"""TAGME (Ferragina and Scaiella 2010): spots vote for each other's senses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from el.links import Link, without_overlaps
from el.spotting import Spots, find_spots, nested, spots_at
from indexes.knowledge_base import KnowledgeBase
from textcore.text.spans import CharSpan

_BLOCK = 128
"""Spots that are decided from one relatedness matrix. No result depends on it."""


@dataclass(frozen=True, kw_only=True)
class TagmeSettings:
    max_words: int = 6
    min_link_probability: float = 0.1
    min_commonness: float = 0.02
    epsilon: float = 0.3
    """The most common sense wins among those with at least 1 - ε of the best vote."""
    window: int = 16
    """The spots on each side that vote."""
    threshold: float = 0.1
    """The least ρ of a link."""


@dataclass(frozen=True)
class Votes:
    """TAGME's evidence before pruning. The arrays have one value for each of `spots`' senses."""

    spots: Spots
    vote: NDArray[np.float64]
    """The mean of the neighbouring spots' votes."""
    coherence: NDArray[np.float64]
    """The mean relatedness to the neighbouring spots' winners."""
    rho: NDArray[np.float64]
    wins: NDArray[np.bool_]


class TagmeLinker:
    def __init__(
        self,
        kb: KnowledgeBase,
        *,
        settings: TagmeSettings | None = None,
        threshold: float | None = None,
    ) -> None:
        self.kb = kb
        self.settings = settings or TagmeSettings()
        if threshold is not None:
            self.settings = replace(self.settings, threshold=threshold)

    def link(self, texts: Sequence[str]) -> list[list[Link]]:
        return [
            without_overlaps(
                link for link in self.winners(text) if link.score >= self.settings.threshold
            )
            for text in texts
        ]

    def winners(self, text: str, spans: Sequence[CharSpan] | None = None) -> list[Link]:
        """Every spot's winning sense with its ρ, unpruned. They may overlap."""
        votes = self.vote(text, spans)
        spots, owner = votes.spots, votes.spots.spot[votes.wins]
        columns = spots.start[owner], spots.end[owner], spots.entity[votes.wins]
        return list(map(Link, *(each.tolist() for each in (*columns, votes.rho[votes.wins]))))

    def spot(self, text: str) -> Spots:
        """The spots that take part in the vote, in text order."""
        spots = find_spots(self.kb.anchors, text, self.settings.max_words)
        senses = spots.commonness >= self.settings.min_commonness
        has_sense = np.bincount(spots.spot[senses], minlength=len(spots)) > 0
        likely = spots.link_probability >= self.settings.min_link_probability
        spots = spots.select(has_sense & likely, senses)
        return spots.select(~nested(spots))

    def vote(self, text: str, spans: Sequence[CharSpan] | None = None) -> Votes:
        """The vote among the text's spots, or among the spans given, which come in text order."""
        if spans is None:
            return self.vote_among(self.spot(text))
        spots = spots_at(self.kb.anchors.lookup_many, text, spans)
        everyone = np.ones(len(spots), np.bool_)
        return self.vote_among(
            spots.select(everyone, spots.commonness >= self.settings.min_commonness)
        )

    def vote_among(self, spots: Spots) -> Votes:
        vote, coherence = np.zeros((2, len(spots.entity)))
        wins = np.zeros(len(spots.entity), np.bool_)
        filled = np.flatnonzero(np.diff(spots.offsets))
        # Coherence needs the neighbours' winners, which need their own neighbours.
        margin = 2 * self.settings.window
        for first in range(0, len(filled), _BLOCK):
            own = filled[first : first + _BLOCK]
            block = filled[max(first - margin, 0) : first + _BLOCK + margin]
            start, end = spots.offsets[own[0]], spots.offsets[own[-1] + 1]
            skipped = start - spots.offsets[block[0]]
            for whole, part in zip(
                (vote, coherence, wins), self._decide(spots, block), strict=True
            ):
                whole[start:end] = part[skipped : skipped + end - start]
        rho = (spots.link_probability[spots.spot] + coherence) / 2
        return Votes(spots, vote, coherence, rho, wins)

    def _decide(self, spots: Spots, block: NDArray[np.intp]) -> tuple[NDArray, NDArray, NDArray]:
        """Vote, coherence and victory for each sense of a run of spots."""
        rows = slice(spots.offsets[block[0]], spots.offsets[block[-1] + 1])
        firsts, sizes = spots.offsets[block] - rows.start, np.diff(spots.offsets)[block]
        owner = np.repeat(np.arange(len(block)), sizes)
        commonness = spots.commonness[rows]
        entities, column = np.unique(spots.entity[rows], return_inverse=True)
        shares = self._voters(spots, block)[owner]
        related = (
            self.kb.inlinks.relatedness(entities, entities)
            if shares.any()
            else np.zeros((len(entities), len(entities)), np.float32)
        )

        # Spot b's vote for X is the mean over b's senses Y of rel(X, Y) p(Y | b).
        ballots = np.add.reduceat(related[:, column] * (commonness / sizes[owner]), firsts, axis=1)
        vote = (ballots[column] * shares).sum(axis=1)
        close = vote >= (1 - self.settings.epsilon) * np.maximum.reduceat(vote, firsts)[owner]
        winners = np.lexsort((-commonness, ~close, owner))[firsts]
        coherence = (related[:, column[winners]][column] * shares).sum(axis=1)
        return vote, coherence, np.bincount(winners, minlength=len(owner)) > 0

    def _voters(self, spots: Spots, block: NDArray[np.intp]) -> NDArray[np.float64]:
        """[spots, spots]: each neighbour's share. A phrase cannot vouch for itself or its parts."""
        place, key = np.arange(len(block)), spots.key[block]
        before = spots.end[block, None] <= spots.start[block]
        near = np.abs(place[:, None] - place) <= self.settings.window
        voters = near & (before | before.T) & (key[:, None] != key)
        return voters / np.maximum(voters.sum(axis=1, keepdims=True), 1)

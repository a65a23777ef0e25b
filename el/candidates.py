"""The pages that a phrase may mean: its senses, those of its respellings, and its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from el.spotting import Spots

_SENSES = 8


@dataclass(frozen=True)
class Candidates:
    """One row for each pair of an owner (a span, a name or a cluster) and a page, by owner."""

    owner: NDArray[np.intp]
    entity: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.owner)

    def best(self, values: NDArray) -> NDArray[np.float64]:
        """For each row, the greatest of `values` among its owner's rows."""
        firsts, run = self._runs
        return np.maximum.reduceat(values, firsts, dtype=np.float64)[run]

    @cached_property
    def _runs(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each owner's first row, and for each row, which of those is its owner's."""
        opens = np.ones(len(self), np.bool_)
        opens[1:] = self.owner[1:] != self.owner[:-1]
        return opens.nonzero()[0], opens.cumsum() - 1


@dataclass(frozen=True)
class SpanCandidates(Candidates):
    """The candidates of spots, and where each came from."""

    sense: NDArray[np.intp]
    """Its place among the spots' senses, or -1."""
    respelt_share: NDArray[np.float64]
    neighbour_rank: NDArray[np.float64]
    """From 0; infinite if FAISS did not find it."""

    def of_senses(self, values: NDArray) -> NDArray:
        """For each row, its sense's value; 0 if the dictionary does not have it."""
        return np.append(values, np.zeros(1, values.dtype))[self.sense]

    def select(self, rows: NDArray[np.bool_]) -> "SpanCandidates":
        return SpanCandidates(*(getattr(self, each.name)[rows] for each in fields(self)))


def commonest_senses(spots: Spots) -> NDArray[np.bool_]:
    """Which senses are among the commonest few of their spot."""
    by_commonness = np.lexsort((-spots.commonness, spots.spot))
    return np.argsort(by_commonness) - spots.offsets[spots.spot] < _SENSES


def gather_candidates(
    spots: Spots,
    *,
    neighbours: Mapping[int, Sequence[int]],
    respelt: Mapping[int, Mapping[int, float]],
) -> SpanCandidates:
    """The union of the spots' senses and of the other two sources, which are keyed by spot."""
    senses = zip(spots.spot.tolist(), spots.entity.tolist(), strict=True)
    row_of = {pair: row for row, pair in enumerate(senses)}
    rank_of = {(spot, e): rank for spot, ids in neighbours.items() for rank, e in enumerate(ids)}
    share_of = {(spot, e): share for spot, found in respelt.items() for e, share in found.items()}
    pairs = sorted({*row_of, *rank_of, *share_of})
    owner, entity = np.array(pairs, np.intp).reshape(-1, 2).T
    return SpanCandidates(
        owner,
        entity,
        sense=np.array([row_of.get(pair, -1) for pair in pairs], np.intp),
        respelt_share=np.array([share_of.get(pair, 0) for pair in pairs], float),
        neighbour_rank=np.array([rank_of.get(pair, np.inf) for pair in pairs], float),
    )

"""A vector for any entity of a KB, stored or not."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from el.elq.entity_encoder import EntityEncoder
from indexes.knowledge_base import KnowledgeBase
from indexes.vectors import PROBES, EntityVectors, Origin, has_vectors

_REMEMBERED = 50_000


class EntityStore:
    """An entity with no stored vector, such as one that the user added, is encoded on demand."""

    def __init__(
        self, *, kb: KnowledgeBase, encoder: EntityEncoder, stored: EntityVectors | None
    ) -> None:
        self.encoder, self.stored = encoder, stored
        # One at a time, so that a vector does not depend on what else was asked for.
        self._encoded = lru_cache(_REMEMBERED)(lambda each: encoder.encode([kb.entity(each)])[0])

    @classmethod
    def open(cls, kb: KnowledgeBase, encoder: EntityEncoder) -> "EntityStore":
        if not has_vectors(kb.path):
            return cls(kb=kb, encoder=encoder, stored=None)
        origin(kb, encoder).check(kb.path)
        stored = EntityVectors.open(kb.path, device=encoder.pooler.encoder.device)
        return cls(kb=kb, encoder=encoder, stored=stored)

    def vectors(self, ids: ArrayLike) -> NDArray[np.float32]:
        """[ids, width], unit vectors."""
        wanted = np.asarray(ids, np.int64)
        vectors = np.empty((len(wanted), self.encoder.width), np.float32)
        is_stored = wanted < len(self.stored or ())
        if self.stored and is_stored.any():
            vectors[is_stored] = self.stored.get(wanted[is_stored])
        for row in np.flatnonzero(~is_stored):
            vectors[row] = self._encoded(int(wanted[row]))
        return vectors

    def neighbours(
        self, queries: NDArray[np.float32], count: int, *, probes: int = PROBES
    ) -> list[list[int]]:
        """For each query, up to `count` of the stored entities, the nearest first."""
        if not self.stored or not len(queries):
            return [[] for _ in queries]
        return [row[row >= 0].tolist() for row in self.stored.search(queries, count, probes=probes)]


def origin(kb: KnowledgeBase, encoder: EntityEncoder) -> Origin:
    return Origin(entity_encoder=encoder.fingerprint, catalog=kb.manifest.catalog_fingerprint)

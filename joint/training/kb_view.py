"""A KB as a training text should see it: without the text's own links, and with pages hidden."""

from collections.abc import Collection, Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from el.elq.entity_store import EntityStore
from el.training.held_out import without_links
from indexes.anchors import AnchorDictionary, Anchors
from indexes.inlinks import InLinks
from indexes.knowledge_base import KnowledgeBase

OwnLinks = Sequence[tuple[str, int]]
"""The text and the target of each link in an article that the KB was built from."""


def kb_view(kb: KnowledgeBase, own: OwnLinks, hidden: Collection[int]) -> KnowledgeBase:
    view = copy(kb)
    view.anchors = _Anchors(kb.anchors, own, hidden)
    view.inlinks = _InLinks(kb.inlinks, own)
    return view


class StoreView(EntityStore):
    def __init__(self, store: EntityStore, hidden: Collection[int]) -> None:
        vars(self).update(vars(store))
        self._hidden = hidden

    def neighbours(self, queries: np.ndarray, count: int, **options: int) -> list[list[int]]:
        found = super().neighbours(queries, count + 1, **options)
        return [[each for each in ids if each not in self._hidden][:count] for ids in found]


class _Anchors(AnchorDictionary):
    def __init__(self, whole: AnchorDictionary, own: OwnLinks, hidden: Collection[int]) -> None:
        vars(self).update(vars(whole))
        self._own, self._hidden = own, list(hidden)

    def lookup_many(self, phrases: Sequence[str]) -> Anchors:
        return without_links(super().lookup_many(phrases), self._own, self._hidden)


class _InLinks(InLinks):
    def __init__(self, whole: InLinks, own: OwnLinks) -> None:
        self._whole, self.pages = whole, whole.pages
        self._targets = [entity for _, entity in own]

    def count(self, ids: ArrayLike) -> np.ndarray:
        return (self._whole.count(ids) - np.isin(ids, self._targets)).clip(0)

    def shared(self, ids_a: ArrayLike, ids_b: ArrayLike) -> np.ndarray:
        both = np.outer(np.isin(ids_a, self._targets), np.isin(ids_b, self._targets))
        return (self._whole.shared(ids_a, ids_b) - both).clip(0)

"""A KB as a training text should see it: without the text's own links, and with pages hidden."""

from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from el.elq.entity_store import EntityStore
from indexes.anchors import AnchorDictionary, Anchors, Senses, prior_links, smooth_link_probability
from indexes.inlinks import InLinks
from indexes.knowledge_base import KnowledgeBase
from indexes.phrases import normalise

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

    def neighbours(self, queries: np.ndarray, count: int) -> list[list[int]]:
        found = super().neighbours(queries, count + 1)
        return [[each for each in ids if each not in self._hidden][:count] for ids in found]


class _Anchors(AnchorDictionary):
    def __init__(self, whole: AnchorDictionary, own: OwnLinks, hidden: Collection[int]) -> None:
        vars(self).update(vars(whole))
        keys = normalise([phrase for phrase, _ in own]).key.tolist()
        self._own = Counter(zip(keys, (entity for _, entity in own), strict=True))
        self._own_keys, self._hidden = np.array(keys, np.uint64), list(hidden)

    def lookup_many(self, phrases: Sequence[str]) -> Anchors:
        anchors = super().lookup_many(phrases)
        senses = anchors.senses
        pairs = zip(anchors.key[senses.anchor].tolist(), senses.entity.tolist(), strict=True)
        links = (senses.links - np.array([self._own[pair] for pair in pairs], int)).clip(0)
        weight = (links + prior_links(senses.flags)) * ~np.isin(senses.entity, self._hidden)
        total = np.bincount(senses.anchor, weight, len(phrases)) + anchors.missing_links
        kept = weight > 0
        owner = senses.anchor[kept]
        linked_here = np.isin(anchors.key, self._own_keys)
        linking = (anchors.pages_linking - linked_here).clip(0)
        containing = (anchors.pages_containing - linked_here).clip(0)
        return replace(
            anchors,
            pages_linking=linking,
            pages_containing=containing,
            link_probability=smooth_link_probability(linking, containing),
            offsets=owner.searchsorted(np.arange(len(phrases) + 1)),
            senses=Senses(
                anchor=owner,
                entity=senses.entity[kept],
                links=links[kept],
                lower_links=np.minimum(senses.lower_links, links)[kept],
                commonness=weight[kept] / total[owner],
                flags=senses.flags[kept],
            ),
        )


class _InLinks(InLinks):
    def __init__(self, whole: InLinks, own: OwnLinks) -> None:
        self._whole, self.pages = whole, whole.pages
        self._targets = [entity for _, entity in own]

    def count(self, ids: ArrayLike) -> np.ndarray:
        return (self._whole.count(ids) - np.isin(ids, self._targets)).clip(0)

    def shared(self, ids_a: ArrayLike, ids_b: ArrayLike) -> np.ndarray:
        both = np.outer(np.isin(ids_a, self._targets), np.isin(ids_b, self._targets))
        return (self._whole.shared(ids_a, ids_b) - both).clip(0)

"""The anchor dictionary as it would be had the KB never seen a training text's links."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from indexes.anchors import Anchors, Senses, prior_links, smooth_link_probability
from indexes.phrases import normalise


def without_links(
    anchors: Anchors, own: Sequence[tuple[str, int]], hidden: Sequence[int]
) -> Anchors:
    """Take out one page's links, each a phrase and its entity, and every sense that is `hidden`."""
    senses, count = anchors.senses, len(anchors.key)
    sense_keys = anchors.key[senses.anchor]
    own_links = np.zeros(len(sense_keys), np.int64)
    for key, (_, entity) in zip(normalise([phrase for phrase, _ in own]).key, own, strict=True):
        own_links += (sense_keys == key) & (senses.entity == entity)
    links = (senses.links - own_links).clip(0)
    weight = links + prior_links(senses.flags)
    # A hidden entity's links stay in the total, as links to a missing page do.
    total = np.bincount(senses.anchor, weight, count) + anchors.missing_links
    kept = (weight > 0) & ~np.isin(senses.entity, hidden)
    owner = senses.anchor[kept]
    seen_here = np.bincount(senses.anchor, own_links, count) > 0
    linking = (anchors.pages_linking - seen_here).clip(0)
    containing = (anchors.pages_containing - seen_here).clip(0)
    return replace(
        anchors,
        pages_linking=linking,
        pages_containing=containing,
        link_probability=smooth_link_probability(linking, containing),
        offsets=owner.searchsorted(np.arange(count + 1)),
        senses=Senses(
            anchor=owner,
            entity=senses.entity[kept],
            links=links[kept],
            lower_links=np.minimum(senses.lower_links, links)[kept],
            commonness=weight[kept] / total[owner],
            flags=senses.flags[kept],
        ),
    )

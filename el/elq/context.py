"""How well a candidate fits the words, and the other likely entities, around its span."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from el.elq.proposals import Proposals
from indexes.inlinks import InLinks, milne_witten
from indexes.vectors import unit

CONTEXT_WORDS = 6
_LEAST_VOTER = 0.05


def word_cosines(proposals: Proposals, span: NDArray, vectors: NDArray) -> list[NDArray]:
    """Each candidate's mean and greatest cosine with the words around its span."""
    steps, words = np.arange(CONTEXT_WORDS), proposals.text.sums
    around = np.hstack([proposals.spans[:, :1] - 1 - steps, proposals.spans[:, 1:] + steps])
    exists = (around >= 0) & (around < len(words))
    context = unit(words[around.clip(0, len(words) - 1)]) * exists[..., None]
    cosines = np.einsum("cwd,cd->cw", context[span], vectors)
    return [cosines.sum(axis=1) / exists.sum(axis=1).clip(1)[span], cosines.max(axis=1)]


def coherence(
    proposals: Proposals,
    inlinks: InLinks,
    *,
    span: NDArray,
    entity: NDArray,
    belief: NDArray,
    own: Sequence[int],
) -> list[NDArray]:
    """Each candidate's mean relatedness to other spans' likely entities, and their total belief.

    `own` are the entities that a training text's page links, whose shared in-link is taken out.
    """
    voters = np.flatnonzero(belief >= _LEAST_VOTER)
    key = proposals.spots.key[span]
    may_vote = ~proposals.overlaps[span][:, span[voters]] & (key[:, None] != key[voters])
    weights = may_vote * belief[voters]
    total, mean = weights.sum(axis=1), np.zeros(len(span))
    # A span that is hardly a mention is not worth the time.
    asked = (total > 0) & (np.bincount(span[voters], minlength=len(proposals.spans)) > 0)[span]
    if asked.any():
        a, b = entity[asked], entity[voters]
        shared = inlinks.shared(a, b)
        if own:
            shared -= np.outer(np.isin(a, own), np.isin(b, own))
        related = milne_witten(shared, inlinks.count(a), inlinks.count(b), inlinks.pages)
        mean[asked] = (related * weights[asked]).sum(axis=1) / total[asked]
    return [mean, total.clip(max=1) * asked]

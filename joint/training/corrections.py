"""Fits the scorer that corrects antecedent scores with knowledge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from coref.analysis import Analysis, Groups
from coref.training.losses import marginal_loss
from el.scorer import Features, Scorer
from el.training.fitting import Fitting, ScorerNet, fit
from joint.pipeline.knowledge import KnownPairs, without_knowledge
from joint.training.texts import LinkedText


@dataclass(frozen=True)
class Corrections:
    """One text's antecedent scores, what the KB knows of the pairs, and which pairs corefer."""

    scores: np.ndarray
    gold: np.ndarray
    pairs: KnownPairs


def corrections_of(
    text: LinkedText, analysis: Analysis, groups: Groups, pairs: KnownPairs
) -> list[Corrections]:
    """The text's labelled anaphors of which the KB knows something; empty if there is none."""
    if text.document:
        cluster_of = {
            span: n for n, cluster in enumerate(text.document.clusters) for span in cluster
        }
        ids = np.array([cluster_of.get(mention.span, -1) for mention in analysis.mentions], int)
        labelled = np.ones(len(ids), bool)
    else:
        ids, labelled = _partial_clusters(text, analysis, groups)
    gold = (ids[analysis.antecedents] == ids[:, None]) & (ids[:, None] >= 0)
    gold &= np.isfinite(analysis.scores)
    if not text.document:
        # Nothing can be learnt where the right antecedent was never on offer.
        has_earlier = np.array([each in ids[:at] for at, each in enumerate(ids)], bool)
        labelled &= gold.any(axis=1) | ~has_earlier
    kept = labelled[pairs.anaphor]
    rows, anaphor = np.unique(pairs.anaphor[kept], return_inverse=True)
    features = replace(pairs.features, values=pairs.features.values[kept])
    own = KnownPairs(anaphor, pairs.column[kept], features)
    return [Corrections(analysis.scores[rows], gold[rows], own)] if len(rows) else []


def _partial_clusters(
    text: LinkedText, analysis: Analysis, groups: Groups
) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's cluster or -1, and whether it is a labelled anaphor.

    An unlabelled mention takes the cluster of the first labelled one in its predicted group.
    """
    mentions = analysis.mentions
    ids = np.array([text.cluster_of_head.get(mention.head, -1) for mention in mentions], int)
    for group in groups:
        known = [ids[at] for at in group if ids[at] >= 0]
        ids[[at for at in group if ids[at] < 0]] = known[0] if known else -1
    labelled = np.zeros(len(ids), bool)
    for head in text.anaphors:
        spans = [at for at, mention in enumerate(mentions) if mention.head == head]
        if spans:
            best = max(spans, key=lambda at: mentions[at].probability)
            labelled[best] = mentions[best].role not in ("predicate", "apposition")
            ids[[at for at in spans if at != best]] = -1
    return ids, labelled


def without_type_nouns(example: Corrections) -> Corrections:
    """As if no page listed the noun that describes it, which is so of most nouns in real text."""
    features = example.pairs.features
    columns = {name: features[name] for name in features.names}
    columns["type_noun_differs"] = columns["type_noun_differs"] + columns["type_noun_matches"]
    columns["type_noun_matches"] = 0 * columns["type_noun_matches"]
    return replace(example, pairs=replace(example.pairs, features=Features.of(columns)))


def fit_corrections(examples: Sequence[Corrections], fitting: Fitting) -> Scorer:
    return fit(examples, [each.pairs.features for each in examples], _loss, fitting)


def _loss(net: ScorerNet, batch: Sequence[Corrections]) -> Tensor:
    features = [each.pairs.features for each in batch]
    corrections = net(features) - net([*map(without_knowledge, features)])
    losses = []
    for each, own in zip(batch, corrections.split([len(f.values) for f in features]), strict=True):
        places = torch.tensor(each.pairs.anaphor), torch.tensor(each.pairs.column)
        scores = torch.tensor(each.scores).index_put(places, own, accumulate=True)
        losses.append(marginal_loss(scores, torch.tensor(each.gold)).sum())
    return torch.stack(losses).sum()

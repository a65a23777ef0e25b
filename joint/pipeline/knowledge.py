"""Linking helps coreference: what the KB says of two mentions' pages corrects their score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coref.analysis import Analysis, Groups
from el.auto.name_candidates import NameCandidates
from el.auto.ranking import top
from el.scorer import Features, Scorer
from joint.pipeline.clusters import Cluster
from joint.pipeline.mentions import Mentions
from joint.pipeline.page_fit import page_fit

CONTEXT_FEATURES = (
    "base_score", "behind_best", "anaphor_is_name", "anaphor_is_pronoun", "antecedent_is_name",
    "antecedent_is_pronoun", "same_head", "distance", "plural_anaphor", "definite_anaphor",
    "antecedent_is_subject", "best_score",
)  # fmt: skip
"""These hold no knowledge. They tell the scorer when knowledge matters."""
_HOPELESS = -10.0


@dataclass(frozen=True)
class KnownPairs:
    """The pairs of `Analysis.scores` of which the KB knows something."""

    anaphor: np.ndarray
    column: np.ndarray
    features: Features


def add_knowledge(
    clusters: Sequence[Cluster], mentions: Mentions, found: NameCandidates, scorer: Scorer
) -> Analysis:
    """The analysis with its antecedent scores corrected by what the clusters' pages say.

    The correction is f(context, knowledge) - f(context, 0): no knowledge, no change.
    """
    analysis, pairs = mentions.analysis, known_pairs(clusters, mentions, found)
    if not len(pairs.anaphor):
        return analysis
    correction, plain = np.zeros_like(analysis.scores), without_knowledge(pairs.features)
    correction[pairs.anaphor, pairs.column] = scorer(pairs.features) - scorer(plain)
    return analysis.corrected(correction)


def without_knowledge(features: Features) -> Features:
    is_context = [name in CONTEXT_FEATURES for name in features.names]
    return replace(features, values=features.values * np.array(is_context))


def mark_joined(clusters: Sequence[Cluster], uninformed: Groups) -> list[Cluster]:
    """Mark the mentions that were not in the group that most of their cluster came from."""
    source = {index: number for number, group in enumerate(uninformed) for index in group}
    marked = []
    for cluster in clusters:
        counts = Counter(map(source.get, cluster.mentions))
        usual = max(counts, key=counts.__getitem__, default=None)
        joined = frozenset(index for index in cluster.mentions if source.get(index) != usual)
        marked.append(replace(cluster, joined_by_knowledge=joined))
    return marked


def known_pairs(clusters: Sequence[Cluster], text: Mentions, found: NameCandidates) -> KnownPairs:
    """The features of each plausible pair in which one mention or the other has a page."""
    analysis, mentions = text.analysis, text.analysis.mentions
    named = [text.proper_name_of(index) for index in range(len(mentions))]
    own = [{} if name is None else found.rankings[name] for name in named]
    of_name = {name: cluster.ranking for cluster in clusters for name in cluster.names}
    pooled = [{} if name is None else of_name[name] for name in named]
    for cluster in clusters:
        if cluster.names and not text.names[cluster.names[0]].is_concept:
            for index in cluster.mentions:
                pooled[index] = cluster.ranking
    own_page, own_sure = np.array([*map(top, own)]).reshape(-1, 2).T
    page, sure = np.array([*map(top, pooled)]).reshape(-1, 2).T

    anaphor, column = np.nonzero(analysis.scores > _HOPELESS)
    antecedent = analysis.antecedents[anaphor, column]
    known = (sure[antecedent] > 0.05) | (own_sure[anaphor] > 0.05)
    i, column, j = anaphor[known], column[known], antecedent[known]

    heads = [analysis.words.forms[mention.head].lower() for mention in mentions]
    is_name = np.array([name is not None for name in named], bool)
    is_pronoun = np.array([mention.kind == "pronoun" for mention in mentions], bool)
    plural = np.array([mention.number == "plural" for mention in mentions], bool)
    subject = np.array([mention.role == "subject" for mention in mentions], bool)
    definite = np.array([analysis.words.forms[m.span[0]].lower() == "the" for m in mentions], bool)
    starts = np.array([mention.span[0] for mention in mentions], float)
    listed = found.listed
    pairs = list(zip(i.tolist(), j.tolist(), strict=True))
    theirs, mine = page.astype(int).tolist(), own_page.astype(int).tolist()
    scores, best = analysis.scores[i, column], analysis.scores.max(axis=1)[i]
    columns = {
        "base_score": scores.clip(-8, 8) / 4,
        "behind_best": (scores - best).clip(-8) / 4,
        "anaphor_is_name": is_name[i],
        "anaphor_is_pronoun": is_pronoun[i],
        "antecedent_is_name": is_name[j],
        "antecedent_is_pronoun": is_pronoun[j],
        "same_head": np.array([heads[a] == heads[b] for a, b in pairs], bool),
        "distance": np.log1p((starts[i] - starts[j]).clip(0, 1000)) / 4,
        "plural_anaphor": plural[i],
        "definite_anaphor": definite[i],
        "antecedent_is_subject": subject[j],
        "best_score": best.clip(-8, 8) / 4,
        "anaphor_has_page": own_sure[i],
        "antecedent_has_page": sure[j],
        "same_page": sure[j] * [own[a].get(theirs[b], 0) for a, b in pairs],
        "same_own_page": own_sure[i] * own_sure[j] * (own_page[i] == own_page[j]),
        "different_pages": own_sure[i] * sure[j] * (own_page[i] != page[j]),
        "different_own_pages": own_sure[i] * own_sure[j] * (own_page[i] != own_page[j]),
        "anaphor_is_alias": sure[j] * [(named[a], theirs[b]) in listed for a, b in pairs],
        "antecedent_is_alias": own_sure[i] * [(named[b], mine[a]) in listed for a, b in pairs],
    }
    forward = page_fit(text, found, i, page[j].astype(int))
    backward = page_fit(text, found, j, own_page[i].astype(int))
    columns |= {name: sure[j] * values for name, values in forward.items()}
    columns |= {f"reverse_{name}": own_sure[i] * values for name, values in backward.items()}
    return KnownPairs(i, column, Features.of(columns))

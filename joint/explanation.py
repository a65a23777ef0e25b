"""Why a group got its link: its best candidates, and the evidence for each."""

from collections import defaultdict
from itertools import islice

import numpy as np

from joint.document import Candidate
from joint.exchange import Outcome

_CANDIDATES = 5
# What is shown, the feature that holds it, and the scale that the feature was given.
_OF_NAMES = [
    ("commonness", "commonness", 1),
    ("link_probability", "link_probability", 1),
    ("tagme_vote", "tagme_vote", 3),
    ("elq_similarity", "elq_cosine", 2),
    ("spelling", "shared_trigrams", 1),
]
_OF_CLUSTER = [
    ("best_mention", "best_belief", 1),
    ("fuller_name", "fuller_belief", 1),
    ("relatedness", "mean_relatedness", 2),
    ("gender_agrees", "gender_agrees", 1),
    ("gender_clashes", "gender_clashes", 1),
    ("type_noun_matches", "type_noun_matches", 1),
]


def explain(outcome: Outcome) -> list[list[Candidate]]:
    """For each group. Evidence that is 0 is left out; a name's is the best over the group's."""
    found, pooled = outcome.reading.candidates, outcome.pooled
    group_of = {name: n for n, group in enumerate(outcome.groups) for name in group.names}
    sources = [
        ([group_of.get(name) for name in found.name], found.entity, found.features, _OF_NAMES)
    ]
    if pooled:
        sources.append((pooled.group.tolist(), pooled.entity, pooled.features, _OF_CLUSTER))
    evidence: dict[tuple[int | None, int], dict[str, float]] = defaultdict(dict)
    for groups, entities, features, shown in sources:
        for label, feature, scale in shown:
            values = features[feature] / scale
            for row in np.flatnonzero(values >= 0.001):
                own = evidence[groups[row], entities[row]]
                own[label] = max(own.get(label, 0), round(float(values[row]), 3))
    return [
        [
            Candidate(found.pages[e].title, found.pages[e].qid, round(p, 4), evidence[number, e])
            for e, p in islice(beliefs.items(), _CANDIDATES)
        ]
        for number, beliefs in enumerate(outcome.links)
    ]

"""Coreference, linking, coreference with knowledge, and linking again."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from coref.analysis import Analysis
from coref.clustering import Groups
from joint.knowledge import apply_knowledge, known_pairs
from joint.linking.groups import Group, form_groups, split_names
from joint.linking.holding import without_name_parts
from joint.linking.pooling import Pooled, pool
from joint.network import Network, Networks
from joint.reading import Beliefs, Reading, beliefs_of, favourite

Clusterer = Callable[[Analysis], Groups]

_SURE = 0.6
_POSSIBLE = 0.01


@dataclass(frozen=True)
class Outcome:
    reading: Reading
    groups: list[Group]
    links: list[Beliefs]
    """One for each group."""
    pooled: Pooled | None = None
    uninformed: Groups = field(default_factory=list)
    """The clusters as they were before the KB had its say."""


def own_beliefs(reading: Reading, local: Network) -> list[Beliefs]:
    """Each name's beliefs from its own words and context."""
    found = reading.candidates
    return beliefs_of(found.name, found.entity, local(found.features), len(reading.names))


def link_clusters(
    reading: Reading, clusters: Groups, own: Sequence[Beliefs], network: Network
) -> Outcome:
    groups = group_names(reading, clusters, own)
    pooled = pool(reading, groups, own)
    links = beliefs_of(pooled.group, pooled.entity, network(pooled.features), len(groups))
    return Outcome(reading, groups, links, pooled, clusters)


def group_names(reading: Reading, clusters: Groups, own: Sequence[Beliefs]) -> list[Group]:
    """A cluster has one link, so a name that cannot be the cluster's page is split off."""
    clusters = without_name_parts(reading.analysis, reading.names, clusters)
    return [
        part
        for group in form_groups(clusters, reading.names, reading.held)
        for part in split_names(group, reading.held, _identities(reading, group, own))
    ]


def _identities(
    reading: Reading, group: Group, own: Sequence[Beliefs]
) -> Callable[[int], Hashable]:
    sure = {n: page for n in group.names for page, p in [favourite(own[n])] if p > _SURE}
    usual = max(sure.values(), key=Counter(sure.values()).__getitem__, default=-1)
    forms = {reading.words_of_names[name] for name in sure if sure[name] == usual}

    def identity(name: int) -> Hashable:
        words = reading.words_of_names[name]
        overlaps = any(set(words) <= set(form) or set(form) <= set(words) for form in forms)
        initials = any(words == ("".join(word[0] for word in form),) for form in forms)
        # "Jordan" may be short for a person; "San Francisco" is not short for its bay.
        if name in sure and not reading.is_person(name):
            return sure[name]
        if not sure or overlaps or initials or own[name].get(usual, 0) > _POSSIBLE:
            return usual
        return sure.get(name, words[-1:])

    return identity


def informed_clusters(
    first: Outcome, own: Sequence[Beliefs], network: Network, cluster: Clusterer
) -> Groups:
    pairs = known_pairs(first.reading, first.groups, first.links, own)
    return cluster(apply_knowledge(first.reading.analysis, pairs, network))


def exchange(reading: Reading, networks: Networks, cluster: Clusterer) -> Outcome:
    own = own_beliefs(reading, networks.local)
    clusters = cluster(reading.analysis)
    first = link_clusters(reading, clusters, own, networks.pooled)
    if not clusters:
        return first
    informed = informed_clusters(first, own, networks.knowledge, cluster)
    if informed == clusters:
        return first
    second = link_clusters(reading, informed, own, networks.pooled)
    return Outcome(reading, second.groups, second.links, second.pooled, clusters)

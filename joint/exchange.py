"""Coreference, linking, coreference with knowledge, and linking again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from coref.analysis import Analysis
from coref.clustering import Groups
from joint.knowledge import apply_knowledge, known_pairs
from joint.linking.groups import Group, form_groups, split_names
from joint.linking.pooling import Pooled, pool
from joint.network import Network, Networks
from joint.reading import Beliefs, Reading, beliefs_of, favourite

Clusterer = Callable[[Analysis], Groups]


@dataclass(frozen=True)
class Outcome:
    reading: Reading
    groups: list[Group]
    links: list[Beliefs]
    """One for each group."""
    pooled: Pooled | None = None
    uninformed: Groups = field(default_factory=list)
    """The clusters as they were before the KB had its say."""


def no_clusters(analysis: Analysis) -> Groups:
    return []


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
    """A cluster has one link, so one whose names are surely different things is taken apart."""
    pages = [page if sure > 0.8 else None for page, sure in map(favourite, own)]
    words = reading.words_of_names

    def clash(a: int, b: int) -> bool:
        different = None not in (pages[a], pages[b]) and pages[a] != pages[b]
        return different and not (words[a] <= words[b] or words[b] <= words[a])

    groups = form_groups(clusters, reading.names, reading.held)
    return [part for group in groups for part in split_names(group, reading.held, pages, clash)]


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

"""Merges the clusters that name one thing, however far apart they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from coref.constraints.rules import Constraints, Profile
from el.auto.names import untitled
from joint.pipeline.clusters import Cluster
from joint.pipeline.mentions import Mentions

_RIVALS = 8
"""How many bearers of one name are compared, so that time stays linear."""


def merge(
    text: str, clusters: Sequence[Cluster], mentions: Mentions | None = None
) -> list[Cluster]:
    """Named clusters merge if they share a page or, having none, a name. Concepts never merge.

    Nor do those that the language keeps apart, such as Mr. and Mrs. Lee. The surer keeps the page.
    """
    merger = _Merger(clusters, mentions)
    merged: list[Cluster] = []
    by_key: dict[int | str, list[Cluster]] = defaultdict(list)
    for cluster in clusters:
        if names := cluster.shown_names(text):
            bearers = by_key[cluster.page.id if cluster.page else max(names, key=len).lower()]
            if fitting := merger.fitting(bearers[-_RIVALS:], cluster):
                merger.absorb(fitting[0], cluster)
                continue
            bearers.append(cluster)
        merged.append(cluster)
    for bearers in by_key.values():
        for cluster in sorted(bearers, key=lambda each: -(each.score or 0))[1:]:
            cluster.page = None
    return _merge_short_names(text, merged, merger)


def _merge_short_names(text: str, clusters: list[Cluster], merger: "_Merger") -> list[Cluster]:
    """An unlinked "Chen" or "Ms Chen" joins the text's one "Victoria Chen", if just one fits."""
    forms = ([untitled(_words(name)) for name in each.shown_names(text)] for each in clusters)
    names = [max(own, key=len, default=()) for own in forms]
    bearers: dict[str, list[Cluster]] = defaultdict(list)
    for cluster, name in zip(clusters, names, strict=True):
        if len(name) > 1 and cluster.guessed_type == "person":
            for word in {name[0], name[-1]}:
                bearers[word].append(cluster)
    kept = []
    for cluster, name in zip(clusters, names, strict=True):
        short = len(name) == 1 and not cluster.page and cluster.guessed_type == "person"
        rivals = bearers[name[0]] if short else []
        if len(rivals) <= _RIVALS and len(fitting := merger.fitting(rivals, cluster)) == 1:
            merger.absorb(fitting[0], cluster)
        else:
            kept.append(cluster)
    return kept


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.rstrip(".") for word in name.lower().split())


class _Merger:
    """Keeps track of what each cluster's mentions rule out. With no mentions, nothing is."""

    def __init__(self, clusters: Iterable[Cluster], mentions: Mentions | None) -> None:
        self._profiles: dict[int, Profile] = defaultdict(Profile)
        if mentions:
            constraints, found = mentions.analysis.once(Constraints), mentions.analysis.mentions
            by_chance = sorted(range(len(found)), key=lambda index: found[index].probability)
            likeliest = {mentions.name_of[index]: index for index in by_chance}
            for cluster in clusters:
                named = [likeliest[name] for name in cluster.names if name in likeliest]
                self._profiles[id(cluster)] = constraints.profile(cluster.mentions or named)

    def fitting(self, rivals: Iterable[Cluster], cluster: Cluster) -> list[Cluster]:
        own = self._profiles[id(cluster)]
        return [each for each in rivals if not own.rules_out(self._profiles[id(each)])]

    def absorb(self, cluster: Cluster, other: Cluster) -> None:
        self._profiles[id(cluster)].absorb(self._profiles[id(other)])
        cluster.shown += other.shown
        cluster.mentions += other.mentions
        cluster.names += other.names
        if cluster.page == other.page and (other.score or 0) > (cluster.score or 0):
            cluster.score, cluster.candidates = other.score, other.candidates

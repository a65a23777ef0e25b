"""Coreference helps linking: each cluster gets one page, from the evidence of all its mentions."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import islice

from coref.analysis import Groups
from coref.pronouns import pronoun_of
from el.auto.cluster_features import ClusterEvidence, cluster_candidates
from el.auto.explanation import explain
from el.auto.name_candidates import NameCandidates
from el.auto.names import tokens
from el.auto.ranking import Ranking, rank, top
from el.scorer import Scorer
from indexes.catalog import Entity
from indexes.traits.titles import is_headed_by_role
from joint.document import Candidate
from joint.pipeline.clusters import Cluster, form_clusters
from joint.pipeline.mentions import Mentions
from joint.pipeline.settings import DEFAULT_THRESHOLD, Settings
from textcore.text.acronyms import is_acronym

_SURE = 0.6
_POSSIBLE = 0.01
_EXPLAINED = 5


def link(
    groups: Groups, mentions: Mentions, found: NameCandidates, scorer: Scorer, settings: Settings
) -> list[Cluster]:
    """The clusters of the groups and of the lone names, each with its page or none."""
    clusters = clusters_to_link(groups, mentions, found)
    evidence = [evidence_of(cluster, mentions) for cluster in clusters]
    rows, features = cluster_candidates(found, evidence)
    rankings = rank(rows, features, scorer, len(clusters))
    for number, each in enumerate(evidence):
        # A "Prime Minister" who is "she" holds the office, and is not the office.
        if each.genders["male"] or each.genders["female"]:
            own = rankings[number].items()
            rankings[number] = {e: p for e, p in own if not _is_office(found.pages[e])}
    clusters = [with_page(*pair, found, settings) for pair in zip(clusters, rankings, strict=True)]
    if settings.explain:
        reasons = explain(found, evidence, rows, features)
        for number, cluster in enumerate(clusters):
            cluster.candidates = [
                Candidate(page.title, page.qid, round(p, 4), reasons[number, e], page.url)
                for e, p in islice(cluster.ranking.items(), _EXPLAINED)
                for page in [found.pages[e]]
            ]
    return clusters


def _is_office(page: Entity) -> bool:
    return page.category == "other" and " of " in page.title and is_headed_by_role(page.title)


def with_page(
    cluster: Cluster, ranking: Ranking, found: NameCandidates, settings: Settings
) -> Cluster:
    """The cluster with the ranking's best page, if that reaches the threshold."""
    entity, score = top(ranking)
    threshold = DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold
    page = found.pages.get(entity) if score >= threshold else None
    return replace(cluster, ranking=ranking, page=page, score=score)


def evidence_of(cluster: Cluster, mentions: Mentions) -> ClusterEvidence:
    analysis = mentions.analysis
    heads = [analysis.words.forms[analysis.mentions[index].head] for index in cluster.mentions]
    return ClusterEvidence(
        names=cluster.names,
        mention_count=len(heads),
        genders=Counter(pronoun.gender for pronoun in map(pronoun_of, heads) if pronoun),
        nouns={head.lower() for head in heads},
        descriptions=[*filter(None, dict.fromkeys(map(mentions.description, cluster.mentions)))],
    )


def clusters_to_link(groups: Groups, mentions: Mentions, found: NameCandidates) -> list[Cluster]:
    """Form the clusters, and split each by the page that its names refer to."""
    return [
        part
        for cluster in form_clusters(mentions.without_name_parts(groups), mentions)
        for part in split_cluster(cluster, mentions.name_of, _referents(cluster, found))
    ]


def split_cluster(
    cluster: Cluster, name_of: list[int | None], referents: dict[int, Hashable]
) -> list[Cluster]:
    """One cluster for each referent of the names. Other mentions follow the name before them."""
    parts: dict[Hashable, Cluster] = defaultdict(Cluster)
    for name, referent in referents.items():
        parts[referent].names.append(name)
    if len(parts) < 2:
        return [cluster]
    current = referents[cluster.names[0]]
    for mention in cluster.mentions:
        if (own := name_of[mention]) is not None and own in referents:
            current = referents[own]
        parts[current].mentions.append(mention)
    return list(parts.values())


def _referents(cluster: Cluster, found: NameCandidates) -> dict[int, Hashable]:
    """For each name, a value that is equal for those that may be the same thing."""
    sure = {n: page for n in cluster.names for page, p in [top(found.rankings[n])] if p > _SURE}
    usual = max(sure.values(), key=Counter(sure.values()).__getitem__, default=-1)
    phrases = {found.phrases[name] for name in sure if sure[name] == usual}
    forms = [set(tokens(phrase)) for phrase in phrases]

    def referent(name: int) -> Hashable:
        # "Jordan" may be short for a person; "San Francisco" is not short for its bay.
        if name in sure and not found.names[name].is_person:
            return sure[name]
        words = tokens(found.phrases[name])
        overlaps = any(set(words) <= form or form <= set(words) for form in forms)
        abbreviates = any(is_acronym(found.phrases[name], phrase.split()) for phrase in phrases)
        if not sure or overlaps or abbreviates or found.rankings[name].get(usual, 0) > _POSSIBLE:
            return usual
        return sure.get(name, words[-1:])

    return {name: referent(name) for name in cluster.names}

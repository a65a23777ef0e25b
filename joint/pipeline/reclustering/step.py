"""Decides who is who: each mention joins the entity that the scorer prefers, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from coref.analysis import Groups
from coref.clustering import NEGLIGIBLE, Options, groups_of, join_entities
from coref.structure import Attachment, Structure
from el.auto.name_candidates import Beliefs
from el.scorer import Features, Scorer
from joint.pipeline.clusters import Cluster
from joint.pipeline.mentions import Mentions
from joint.pipeline.reclustering.features import Offers, text_columns
from joint.pipeline.reclustering.knowledge import KNOWLEDGE, knowledge_columns
from joint.pipeline.reclustering.offers import find_offers

_JUST_ENOUGH = 0.01
"""Log odds at which a mention still joins."""


@dataclass(frozen=True)
class Grouping:
    groups: Groups
    attachments: dict[int, Attachment] = field(default_factory=dict)
    by_knowledge: frozenset[int] = frozenset()
    """The mentions that would have chosen otherwise, but for the KB's evidence."""


def recluster(
    mentions: Mentions,
    clusters: Sequence[Cluster],
    structure: Structure,
    beliefs: Beliefs | None,
    scorer: Scorer,
    *,
    names_only: bool = False,
) -> Grouping:
    """With `names_only`, pronouns and descriptions stay as `clusters` have them."""
    options: Options = [[] for _ in range(len(mentions))]
    if not (weighed := weigh_offers(mentions, clusters, structure, beliefs)):
        return Grouping(*join_entities(mentions.analysis, options, structure))
    offers, features = weighed
    logits = _logits(offers, features, scorer, names_only)
    rows = np.flatnonzero(logits > NEGLIGIBLE)
    columns = offers["mention"][rows], offers["anchor"][rows], np.exp(logits[rows])
    for index, anchor, odds in zip(*(each.tolist() for each in columns), strict=True):
        options[index].append((anchor, odds))
    groups, attachments = join_entities(mentions.analysis, options, structure)
    if not beliefs:
        return Grouping(groups, attachments)

    uninformed = _logits(offers, without_knowledge(features), scorer, names_only)
    is_swayed = (uninformed < offers.rows.best(uninformed).clip(0)) & (logits > uninformed)
    swayed = zip(*(offers[name][is_swayed].tolist() for name in ("mention", "anchor")), strict=True)
    joined = (i for i, anchor in swayed if i in attachments and attachments[i].anchor == anchor)
    return Grouping(groups, attachments, frozenset(joined))


def _logits(offers: Offers, features: Features, scorer: Scorer, names_only: bool) -> np.ndarray:
    logits = offers.prior + scorer(features)
    if not names_only:
        return logits
    kept = np.where(features["is_own_cluster"], logits.clip(_JUST_ENOUGH), -np.inf)
    return np.where(features["name"], logits, kept)


def with_places(structure: Structure, mentions: Mentions, beliefs: Beliefs | None) -> Structure:
    """Portland, Maine, is not Portland, Oregon. Only the KB tells those from a list of cities."""
    located = beliefs.located if beliefs else {}
    traits = [
        own | {"place": located[name]} if name in located else own
        for own, name in zip(structure.traits, mentions.name_of, strict=True)
    ]
    return replace(structure, traits=traits)


def weigh_offers(
    mentions: Mentions, clusters: Sequence[Cluster], structure: Structure, beliefs: Beliefs | None
) -> tuple[Offers, Features] | None:
    """None if no mention has anything to join."""
    if not (found := list(find_offers(mentions, clusters))):
        return None
    offers = Offers(found)
    known = (
        knowledge_columns(offers, mentions, clusters, beliefs)
        if beliefs
        else dict.fromkeys(KNOWLEDGE, np.zeros(len(found)))
    )
    return offers, Features.of({**text_columns(offers, mentions, clusters, structure), **known})


def without_knowledge(features: Features) -> Features:
    return replace(features, values=features.values * _is_textual(features.names))


@cache
def _is_textual(names: tuple[str, ...]) -> np.ndarray:
    return np.array([name not in KNOWLEDGE for name in names])


def join_same_pages(
    grouping: Grouping, clusters: Sequence[Cluster], mentions: Mentions, structure: Structure
) -> Grouping:
    """A mention joins one entity, so it cannot unite two. Their page can, if structure allows."""
    groups, attachments = [list(each.mentions) for each in clusters], dict(grouping.attachments)
    holders: dict[int, list[int]] = {}
    for number in sorted(range(len(clusters)), key=lambda at: -(clusters[at].score or 0)):
        cluster, own = clusters[number], groups[number]
        if cluster.page and not mentions.names[cluster.names[0]].is_concept:
            holder = holders.setdefault(cluster.page.id, own)
            if holder is not own and structure.allows(holder, own):
                first = next(index for index in own if index not in attachments)
                attachments[first] = Attachment(holder[0], cluster.score or 0)
                holder += own
                own.clear()
    return replace(
        grouping, groups=sorted(map(sorted, filter(None, groups))), attachments=attachments
    )


def join_equal_names(mentions: Mentions, clusters: Sequence[Cluster]) -> Grouping:
    """With coreference off: the names that have one page or, having none, one spelling."""
    labels: list[object] = list(range(len(mentions)))
    for cluster in clusters:
        for index in cluster.mentions:
            if name := mentions.name(index):
                spelling = mentions.analysis.words.text[slice(*name.characters)].lower()
                labels[index] = cluster.page or spelling
    return Grouping(groups_of(labels))

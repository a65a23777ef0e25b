"""Trains the three joint networks in turn, each on the predictions of those before it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from coref.analysis import Analysis
from coref.clustering import group_mentions
from coref.document import Cluster
from coref.model.ranker import SpanRanker
from coref.model.reading import analyze
from coref.training.states import StateCache
from el.elq.biencoder import BiEncoder
from indexes.knowledge_base import KnowledgeBase
from joint.exchange import group_names, link_clusters, own_beliefs
from joint.knowledge import known_pairs
from joint.linking.candidates import Dense
from joint.linking.pooling import pool
from joint.network import Features, Networks
from joint.reading import Reading, encode_for_linking, read
from joint.training.fitting import Choices, Corrections, fit_choices, fit_corrections
from joint.training.kb_view import StoreView, kb_view
from joint.training.texts import NO_PAGE, LinkedText

_HIDDEN_SHARE = 0.1
_NEVER_HIDDEN = 0.005
"""The most linked share of the pages, which no KB lacks."""
_WITHOUT_VECTORS = 0.3


@dataclass(frozen=True)
class Case:
    text: LinkedText
    reading: Reading
    truths: list[int | None]


def prepare(
    texts: Iterable[LinkedText],
    kb: KnowledgeBase,
    elq: BiEncoder | None,
    ranker: SpanRanker,
    cache: StateCache,
) -> Iterator[Case]:
    """Each text as it is; those with links also with some of their pages hidden, to teach NIL."""
    rng = random.Random(0)
    torch.manual_seed(0)
    for text in texts:
        # The ranker has seen the corpora. With dropout on, it errs more as it does on new text.
        ranker.train(text.example is not None)
        speakers = text.example.document.speakers if text.example else None
        scheme = next(iter(text.example.clusters)) if text.example else "ontonotes"
        given = None
        if text.example and scheme != "ontonotes":
            given = [span for cluster in text.example.clusters[scheme] for span in cluster]
        states = [cache.states(text.words)]
        analysis = analyze(
            ranker, text.words, states, scheme=scheme, speakers=speakers, given=given
        )
        [encoded] = encode_for_linking(elq, [analysis])
        whole = read(kb, analysis, encoded, topics=text.example is None)
        truths = text.truths(analysis, whole.names)
        yield Case(text, replace(whole, kb=kb_view(kb, text.own_links, ())), truths)

        pages = sorted({page for page in truths if page and page > _NEVER_HIDDEN * len(kb)})
        if pages:
            hidden = {page for page in pages if rng.random() < _HIDDEN_SHARE}
            dense = None
            if whole.dense and rng.random() > _WITHOUT_VECTORS:
                dense = Dense(whole.dense.text, StoreView(whole.dense.entities, hidden))
            reading = replace(whole, kb=kb_view(kb, text.own_links, hidden), dense=dense)
            yield Case(text, reading, [NO_PAGE if page in hidden else page for page in truths])
    ranker.eval()


def train_networks(cases: Sequence[Case], epochs: int = 12) -> Networks:
    linked = [case for case in cases if any(truth is not None for truth in case.truths)]
    local = fit_choices([_local_choices(case) for case in linked], epochs)

    lessons = []
    for number, case in enumerate(linked):
        reading, own = case.reading, own_beliefs(case.reading, local)
        # The same network links when coreference is off.
        clusters = group_mentions(reading.analysis, "entity") if number % 7 else []
        groups = group_names(reading, clusters, own)
        rows = pool(reading, groups, own)
        owners = [group.names for group in groups]
        lessons.append(_choices(case, owners, rows.group, rows.entity, rows.features))
    pooled = fit_choices(lessons, epochs)

    corrections = []
    for case in cases:
        if example := case.text.example:
            analysis, own = case.reading.analysis, own_beliefs(case.reading, local)
            first = link_clusters(case.reading, group_mentions(analysis, "entity"), own, pooled)
            pairs = known_pairs(case.reading, first.groups, first.links, own)
            gold = _gold_pairs(analysis, example.clusters[analysis.scheme])
            rows_used, anaphor = np.unique(pairs.anaphor, return_inverse=True)
            pairs = replace(pairs, anaphor=anaphor)
            corrections.append(Corrections(analysis.scores[rows_used], gold[rows_used], pairs))
    return Networks(local=local, pooled=pooled, knowledge=fit_corrections(corrections, epochs // 4))


def _local_choices(case: Case) -> Choices:
    found = case.reading.candidates
    owners = [[name] for name in range(len(case.truths))]
    return _choices(case, owners, found.name, found.entity, found.features)


def _choices(
    case: Case, owners: list[list[int]], owner: np.ndarray, entity: np.ndarray, features: Features
) -> Choices:
    # A name counts for less the more often its text repeats it.
    text, names = case.text.words.text, case.reading.names
    _, form, repeats = np.unique(
        [text[slice(*name.characters)] for name in names], return_inverse=True, return_counts=True
    )
    weight = repeats[form] ** -0.5
    total = [sum(weight[n] for n in own if case.truths[n] is not None) for own in owners]
    right = [
        sum(weight[name] for name in owners[number] if case.truths[name] == page)
        for number, page in zip(owner, entity, strict=True)
    ]
    used = np.array(total)[owner] > 0
    from_article = (features["is_topic"] == 0) & (case.text.example is None)
    return Choices(
        owner=owner[used],
        features=replace(features, values=features.values[used]),
        right=np.array(right, np.float32)[used],
        total=np.array(total, np.float32),
        from_article=from_article[used],
    )


def _gold_pairs(analysis: Analysis, clusters: list[Cluster]) -> np.ndarray:
    cluster_of = {span: number for number, cluster in enumerate(clusters) for span in cluster}
    ids = np.array([cluster_of.get(mention.span, -1) for mention in analysis.mentions], int)
    same = (ids[analysis.antecedents] == ids[:, None]) & (ids[:, None] >= 0)
    return same & np.isfinite(analysis.scores)

"""Trains the context model, and then the three scorers, each on the output of those before it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from coref.analysis import Groups
from el.auto.cluster_features import cluster_candidates
from el.auto.name_candidates import NameCandidates
from el.candidates import Candidates
from el.context.model import ContextModel
from el.scorer import Features, Scorer
from el.training.context_examples import context_examples
from el.training.context_model import train_context_model
from el.training.fitting import Choices, Fitting, fit_choices
from joint.pipeline.clusters import cluster
from joint.pipeline.encoding import analyze
from joint.pipeline.knowledge import known_pairs
from joint.pipeline.linking import clusters_to_link, evidence_of, link
from joint.pipeline.mentions import Mentions
from joint.pipeline.models import CONTEXT, SCORER_KIND, Models, Scorers
from joint.pipeline.name_finding import find_names
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text
from joint.training.corrections import (
    Corrections,
    corrections_of,
    fit_corrections,
    without_type_nouns,
)
from joint.training.kb_view import RandomViews
from joint.training.local import train_local
from joint.training.recipe import Recipe
from joint.training.texts import NO_PAGE, LinkedText
from textcore.batches import in_batches
from textcore.checkpoint import WEIGHTS_FILE
from textcore.training.loop import Schedule

_BATCH_WORDS = 8000
_UNLINKED_CONCEPT = 0.25
"""The weight of a common noun that no editor linked, and that one might have."""
_HIDDEN_TYPE_NOUNS = 0.7
"""Of the made texts, whose nouns mostly come from the page itself."""
_POOLED = Fitting(
    hidden=[48], batch=16, schedule=Schedule(epochs=12, learning_rate=4e-3, weight_decay=0.3)
)
_KNOWLEDGE = Fitting(
    hidden=[48], batch=16, schedule=Schedule(epochs=10, learning_rate=8e-3, weight_decay=0.1)
)


@dataclass(frozen=True)
class Case:
    """A text after the pipeline's steps that need no scorer."""

    text: LinkedText
    mentions: Mentions
    groups: Groups
    found: NameCandidates
    pages: list[int | None]
    """Each name's right one, NO_PAGE, or None if the text does not say."""


def train_joint(recipe: Recipe, models: Models, work: Path, out: Path) -> None:
    """`work` keeps the first two stages, which do not depend on the coreference model."""
    if not (work / CONTEXT / WEIGHTS_FILE).is_file():
        examples = context_examples(recipe.context_texts(), recipe.kb)
        encoder = recipe.kb.manifest.entity_encoder
        train_context_model(examples, encoder, epochs=2, work=work).save(work / CONTEXT)
    context = ContextModel.load(work / CONTEXT)
    if not (work / "local" / WEIGHTS_FILE).is_file():
        passages = tqdm(recipe.name_passages(), "Names", unit=" texts", disable=None)
        train_local(passages, RandomViews(recipe.kb, context)).save(work / "local", SCORER_KIND)
    local = Scorer.load(work / "local", SCORER_KIND)
    texts = recipe.cluster_texts()
    reading = read_cases(texts, models, RandomViews(recipe.kb, context))
    cases = list(tqdm(reading, "Clusters", len(texts), unit=" texts", disable=None))
    scorers = train_scorers(cases, local)
    context.save(out / CONTEXT)
    scorers.save(out)


def read_cases(texts: Sequence[LinkedText], models: Models, views: RandomViews) -> Iterator[Case]:
    for batch in in_batches(texts, lambda text: len(text.words), _BATCH_WORDS):
        words = [text.words for text in batch]
        given = [
            Text(None, t.words.text, speakers=t.document.speakers if t.document else None)
            for t in batch
        ]
        for text, analysis in zip(batch, analyze(given, words, models), strict=True):
            assert analysis
            settings = Settings(concepts=text.concepts)
            mentions = find_names(analysis, models.kb, settings)
            pages = text.pages_of(mentions.names)
            found = views.finder(text.own_links, pages).find(text.words, mentions.names)
            yield Case(text, mentions, cluster(analysis, models, settings), found, pages)


def train_scorers(cases: Sequence[Case], local: Scorer) -> Scorers:
    linked = [case for case in cases if any(page is not None for page in case.pages)]
    examples, rng = [], random.Random(0)
    for case in linked:
        found = case.found.scored(local)
        # The same scorer links when coreference is off.
        clusters = clusters_to_link(case.groups * (rng.random() > 0.15), case.mentions, found)
        rows = cluster_candidates(found, [evidence_of(each, case.mentions) for each in clusters])
        examples.append(_choices(case, [each.names for each in clusters], *rows))
    pooled = fit_choices(examples, _POOLED)

    corrections: list[Corrections] = []
    for case in cases:
        if case.text.document or case.text.anaphors:
            found = case.found.scored(local)
            clusters = link(case.groups, case.mentions, found, pooled, Settings())
            pairs = known_pairs(clusters, case.mentions, found)
            own = corrections_of(case.text, case.mentions.analysis, case.groups, pairs)
            is_hidden = case.text.is_made and rng.random() < _HIDDEN_TYPE_NOUNS
            corrections += map(without_type_nouns, own) if is_hidden else own
    return Scorers(local=local, pooled=pooled, knowledge=fit_corrections(corrections, _KNOWLEDGE))


def _choices(case: Case, owners: list[list[int]], rows: Candidates, features: Features) -> Choices:
    """`owners` are the names of each owner of `rows`."""
    # A name counts for less the more often its text repeats it.
    _, form, repeats = np.unique(case.found.phrases, return_inverse=True, return_counts=True)
    weight = repeats[form] ** -0.5
    for at, (name, page) in enumerate(zip(case.found.names, case.pages, strict=True)):
        weight[at] *= _UNLINKED_CONCEPT if name.is_concept and page == NO_PAGE else page is not None
    total = np.array([weight[own].sum() for own in owners], np.float32)
    right = [
        sum(weight[name] for name in owners[number] if case.pages[name] == page)
        for number, page in zip(rows.owner, rows.entity, strict=True)
    ]
    used = total[rows.owner] > 0
    return Choices(
        owner=rows.owner[used],
        features=replace(features, values=features.values[used]),
        right=np.array(right, np.float32)[used],
        total=total,
        chosen_by_editor=((features["is_concept"] == 0) & (not case.text.by_head))[used],
    )

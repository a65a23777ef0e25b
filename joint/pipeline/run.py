"""The pipeline: every step from a text to its entities, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from coref.analysis import Analysis, Groups
from coref.structure import Structure, find_structure
from el.auto.names import Name
from joint.document import Document
from joint.pipeline.assembly import assemble
from joint.pipeline.confidence import with_carried_doubt
from joint.pipeline.encoding import analyze
from joint.pipeline.linking import ClusterLinker, PoolingLinker, one_person_a_page
from joint.pipeline.mentions import Mentions, find_mentions
from joint.pipeline.models import Models
from joint.pipeline.name_finding import find_names, given_names
from joint.pipeline.presentation import Draft, Reading, present
from joint.pipeline.reclustering.step import (
    join_equal_names,
    join_same_pages,
    recluster,
    with_places,
)
from joint.pipeline.settings import Settings
from joint.pipeline.single_linker import (
    PageLink,
    VotingLinker,
    find_links,
    linked_entities,
    names_of_links,
)
from joint.pipeline.speakers import with_speakers
from joint.pipeline.text import Text, as_prose, hidden_spans, lay_out, split
from joint.pipeline.turns import Cast, find_cast
from textcore.text.layout import Layout


@dataclass(frozen=True)
class Result:
    document: Document
    reading: Reading | None


@dataclass(frozen=True)
class Ranked:
    """A text that the span ranker has read."""

    analysis: Analysis
    text: Text
    layout: Layout
    links: Sequence[PageLink] = ()

    def mentions(self, names: list[Name]) -> Mentions:
        hidden, are_given = hidden_spans(self.text, self.layout), self.text.mentions is not None
        return find_mentions(self.analysis, names, hidden=hidden, are_given=are_given)


def run_pipeline(given: Sequence[Text], models: Models, settings: Settings) -> list[Result]:
    """One result a text. The settings only choose among the steps.

    Each step takes all the texts before the next begins, so its code and tables stay in the cache.
    """
    layouts = [lay_out(text) for text in given]
    texts = list(map(as_prose, given, layouts))
    words = [split(text) if settings.find_mentions else None for text in texts]
    analyses = analyze(texts, words, models)
    links = find_links(texts, models, settings)  # Only `tagme` and `elq` link this early.
    ranked = {
        at: Ranked(analysis, texts[at], layouts[at], links[at])
        for at, analysis in enumerate(analyses)
        if analysis
    }
    found = mentions_and_linkers([*ranked.values()], models, settings) if ranked else []
    readings = {
        at: read(mentions, linker, texts[at], layouts[at], models, settings)
        for at, (mentions, linker) in zip(ranked, found, strict=True)
    }

    results = []
    for at, (text, layout) in enumerate(zip(texts, layouts, strict=True)):
        if reading := readings.get(at):
            names_only = not settings.coref or text.spans is not None
            draft = present(reading, settings, names_only=names_only)
        else:
            hidden = hidden_spans(text, layout)
            draft = Draft(linked_entities(text.text, links[at], hidden, settings))
        results.append(Result(assemble(given[at], layout, analyses[at], draft), reading))
    return results


def read(
    mentions: Mentions,
    linker: ClusterLinker,
    text: Text,
    layout: Layout,
    models: Models,
    settings: Settings,
) -> Reading:
    """Who is who, and which page is theirs. Only `cluster` and `recluster` decide the first."""
    cast, structure = Cast(), find_structure(mentions.analysis)
    if settings.coref and text.spans is None:
        cast, structure = find_cast(mentions, structure, layout)
    groups = cluster(mentions, structure, models, settings)
    structure = with_speakers(mentions.analysis, groups, structure, models.scorers.speakers)
    # Coreference helps linking: a cluster pools the evidence of its mentions.
    clusters = linker.link(groups)
    if settings.coref:
        # Linking helps coreference: Toyota's page says that it is "the carmaker".
        structure = with_places(structure, mentions, linker.beliefs)
        scorer, is_own_method = models.scorers.entities, models.method != "entity"
        grouping = recluster(
            mentions, clusters, structure, linker.beliefs, scorer, names_only=is_own_method
        )
        grouping = join_same_pages(grouping, linker.link(grouping.groups), mentions, structure)
    else:
        grouping = join_equal_names(mentions, clusters)
    clusters, grouping = linker.link(grouping.groups), with_carried_doubt(mentions, grouping)
    return Reading(mentions, one_person_a_page(clusters), grouping, structure.quotations, cast)


def mentions_and_linkers(
    texts: Sequence[Ranked], models: Models, settings: Settings
) -> list[tuple[Mentions, ClusterLinker]]:
    if settings.linker != "auto":
        return [
            (own, VotingLinker.of(own, each.links, models, settings))
            for each in texts
            for own in [each.mentions(names_of_links(each.analysis, each.links))]
        ]
    found = find_names([each.analysis for each in texts], models.kb, settings)
    mentions = [
        each.mentions(names if spans is None else given_names(each.analysis, spans))
        for each, names in zip(texts, found, strict=True)
        for spans in [each.text.spans]
    ]
    candidates = models.finder.find([(each.analysis.words, each.names) for each in mentions])
    local, pooled = models.scorers.local, models.scorers.pooled
    return [
        (own, PoolingLinker(own, beliefs.scored(local), pooled, settings))
        for own, beliefs in zip(mentions, candidates, strict=True)
    ]


def cluster(mentions: Mentions, structure: Structure, models: Models, settings: Settings) -> Groups:
    """The first guess, from the ranker's scores alone. With coreference off, each stands alone."""
    groups = (
        models.resolver.cluster(mentions.analysis, structure=structure).groups
        if settings.coref
        else []
    )
    placed = {index for group in groups for index in group}
    return sorted([*map(sorted, groups), *([i] for i in range(len(mentions)) if i not in placed)])

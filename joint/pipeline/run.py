"""The pipeline: every step from a text to its entities, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coref.analysis import Analysis
from joint.document import Document
from joint.pipeline.assembly import assemble
from joint.pipeline.categories import add_categories
from joint.pipeline.clusters import Cluster, cluster
from joint.pipeline.confidence import rate_mentions
from joint.pipeline.encoding import analyze
from joint.pipeline.knowledge import add_knowledge, mark_joined
from joint.pipeline.linking import link
from joint.pipeline.members import add_members
from joint.pipeline.mentions import Mentions
from joint.pipeline.merging import merge
from joint.pipeline.models import Models
from joint.pipeline.name_finding import find_names
from joint.pipeline.naming import name_clusters
from joint.pipeline.offsets import restore_offsets, without_literals
from joint.pipeline.quotations import add_quotations
from joint.pipeline.selection import select_mentions, without_repeats
from joint.pipeline.settings import Settings
from joint.pipeline.single_linker import find_links, link_by_vote, lone_clusters, names_of_links
from joint.pipeline.speakers import add_speakers
from joint.pipeline.text import Text, as_prose, lay_out, split
from joint.pipeline.titles import without_held_titles
from textcore.text.spans import WordSpan


@dataclass(frozen=True)
class Result:
    document: Document
    analysis: Analysis | None
    clusters: list[Cluster]

    @property
    def word_spans(self) -> list[list[WordSpan]]:
        """The clusters' coreference mentions, for scoring against a corpus."""
        analysis = self.analysis
        return [each.word_spans(analysis) for each in self.clusters if analysis and each.mentions]


def run_pipeline(given: Sequence[Text], models: Models, settings: Settings) -> Iterator[Result]:
    """One result a text. The settings only choose among the steps."""
    layouts = [lay_out(text) for text in given]
    texts = list(map(as_prose, given, layouts))
    words = [split(text) if settings.find_mentions else None for text in texts]
    analyses = analyze(texts, words, models)
    all_links = find_links(texts, models, settings)  # Only `tagme` and `elq` link this early.

    read = zip(given, layouts, texts, analyses, all_links, strict=True)
    for original, layout, text, analysis, links in read:
        if not analysis:
            mentions, clusters = None, lone_clusters(text.text, links, settings)
        elif settings.linker == "auto":
            mentions, clusters = cluster_and_link(analysis, text, models, settings)
            analysis = mentions.analysis
        else:
            mentions, link_of = names_of_links(analysis, links)
            groups = cluster(analysis, models, settings)
            clusters = link_by_vote(groups, mentions, link_of, settings)

        clusters = select_mentions(clusters, mentions, text, settings)
        clusters = merge(text.text, clusters, mentions)
        shows_coreference = settings.coref and text.spans is None
        if mentions and shows_coreference:
            clusters = add_members(without_repeats(clusters), mentions)
            clusters = add_speakers(clusters, mentions.analysis, text, layout)
        clusters, quotes = add_quotations(clusters, mentions, text, settings)
        clusters = without_literals(clusters, text, layout)
        clusters = name_clusters(clusters, text.text, analysis)
        clusters = add_categories(clusters, text.text)
        if analysis and shows_coreference:
            clusters = rate_mentions(clusters, analysis)
        clusters = restore_offsets(clusters, original, layout)
        yield Result(assemble(original, layout, analysis, clusters, quotes), analysis, clusters)


def cluster_and_link(
    analysis: Analysis, text: Text, models: Models, settings: Settings
) -> tuple[Mentions, list[Cluster]]:
    """The default linker's steps, in which coreference and linking inform each other."""
    scorers = models.scorers
    groups = cluster(analysis, models, settings)
    mentions = find_names(analysis, models.kb, settings, text.spans)
    if text.spans is None:
        mentions = without_held_titles(mentions, groups)
    candidates = models.finder.find(analysis.words, mentions.names).scored(scorers.local)
    # Coreference helps linking: a cluster pools the evidence of its mentions.
    clusters = link(groups, mentions, candidates, scorers.pooled, settings)
    if not groups:
        return mentions, clusters
    # Linking helps coreference: Toyota's page says that it is "the carmaker".
    informed = add_knowledge(clusters, mentions, candidates, scorers.knowledge)
    if (regrouped := cluster(informed, models, settings)) != groups:
        clusters = link(regrouped, mentions, candidates, scorers.pooled, settings)
    return replace(mentions, analysis=informed), mark_joined(clusters, groups)

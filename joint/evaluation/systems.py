"""The systems of the ablation: the pipeline's steps, with some left out or replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from coref.analysis import Groups
from el.auto.name_candidates import NameCandidates
from el.auto.ranking import Ranking, top
from el.evaluation.gold import Label
from joint.pipeline.clusters import Cluster, cluster, form_clusters
from joint.pipeline.encoding import analyze
from joint.pipeline.knowledge import add_knowledge
from joint.pipeline.linking import link, with_page
from joint.pipeline.mentions import Mentions
from joint.pipeline.merging import merge
from joint.pipeline.models import Models
from joint.pipeline.name_finding import find_names
from joint.pipeline.selection import select_mentions
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text, split
from joint.pipeline.titles import without_held_titles
from textcore.text.spans import WordSpan

COREFERENCE, LINKING, PIPELINE = "coreference alone", "linking alone", "plain pipeline"
SURNAME_RULE, BOTH = "pipeline and surname rule", "both directions"
HELPED_LINKING, HELPED_COREFERENCE = "coreference helps linking", "linking helps coreference"
WITH_CONCEPTS = f"{BOTH}, --concepts"


@dataclass(frozen=True)
class Output:
    labels: list[Label]
    """A pronoun's or a nominal's has `coref` set."""
    clusters: list[list[WordSpan]]
    pages: list[int | None]
    """One for each cluster."""


def run_systems(text: Text, models: Models, settings: Settings) -> dict[str, Output]:
    """Every system's output, from one pass of the encoder."""
    [analysis] = analyze([text], [split(text)], models)
    assert analysis
    groups = cluster(analysis, models, settings)
    steps, with_concepts = (
        _Steps(groups, find_names(analysis, models.kb, each), models, each)
        for each in (settings, replace(settings, concepts=True))
    )
    joint, alone = steps.joint(), steps.link([])
    own = [each.ranking for each in alone]  # With no groups, each name is a cluster.
    return {
        COREFERENCE: steps.output(steps.inherit(groups, [{} for _ in own])),
        LINKING: steps.output(alone),
        PIPELINE: steps.plain(groups, own),
        SURNAME_RULE: steps.plain(groups, _surnames_follow(steps.found, own)),
        HELPED_LINKING: joint.output(joint.link(groups)),
        HELPED_COREFERENCE: steps.plain(steps.regroup(steps.inherit(groups, own)), own, True),
        BOTH: joint.both(),
        WITH_CONCEPTS: with_concepts.joint().both(),
    }


@dataclass(frozen=True)
class _Steps:
    groups: Groups
    mentions: Mentions
    models: Models
    settings: Settings

    @cached_property
    def found(self) -> NameCandidates:
        found = self.models.finder.find(self.mentions.analysis.words, self.mentions.names)
        return found.scored(self.models.scorers.local)

    def joint(self) -> "_Steps":
        """With the clusters saying which titles are no names. Most texts have none such."""
        mentions = without_held_titles(self.mentions, self.groups)
        return self if mentions is self.mentions else replace(self, mentions=mentions)

    def link(self, groups: Groups) -> list[Cluster]:
        return link(groups, self.mentions, self.found, self.models.scorers.pooled, self.settings)

    def inherit(self, groups: Groups, own: Sequence[Ranking]) -> list[Cluster]:
        """In place of `link`: each cluster takes the link of its surest name."""
        clusters = []
        for each in form_clusters(groups, self.mentions):
            surest = max((own[name] for name in each.names), key=lambda r: top(r)[1], default={})
            clusters.append(with_page(each, surest, self.found, self.settings))
        return clusters

    def regroup(self, clusters: list[Cluster]) -> Groups:
        informed = add_knowledge(clusters, self.mentions, self.found, self.models.scorers.knowledge)
        return cluster(informed, self.models, self.settings)

    def both(self) -> Output:
        return self.output(self.link(self.regroup(self.link(self.groups))), merged=True)

    def plain(self, groups: Groups, own: Sequence[Ranking], merged: bool = False) -> Output:
        """Names keep their own links; the other mentions take their cluster's surest."""
        inherited = self.output(self.inherit(groups, own), merged)
        names = self.output(self.inherit([], own)).labels
        others = [label for label in inherited.labels if label.coref and label not in names]
        return replace(inherited, labels=names + others)

    def output(self, clusters: list[Cluster], merged: bool = False) -> Output:
        """Merging the clusters of one page uses knowledge, so it belongs to that direction."""
        text = Text(None, self.mentions.analysis.words.text)
        clusters = select_mentions(clusters, self.mentions, text, self.settings)
        clusters = merge(text.text, clusters, self.mentions) if merged else clusters
        labels = [
            Label(*(m.core or (m.start, m.end)), c.page.qid, c.page.title, coref=m.kind != "name")
            for c in clusters
            if c.page
            for m in c.shown
        ]
        clustered = [each for each in clusters if len(each.mentions) > 1]
        pages = [each.page.id if each.page else None for each in clustered]
        return Output(
            labels, [each.word_spans(self.mentions.analysis) for each in clustered], pages
        )


def _surnames_follow(found: NameCandidates, own: Sequence[Ranking]) -> list[Ranking]:
    """A name that is the last word of a person's full name takes that name's link."""
    rankings = list(own)
    for index, longer in enumerate(found.fuller):
        for other in longer[::-1]:
            surname = found.words.forms[found.names[other].span[1] - 1]
            if found.names[other].is_person and found.phrases[index] == surname:
                rankings[index] = own[other]
    return rankings

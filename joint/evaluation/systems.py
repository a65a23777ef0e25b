"""The systems of the ablation: the pipeline's own steps, with some left out or replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coref.analysis import Groups
from el.auto.ranking import top
from el.evaluation.gold import Label
from joint.evaluation.linking_gold import labels_of
from joint.pipeline.assembly import assemble
from joint.pipeline.clusters import Cluster, form_clusters
from joint.pipeline.encoding import analyze
from joint.pipeline.linking import one_person_a_page
from joint.pipeline.models import Models
from joint.pipeline.presentation import Reading, present
from joint.pipeline.run import Ranked, mentions_and_linkers, read
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text, lay_out, split
from textcore.text.spans import WordSpan

COREFERENCE, LINKING, PIPELINE = "coreference alone", "linking alone", "plain pipeline"
HELPED_LINKING, HELPED_COREFERENCE = "coreference helps linking", "linking helps coreference"
BOTH, WITH_CONCEPTS = "both directions", "both directions, --concepts"


@dataclass(frozen=True)
class Output:
    labels: list[Label]
    """A pronoun's or a nominal's has `coref` set."""
    clusters: list[list[WordSpan]]
    pages: list[int | None]
    """One for each cluster."""


def run_systems(text: Text, models: Models, settings: Settings) -> dict[str, Output]:
    """Every system's output, from one pass of the encoder."""
    text = replace(text, words=split(text))
    [analysis], layout = analyze([text], [text.words], models), lay_out(text)
    assert analysis
    (mentions, linker), concepts = (
        mentions_and_linkers([Ranked(analysis, text, layout)], models, each)[0]
        for each in (settings, replace(settings, concepts=True))
    )

    class NoLinker:
        beliefs = None

        def link(self, groups: Groups) -> list[Cluster]:
            return form_clusters(groups, mentions)

    def output(reading: Reading, names_only: bool = False) -> Output:
        draft = present(reading, settings, names_only=names_only)
        spans = reading.word_spans()
        pages = [page.id if (page := reading.clusters[n].page) else None for n in spans]
        labels = labels_of(assemble(text, layout, analysis, draft))
        return Output([each for each in labels if each.title], [*spans.values()], pages)

    def plain(reading: Reading) -> Output:
        """Names keep their own links; the other mentions take their cluster's surest."""
        inherited = output(replace(reading, clusters=_inherit(reading.clusters, alone.clusters)))
        others = [label for label in inherited.labels if label.coref]
        return replace(inherited, labels=names.labels + others)

    alone = read(mentions, linker, text, layout, models, replace(settings, coref=False))
    unlinked = read(mentions, NoLinker(), text, layout, models, settings)
    both = read(mentions, linker, text, layout, models, settings)
    pooled = one_person_a_page(linker.link(unlinked.grouping.groups))
    names = output(alone, names_only=True)
    return {
        COREFERENCE: output(unlinked),
        LINKING: names,
        PIPELINE: plain(unlinked),
        HELPED_LINKING: output(replace(unlinked, clusters=pooled)),
        HELPED_COREFERENCE: plain(both),
        BOTH: output(both),
        WITH_CONCEPTS: output(read(*concepts, text, layout, models, settings)),
    }


def _inherit(clusters: Sequence[Cluster], alone: Sequence[Cluster]) -> list[Cluster]:
    """Each cluster with the link of its surest name."""
    own = {name: each for each in alone for name in each.names}
    inherited = []
    for each in clusters:
        linked = (own[name] for name in each.names if name in own)
        surest = max(linked, key=lambda other: top(other.ranking)[1], default=each)
        inherited.append(replace(each, page=surest.page, score=surest.score))
    return inherited

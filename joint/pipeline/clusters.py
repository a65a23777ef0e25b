"""The cluster: the mentions and names of one thing, from coreference until it is an `Entity`."""

from dataclasses import dataclass, field

from coref.analysis import Analysis, Groups
from el.auto.ranking import Ranking
from indexes import catalog
from joint.document import Candidate, Mention
from joint.pipeline.mentions import Mentions
from joint.pipeline.models import Models
from joint.pipeline.settings import Settings
from textcore.categories import Category
from textcore.text.spans import CharSpan, WordSpan


@dataclass
class Cluster:
    """Each step fills in more of it."""

    mentions: list[int] = field(default_factory=list)
    """Indices into `Analysis.mentions`."""
    names: list[int] = field(default_factory=list)
    """Indices into `Mentions.names`."""

    # From linking.
    ranking: Ranking = field(default_factory=dict)
    page: catalog.Entity | None = None
    score: float | None = None
    candidates: list[Candidate] | None = None
    joined_by_knowledge: frozenset[int] = frozenset()
    """Those of `mentions` that coreference alone left out."""

    # From selection.
    shown: list[Mention] = field(default_factory=list)
    """The mentions for the output. Assembly gives them their entity and link."""
    guessed_type: str | None = None
    member_of: list[int] = field(default_factory=list)
    """The plural mentions, such as "they", that stand for this and something else."""

    # From speakers, quotations, naming and categories.
    speaker: str | None = None
    labels: list[CharSpan] = field(default_factory=list)
    """Where a transcript names this speaker before a turn, in the text as given."""
    quotes: list[CharSpan] = field(default_factory=list)
    name: str = ""
    category: Category = "other"
    antecedents: dict[CharSpan, tuple[CharSpan, float]] = field(default_factory=dict)
    """As `Prose.antecedents`."""

    def shown_names(self, text: str) -> list[str]:
        cores = (text[slice(*m.core_span)] for m in self.shown if m.kind == "name")
        return [" ".join(core.split()) for core in cores]

    def word_spans(self, analysis: Analysis) -> list[WordSpan]:
        return sorted(analysis.mentions[index].span for index in self.mentions)


def cluster(analysis: Analysis, models: Models, settings: Settings) -> Groups:
    """The mentions that corefer by the antecedent scores; none with coreference off."""
    return models.resolver.cluster(analysis).groups if settings.coref else []


def form_clusters(groups: Groups, mentions: Mentions) -> list[Cluster]:
    """A cluster for each group of two or more, and one for each name that is left over.

    A concept yields to a name in its cluster, since "the bank" is that bank.
    """
    names, name_of = mentions.names, mentions.name_of
    clusters: list[Cluster] = []
    claimed: set[int] = set()
    for group in sorted((each for each in groups if len(each) > 1), key=len, reverse=True):
        # Two spans around one name may land in two groups; the larger group keeps it.
        group = [mention for mention in group if name_of[mention] not in claimed]
        own = sorted({name for mention in group if (name := name_of[mention]) is not None})
        claimed.update(own)
        clusters.append(Cluster(group, [n for n in own if not names[n].is_concept] or own))
    return clusters + [Cluster([], [name]) for name in range(len(names)) if name not in claimed]

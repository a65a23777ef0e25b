"""Turns groups of coreference mentions and names into chains of character spans."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from coref.analysis import LIKELY, Analysis
from coref.clustering import Groups
from coref.document import Cluster
from coref.mentions import FoundMention, Kind
from indexes import catalog
from joint.assembly import Chain, Draft
from joint.linking.groups import Group
from joint.linking.names import Name

DEFAULT_THRESHOLD = 0.3


@dataclass(frozen=True, kw_only=True)
class ChainSettings:
    threshold: float = DEFAULT_THRESHOLD
    concepts: bool = False
    singletons: bool = False
    explain: bool = False


@dataclass(frozen=True)
class ChainMaker:
    analysis: Analysis
    names: Sequence[Name]
    held: Sequence[int | None]
    hosts: dict[int, FoundMention]

    def chain(
        self,
        group: Group,
        page: catalog.Entity | None = None,
        score: float | None = None,
        joined: frozenset[int] = frozenset(),
    ) -> Chain:
        """With no mentions in it, if the group is only a span that turned out to be nothing."""
        indices = group.mentions if len(group.mentions) > 1 else []
        # OntoNotes lets a verb stand for an event, but events are not entities here.
        things = [index for index in indices if not self._is_verb(index)]
        things = things if len(things) > 1 else []
        drafts = [self._draft(index, index in joined) for index in things]
        shown = {self.held[index] for index in things}
        for name in (self.names[each] for each in group.names if each not in shown):
            adjective = self.analysis.tags[name.span[1] - 1] == "JJ"
            if page or (name.probability >= LIKELY and not adjective):
                drafts.append(Draft(name.characters, "nominal" if name.is_topic else "name"))
        guesses = Counter(self.analysis.mentions[index].entity_type for index in indices)
        guesses.update(self.hosts[name].entity_type for name in group.names if name in self.hosts)
        guess = max(guesses, key=guesses.__getitem__, default=None)
        return Chain(drafts, page, score, guess, indices=list(indices))

    def singletons(self, groups: Sequence[Group]) -> list[Chain]:
        """The likely mentions that are in no cluster and stand for no name."""
        mentions = self.analysis.mentions
        heads = {mentions[i].head for g in groups if len(g.mentions) > 1 for i in g.mentions}
        chains = []
        for index in sorted(range(len(mentions)), key=lambda index: -mentions[index].probability):
            mention, name = mentions[index], self.held[index]
            unnamed = name is None or self.names[name].is_topic
            if mention.probability >= LIKELY and unnamed and mention.head not in heads:
                heads.add(mention.head)
                drafts = [self._draft(index, joined=False)]
                chains.append(Chain(drafts, guessed_type=mention.entity_type, indices=[index]))
        return chains

    def _is_verb(self, index: int) -> bool:
        head = self.analysis.mentions[index].head
        return self.held[index] is None and self.analysis.tags[head].startswith("VB")

    def _draft(self, index: int, joined: bool) -> Draft:
        words, mention, held = self.analysis.words, self.analysis.mentions[index], self.held[index]
        span = words.characters(mention.span)
        if held is not None and not self.names[held].is_topic:
            start, end = self.names[held].characters
            return Draft(span, "name", (max(start, span[0]), end), joined)
        # Without a name to show, a capitalised title such as "the President" is a description.
        kind: Kind = "pronoun" if mention.kind == "pronoun" else "nominal"
        return Draft(span, kind, words.offsets[mention.head], joined)


def joined_by_knowledge(groups: Sequence[Group], uninformed: Groups) -> frozenset[int]:
    """The mentions that were not in the cluster that most of their group came from."""
    source = {index: number for number, cluster in enumerate(uninformed) for index in cluster}
    joined: set[int] = set()
    for group in groups:
        for usual, _ in Counter(map(source.get, group.mentions)).most_common(1):
            joined.update(index for index in group.mentions if source.get(index) != usual)
    return frozenset(joined)


def word_clusters(analysis: Analysis, chains: Sequence[Chain]) -> list[Cluster]:
    """The chains' coreference mentions as word spans, for scoring against a corpus."""
    return [sorted(analysis.mentions[i].span for i in c.indices) for c in chains if c.indices]

"""A training text after the pipeline's steps that need no scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from coref.analysis import Groups
from coref.evaluation.cores import match_by_cores
from coref.structure import Structure, find_structure
from el.auto.name_candidates import NameCandidates
from joint.pipeline.encoding import analyze
from joint.pipeline.mentions import Mentions, find_mentions
from joint.pipeline.models import Models
from joint.pipeline.name_finding import find_names
from joint.pipeline.run import cluster
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text
from joint.training.kb_view import RandomViews
from joint.training.texts import LinkedText
from textcore.batches import in_batches
from textcore.text.spans import SpanSet

_BATCH_WORDS = 8000


@dataclass(frozen=True)
class Case:
    text: LinkedText
    mentions: Mentions
    structure: Structure
    groups: Groups
    found: NameCandidates
    pages: list[int | None]
    """Each name's right one, NO_PAGE, or None if the text does not say."""

    @cached_property
    def entities(self) -> dict[int, int]:
        """The labelled entity of each mention that the text's story has too."""
        assert self.text.story
        labels, words = self.text.story.mentions, self.text.words
        found = [
            (words.characters(mention.span), self.mentions.core(index))
            for index, mention in enumerate(self.mentions.analysis.mentions)
        ]
        matched = match_by_cores(found, [(each.span, each.core) for each in labels])
        return {index: labels[label].entity for index, label in matched.items()}


def read_cases(texts: Sequence[LinkedText], models: Models, views: RandomViews) -> Iterator[Case]:
    for batch in in_batches(texts, lambda text: len(text.words), _BATCH_WORDS):
        given = [
            Text(None, t.words.text, speakers=t.document.speakers if t.document else None)
            for t in batch
        ]
        analyses = analyze(given, [text.words for text in batch], models)
        for text, analysis in zip(batch, analyses, strict=True):
            assert analysis
            settings = Settings(concepts=text.concepts)
            [names] = find_names([analysis], models.kb, settings)
            mentions = find_mentions(analysis, names, hidden=SpanSet([]))
            structure, pages = find_structure(mentions.analysis), text.pages_of(mentions.names)
            finder = views.finder(text.own_links, [] if text.is_news else pages)
            [found] = finder.find([(text.words, mentions.names)])
            groups = cluster(mentions, structure, models, settings)
            yield Case(text, mentions, structure, groups, found, pages)

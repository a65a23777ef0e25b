"""The texts that the shipped scorers learn from. All of them allow commercial use."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from coref.corpora import read_corpus
from coref.document import GoldDocument
from el.evaluation.gold import LabelledText, read_gold
from el.training.context_examples import article_paragraphs, is_rich_in_links
from el.training.passages import Passage
from indexes.knowledge_base import KnowledgeBase
from joint.training.gum import gum_texts, open_documents
from joint.training.namesakes import Namesakes
from joint.training.passages import has_rare_sense, passage_of, runs_of_sentences, varied
from joint.training.returning_names import ReturningNames
from joint.training.texts import LinkedText

_CONTEXT_PARAGRAPHS = 130_000
_HELD_OUT_BRIEFS = 4000
_WITH_CONCEPTS = 0.4


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """How many texts of each kind a scorer learns from."""

    briefs: int
    stories: int
    paragraphs: int
    namesakes: int


_FOR_NAMES = Sizes(briefs=3300, stories=280, paragraphs=3000, namesakes=4000)
_FOR_CLUSTERS = Sizes(briefs=700, stories=60, paragraphs=150, namesakes=350)
_RETURNING_NAMES, _TNE_TEXTS = 3000, 700


@dataclass(frozen=True)
class Recipe:
    """Each stage has texts of its own, as it must learn how far to trust the stages before it."""

    data: Path
    articles: Path
    kb: KnowledgeBase

    def context_texts(self) -> list[LabelledText]:
        paragraphs = list(article_paragraphs(self.articles, held_out=False))
        random.Random(0).shuffle(paragraphs)
        return 2 * self._briefs[:-_HELD_OUT_BRIEFS] + paragraphs[:_CONTEXT_PARAGRAPHS]

    def name_passages(self) -> list[Passage]:
        return self._passages(_FOR_NAMES, step=1)

    def cluster_texts(self) -> list[LinkedText]:
        rng, kb = random.Random(0), self.kb
        texts = [
            replace(LinkedText.of(passage, kb), concepts=rng.random() < _WITH_CONCEPTS)
            for passage in self._passages(_FOR_CLUSTERS, step=-1)
        ]
        news = [*self._briefs[-_HELD_OUT_BRIEFS:], *self._stories]
        returning = ReturningNames(kb, [passage_of(text, kb) for text in news], rng)
        made = chain(
            (each for text in self._stories for each in returning.texts(text, is_article=False)),
            (each for text in self._paragraphs for each in returning.texts(text, is_article=True)),
        )
        return [*self._gum(), *self._tne(), *texts, *islice(made, _RETURNING_NAMES)]

    def _passages(self, sizes: Sizes, step: int) -> list[Passage]:
        """From the start of each source with a `step` of 1, and from its end with -1."""
        kb, rng = self.kb, random.Random(step)
        briefs = self._briefs[-_HELD_OUT_BRIEFS:][::step][: sizes.briefs]
        news = [passage_of(text, kb) for text in briefs]
        stories = [passage_of(text, kb) for text in self._stories[::step][: sizes.stories]]
        rich = filter(is_rich_in_links, self._paragraphs[::step])
        paragraphs = (passage_of(text, kb, counted=True) for text in rich)
        passages = news + [next(runs_of_sentences(story, 160)) for story in stories]
        # Most paragraphs need no context, so half are chosen for a link that does.
        parts = (next(runs_of_sentences(paragraph, 40)) for paragraph in paragraphs)
        passages += islice(parts, sizes.paragraphs // 2)
        passages += islice((p for p in parts if has_rare_sense(p, kb)), sizes.paragraphs // 2)
        hosts = _sentences(chain(news, stories, paragraphs))
        namesakes = islice(Namesakes(kb, rng).passages(hosts), sizes.namesakes)
        return [varied(passage, kb, rng) for passage in passages] + list(namesakes)

    @cached_property
    def _briefs(self) -> list[LabelledText]:
        return read_gold(self.data / "linking/briefs.train.jsonl.gz")

    @cached_property
    def _stories(self) -> list[LabelledText]:
        return read_gold(self.data / "linking/wikinews.train.jsonl.gz")

    @cached_property
    def _paragraphs(self) -> list[LabelledText]:
        paragraphs = list(article_paragraphs(self.articles, held_out=True))
        random.Random(0).shuffle(paragraphs)
        return paragraphs

    def _gum(self) -> list[LinkedText]:
        """Only here is every name labelled. A tenth is put in lower case."""
        allowed = open_documents(self.data / "coref")
        texts = gum_texts(self.data / "coref", "train", self.kb)
        texts = [t for t in texts if t.document and t.document.id in allowed]
        for at in range(0, len(texts), 10):
            words = texts[at].words
            if len(lower := words.text.lower()) == len(words.text):
                texts[at] = replace(texts[at], words=replace(words, text=lower))
        return texts

    def _tne(self) -> list[LinkedText]:
        """The coreference model does not train on the documents at odd positions."""
        documents = read_corpus(self.data / "coref/tne.train.jsonl.gz")
        return list(map(_definite_descriptions, documents[1::2][-_TNE_TEXTS:]))


def _definite_descriptions(document: GoldDocument) -> LinkedText:
    """TNE marks noun phrases without their modifiers, so its last words stand for their heads."""
    forms, spans = document.words.forms, list(enumerate(document.clusters))
    heads = {end - 1: number for number, cluster in spans for _, end in cluster}
    for number, cluster in spans:
        for start, end in cluster:
            if all(form[0].isupper() for form in forms[start:end]):
                heads |= dict.fromkeys(range(start, end), number)
    anaphors = frozenset(
        end - 1
        for _, cluster in spans
        for start, end in cluster
        if forms[start].lower() == "the" and forms[end - 1].islower()
    )
    return LinkedText(words=document.words, cluster_of_head=heads, anaphors=anaphors)


def _sentences(passages: Iterable[Passage]) -> Iterator[Passage]:
    parts = (part for passage in passages for part in runs_of_sentences(passage, 1))
    return (part for part in parts if part.targets and len(part.text) < 260)

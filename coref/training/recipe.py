"""The mixture of public corpora that the shipped model is trained on."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from coref.corpora import read_corpus
from coref.corpora.gap import read_gap
from coref.training.article_links import link_examples
from coref.training.examples import Example, gap_example
from coref.training.name_labels import label_names
from coref.training.variants import (
    anonymise,
    gendered_pronouns,
    given_names,
    let_gender_decide,
    lower_case,
    person_nouns,
    shout_opening,
    swap_genders,
)

Stage = Literal["first", "adapters", "last"]
NAME_LABELLED = slice(0, 3200, 4)
"""The TNE training texts that get model-labelled names."""
_NAMELESS_COPIES = 4
_LINK_EXAMPLES = 1000


@dataclass(frozen=True)
class Source:
    examples: list[Example]
    share: float = 1.0
    """The part of the examples that each epoch draws."""

    def draw(self, rng: random.Random) -> list[Example]:
        return rng.sample(self.examples, round(self.share * len(self.examples)))


def gum_examples(data: Path, split: str) -> list[Example]:
    """GUM and OntoGUM label the same words, so one pass trains both schemes."""
    onto = {d.id: d.clusters for d in read_corpus(data / f"ontogum.{split}.conllu.xz")}
    return [
        Example(document, {"ontonotes": onto[document.id], "gum": document.clusters})
        for document in read_corpus(data / f"gum.{split}.conllu.xz")
    ]


def plain_examples(path: Path, scheme: str) -> list[Example]:
    return [Example(document, {scheme: document.clusters}) for document in read_corpus(path)]


def name_labelled_news(news: list[Example], work: Path, device: str) -> list[Example]:
    labelled = news[NAME_LABELLED]
    texts = [example.document.words for example in labelled]
    for example, names in zip(
        labelled, label_names(texts, work / "tne-names.json", device), strict=True
    ):
        example.names = names
    return labelled


def shipped_sources(data: Path, work: Path, device: str, *, stage: Stage) -> list[Source]:
    """The later stages add copies that teach when gender is evidence, and when it is not."""
    rng = random.Random(0)
    gum = gum_examples(data, "train")
    fiction = plain_examples(data / "litbank.train.conll.xz", "litbank")
    news = plain_examples(data / "tne.train.jsonl.gz", "tne")
    labelled = name_labelled_news(news, work, device)
    # This Wikinews story is also a GUM document, and is kept out so that GUM's splits hold.
    unlabelled = [e for e in news if e.names is None and e.document.id != "r1821"]
    pairs = [e for e in read_gap(data / "gap" / "gap-development.tsv") if e.a_coref != e.b_coref]
    gap = list(map(gap_example, pairs))
    names = given_names(gum + news + gap)

    def swapped(examples: list[Example], count: int) -> list[Example]:
        most = sorted(examples, key=lambda example: -gendered_pronouns(example.document))[:count]
        return [swap_genders(example, names, rng) for example in most]

    recased = [lower_case(example) for example in labelled[:160]]
    recased += [shout_opening(example, rng) for example in labelled[160:280]]
    sources = [
        Source(gum, 0.8),
        Source(swapped(gum, 30), 0.5),
        Source(fiction, 0.4),
        Source(labelled, 0.4),
        Source(unlabelled, 0.15),
        Source(swapped(unlabelled, 200), 0.3),
        Source(recased, 0.25),
        Source(gap, 0.2 if stage == "adapters" else 0.45),
    ]
    if stage != "first":
        nouns = person_nouns(gum + fiction + news)
        nameless = [gap_example(anonymise(pair, nouns, rng)) for pair in pairs * _NAMELESS_COPIES]
        twins = [replace(example, twin=swap_genders(example, {}, rng)) for example in nameless]
        sources.append(Source(twins, (0.5 if stage == "adapters" else 0.1) / _NAMELESS_COPIES))
        if stage == "last":
            decided = [let_gender_decide(pair, names, nouns, rng) for pair in pairs]
            sources.append(Source(list(map(gap_example, decided)), 0.6))
    return sources


def link_source(articles: Path) -> Source:
    return Source(link_examples(articles, _LINK_EXAMPLES), 0.25)

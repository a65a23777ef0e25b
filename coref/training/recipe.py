"""The mixture of public corpora that the shipped model is trained on."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from coref.corpora import read_corpus
from coref.corpora.gap import GapExample, read_gap
from coref.training.article_links import link_examples
from coref.training.examples import Example, gap_example, two_way_example
from coref.training.name_labels import label_names
from coref.training.pronoun_pairs import pronoun_pairs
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

Stage = Literal["first", "encoder", "last"]
NAME_LABELLED = slice(0, 3200, 4)
"""The TNE training texts that get model-labelled names."""
_COPIES = 4
_LINK_EXAMPLES = 1000
_GAP_DEV = 500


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


def gap_split(data: Path, split: Literal["train", "dev"]) -> list[GapExample]:
    """GAP's validation file is for reporting, so a part of its development file serves as dev."""
    examples = read_gap(data / "gap" / "gap-development.tsv")
    return examples[:-_GAP_DEV] if split == "train" else examples[-_GAP_DEV:]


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
    """A fresh ranker gets no GAP: it would learn it by heart, leaving none for the adapters."""
    rng = random.Random(0)
    gum = gum_examples(data, "train")
    fiction = plain_examples(data / "litbank.train.conll.xz", "litbank")
    news = plain_examples(data / "tne.train.jsonl.gz", "tne")
    labelled = name_labelled_news(news, work, device)
    # This Wikinews story is also a GUM document, and is kept out so that GUM's splits hold.
    unlabelled = [e for e in news if e.names is None and e.document.id != "r1821"]
    gap = gap_split(data, "train")
    pairs = [example for example in gap if example.a_coref != example.b_coref]
    names = given_names([*gum, *news, *map(two_way_example, pairs)])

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
    ]
    if stage == "first":
        return sources
    nouns = person_nouns(gum + fiction + news)
    twins = _twins(pairs, nouns, rng)
    decided = [let_gender_decide(pair, names, nouns, rng) for pair in pairs * _COPIES]
    sources += [
        Source(list(map(gap_example, gap)), 0.7),
        Source(twins, 0.35 / _COPIES),
        Source(list(map(two_way_example, decided)), 0.4 / _COPIES),
    ]
    if stage == "last":
        told = [pair for example in gum + fiction for pair in pronoun_pairs(example)]
        sources.append(Source(_twins(told, nouns, rng), 2 / _COPIES))
    return sources


def _twins(pairs: list[GapExample], nouns: list[str], rng: random.Random) -> list[Example]:
    nameless = [two_way_example(anonymise(pair, nouns, rng)) for pair in pairs * _COPIES]
    return [replace(example, twin=swap_genders(example, {}, rng)) for example in nameless]


def link_source(articles: Path) -> Source:
    return Source(link_examples(articles, _LINK_EXAMPLES), 0.25)

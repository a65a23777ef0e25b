"""Trains the trait classifier on the entities whose own pages state their category or gender.

python -m kb_build.traits.training KB ARTICLES.jsonl FIRST_NAMES.tsv NEWS.jsonl

The titles in labelled news teach it too, which is how it learns where those pages mislead.
Each example hides some of what is known, so that the model learns to do with a title alone, or
with a name and the sentences around it. One entity in twenty is held out, and scored at the end.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from indexes.catalog import Entity, Gender
from indexes.knowledge_base import KnowledgeBase
from indexes.qualifiers import split_title
from indexes.traits import classifier
from indexes.traits.classifier import BUCKETS, GENDERS, hash_features, probabilities
from indexes.traits.features import (
    Context,
    context_features,
    defining_words,
    description_features,
    name_features,
)
from indexes.traits.inference import LIKELY_GENDER, Page, page_features, stated_category
from kb_build.traits.links import MAX_CONTEXTS
from textcore.batches import in_batches
from textcore.categories import CATEGORIES, Category
from textcore.files import read_jsonl, read_lines

_EPOCHS, _BATCH, _RATE, _SMOOTHING = 2, 1024, 0.2, 1.0
_HELD_OUT = 20
_UNLINKED_WEIGHT = 0.4
"""Pages that nothing links to are mostly people's, and unlike the ones that need a guess."""
_WEIGHTS: dict[Category | None, float] = {"person": 0.5, "other": 0.6, "organization": 1.5}
"""People and common nouns state what they are far more often than the rest do."""
_LEAST_BIRTHS = 200
_NEWS_REPEATS = 4
_HELD_OUT_FOLD = 0
"""The linker's scorers learn from this fold, so it must be as new to the classifier as any text."""

Link = tuple[str, Context]


class Example(NamedTuple):
    features: list[str]
    contexts: list[Context]
    category: Category | None
    gender: Gender | None
    weight: float = 1.0


class Examples:
    def __init__(self, examples: Iterator[Example]) -> None:
        matrices, labels = [], []
        for batch in in_batches(examples, lambda _: 1, 10_000):
            contexts = [[f for c in each.contexts for f in context_features(c)] for each in batch]
            counts = np.array([len(each.contexts) for each in batch])
            shares = classifier.pool_contexts(np.ones((len(batch), 1)), counts).astype(np.float32)
            names = _count_features([each.features for each in batch])
            matrices.append(names + _count_features(contexts).multiply(shares))
            labels += [(each.category, each.gender, each.weight) for each in batch]
        self.inputs = sparse.vstack(matrices, format="csr")
        categories, genders, weights = (
            np.array(each)[:, None] for each in zip(*labels, strict=True)
        )
        self.categories = categories == np.array(CATEGORIES, object)
        self.genders = genders == np.array(GENDERS, object)
        self.weights = weights


def train(kb: KnowledgeBase, articles: Path, first_names: Path, news: Path) -> NDArray[np.float32]:
    links, rng = _read_links(articles), random.Random(0)
    pages = [(entity, page) for entity in _entities(kb) if (page := _stated(entity))]
    taught = [page for entity, page in pages if entity.id % _HELD_OUT]
    views = (view for page in taught for view in _views(page, links.get(page.title, []), rng))
    labelled = _NEWS_REPEATS * list(_labelled_views(kb, read_news_labels(news), links))
    weights = _fit(Examples(chain(views, _given_names(first_names), labelled)))
    held_out = [page for entity, page in pages if not entity.id % _HELD_OUT and page.is_name]
    held_out = [page for page in held_out if page.description and page.title in links]
    for name, limit in (("title alone", 0), ("title and links", MAX_CONTEXTS)):
        shown = (_example(p, name_features(p.title), links[p.title][:limit]) for p in held_out)
        print(f"{name}: {_report(Examples(shown), weights)}", file=sys.stderr)
    return weights


def read_news_labels(path: Path) -> dict[str, Category]:
    """The commonest category of each title in labelled news."""
    votes: dict[str, Counter[Category]] = defaultdict(Counter)
    for _, text in read_jsonl(path):
        for entity in text["entities"] if text.get("fold") != _HELD_OUT_FOLD else ():
            if entity.get("title") and entity.get("category"):
                votes[entity["title"]][entity["category"]] += 1
    return {title: counts.most_common(1)[0][0] for title, counts in votes.items()}


def _entities(kb: KnowledgeBase) -> Iterator[Entity]:
    for ids in in_batches(range(kb.wiki_size), lambda _: 1, 10_000):
        yield from kb.entities(ids)


def _stated(entity: Entity) -> Page | None:
    """The page with the nouns that it states itself, if those settle its category."""
    text = entity.description.lower()
    stated = f"{text} {split_title(entity.title)[1]}"
    nouns = [noun for noun in entity.types if noun in stated or (text and noun == "person")]
    page = Page(entity.title, entity.description, nouns, entity.is_name, entity.gender)
    return page if stated_category(page) else None


def _read_links(articles: Path) -> dict[str, list[Link]]:
    links: dict[str, list[Link]] = defaultdict(list)
    for _, article in read_jsonl(articles):
        text = article["text"]
        for mention in article["mentions"]:
            if len(known := links[mention["title"]]) < MAX_CONTEXTS:
                start, end = mention["start"], mention["end"]
                known.append((text[start:end], Context.around(text, start, end)))
    return dict(links)


def _example(page: Page, features: list[str], links: list[Link], weight: float = 1.0) -> Example:
    contexts = [context for _, context in links]
    category = stated_category(page)
    weight *= _WEIGHTS.get(category, 1.0)
    return Example(features, contexts, category, page.gender, weight)


def _views(page: Page, links: list[Link], rng: random.Random) -> Iterator[Example]:
    title = name_features(page.title)
    yield _example(page, title, links, 1.0 if links else _UNLINKED_WEIGHT)
    if links and page.is_name:  # as a text would name it
        link = rng.choice(links)
        name = link[0]
        if "person" in page.types and rng.random() < 0.3:
            name = name.rpartition(" ")[2]
        yield _example(page, name_features(name), [link])
    if (
        page.is_name and page.description and rng.random() < 0.5
    ):  # as if its nouns were not known ones
        hidden = page.types if rng.random() < 0.7 else ()
        words = [word for word in defining_words(page.description) if word not in hidden]
        yield _example(page, title + description_features(words), [], _UNLINKED_WEIGHT)


def _labelled_views(
    kb: KnowledgeBase, labels: dict[str, Category], links: dict[str, list[Link]]
) -> Iterator[Example]:
    for title, category in labels.items():
        yield Example(name_features(title), [], category, None)
        if (found := kb.find_title(title)) is not None:
            entity = kb.entity(found)
            page = Page(entity.title, entity.description, (), entity.is_name, entity.gender)
            contexts = [context for _, context in links.get(page.title, [])]
            yield Example(
                page_features(page), contexts if entity.title_only else [], category, None
            )


def _given_names(path: Path) -> Iterator[Example]:
    """Each name teaches a gender, and nothing of categories."""
    for _, line in islice(read_lines(path), 1, None):
        name, *counts = line.split("\t")
        births = list(map(int, counts))
        for gender, count in zip(GENDERS, births, strict=True):
            if count and sum(births) >= _LEAST_BIRTHS:
                weight = count / sum(births) * np.log10(sum(births))
                yield Example(name_features(f"{name} Doe"), [], None, gender, weight)


def _fit(examples: Examples) -> NDArray[np.float32]:
    """Softmax regression by Adagrad, each head on the examples that have its label."""
    weights = np.zeros((classifier.BUCKETS, classifier.OUTPUTS), np.float32)
    squares = np.full_like(weights, _SMOOTHING)
    rng, count = np.random.default_rng(0), len(examples.weights)
    for _ in range(_EPOCHS):
        for rows in np.array_split(rng.permutation(count), max(count // _BATCH, 1)):
            inputs = examples.inputs[rows]
            labels = examples.categories[rows], examples.genders[rows]
            heads = zip(probabilities(inputs @ weights), labels, strict=True)
            errors = np.hstack([(p - y) * y.any(axis=1, keepdims=True) for p, y in heads])
            gradient = inputs.T @ (errors * examples.weights[rows]).astype(np.float32)
            squares += gradient**2
            weights -= _RATE * gradient / np.sqrt(squares)
    return weights


def _report(examples: Examples, weights: NDArray) -> str:
    categories, genders = probabilities(examples.inputs @ weights)
    right = categories.argmax(axis=1) == examples.categories.argmax(axis=1)
    known = examples.genders.any(axis=1)
    guessed = known & (genders.max(axis=1) >= LIKELY_GENDER)
    agrees = genders.argmax(axis=1) == examples.genders.argmax(axis=1)
    return (
        f"category {right.mean():.1%} of {len(right):,}; a gender for "
        f"{guessed.sum() / max(known.sum(), 1):.1%} of people, {agrees[guessed].mean():.1%} right"
    )


def _count_features(examples: list[list[str]]) -> sparse.csr_array:
    """[examples, BUCKETS]"""
    buckets, bounds = hash_features(examples)
    ones = np.ones(len(buckets), np.float32)
    return sparse.csr_array((ones, buckets, bounds), shape=(len(examples), BUCKETS))


if __name__ == "__main__":
    folder, *files = map(Path, sys.argv[1:])
    classifier.save_weights(train(KnowledgeBase(folder), *files), classifier.SHIPPED_WEIGHTS)

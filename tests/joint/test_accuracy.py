"""Floors under the shipped models. Each lies a few points below its figure, for int8's rounding."""

import json
import runpy
from functools import cache
from pathlib import Path

import pytest

from coref.corpora.news import read_stories
from coref.evaluation.runs import evaluate_probes
from coref.resolver import Resolver
from joint import Annotator
from joint.evaluation.news import measures, tally
from textcore.files import read_jsonl

SHARED = Path(__file__).parents[3] / "shared"
NEWS = SHARED / "data" / "news" / "news.dev.jsonl.xz"
needs_news = pytest.mark.skipif(not NEWS.exists(), reason="the labelled news is in ../shared")

MEASURES = ("conll", "pronouns", "descriptions", "names", "links", "category", "speakers")
FLOORS = {"default": (78, 76, 69, 94, 78, 92, 80), "fast": (69, 64, 36, 92, 76, 86, 75)}
PROBE_FLOORS = {"default": 0.85, "fast": 0.78}


@pytest.fixture(scope="module")
def annotated(starter_kb):
    @cache
    def annotated(model):
        stories = read_stories(NEWS)
        documents = list(Annotator(starter_kb, model=model).annotate_many(s.text for s in stories))
        found = measures(list(map(tally, stories, documents)))
        return documents, {name: 100 * measure.value for name, measure in found.items()}

    return annotated


@needs_news
@pytest.mark.parametrize("model", FLOORS)
def test_news(model, annotated):
    _, figures = annotated(model)
    floors = dict(zip(MEASURES, FLOORS[model], strict=True))
    assert {name: figures[name] for name in floors if figures[name] < floors[name]} == {}


@needs_news
def test_our_figures_are_the_reference_scorers(annotated):
    documents, figures = annotated("fast")
    score = runpy.run_path(SHARED / "labelling" / "score.py")["score"]
    outputs = [json.loads(json.dumps(document.to_dict())) for document in documents]
    reference = score([record for _, record in read_jsonl(NEWS)], outputs)
    assert {name: figures[name] for name in reference} == pytest.approx(reference, abs=0.15)


@pytest.mark.parametrize("model", PROBE_FLOORS)
def test_probes(model):
    resolver = Resolver(model, scheme="ontonotes")
    reports = evaluate_probes(lambda words: resolver.resolve(words).clusters).values()
    assert sum(r.passed for r in reports) >= PROBE_FLOORS[model] * sum(r.total for r in reports)

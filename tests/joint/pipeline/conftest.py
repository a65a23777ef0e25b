import re

import numpy as np
import pytest

from coref.analysis import Analysis
from coref.mentions import FoundMention
from coref.pronouns import pronoun_of
from joint.pipeline.mentions import find_mentions
from joint.pipeline.models import Models, Scorers
from joint.pipeline.name_finding import find_names
from joint.pipeline.settings import Settings
from textcore.text.spans import SpanSet
from textcore.text.words import split_words

_MENTION = re.compile(r"\[(.*?)\|(\w+)\]")


def _analysis(markup):
    """An analysis of "[Ada|person] met [the man|person]", in which no antecedent is preferred.

    Each mention's head is its last word, and one that ends in a capital is a name.
    """
    words = split_words(_MENTION.sub(r"\1", markup))
    mentions, names = [], {}
    for mark in _MENTION.finditer(markup):
        start = len(_MENTION.sub(r"\1", markup[: mark.start()]))
        span = words.covering((start, start + len(mark[1])))
        head = words.forms[span[1] - 1]
        kind = "pronoun" if pronoun_of(head) else "name" if head[0].isupper() else "nominal"
        mentions.append(FoundMention(span, span[1] - 1, kind, mark[2], None, "singular", "subject"))
        if kind == "name":
            names[span] = 0.99
    size = len(mentions)
    scores = np.where(np.tri(size, k=-1), 0, -np.inf).astype(np.float32)
    antecedents = np.tile(np.arange(size), (size, 1))
    tags = ["NNP" if form[0].isupper() and not pronoun_of(form) else "NN" for form in words.forms]
    return Analysis(words, "ontonotes", mentions, antecedents, scores, scores, names, tags)


@pytest.fixture(scope="session")
def analysis_of():
    return _analysis


@pytest.fixture(scope="session")
def scorers():
    return Scorers.load()


@pytest.fixture(scope="session")
def read(tiny_kb, scorers):
    """`read(markup)` gives the mentions, and the scored candidates on the tiny KB."""

    finder = Models(knowledge_base=tiny_kb).finder

    def read(markup, **settings):
        analysis = _analysis(markup)
        [names] = find_names([analysis], tiny_kb, Settings(**settings))
        mentions = find_mentions(analysis, names, hidden=SpanSet([]))
        [found] = finder.find([(analysis.words, mentions.names)])
        return mentions, found.scored(scorers.local)

    return read

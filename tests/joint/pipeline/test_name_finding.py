import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from coref.mentions import FoundMention
from el.auto.names import Name
from indexes.knowledge_base import KnowledgeBase
from joint.cli import main
from joint.pipeline.mentions import find_mentions
from joint.pipeline.name_finding import best_disjoint, best_names, find_names, given_names
from joint.pipeline.settings import Settings
from textcore.text.spans import SpanSet


@pytest.mark.parametrize("seed", range(20))
def test_the_best_disjoint_spans_match_brute_force(seed):
    rng = random.Random(seed)
    gains = {tuple(sorted(rng.sample(range(9), 2))): rng.uniform(-1, 2) for _ in range(7)}
    disjoint = [
        spans
        for size in range(len(gains) + 1)
        for spans in combinations(sorted(gains), size)
        if all(a[1] <= b[0] for a, b in combinations(spans, 2))
    ]
    assert tuple(best_disjoint(gains)) == max(disjoint, key=lambda s: sum(map(gains.get, s)))


def test_a_name_that_the_user_added_is_never_cut_up(analysis_of, tiny_kb_copy, tmp_path):
    (tmp_path / "own.csv").write_text("title\nVelm Steam Works\n")
    assert main(["kb", "add", str(tmp_path / "own.csv"), "--kb", str(tiny_kb_copy)]) == 0
    analysis = analysis_of("we saw [Velm|place] [Steam Works|object] at last")
    [names] = find_names([analysis], KnowledgeBase(tiny_kb_copy), Settings())
    assert [name.span for name in names] == [(2, 5)]


def test_common_nouns_are_names_only_on_request(read):
    markup = "we saw [a mathematician|person] in [London|place]"
    assert read(markup)[1].phrases == ["London"]
    mentions, found = read(markup, concepts=True)
    assert found.phrases == ["mathematician", "London"]
    assert [mentions.name(index) for index in (0, 1)] == [None, mentions.names[1]]


def test_a_mention_stands_for_the_name_that_holds_its_head(read):
    mentions, _ = read("we told [Ada Lovelace|person] that [she|person] knew [London|place]")
    assert mentions.name_of == [0, None, 1]
    assert [name.entity_type for name in mentions.names] == ["person", "place"]


def test_a_pronoun_is_no_name_for_opening_a_sentence(analysis_of):
    analysis = analysis_of("They saw It. US troops left")
    analysis.names.update({(0, 1): 0.9, (2, 3): 0.9, (4, 5): 0.9})
    assert [name.span for name in best_names(analysis)] == [(2, 3), (4, 5)]


def test_given_spans_replace_the_search(analysis_of, tiny_kb):
    analysis = analysis_of("we saw [London|place] and metal")
    names = given_names(analysis, [(18, 23)])
    assert [(name.characters, name.is_concept) for name in names] == [((18, 23), True)]


def mentions_of(analysis, spans, names):
    """`spans` are the words, head and type of each mention."""
    text, words = analysis.words.text, analysis.words

    def span_of(phrase):
        return words.covering((text.index(phrase), text.index(phrase) + len(phrase)))

    found = [
        FoundMention(span_of(phrase), span_of(head)[0], "name", kind, None, "singular", "subject")
        for phrase, head, kind in spans
    ]
    tags = [{"the": "DT", "largest": "JJS", "met": "VBD"}.get(form, "NN") for form in words.forms]
    named = [Name(span_of(name), words.characters(span_of(name)), 1.0) for name in names]
    scores = np.full((len(found), 1), -np.inf)
    tables = {"scores": scores, "pair_logits": scores, "antecedents": np.zeros(scores.shape, int)}
    analysis = replace(analysis, mentions=found, tags=tags, **tables)
    return find_mentions(analysis, named, hidden=SpanSet([]))


@pytest.mark.parametrize(
    ("phrase", "head", "kind", "names", "meant"),
    [
        ("French President Ann Roy", "President", "person", ["French", "Ann Roy"], 1),
        ("the Prime Minister, Ann Roy", "Minister", "person", ["Ann Roy"], 0),
        ("the man Ann Roy met", "man", "person", ["Ann Roy"], None),
        ("Ann King, Ohio", "King", "person", ["Ann King", "Ohio"], 0),
        ("the Governor of Ohio", "Governor", "person", ["Ohio"], None),
        ("Perth Australia", "Perth", "place", ["Perth", "Australia"], 0),
        ("the largest town of Kent", "town", "place", ["Kent"], None),
        ("the coast of Peru", "coast", "place", ["Peru"], None),
    ],
)
def test_a_name_in_close_apposition_says_who_is_meant(
    analysis_of, phrase, head, kind, names, meant
):
    mentions = mentions_of(analysis_of(phrase), [(phrase, head, kind)], names)
    assert mentions.name_of[0] == meant


def test_a_part_of_a_name_is_no_mention(analysis_of):
    spans = [("Bank of Ohio", "Bank", "organization"), ("Ohio", "Ohio", "place")]
    mentions = mentions_of(analysis_of("Bank of Ohio left"), spans, ["Bank of Ohio"])
    assert [each.span for each in mentions.analysis.mentions] == [(0, 3)]
